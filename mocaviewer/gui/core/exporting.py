"""The two ways out of the window: a recording's data, and a panel's table or figure.

Both work in the background and say how it went. What may be replaced is left to `io.store.outputs`.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from mocaviewer.charts.chart import LARGEST_SIDE, SMALLEST_SIDE, Chart, Size
from mocaviewer.exports.batch import Export, Report
from mocaviewer.exports.kinds import KINDS, Options
from mocaviewer.exports.names import safe_name
from mocaviewer.exports.planners import PLANNERS
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.widgets import STRETCH, label, row
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.model import Recording
from mocaviewer.wording import counted

_NOTICE = "export"
# More than this many letters of notes go behind a button.
_BRIEF = 300
_FORMAT_NAMES = {
    ".csv": "Table",
    ".tsv": "Tab-separated table",
    ".npy": "NumPy index",
    ".json": "JSON",
    ".eaf": "ELAN",
    ".txt": "CLAD",
    ".mat": "MATLAB, as in MoCA",
    ".c3d": "C3D",
    ".pdf": "PDF",
    ".svg": "Vector drawing",
    ".png": "Picture",
}


class SizeField(QWidget):
    """A figure's width and height on paper."""

    def __init__(self, size: Size) -> None:
        super().__init__()
        self.wide = self._millimetres("Width", size[0])
        self.high = self._millimetres("Height", size[1])
        self.setLayout(row(self.wide, label("wide,"), self.high, label("high"), STRETCH))
        self.setFocusProxy(self.wide)

    @property
    def chosen(self) -> Size:
        return self.wide.value(), self.high.value()

    @staticmethod
    def _millimetres(name: str, value: float) -> QDoubleSpinBox:
        field = QDoubleSpinBox(decimals=0, minimum=SMALLEST_SIDE, maximum=LARGEST_SIDE, suffix=" mm")
        field.setAccessibleName(name)
        field.setValue(value)
        return field


def export_shown(workspace: Workspace, kind_name: str) -> None:
    """Ask for a file's name, and write one of `KINDS` of the shown recording there."""
    workspace.catch_up()
    kind = KINDS[kind_name]
    session = workspace.session
    name = f"{session.recording.name}{kind.tail}"
    path = dialogs.choose_output(workspace.window, f"Export the {kind.title}", name, _filters(kind.suffixes))
    if path is None:
        return
    suffix = path.suffix.lower()
    if suffix not in kind.suffixes:
        text = f"{path.name} was not written: its name must end in one of {', '.join(kind.suffixes)}."
        workspace.notices.post(_NOTICE, text, warning=True)
        return
    # The file dialog has already asked whether to replace a file.
    job = Export(kind, PLANNERS[kind.name], suffix, path, False, Options(overwrite=True))
    start_export(workspace, job, [session.document.path], session.reader().read)


def start_export(
    workspace: Workspace, job: Export, paths: list[Path], read: Callable[[Path], Recording]
) -> None:
    """Run an export as `mocaviewer export` does, and show its notes and errors."""

    def replace_kept() -> None:
        overwriting = replace(job, options=replace(job.options, overwrite=True))
        start_export(workspace, overwriting, paths, read)

    recordings = [entry.path for entry in workspace.session.entries]
    workspace.notices.dismiss(_NOTICE)
    workspace.jobs.run(
        f"Exporting {job.kind.title.lower()}",
        partial(job.run, paths, read, protected=recordings),
        partial(_announce, workspace, job, replace_kept),
    )


def save_file(workspace: Workspace, name: str, filters: str, write: Callable[[Path], object]) -> None:
    """Ask where to save, and call `write` in another thread. `filters` is as for `choose_output`."""
    path = dialogs.choose_output(workspace.window, "Save", safe_name(name), filters)
    if path is None:
        return
    workspace.jobs.run(
        f"Writing {path.name}", lambda _: write(path), lambda _: workspace.say(f"Wrote {path}")
    )


def save_table(workspace: Workspace, name: str, write: Callable[[Path], object]) -> None:
    """`save_file` for a CSV table."""
    save_file(workspace, name, _filters([".csv"]), write)


def save_figure(workspace: Workspace, chart: Chart) -> None:
    """Ask for a size and a file, and save a chart as PDF, SVG or PNG."""
    field = SizeField(chart.size)
    explanation = (
        "The figure is on white, with 8-point text. A journal's column is about 85 mm, its page 180 mm."
    )
    if not dialogs.form(workspace.window, "Save the Figure", {"Size": field}, explanation):
        return
    size = field.chosen

    def write(path: Path) -> None:
        from mocaviewer.charts.rendering import save_chart

        save_chart(chart, path, size)

    save_file(workspace, chart.name, _filters([".pdf", ".svg", ".png"]), write)


def _filters(suffixes: Sequence[str]) -> str:
    return ";;".join(f"{_FORMAT_NAMES.get(suffix, suffix[1:].upper())} (*{suffix})" for suffix in suffixes)


def _announce(workspace: Workspace, job: Export, replace_kept: Callable[[], None], report: Report) -> None:
    remarks = [*map(str, report.errors), *report.notes]
    if workspace.session.current:
        # The shown recording needs no more than its name.
        shown = workspace.session.current.path
        remarks = [remark.replace(f"{shown}:", f"{shown.name}:", 1) for remark in remarks]
    if report.written and not (job.into_folder or remarks):
        workspace.say(f"Wrote {job.output}")
        return
    folder = job.output
    if not job.into_folder:
        folder = job.output.parent

    sentences = [_what_was_written(report.written, folder)]
    answers: dict[str, Callable[[], object]] = {}
    if report.kept:
        sentences.append(_what_was_kept(report.kept))
        answers["Replace"] = replace_kept
    if len(remarks) == 1 or len(" ".join(remarks)) <= _BRIEF:
        sentences += [f"{remark.rstrip('.')}." for remark in remarks]
    else:
        counts = {"error": len(report.errors), "note": len(report.notes)}
        sentences.append(" and ".join(counted(count, noun) for noun, count in counts.items() if count) + ".")
        answers["Details…"] = partial(dialogs.show_notes, workspace.window, "Export", remarks)
    if report.written:
        answers["Show the Folder"] = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(folder))
    went_wrong = bool(report.errors or report.kept or not report.written)
    workspace.notices.post(_NOTICE, " ".join(sentences), answers, warning=went_wrong)


def _what_was_written(written: list[Path], folder: Path) -> str:
    if not written:
        return "Nothing was written."
    if len(written) == 1:
        return f"Wrote {written[0].name} in {folder}."
    return f"Wrote {len(written):,} files in {folder}."


def _what_was_kept(kept: list[Path]) -> str:
    if len(kept) == 1:
        return f"{kept[0].name} exists."
    return f"{len(kept):,} files exist already."
