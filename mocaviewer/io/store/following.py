"""Put stored work on the samples of a recording as it is today, which may be cropped or exported anew."""

from dataclasses import dataclass, replace
from pathlib import Path

from mocaviewer.io.store import cropping, version_1
from mocaviewer.io.store.alignment import Alignment, align
from mocaviewer.io.store.file_events import with_new_events
from mocaviewer.io.store.revisions import file_digest
from mocaviewer.io.store.sidecar import StoredWork, Uncropped, Work
from mocaviewer.model import Annotation, Recording, Setup
from mocaviewer.wording import counted


@dataclass(frozen=True)
class Followed:
    """Stored work on today's samples. `note` says how the data has changed, and is "" if it has not."""

    annotation: Annotation
    setup: Setup
    uncropped: Uncropped | None = None
    alignment: Alignment = Alignment()  # noqa: RUF009  (immutable)
    note: str = ""

    @property
    def work(self) -> Work:
        return self.annotation, self.setup


def follow(stored: StoredWork | None, rec: Recording, *, thorough: bool = True) -> Followed | None:
    """The work on the samples of `rec`, or None if there is none or it was made on another take.

    A file of version 1 does not know its data, so it applies wherever its cuts fit. `thorough` is as in
    `align`.
    """
    if stored is None:
        return None
    if stored.fingerprint is None:
        annotation = stored.annotation
        if rec.path and (mapping := version_1.sample_mapping(rec.path)):
            annotation = cropping.moved(annotation, mapping)
        if max(annotation.index.cuts, default=0) >= rec.sample_count:
            return None
        return Followed(annotation, stored.setup)
    alignment = align(stored.fingerprint, rec, thorough=thorough)
    if alignment is None:
        return None
    followed = placed(stored, alignment, rec)
    if not rec.source_events:
        return followed
    annotation, news = with_new_events(followed.annotation, stored, alignment, rec)
    return replace(followed, annotation=annotation, note=f"{followed.note} {news}".strip())


def is_of_file(stored: StoredWork, recording: Path) -> bool:
    """Whether the work applies as it stands, told without reading the recording's data."""
    return stored.fingerprint is None or stored.source_digest == file_digest(recording)


def placed(stored: StoredWork, alignment: Alignment, rec: Recording) -> Followed:
    """The work moved as `alignment` says, without asking whether that is right."""
    earlier = stored.fingerprint
    if earlier and earlier.samples == rec.sample_count and not alignment.moves_samples:
        note = ""
        if alignment.reprocessed:
            note = "Its data has been reprocessed since it was annotated."
        return Followed(stored.annotation, stored.setup, stored.uncropped, alignment, note)

    whole, start = stored.annotation, 0
    if earlier and stored.uncropped:
        start = stored.uncropped.start
        whole = cropping.joined(stored.uncropped.annotation, stored.annotation, start, earlier.samples)

    # Samples are never negative, so what lies before the recording is counted from further back.
    new_start = max(0, -alignment.sample(-start))
    whole = cropping.moved(whole, lambda sample: alignment.sample(sample - start) + new_start)
    inside = cropping.cropped(whole, new_start, rec.sample_count)
    outside = cropping.count_outside(whole, new_start, rec.sample_count)
    uncropped = None
    if outside:
        uncropped = Uncropped(whole, new_start)
    return Followed(
        inside,
        _moved_setup(stored.setup, alignment, rec.rate),
        uncropped,
        alignment,
        _note(stored, alignment, rec, outside),
    )


def _moved_setup(setup: Setup, alignment: Alignment, rate: float) -> Setup:
    """Each video keeps showing the same instants. Clicks are on its frames, which have not moved."""
    if not setup.cameras:
        return setup
    cameras = []
    for camera in setup.cameras:
        marks = tuple((frame, alignment.sample(sample)) for frame, sample in camera.marks)
        cameras.append(replace(camera, offset=camera.offset + alignment.shift / rate, marks=marks))
    return replace(setup, cameras=tuple(cameras))


def _note(stored: StoredWork, alignment: Alignment, rec: Recording, outside: int) -> str:
    earlier = stored.fingerprint
    if earlier is None:
        return ""
    changes = []
    if alignment.stretch != 1:
        changes.append(f"runs at {rec.rate:g} Hz instead of {earlier.rate:g}")
    shift = round(alignment.shift)
    if shift < 0:
        changes.append(f"starts {counted(-shift, 'sample')} later")
    elif shift > 0:
        changes.append(f"starts {counted(shift, 'sample')} earlier")
    if rec.sample_count != earlier.samples:
        changes.append(f"has {rec.sample_count:,} samples instead of {earlier.samples:,}")
    note = f"It now {' and '.join(changes)}. The annotation and the videos' sync have kept to their frames."
    if outside:
        note += f" Cuts, intervals and events that lie outside it are kept: {outside:,}."
    return note
