"""The measures of agreement, as a small table."""

from statistics import fmean

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from mocaviewer.gui.core.widgets import label, tooltip
from mocaviewer.team.agreement import MEASURE_TITLES, Agreement

Readings = dict[str, tuple[str, list[str]]]
"""By measure, its value and a line for each pair. The measure that fits the tier comes first."""

_MEANINGS = {
    "Boundary F1": "The share of boundaries that have a partner within the tolerance.",
    "Offset": "The mean distance between matched boundaries.",
    "Overlap": "Mean intersection over union of the segments; one without a partner counts 0.",
    "Segment kappa": "Holle and Rein's kappa, as in ELAN. It judges labels, not exact boundaries.",
    "From proposals": "The share of boundaries that were accepted from proposals, which agree by themselves.",
    "F1 by hand": "Boundary F1 without the boundaries that both accepted from proposals.",
}


class Figures(QWidget):
    """With more than two annotators they are means over the pairs, which the tooltips list."""

    def __init__(self) -> None:
        super().__init__()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(2, 0, 2, 0)
        self._grid.setVerticalSpacing(1)
        self._names = {name: label(name, quiet=True) for name in _MEANINGS}
        self.values = {name: label() for name in _MEANINGS}
        for widget in (*self._names.values(), *self.values.values()):
            widget.setParent(self)
            widget.hide()

    def show_readings(self, found: Readings) -> None:
        for widget in (*self._names.values(), *self.values.values()):
            self._grid.removeWidget(widget)
            widget.hide()
        for row, (name, (value, details)) in enumerate(found.items()):
            self.values[name].setText(value)
            self._grid.addWidget(self._names[name], row, 0)
            self._grid.addWidget(self.values[name], row, 1, Qt.AlignmentFlag.AlignRight)
            for widget in (self._names[name], self.values[name]):
                font = widget.font()
                font.setBold(row == 0)
                widget.setFont(font)
                widget.setToolTip(tooltip("\n".join([_MEANINGS[name], *details])))
                widget.show()


def readings(agreement: Agreement) -> Readings:
    """What the table shows. There is no kappa without labels."""
    pairs = {f"{a} and {b}": pair for (a, b), pair in agreement.pairs.items()}
    found: Readings = {}
    for measure in sorted(MEASURE_TITLES, key=lambda measure: measure != agreement.measure):
        if getattr(agreement, measure) is not None:
            by_pair = {names: getattr(pair, measure) for names, pair in pairs.items()}
            details = [f"{names}: {value:.2f}" for names, value in by_pair.items() if value is not None]
            found[MEASURE_TITLES[measure]] = f"{getattr(agreement, measure):.2f}", details
    offsets = {names: pair.offsets * 1000 for names, pair in pairs.items() if len(pair.offsets)}
    if offsets:
        apart = fmean(abs(each).mean() for each in offsets.values())
        later = [f"{names}: the latter is {each.mean():+.0f} ms later" for names, each in offsets.items()]
        found["Offset"] = f"{apart:.0f} ms", later
    if any(any(pair.accepted) for pair in pairs.values()):
        shares = {
            name: share
            for names, pair in agreement.pairs.items()
            for name, share in zip(names, pair.accepted_shares, strict=True)
        }
        found["From proposals"] = (
            f"{fmean(shares.values()):.0%}",
            [f"{name}: {share:.0%}" for name, share in shares.items()],
        )
        by_hand = [pair.f1_by_hand for pair in pairs.values() if pair.f1_by_hand is not None]
        if by_hand:
            found["F1 by hand"] = f"{fmean(by_hand):.2f}", []
        else:
            found["F1 by hand"] = "none placed", []
    return found
