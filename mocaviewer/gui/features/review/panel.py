"""The Propose panel: a method, the ways that it found, and what to do next."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QListWidget, QSizePolicy, QToolButton, QWidget

from mocaviewer.editing import reviewing
from mocaviewer.editing.editor import EVENTS
from mocaviewer.editing.proposing import Question, activate_tier_for, kind_in_hand
from mocaviewer.errors import InputError
from mocaviewer.gui.core.focus import focus_by_keyboard_only
from mocaviewer.gui.core.reviewer import NO_PROPOSALS
from mocaviewer.gui.core.widgets import button, column, hint, label, menu_text, row, tooltip
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.review.setting_controls import SettingControls
from mocaviewer.io.dataset import action_of
from mocaviewer.model import CutTier, EventTier
from mocaviewer.proposals import PROPOSERS, Proposer
from mocaviewer.proposals.gait.feet import find_feet
from mocaviewer.proposals.proposal import AXIS_NAMES
from mocaviewer.wording import counted, with_units_attached

_NOTHING_FOUND = "Nothing here repeats clearly. Place a few as examples, or try dynamic instants."


class ProposePanel(QWidget):
    """It offers every proposer of the table, for the active tier."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._session = workspace.session
        self._reviewer = workspace.reviewer
        self.controls: dict[str, SettingControls] = {}
        self._method_before_labels: int | None = None

        self.method = QComboBox()
        for proposer in PROPOSERS.values():
            self.method.addItem(proposer.title, proposer.name)
        self.like = QComboBox()
        self.axis = QComboBox()
        self.axis.addItem("The axis that moves most", "")
        for name in AXIS_NAMES:
            self.axis.addItem(name, name)
        for box in (self.method, self.like, self.axis):
            box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.ways = QListWidget()
        self.ways.setWordWrap(True)
        self.ways.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.ways.setAlternatingRowColors(True)
        self.ways.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.ways.setMinimumHeight(2 * self.fontMetrics().height() + 8)
        self.hint = hint()
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.status = label(quiet=True, wrap=True)
        self.status.setFixedHeight(2 * self.fontMetrics().height() + 2)
        self.status.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.signal = QToolButton(autoRaise=True)
        self.signal.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        self.signal.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.signal.setToolTip("The signal that you chose. Click to leave the choice to the proposer.")
        self._lay_out()

        self.method.activated.connect(lambda: self.use_method(self.method.currentData()))
        self.like.activated.connect(workspace.commands["propose"].trigger)
        self.signal.clicked.connect(self._forget_signal)
        self.axis.activated.connect(self._follow_controls)
        self.ways.currentRowChanged.connect(self._choose_way)
        self._reviewer.offers_changed.connect(self._list_ways)
        self._reviewer.changed.connect(self._show_status)
        self._session.selection_changed.connect(self._show_status)
        self._session.markers_changed.connect(self._show_status)
        self._session.opened.connect(self._follow_recording)
        self._show_method()
        self._list_ways()

    @property
    def proposer(self) -> Proposer:
        return PROPOSERS[self.method.currentData()]

    def use_method(self, name: str) -> None:
        self._set_method(name)
        self._workspace.commands["propose"].trigger()

    def propose(self, *, take_over: bool = True) -> None:
        editor = self._workspace.editor
        proposer = self.proposer
        if proposer.labels_instances:
            self._workspace.commands["suggest_labels"].trigger()
            return
        activate_tier_for(editor, proposer.name)
        if proposer.needs_like and not self.like.currentData():
            self._workspace.say("Open a folder that holds an annotated recording to follow.")
            return
        self._reviewer.start(self.question(), learns=proposer.learns, take_over=take_over)

    def question(self) -> Question:
        """What the panel is set to ask."""
        editor = self._workspace.editor
        proposer = self.proposer
        question = Question(proposer.name, self._signal(), editor.span, kind_in_hand(editor))
        if proposer.settings:
            question = replace(question, settings=self.controls[proposer.name].values())
        if proposer.needs_like and self.like.currentData():
            question = replace(question, like=(self.like.currentData(), self._session.reader()))
        return question

    def _lay_out(self) -> None:
        commands = self._workspace.commands
        propose = button("Propose", commands["propose"].trigger)
        propose.setToolTip(commands["propose"].toolTip())
        self._accept_all = button("Accept All", commands["accept_all"].trigger)
        self._accept_all.setToolTip(commands["accept_all"].toolTip())
        self._dismiss = button("Dismiss", self._reviewer.dismiss)
        self._dismiss.setToolTip("Dismiss (Esc)")
        top = row(propose)
        top.insertWidget(0, self.method, 1)
        self._options = column(self.signal, self.like, self.axis, spacing=4)
        layout = column(top, self._options, margin=4, spacing=4)
        layout.addWidget(self.hint, 1)
        layout.addWidget(self.ways, 1)
        layout.addWidget(self.status)
        layout.addLayout(row(self._accept_all, self._dismiss))
        self.setLayout(layout)

    def _signal(self) -> str:
        """The one that the person chose. A proposer that cannot choose for itself gets the plotted one."""
        session = self._session
        if self.proposer.for_file_events:
            return ""
        if self.proposer.learns or self.proposer.needs_like:
            return session.chosen_signal
        signal = session.chosen_signal or session.marker or session.clicked_signal
        if (
            self.proposer.name == "extrema"
            and self.axis.currentData()
            and signal in session.markers.marker_names
        ):
            return f"{signal}.{self.axis.currentData()}"
        return signal

    def _follow_recording(self) -> None:
        """A walk that opens on its events gets the gait method, and a recording without feet loses it."""
        self._show_method()
        editor = self._session.editing
        if editor is None:
            return
        if self.proposer.name == "automatic" and editor.active == editor.main_tier == EVENTS:
            self._set_method("gait")
        elif self.proposer.name == "gait" and not self._foot_markers():
            self._set_method("automatic")

    def _set_method(self, name: str) -> None:
        self._method_before_labels = None
        self.method.setCurrentIndex(self.method.findData(name))
        self._show_method()

    def _foot_markers(self) -> dict[str, str]:
        """The markers that gait events are proposed from, by their setting. Empty if no foot is found."""
        chosen = {name: str(marker) for name, marker in self.controls["gait"].values().items()}
        try:
            feet = find_feet(self._session.markers, chosen)
        except InputError:
            return {}
        markers: dict[str, str] = {}
        for foot in feet:
            side = foot.subject.split()[-1].lower()
            markers.setdefault(f"{side}_heel", foot.heel)
            markers.setdefault(f"{side}_toe", foot.toe)
        return markers

    def _show_feet(self) -> None:
        if self.proposer.name == "gait" and self._session.current:
            self.controls["gait"].show_found(self._foot_markers())

    def _follow_controls(self) -> None:
        self._show_feet()
        if not self._workspace.editor.active.owner:
            self.propose(take_over=False)

    def _forget_signal(self) -> None:
        self._session.chosen_signal = ""
        self._show_signal()
        if self._reviewer.review is not None:
            self._follow_controls()

    def _show_signal(self) -> None:
        session = self._session
        self.signal.setText(menu_text(f"From {session.chosen_signal}  ×"))
        self.signal.setVisible(bool(session.chosen_signal))
        is_marker = bool(session.marker) and session.chosen_signal in ("", *session.markers.marker_names)
        self.axis.setVisible(self.proposer.name == "extrema" and is_marker)

    def _choose_way(self, position: int) -> None:
        self._workspace.perform(reviewing.choose(self._workspace.editor, position))

    def _show_method(self) -> None:
        proposer = self.proposer
        self.setEnabled(self._session.current is not None)
        if proposer.settings and proposer.name not in self.controls:
            controls = self.controls[proposer.name] = SettingControls(proposer.settings)
            controls.changed.connect(self._follow_controls)
            focus_by_keyboard_only(controls)
            self._options.addWidget(controls)
        for name, controls in self.controls.items():
            controls.setVisible(name == proposer.name)
            if self._session.current:
                controls.list_markers(self._session.markers.marker_names)
        self._show_feet()
        self._show_signal()
        self.like.setVisible(proposer.needs_like)
        if proposer.needs_like and self._session.current:
            self._list_others(self._session.current.path)

    def _list_others(self, here: Path) -> None:
        """Takes of the same action come first."""
        others = [entry for entry in self._session.entries if entry.path != here]
        self.like.clear()
        for entry in sorted(others, key=lambda entry: entry.action != action_of(here)):
            self.like.addItem(entry.name, entry.path)

    def _follow_labelling(self) -> None:
        """Suggest Labels has a key of its own. The box names it for as long as its review lasts."""
        is_labelling = self._reviewer.method == "labels" and bool(self._reviewer.proposal)
        if is_labelling and not self.proposer.labels_instances:
            self._method_before_labels = self.method.currentIndex()
            self.method.setCurrentIndex(self.method.findData("labels"))
            self._show_method()
        elif not is_labelling and self._method_before_labels is not None:
            if self.proposer.labels_instances:
                self.method.setCurrentIndex(self._method_before_labels)
                self._show_method()
            self._method_before_labels = None

    def _list_ways(self) -> None:
        self._follow_labelling()
        review = self._reviewer.review
        with QSignalBlocker(self.ways):
            self.ways.clear()
            if review is not None:
                for position, proposal in enumerate(review.proposals):
                    self.ways.addItem(with_units_attached(proposal.description))
                    tip = f"{proposal.description}\nClick, or press N, to preview."
                    self.ways.item(position).setToolTip(tooltip(tip))
                self.ways.setCurrentRow(review.chosen)
        has_ways = self.ways.count() > 0
        for widget in (self.ways, self.status, self._accept_all, self._dismiss):
            widget.setVisible(has_ways)
        self.hint.setVisible(not has_ways)
        self._show_status()

    def _show_status(self) -> None:
        self._accept_all.setEnabled(bool(self._reviewer.open))
        self._show_signal()
        self.hint.setText(self._advice())
        if self._session.editing:
            status = self._status()
            if self._reviewer.expects_more:
                status += "\nMore follow as the video is measured."
            self.status.setText(status)

    def _advice(self) -> str:
        editor = self._session.editing
        if not self._session.may_propose:
            return NO_PROPOSALS
        if editor and self._reviewer.found_nothing:
            if editor.reviewed == EVENTS and self.proposer.name == "gait":
                return "No steps were found."
            return _NOTHING_FOUND
        if editor and editor.recording.force_plates and not editor.recording.events:
            return "For a walk, press H to have its gait events proposed. Press P for ways to cut."
        if editor is None or isinstance(editor.tier, CutTier):
            return (
                "Click two or three cuts on the plots and the rest are proposed, or press P for ways to cut."
            )
        if isinstance(editor.tier, EventTier):
            return "Click two or three events of one kind, or mark one cycle and press P for the rest."
        return "Mark two or three intervals with one label, and press P for the rest."

    def _status(self) -> str:
        editor = self._workspace.editor
        if not editor.suggestions:
            rejected = len(reviewing.rejected(editor))
            if rejected:
                return f"No proposals are left.\n{counted(rejected, 'rejection')}: see the Propose menu."
            return "No proposals are left."
        waiting = counted(len(editor.suggestions), "proposal")
        for each in editor.suggestions:
            if each.item in editor.selected:
                which = each.label or "This one"
                return f"{waiting}. {which}: {each.confidence:.0%} sure.\nEnter accepts, Del rejects."
        return f"{waiting}.\nEnter goes to the next."
