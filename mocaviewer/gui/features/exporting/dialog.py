"""One dialog for every export: what on the left, its few choices on the right."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QMargins, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from mocaviewer.charts.timeline import timeline_size
from mocaviewer.exports.batch import Export
from mocaviewer.exports.kinds import KINDS, Kind, Options
from mocaviewer.exports.names import safe_name
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.cameras import DRAW_NAMES, DRAW_OVERLAY
from mocaviewer.gui.core.exporting import SizeField, start_export
from mocaviewer.gui.core.settings import settings
from mocaviewer.gui.core.widgets import STRETCH, button, column, label, row
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.exporting.planners import planner
from mocaviewer.io.dataset import absolute
from mocaviewer.model import EventTier
from mocaviewer.model.gait import stride_tiers
from mocaviewer.wording import counted

_FILMED = ("frame-numbers", "clips", "frames", "view")
_EXAMPLES = {"clips": "{name}_01_<camera>", "frames": "<label>/{name}_<camera>_<frame>"}
_ITEM_MARGINS = QMargins(10, 6, 14, 6)


def show(workspace: Workspace) -> None:
    session = workspace.session
    dialog = ExportDialog(workspace)
    if dialog.exec():
        paths = [session.document.path]
        if dialog.whole_folder:
            paths = [entry.path for entry in session.entries]
        start_export(workspace, dialog.chosen(), paths, session.reader().read)
    dialog.deleteLater()


def _choice(*items: tuple[str, object]) -> QComboBox:
    box = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    for text, value in items:
        box.addItem(text, value)
    return box


class ExportDialog(QDialog):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.window)
        self.setWindowTitle("Export")
        self._workspace = workspace
        self.kinds = QListWidget()
        for kind in KINDS.values():
            item = QListWidgetItem(kind.title, self.kinds)
            item.setSizeHint(self.fontMetrics().size(0, kind.title).grownBy(_ITEM_MARGINS))
        self.kinds.setFixedWidth(self.kinds.sizeHintForColumn(0) + 8)
        self.kinds.setMinimumHeight(self.kinds.sizeHintForRow(0) * len(KINDS) + 8)
        self._summary = label(wrap=True)
        self._summary.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 4)
        self._summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._outcome = label(quiet=True, wrap=True)
        self._make_fields()
        self._form = self._make_form()

        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.confirm = buttons.addButton("Export", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        choices = column(self._summary, self._form, STRETCH, self._outcome, spacing=10)
        self.setLayout(column(row(self.kinds, choices, spacing=16), buttons, margin=14, spacing=12))
        self.confirm.setDefault(True)
        self.resize(680, self.minimumSizeHint().height())

        self.kinds.currentRowChanged.connect(self._follow_kind)
        self._choose_first_kind()
        for box in (self.scope, self.format, self.tier):
            box.currentIndexChanged.connect(self._refresh)
        self.folder.textChanged.connect(self._refresh)
        self.kinds.setFocus()

    def _choose_first_kind(self) -> None:
        """The one chosen last, or else what holds this recording's work, if the recording can give it."""
        rec = self._workspace.session.recording
        wanted = [str(settings().value("export_kind"))]
        if rec.events and not rec.index.instance_count:
            wanted.append("recording")
        wanted += ["instances", "recording", *KINDS]
        for name in wanted:
            if name in KINDS:
                self.kinds.setCurrentRow(list(KINDS).index(name))
                if not self._obstacle():
                    return

    def _make_fields(self) -> None:
        session = self._workspace.session
        rec = session.recording
        self.scope = _choice((f"This one, {rec.name}", False))
        if len(session.entries) > 1:
            self.scope.addItem(f"All {len(session.entries):,} in the folder", True)
        self._ranges = self._offered_ranges()
        self.part = _choice(*((text, None) for text in self._ranges))
        tiers = [tier for tier in rec.annotation.tiers[1:] if not isinstance(tier, EventTier)]
        names = dict.fromkeys(tier.name for tier in (*tiers, *stride_tiers(rec.events)))
        self.tier = _choice(("The index", ""), *((name, name) for name in names))
        if names and not rec.index.instance_count:
            self.tier.setCurrentIndex(1)
        cameras = [camera.name for camera in rec.cameras if camera.name]
        self.camera = _choice(("All", ""), *((name, name) for name in cameras))
        self.every = QDoubleSpinBox(minimum=0.01, maximum=3600, singleStep=0.1, value=0.5, suffix=" s")
        self.labels = _choice(("Each instance's own", False), ("The recording's folder", True))
        self.pixels = _choice(*((f"{height} pixels high", height) for height in (720, 1080, 1440, 2160)))
        self.paper = SizeField(timeline_size(len(self._workspace.plots.names)))
        self.format = _choice()
        self.folder = QLineEdit(str(settings().value("export_folder", Path.home() / "mocaviewer-exports")))

    def _make_form(self) -> QFormLayout:
        browse = button("Choose…", self._browse)
        browse.setAutoDefault(False)
        place = QWidget()
        place.setLayout(row(self.folder, browse))
        place.setFocusProxy(self.folder)
        # A label's key passes over a widget that takes no focus itself.
        place.setFocusPolicy(self.folder.focusPolicy())
        form = QFormLayout()
        form.addRow("&Recordings", self.scope)
        form.addRow("&Part", self.part)
        form.addRow("&Tier", self.tier)
        form.addRow("C&ameras", self.camera)
        form.addRow("E&very", self.every)
        form.addRow("&Labels", self.labels)
        form.addRow("&Size", self.pixels)
        form.addRow("&Size", self.paper)
        form.addRow("&Format", self.format)
        form.addRow("F&older", place)
        return form

    @property
    def kind(self) -> Kind:
        return list(KINDS.values())[self.kinds.currentRow()]

    @property
    def whole_folder(self) -> bool:
        return bool(self.scope.currentData())

    @property
    def _joined_name(self) -> str:
        """The name of the one file that the whole folder goes into; "" if each recording gets its own."""
        root = self._workspace.session.root
        if not (self.kind.joins and self.whole_folder and root):
            return ""
        return f"{safe_name(root.name)}{self.kind.tail}.csv"

    def chosen(self) -> Export:
        """What was asked for, which is remembered for next time."""
        folder = absolute(self.folder.text().strip())
        settings().setValue("export_kind", self.kind.name)
        settings().setValue("export_folder", str(folder))
        plan = planner(self.kind.name)
        if self._joined_name:
            return Export(self.kind, plan, ".csv", folder / self._joined_name, False, self._options())
        return Export(self.kind, plan, self.format.currentText(), folder, True, self._options())

    def _options(self) -> Options:
        """A field that is hidden for this kind has no say."""
        workspace = self._workspace
        options = Options(
            every=self.every.value(),
            label_by_folder=self.labels.currentData(),
            marker=workspace.session.chosen_marker,
            height=self.pixels.currentData(),
            size=self.paper.chosen,
            tone=workspace.feed.tone,
            overlay=workspace.switches.is_on(DRAW_OVERLAY),
            overlay_names=workspace.switches.is_on(DRAW_NAMES),
            viewpoint=workspace.viewpoint(),
            label_colours=tuple(workspace.session.vocabulary.items()),
        )
        if not self.whole_folder and self.kind.name in ("plots", "view"):
            options = replace(options, marker=workspace.session.marker, signals=workspace.plots.names)
        if self._form.isRowVisible(self.tier):
            options = replace(options, tier=self.tier.currentData())
        if self._form.isRowVisible(self.part):
            options = replace(options, lab_frames=self._ranges[self.part.currentText()])
        if self._form.isRowVisible(self.camera) and self.camera.currentData():
            options = replace(options, cameras=(self.camera.currentData(),))
        return options

    def _offered_ranges(self) -> dict[str, tuple[int, int] | None]:
        workspace = self._workspace
        session = workspace.session
        rec = session.recording
        spans = {}
        if session.span and session.span[0] < session.span[1]:
            spans["The selected range"] = session.span
        number = session.tier.instance_at(workspace.playback.sample)
        if number is not None:
            spans[f"Instance {number + 1}"] = session.tier.cuts[number], session.tier.cuts[number + 1]
        spans["What the plots show"] = round(workspace.view.first), round(workspace.view.last)
        ranges: dict[str, tuple[int, int] | None] = {"All of it": None}
        for name, span in spans.items():
            first, last = map(rec.frame_number, span)
            ranges[f"{name}, samples {first}–{last}"] = first, last
        return ranges

    def _follow_kind(self) -> None:
        self.format.clear()
        self.format.addItems(self.kind.suffixes)
        if self.kind.name == "recording":
            # A C3D file goes back as one, since a .mat would lose its events and force plates.
            self.format.setCurrentText(self._workspace.session.document.path.suffix.lower())
        self._summary.setText(self.kind.summary)
        self._refresh()

    def _refresh(self) -> None:
        kind = self.kind
        for field, wanted in (
            (self.part, kind.takes_range and not self.whole_folder),
            (self.tier, kind.takes_range and kind.name != "recording" and self.tier.count() > 1),
            (self.camera, kind.name in _FILMED and self.camera.count() > 2),
            (self.every, kind.name == "frames"),
            (self.labels, kind.name == "frames"),
            (self.pixels, kind.name == "view"),
            (self.paper, kind.name in ("plots", "trajectories")),
        ):
            self._form.setRowVisible(field, wanted)
        obstacle = self._obstacle()
        self.confirm.setEnabled(not obstacle)
        self._outcome.setText(obstacle or self._what_happens())

    def _obstacle(self) -> str:
        kind, rec = self.kind, self._workspace.session.recording
        if not self.folder.text().strip():
            return "Choose a folder to write into."
        if self.whole_folder:
            return ""
        takes_channels = kind.name == "plots" or self.format.currentText() == ".c3d"
        if takes_channels and not (rec.marker_names or rec.channels):
            return "This recording has no markers or channels."
        if kind.needs_markers and not takes_channels and not rec.marker_names:
            return "This recording has no markers."
        if kind.name == "channels" and not rec.channels:
            return "This recording has no channels."
        if kind.needs_video and not rec.cameras:
            return "This recording has no video. Attach one from the Cameras menu."
        if kind.needs_instances and not rec.index.instance_count and not self.tier.currentData():
            return "This recording has no instances yet. Place at least two cuts."
        return ""

    def _what_happens(self) -> str:
        kind = self.kind
        rec = self._workspace.session.recording
        name = rec.name
        if self.whole_folder:
            name = "<recording>"
        pattern = _EXAMPLES.get(kind.name, f"{{name}}{kind.tail}")
        writes = f"Writes {pattern.format(name=name)}{self.format.currentText()}"
        if self._joined_name:
            writes = f"Writes {self._joined_name}"
        cleanup = rec.setup.cleanup
        changes = []
        if cleanup.fill_gaps_up_to:
            changes.append(f"gaps up to {cleanup.fill_gaps_up_to:g} s filled")
        if cleanup.removed_markers:
            changes.append(f"{counted(len(cleanup.removed_markers), 'marker')} left out")
        if changes and kind.needs_markers and not self.whole_folder:
            writes += f", with {' and '.join(changes)}"
        return f"{writes}. Unsaved edits count. Files that exist are kept until you say otherwise."

    def _browse(self) -> None:
        folder = dialogs.choose_folder(self, "Export Into", absolute(self.folder.text()))
        if folder:
            self.folder.setText(str(folder))
