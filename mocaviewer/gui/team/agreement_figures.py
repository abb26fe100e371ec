"""The measures of agreement, as a small table."""

from statistics import fmean

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from mocaviewer.gui.widgets import label, tooltip
from mocaviewer.segmentation.agreement import Agreement

_MEANINGS = {
    "Boundary F1": "The share of boundaries that have a partner within the tolerance.",
    "Offset": "The mean distance between matched boundaries.",
    "Overlap": "Mean intersection over union of the segments; one without a partner counts 0.",
    "Cohen's kappa": "Agreement per sample beyond chance: on labels, or else on instances paired by overlap.",
    "Fleiss' kappa": "Agreement per sample beyond chance, of all annotators together.",
}


class Figures(QWidget):
    """With more than two annotators they are means over the pairs, which the tooltips list."""

    def __init__(self) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(2, 0, 2, 0)
        grid.setVerticalSpacing(1)
        self._names = {name: label(name, quiet=True) for name in _MEANINGS}
        self.values = {name: label() for name in _MEANINGS}
        for k, name in enumerate(_MEANINGS):
            grid.addWidget(self._names[name], k, 0)
            grid.addWidget(self.values[name], k, 1, Qt.AlignmentFlag.AlignRight)

    def show_agreement(self, agreement: Agreement) -> None:
        pairs = agreement.pairs
        timings = {names: pair.timing for names, pair in pairs.items() if len(pair.offsets)}
        apart = [timing["mean_absolute"] or 0 for timing in timings.values()]
        figures = {
            "Boundary F1": (
                f"{agreement.f1:.2f}",
                {names: f"{pair.f1:.2f}" for names, pair in pairs.items()},
            ),
            "Offset": (
                f"{fmean(apart) * 1000:.0f} ms" if apart else "–",
                {
                    names: f"{names[1]} is {(t['mean'] or 0) * 1000:+.0f} ms later"
                    for names, t in timings.items()
                },
            ),
            "Overlap": (
                f"{agreement.overlap:.2f}",
                {names: f"{p.overlap:.2f}" for names, p in pairs.items()},
            ),
            "Cohen's kappa": (
                f"{agreement.kappa:.2f}",
                {n: f"{p.kappa:.2f}, on {p.basis}" for n, p in pairs.items()},
            ),
            "Fleiss' kappa": (f"{agreement.fleiss_kappa or 0:.2f}", {}),
        }
        for name, (value, by_pair) in figures.items():
            self.values[name].setText(value)
            lines = [_MEANINGS[name], *(f"{a} and {b}: {text}" for (a, b), text in by_pair.items())]
            for widget in (self._names[name], self.values[name]):
                widget.setToolTip(tooltip("\n".join(lines)))
                widget.setVisible(name != "Fleiss' kappa" or len(pairs) > 1)
