"""The table of disagreements."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor

from mocaviewer.gui.core.tables import Index
from mocaviewer.gui.core.theme import theme
from mocaviewer.model import Interval
from mocaviewer.model.annotation import Tier
from mocaviewer.team.consensus import Consensus, Dispute, followed

COLUMNS = ("Sample", "Differs in", "Follows")
_SAMPLE, _KIND, _FOLLOWS = range(len(COLUMNS))
_KINDS = {"missing": "presence", "timing": "timing", "label": "label"}
_ROOT = QModelIndex()
_TEXT = Qt.ItemDataRole.DisplayRole
_COLOUR = Qt.ItemDataRole.ForegroundRole


class Disputes(QAbstractTableModel):
    """`tier` is the consensus as it stands, or None while that is still the draft."""

    def __init__(self) -> None:
        super().__init__()
        self.consensus: Consensus | None = None
        self.rows: list[Dispute] = []
        self.tier: Tier | None = None
        self._listed: set[Dispute] = set()
        self._first_frame = 0
        # The annotator who was sided with in each dispute.
        self._chosen: dict[Dispute, int] = {}

    @property
    def decided(self) -> int:
        return sum(self._is_decided(dispute) for dispute in self._chosen if dispute in self._listed)

    def show(self, consensus: Consensus | None, first_frame: int = 0) -> None:
        """With the recording's `first_frame`, samples are numbered as elsewhere in the window."""
        self.beginResetModel()
        self.consensus = consensus
        self._first_frame = first_frame
        self.rows = []
        if consensus:
            self.rows = consensus.disputes
        self._listed = set(self.rows)
        self.endResetModel()

    def decide(self, dispute: Dispute, annotator: int) -> None:
        self._chosen[dispute] = annotator

    def follow(self, tier: Tier | None) -> None:
        self.tier = tier
        if self.rows:
            self.dataChanged.emit(self.index(0, _FOLLOWS), self.index(len(self.rows) - 1, _FOLLOWS))

    def in_words(self, dispute: Dispute, version: Interval | None) -> str:
        """One annotator's version."""
        if version is None:
            return f"no {dispute.about}"
        if dispute.about == "label":
            return version.label or "no label"
        when = self._number(version.start)
        if dispute.about == "cut":
            return f"cut at {when}"
        if dispute.about == "interval":
            when += f"–{self._number(version.stop)}"
        # What differs comes first, since a button may cut the rest off.
        parts = [when, version.label, version.subject]
        if dispute.kind == "label":
            parts = [version.label, version.subject, when]
        return " · ".join(filter(None, parts))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        if role == _TEXT and orientation == Qt.Orientation.Horizontal:
            return COLUMNS[section]
        return None

    def data(self, index: Index, role: int = _TEXT) -> Any:
        if self.consensus is None:
            return None
        dispute = self.rows[index.row()]
        if role == _COLOUR and index.column() == _FOLLOWS and not self._is_decided(dispute):
            return QColor(theme.colours.quiet)
        if role != _TEXT:
            return None
        if index.column() == _SAMPLE:
            return self._number(dispute.extent[0])
        if index.column() == _KIND:
            return _KINDS[dispute.kind]
        holders = followed(self.tier or self.consensus.draft, dispute)
        names = ", ".join(self.consensus.annotators[k] for k in holders) or "neither"
        if self._is_decided(dispute):
            return f"✓ {names}"
        return names

    def _is_decided(self, dispute: Dispute) -> bool:
        """A choice that was undone no longer counts."""
        if self.tier is None or dispute not in self._chosen:
            return False
        return self._chosen[dispute] in followed(self.tier, dispute)

    def _number(self, sample: int) -> str:
        return str(self._first_frame + sample + 1)
