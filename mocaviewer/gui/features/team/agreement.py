"""The Agreement panel: the measures, and a consensus built by choosing at each disagreement."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QFormLayout, QMenu, QPushButton, QSizePolicy, QWidget

from mocaviewer.errors import MocaviewerError
from mocaviewer.gui.core.lazy_panel import LazyPanel
from mocaviewer.gui.core.tables import plain_table
from mocaviewer.gui.core.widgets import button, column, hint, label, menu_text, set_choices, tooltip
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.team import identity
from mocaviewer.gui.features.team.agreement_figures import Figures, Readings, readings
from mocaviewer.gui.features.team.disputes import COLUMNS, Disputes
from mocaviewer.gui.features.team.others import Others
from mocaviewer.gui.features.team.project import Project
from mocaviewer.io.team import SHARED
from mocaviewer.io.tiers.sources import Rater
from mocaviewer.model.annotation import Tier
from mocaviewer.model.tiers import as_cuts
from mocaviewer.progress import Progress
from mocaviewer.team.agreement import TOLERANCE, compare, in_samples
from mocaviewer.team.consensus import Consensus, choosing
from mocaviewer.team.independence import independent
from mocaviewer.team.tiers import CONSENSUS, comparable, consensus_name, own_work
from mocaviewer.wording import counted

_ALONE = "No two people have saved the same tier here. Each sets a name under Team > Annotate As."
_MOST_CHOICES = 9
# More characters of names than this do not fit on their button.
_LONGEST_NAMES = 20
# The plots show this much around a disagreement, and this much is selected each side of an instant.
_CONTEXT_SECONDS = 6
_MARGIN_SECONDS = 0.25


class AgreementPanel(LazyPanel):
    """The consensus is a tier of the open document, so each choice is undoable, autosaved and saved."""

    def __init__(self, workspace: Workspace) -> None:
        self._others = workspace.part(Others)
        self._session = workspace.session
        super().__init__(self._session.changed, self._others.changed, workspace.part(Project).changed)
        self._workspace = workspace
        self._included: dict[str, bool] = {}
        self._repeats: list[str] = []
        self._compared: tuple[dict[str, Tier], float] | None = None
        self._name = CONSENSUS

        self.tier = QComboBox()
        self.people = QPushButton()
        self.people.setMenu(QMenu(self.people))
        self.tolerance = QDoubleSpinBox(decimals=2, maximum=60, singleStep=0.05, suffix=" s", value=TOLERANCE)
        options = QFormLayout()
        options.setSpacing(3)
        options.addRow("Tier", self.tier)
        options.addRow("Between", self.people)
        options.addRow("Tolerance", self.tolerance)

        self.figures = Figures()
        self.disputes = Disputes()
        self.table = plain_table(self.disputes)
        for position, heading in enumerate(COLUMNS[:-1]):
            self.table.setColumnWidth(position, self.fontMetrics().horizontalAdvance(heading) + 14)
        self.status = label(quiet=True, wrap=True)
        self.choices = [button("", partial(self.choose, k)) for k in range(_MOST_CHOICES)]
        self.publish = button("Save the Consensus as the Index…", self._publish)
        for widget in (self.tier, self.people, *self.choices, self.publish):
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._body = QWidget()
        self._body.setLayout(
            column(self.figures, self.table, self.status, *self.choices, self.publish, spacing=3)
        )
        self._hint = hint()
        self.setLayout(column(options, self._body, self._hint, margin=4))

        self.tier.activated.connect(self.refresh)
        self.tolerance.valueChanged.connect(self.refresh_soon)
        self.table.selectionModel().currentRowChanged.connect(self._go_to)
        self.table.clicked.connect(self._focus_table)
        self.table.installEventFilter(self)
        self._session.opened.connect(self._forget)

    def refresh(self) -> None:
        tiers = self._chosen_tiers()
        self._body.setVisible(len(tiers) > 1)
        self._hint.setVisible(len(tiers) < 2)
        self._hint.setText(self._why_nothing())
        if len(tiers) < 2:
            self._forget()
            return
        rec, tolerance = self._session.recording, self.tolerance.value()
        self._name = consensus_name(self.tier.currentText())
        self._follow_consensus()
        if self._compared != (tiers, tolerance):
            self._compared = tiers, tolerance

            def work(progress: Progress) -> tuple[Readings, Consensus]:
                agreement = compare(tiers, rec.sample_count, rec.rate, tolerance, progress=progress)
                progress(1.0)
                return readings(agreement), Consensus(tiers, in_samples(tolerance, rec.rate))

            self._workspace.jobs.run("Comparing", work, self._show, key="agreement")

    def step(self, direction: int) -> None:
        """Go to the next disagreement, or with -1 to the one before; at first, from the playhead."""
        rows = self.disputes.rows
        target = self.table.currentIndex().row() + direction
        if not self.table.currentIndex().isValid():
            playhead = self._workspace.playback.sample
            target = next((k for k, dispute in enumerate(rows) if dispute.extent[1] >= playhead), len(rows))
            if direction < 0:
                target -= 1
            target = min(max(target, 0), len(rows) - 1)
        self.table.setFocus()
        if 0 <= target < len(rows):
            self.table.setCurrentIndex(self.disputes.index(target, 0))
        elif rows and direction > 0:
            undecided = len(rows) - self.disputes.decided
            self._workspace.say(f"That was the last disagreement. Undecided: {undecided or 'none'}.")
        elif rows:
            self._workspace.say("That was the first disagreement.")

    def choose(self, annotator: int) -> None:
        model, place = self.disputes, self.table.currentIndex().row()
        if model.consensus is None or place < 0 or annotator >= len(model.consensus.annotators):
            return
        self._keep(choosing(model.tier or model.consensus.draft, model.rows[place], annotator))
        model.decide(model.rows[place], annotator)
        self._follow_consensus()
        self.step(1)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """In the table, a number key chooses that annotator instead of giving a label."""
        if not isinstance(event, QKeyEvent) or not Qt.Key.Key_1 <= event.key() <= Qt.Key.Key_9:
            return False
        if event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier):
            return False
        if event.type() == QEvent.Type.KeyPress:
            self.choose(event.key() - Qt.Key.Key_1)
        event.accept()
        return True

    def _why_nothing(self) -> str:
        if self._session.blind:
            return "You are working blind."
        if self._repeats:
            return f"Nothing to compare: {self._repeats[0]}."
        if self.tier.count():
            return "Choose two or more annotators."
        return _ALONE

    def _chosen_tiers(self) -> dict[str, Tier]:
        """Offer what can be compared. The index takes part only if it must, or is asked to."""
        everyone = {}
        document = self._session.current
        if document:
            everyone[document.annotator or SHARED] = document.recording.annotation
        everyone |= self._others.annotations
        shared = comparable({who: own_work(annotation) for who, annotation in everyone.items()})
        set_choices(self.tier, list(shared))

        tiers = dict(sorted(shared.get(self.tier.currentText(), {}).items()))
        wanted = {}
        for who, tier in tiers.items():
            by_default = who != SHARED or len(tiers) <= 2
            if self._included.get(who, by_default):
                wanted[who] = tier
        raters = {who: Rater(who) for who in tiers} | {SHARED: Rater(shared=True)}
        chosen, self._repeats = independent(wanted, raters)
        self._offer_people(list(tiers), list(chosen))
        return chosen

    def _offer_people(self, everyone: list[str], chosen: list[str]) -> None:
        menu = self.people.menu()
        menu.clear()
        for who in everyone:
            action = menu.addAction(menu_text(who))
            action.setCheckable(True)
            action.setChecked(who in chosen)
            action.toggled.connect(partial(self._include, who))
        names = ", ".join(chosen)
        if len(names) > _LONGEST_NAMES:
            names = counted(len(chosen), "annotator")
        self.people.setText(menu_text(names))

    def _include(self, who: str, included: bool) -> None:
        self._included[who] = included
        self.refresh_soon()

    def _forget(self) -> None:
        self._workspace.jobs.cancel("agreement")
        self._compared = None
        self.disputes.show(None)

    def _show(self, result: tuple[Readings, Consensus]) -> None:
        figures, consensus = result
        self.figures.show_readings(figures)
        self.disputes.show(consensus, self._session.recording.first_frame)
        self._follow_consensus()
        if self.table.hasFocus():
            self.step(1)

    def _follow_consensus(self) -> None:
        model = self.disputes
        held = self._session.recording.annotation.tier(self._name)
        if model.consensus is None or type(held) is not type(model.consensus.draft):
            held = None
        model.follow(held)

        place = self.table.currentIndex().row()
        progress = f"{counted(len(model.rows), 'disagreement')}, {model.decided} decided."
        if not model.rows:
            self.status.setText("They agree everywhere.")
        elif place < 0:
            self.status.setText(f"{progress} G steps through them.")
        else:
            self.status.setText(f"{progress} A number key chooses.")
        self._offer_choices(place)

    def _offer_choices(self, place: int) -> None:
        """A button for each annotator's version of the disagreement in this row."""
        model = self.disputes
        names = []
        if model.consensus and place >= 0:
            names = model.consensus.annotators
        for k, choice in enumerate(self.choices):
            choice.setVisible(k < len(names))
            if k < len(names):
                dispute = model.rows[place]
                text = f"{k + 1}  {names[k]}: {model.in_words(dispute, dispute.versions[k])}"
                fitted = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, self.width() - 24)
                choice.setText(menu_text(fitted))
                choice.setToolTip(tooltip(text))

    def _go_to(self) -> None:
        place = self.table.currentIndex().row()
        if place < 0:
            return
        rec = self._session.recording
        first, last = self.disputes.rows[place].extent
        margin = 0
        if first == last:
            margin = round(_MARGIN_SECONDS * rec.rate)
        self._session.select_span(max(0, first - margin), min(rec.sample_count - 1, last + margin))

        # Zoom in as far as the context, and out until it fits. A view that is nearly right stays.
        view = self._workspace.view
        context = max(_CONTEXT_SECONDS * rec.rate, 3 * (last - first))
        length = max(min(view.length, context), 1.2 * (last - first))
        if first < view.first or last > view.last or length < 0.9 * view.length:
            view.show((first + last - length) / 2, (first + last + length) / 2)
        self._workspace.playback.stop_at(first)
        self._follow_consensus()

    def _focus_table(self) -> None:
        self.table.setFocus()

    def _keep(self, tier: Tier) -> None:
        own = replace(tier, name=self._name, annotator=self._session.annotator)
        self._session.edit("Choose for the Consensus", self._session.recording.with_tier(own))

    def _publish(self) -> None:
        model = self.disputes
        if model.consensus is None:
            return
        undecided = len(model.rows) - model.decided
        caution = ""
        if undecided:
            caution = (
                f"{counted(undecided, 'disagreement')} not decided here. "
                'There the consensus is as the table says under "Follows".'
            )
        try:
            identity.publish(self._workspace, as_cuts(model.tier or model.consensus.draft), caution)
        except MocaviewerError as error:
            self._workspace.report(error)


def show(workspace: Workspace) -> AgreementPanel:
    panel = workspace.panels.show("Agreement", lambda: AgreementPanel(workspace), beside="Recordings")
    panel.table.setFocus()
    return panel


def step(workspace: Workspace, direction: int) -> None:
    show(workspace).step(direction)
