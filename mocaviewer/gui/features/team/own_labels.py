"""Where a dataset has no vocabulary, the labels that a person saved keep their keys and colours."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import msgspec

from mocaviewer.gui.core.settings import settings
from mocaviewer.model import Annotation
from mocaviewer.model.tiers import as_intervals


class OwnLabel(msgspec.Struct):
    """It is forgotten when none of the `recordings` has it any more, so a typing error frees its key."""

    key: str
    colour: str
    recordings: set[str]


class OwnLabels:
    """One annotator's labels in one folder. They are kept with the preferences, and nobody else sees them."""

    def __init__(self, folder: Path, annotator: str) -> None:
        whose = ascii((str(folder), annotator)).encode()
        self._setting = f"own_labels_{hashlib.sha256(whose).hexdigest()[:16]}"

    def read(self) -> dict[str, OwnLabel]:
        """The labels in the order of their keys."""
        stored = str(settings().value(self._setting, "{}"))
        try:
            labels = msgspec.json.decode(stored, type=dict[str, OwnLabel])
        except msgspec.DecodeError:
            return {}
        return dict(sorted(labels.items(), key=lambda each: each[1].key))

    def note_saved(
        self, recording: Path, annotation: Annotation, keys: Mapping[str, str], colours: Mapping[str, str]
    ) -> None:
        """Remember the labels of a saved annotation with the `keys` and `colours` that they have now."""
        name = ascii(str(recording))
        used = {item.label for tier in annotation.tiers for item in as_intervals(tier)}
        labels = self.read()
        for own in labels.values():
            own.recordings.discard(name)
        for label in used.intersection(keys):
            recordings = {name}
            if label in labels:
                recordings |= labels[label].recordings
            # Another window may have given that key to another label.
            labels = {other: own for other, own in labels.items() if own.key != keys[label]}
            labels[label] = OwnLabel(keys[label], colours[label], recordings)
        self._write({label: own for label, own in labels.items() if own.recordings})

    def rename(self, old: str, new: str) -> None:
        """`new` takes over the key and the colour, unless it has its own."""
        labels = self.read()
        if old in labels:
            renamed = labels.pop(old)
            labels.setdefault(new, renamed).recordings.update(renamed.recordings)
            self._write(labels)

    def _write(self, labels: Mapping[str, OwnLabel]) -> None:
        if labels:
            settings().setValue(self._setting, msgspec.json.encode(labels).decode())
        else:
            settings().remove(self._setting)
