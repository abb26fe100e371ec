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
from mocaviewer.gui.features.team.disputes import Disputes, in_words
from mocaviewer.gui.features.team.others import Others
from mocaviewer.gui.features.team.project import Project
from mocaviewer.io.team import SHARED
from mocaviewer.io.tiers.sources import Rater
from mocaviewer.model.annotation import Tier
from mocaviewer.model.tiers import as_cuts
from mocaviewer.progress import Progress
from mocaviewer.team import consensus
from mocaviewer.team.agreement import TOLERANCE, compare, in_samples
from mocaviewer.team.consensus import Consensus
from mocaviewer.team.independence import independent
from mocaviewer.team.tiers import comparable
from mocaviewer.wording import counted

_ALONE = "No two people have saved the same tier here. Each sets a name under Team > Annotate As."
_MOST_CHOICES = 9
_CONTEXT_SECONDS = 6


class AgreementPanel(LazyPanel):
    """The consensus is a tier of the open document, so each choice is undoable, autosaved and saved."""

    def __init__(self, workspace: Workspace) -> None:
        self._others, self._session = workspace.part(Others), workspace.session
        super().__init__(self._session.changed, self._others.changed, workspace.part(Project).changed)
        self._workspace, self.disputes = workspace, Disputes()
        self._included: dict[str, bool] = {}
        self._repeats: list[str] = []
        self._compared: tuple[dict[str, Tier], float] | None = None
        self._name = consensus.NAME
        self.tier, self.people, self.figures = QComboBox(), QPushButton(), Figures()
        self.people.setMenu(QMenu(self.people))
        self.tolerance = QDoubleSpinBox(decimals=2, maximum=60, singleStep=0.05, suffix=" s", value=TOLERANCE)
        self.table, self.status, self._hint = plain_table(self.disputes), label(quiet=True, wrap=True), hint()
        self.choices = [button("", partial(self.choose, k)) for k in range(_MOST_CHOICES)]
        for widget in (self.tier, self.people, *self.choices):
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        for field, width in enumerate(("Sample", "Differs in")):
            self.table.setColumnWidth(field, self.fontMetrics().horizontalAdvance(width) + 14)
        options, self._body = QFormLayout(), QWidget()
        options.setSpacing(3)
        for text, field_widget in (
            ("Tier", self.tier),
            ("Between", self.people),
            ("Tolerance", self.tolerance),
        ):
            options.addRow(text, field_widget)
        self.publish = button("Save the Consensus as the Index…", self._publish)
        self.publish.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._body.setLayout(
            column(self.figures, self.table, self.status, *self.choices, self.publish, spacing=3)
        )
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
        self._name = consensus.name_for(self.tier.currentText())
        self._follow_consensus()
        if self._compared != (tiers, tolerance):
            self._compared = tiers, tolerance

            def work(progress: Progress) -> tuple[Readings, Consensus]:
                agreement = compare(tiers, rec.sample_count, rec.rate, tolerance, progress=progress)
                progress(1.0)
                return readings(agreement), Consensus(tiers, in_samples(tolerance, rec.rate))

            self._workspace.jobs.run("Comparing", work, self._show, key="agreement")

    def step(self, direction: int) -> None:
        rows, here = self.disputes.rows, self._workspace.playback.sample
        target = self.table.currentIndex().row() + direction
        if not self.table.currentIndex().isValid():
            later = next((k for k, dispute in enumerate(rows) if dispute.extent[1] >= here), len(rows))
            target = min(max(later - (direction < 0), 0), len(rows) - 1)
        self.table.setFocus()
        if 0 <= target < len(rows):
            self.table.setCurrentIndex(self.disputes.index(target, 0))
        elif rows:
            self._workspace.say(f"That was the {'last' if direction > 0 else 'first'} disagreement.")

    def choose(self, annotator: int) -> None:
        model, place = self.disputes, self.table.currentIndex().row()
        if model.consensus is None or place < 0 or annotator >= len(model.consensus.annotators):
            return
        self._keep(consensus.choosing(model.tier or model.consensus.draft, model.rows[place], annotator))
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
        document = self._session.current
        everyone = {document.annotator or SHARED: document.recording.annotation} if document else {}
        shared = comparable(
            {who: consensus.without(each) for who, each in (everyone | self._others.annotations).items()}
        )
        set_choices(self.tier, list(shared))
        tiers, menu = dict(sorted(shared.get(self.tier.currentText(), {}).items())), self.people.menu()
        wanted = {who for who in tiers if self._included.get(who, who != SHARED or len(tiers) < 3)}
        raters = {who: Rater(who) for who in tiers} | {SHARED: Rater(shared=True)}
        chosen_tiers, self._repeats = independent({w: t for w, t in tiers.items() if w in wanted}, raters)
        menu.clear()
        for who in tiers:
            action = menu.addAction(menu_text(who))
            action.setCheckable(True)
            action.setChecked(who in chosen_tiers)
            action.toggled.connect(partial(self._include, who))
        names = ", ".join(chosen_tiers)
        self.people.setText(menu_text(names) if len(names) <= 20 else counted(len(chosen_tiers), "annotator"))
        return chosen_tiers

    def _include(self, who: str, included: bool) -> None:
        self._included[who] = included
        self.refresh_soon()

    def _forget(self) -> None:
        self._workspace.jobs.cancel("agreement")
        self._compared = None
        self.disputes.show(None)

    def _show(self, result: tuple[Readings, Consensus]) -> None:
        self.figures.show_readings(result[0])
        self.disputes.show(result[1])
        self._follow_consensus()
        if self.table.hasFocus():
            self.step(1)

    def _follow_consensus(self) -> None:
        model, place = self.disputes, self.table.currentIndex().row()
        held = self._session.recording.annotation.tier(self._name)
        model.follow(held if model.consensus and type(held) is type(model.consensus.draft) else None)
        total, decided = len(model.rows), model.decided
        way = "A number key chooses." if place >= 0 else "G steps through them."
        self.status.setText(
            f"{counted(total, 'disagreement')}, {decided} decided. {way}"
            if total
            else "They agree everywhere."
        )
        names = model.consensus.annotators if model.consensus and place >= 0 else []
        for k, choice in enumerate(self.choices):
            choice.setVisible(k < len(names))
            if k < len(names):
                text = f"{k + 1}  {names[k]}: {in_words(model.rows[place], model.rows[place].versions[k])}"
                choice.setText(
                    menu_text(
                        self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, self.width() - 24)
                    )
                )
                choice.setToolTip(tooltip(text))

    def _go_to(self) -> None:
        if (place := self.table.currentIndex().row()) >= 0:
            first, last = self.disputes.rows[place].extent
            margin, view = round(self._session.recording.rate / 4) * (first == last), self._workspace.view
            end = self._session.recording.sample_count - 1
            self._session.select_span(max(0, first - margin), min(end, last + margin))
            context = max(_CONTEXT_SECONDS * self._session.recording.rate, 3 * (last - first))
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
        tier, left = model.tier or model.consensus.draft, len(model.rows) - model.decided
        detail = 'There the consensus is as the table says under "Follows".'
        try:
            identity.publish(
                self._workspace,
                as_cuts(tier),
                f"{counted(left, 'disagreement')} not decided here. {detail}" * bool(left),
            )
        except MocaviewerError as error:
            self._workspace.report(error)


def show(workspace: Workspace) -> AgreementPanel:
    panel = workspace.panels.show("Agreement", lambda: AgreementPanel(workspace), beside="Recordings")
    panel.table.setFocus()
    return panel


def step(workspace: Workspace, direction: int) -> None:
    show(workspace).step(direction)
