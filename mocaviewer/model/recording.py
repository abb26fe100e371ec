"""A recording: marker positions with their annotation, cameras and skeleton."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mocaviewer.errors import InputError
from mocaviewer.model.annotation import FILE_EVENTS, Annotation, Event, EventTier, Tier
from mocaviewer.model.arrays import Floats, Ints
from mocaviewer.model.cuts import CutTier, Instance
from mocaviewer.model.force_plate import ForcePlate
from mocaviewer.model.frames import to_dataframe, to_xarray
from mocaviewer.model.gait import stride_tiers
from mocaviewer.model.names import readable
from mocaviewer.model.revision import Revision
from mocaviewer.model.setup import MAX_CAMERAS, Camera, Setup
from mocaviewer.model.signal import Signal
from mocaviewer.model.skeleton import Skeleton
from mocaviewer.progress import Progress, no_progress
from mocaviewer.wording import counted

if TYPE_CHECKING:
    from pandas import DataFrame
    from xarray import Dataset


@dataclass(frozen=True, eq=False, repr=False)
class Recording:
    """Motion capture and what is known about it. The `with_` methods return changed copies.

    Attributes
    ----------
    positions : (samples, markers, 3), read-only
        Millimetres, Z up, NaN where missing. A recording of video or of channels alone has no
        markers.
    marker_names
        Distinct names; with several subjects, "subject:marker".
    rate
        Samples per second.
    annotation, setup
        The tiers, and all else that a person has decided.
    path
        The file it was read from.
    first_frame
        The source's own number, from 0, for sample 0. Cropped C3D trials do not start at 0.
    channels
        The source's signals other than its markers, each at its own rate.
    source_events, found_cameras, found_skeleton
        What the source and its dataset provide, before any choice in `setup`.
    movie_delays
        The (camera id, seconds) pairs that a C3D file states: how long after the start of the capture
        each video starts. The id is "" where the file names no camera.
    notes
        What a person should know about the file, such as that it is truncated.
    revision
        The state of its files when they were read, so that saving can tell if someone changed them.
    force_plates
        Where they lie. Their forces are signals, such as "Plate1.force".
    made_from
        For a cleaned or cropped copy, which has no `path`, the file that the original was read from.
    """

    positions: Floats
    marker_names: tuple[str, ...]
    rate: float
    annotation: Annotation = Annotation()  # noqa: RUF009  (immutable)
    setup: Setup = Setup()  # noqa: RUF009
    path: Path | None = None
    first_frame: int = 0
    channels: tuple[Signal, ...] = ()
    source_events: tuple[Event, ...] = ()
    found_cameras: tuple[Camera, ...] = ()
    found_skeleton: Skeleton = Skeleton()  # noqa: RUF009
    notes: tuple[str, ...] = ()
    revision: Revision | None = None
    movie_delays: tuple[tuple[str, float], ...] = ()
    force_plates: tuple[ForcePlate, ...] = ()
    made_from: Path | None = None

    def __post_init__(self) -> None:
        positions = np.asarray(self.positions)
        if positions.dtype.kind != "f":
            positions = positions.astype(np.float64)
        if positions.flags.writeable:
            positions = positions.view()
            positions.flags.writeable = False
        object.__setattr__(self, "positions", positions)
        object.__setattr__(self, "marker_names", tuple(self.marker_names))
        if positions.shape[1:] != (len(self.marker_names), 3) or not len(positions):
            raise InputError(
                f"positions must have shape (samples, {len(self.marker_names)}, 3), not {positions.shape}"
            )
        if len(set(self.marker_names)) < len(self.marker_names):
            raise InputError("the markers must have distinct names")
        if not 0 < self.rate < np.inf:
            raise InputError(f"the rate must be a positive number, not {self.rate}")
        if self.index.cuts and self.index.cuts[-1] >= len(positions):
            raise InputError(f"a cut lies past the last of the recording's {len(positions)} samples")

    def __repr__(self) -> str:
        return (
            f"<Recording {self.name}: {self.sample_count} samples at {self.rate:g} Hz, "
            f"{len(self.marker_names)} markers, {len(self.index.cuts)} cuts>"
        )

    @property
    def name(self) -> str:
        """Its file's name without the suffix."""
        if self.path is None:
            return "untitled"
        return readable(self.path.stem)

    @property
    def sample_count(self) -> int:
        """The number of rows in `positions`."""
        return len(self.positions)

    @property
    def duration(self) -> float:
        """In seconds."""
        return self.sample_count / self.rate

    @property
    def index(self) -> CutTier:
        """The tier of cuts that a `.mat` stores, and that `cuts`, `labels` and `instances` come from."""
        return self.annotation.index

    @property
    def cuts(self) -> Ints:
        """Instance k is samples `cuts[k]` to `cuts[k + 1]`, both included."""
        return np.array(self.index.cuts, dtype=np.int64)

    @property
    def labels(self) -> list[str]:
        """One label per instance, or none at all if nothing is labelled."""
        if not self.index.labels:
            return []
        return list(self.index.instance_labels)

    @property
    def instances(self) -> list[Instance]:
        """The stretches from each cut to the next, with those that are left out."""
        return self.index.instances

    @property
    def file_events(self) -> EventTier:
        """The source's own events as a tier, with any edits that were made to them."""
        edited = self.annotation.tier(FILE_EVENTS)
        if isinstance(edited, EventTier):
            return edited
        return EventTier(FILE_EVENTS, items=self.source_events)

    @property
    def tiers(self) -> tuple[Tier, ...]:
        """The annotation's tiers, and the source's events if it has any."""
        if self.source_events and self.annotation.tier(FILE_EVENTS) is None:
            return (*self.annotation.tiers, self.file_events)
        return self.annotation.tiers

    def tier(self, name: str) -> Tier | None:
        """The tier of this name, or None.

        Unless the annotation has tiers so named, "strides", "left strides" and "right strides" are made
        from the foot strikes as they are now.
        """
        for tier in self.tiers:
            if tier.name == name:
                return tier
        return next((tier for tier in stride_tiers(self.events) if tier.name == name), None)

    @property
    def events(self) -> list[Event]:
        """The events of every tier, in order of time. One that several tiers hold is there once."""
        events = list(self.file_events.items)
        known = {(event.sample, event.label, event.subject) for event in events}
        for tier in self.annotation.event_tiers:
            for event in tier.items:
                identity = (event.sample, event.label, event.subject)
                if identity not in known:
                    known.add(identity)
                    events.append(event)
        return sorted(events, key=lambda event: event.sample)

    @property
    def cameras(self) -> tuple[Camera, ...]:
        """Those that a person chose, or else those that were found."""
        if self.setup.cameras is None:
            return self.found_cameras
        return self.setup.cameras

    @property
    def skeleton(self) -> Skeleton:
        """The one that a person chose, or else the one that was recognised."""
        return self.setup.skeleton or self.found_skeleton

    @property
    def work(self) -> tuple[Annotation, Setup]:
        """All that a person can change. Two states of one recording are the same if this is."""
        return self.annotation, self.setup

    def marker_column(self, name: str) -> int:
        """The column of a marker in `positions`. Letter case matters only if it tells two apart."""
        if name in self.marker_names:
            return self.marker_names.index(name)
        folded = [marker.casefold() for marker in self.marker_names]
        if folded.count(name.casefold()) != 1:
            known = ", ".join(self.marker_names) or "none"
            raise InputError(f'{self.name} has no marker "{name}"; it has {known}')
        return folded.index(name.casefold())

    def marker(self, name: str) -> Floats:
        """The positions of one marker.

        Parameters
        ----------
        name
            One of `marker_names`. Letter case matters only if it tells two apart.

        Returns
        -------
        ndarray
            (samples, 3), read-only: millimetres, Z up, NaN where missing.
        """
        return self.positions[:, self.marker_column(name)]

    @property
    def signal_names(self) -> tuple[str, ...]:
        """The markers, channels and other signals, each followed by its components and a point's speed."""
        from mocaviewer.signals.names import signal_names

        return signal_names(self)

    def signal(self, name: str, *, progress: Progress = no_progress) -> Signal:
        """One of the recording's signals, or a signal derived from them.

        Parameters
        ----------
        name
            One of `signal_names`, such as "PALM", "PALM.z" or "Force.Fz1", or a derived signal such as
            "PALM.speed", "angle(SHOULDER,ELBOW,WRIST)" or "lowpass(PALM.z,6).acceleration". Letter case
            and a "subject:" prefix matter only if they tell two signals apart.
        progress
            Told how far it is, when a video has to be measured first.

        Returns
        -------
        Signal
            At its own rate, and unfiltered unless the name asks for a filter.

        Raises
        ------
        InputError
            If there is no such signal. The message suggests near misses.
        """
        from mocaviewer.signals.names import find_signal

        return find_signal(self, name).load(progress)

    def to_dataframe(self) -> "DataFrame":
        """The markers in pandas, or without markers the 2D keypoints.

        Returns
        -------
        DataFrame
            A row for each sample and marker, with "sample" (from 0), "seconds", "marker", "x", "y" and,
            for markers, "z". Missing positions are NaN, and `attrs["units"]` holds the columns' units.
        """
        return to_dataframe(self)

    def to_xarray(self) -> "Dataset":
        """The markers, or without markers the 2D keypoints, as a dataset of the movement package.

        Returns
        -------
        Dataset
            "position" over time, space, keypoints and individuals, and a "confidence" that is all NaN.
            A marker "subject:name" is that individual's keypoint.

        Raises
        ------
        InputError
            If xarray, which is optional, is not installed.
        """
        return to_xarray(self)

    def frame_number(self, sample: int) -> int:
        """The lab's own number for a sample. It counts from 1, or from where a cropped file starts."""
        return self.first_frame + sample + 1

    def sample_of_frame(self, frame_number: int) -> int:
        """The inverse of `frame_number`. The result may lie outside the recording."""
        return frame_number - self.first_frame - 1

    def lab_seconds(self, sample: float) -> float:
        """A sample's time on the lab's clock, which in a cropped file does not start at 0."""
        return (self.first_frame + sample) / self.rate

    def has_markers_of(self, other: "Recording") -> bool:
        """Whether both hold the same markers with the same values, in whatever order."""
        if sorted(self.marker_names) != sorted(other.marker_names) or self.sample_count != other.sample_count:
            return False
        mine, theirs = self.positions, other.positions
        if self.marker_names != other.marker_names:
            theirs = theirs.take([other.marker_column(name) for name in self.marker_names], axis=1)
        differing = mine != theirs
        return bool(np.isnan(mine[differing]).all() and np.isnan(theirs[differing]).all())

    def checked_samples(self, given: ArrayLike, what: str) -> Ints:
        """`given` as distinct samples of this recording, in order. `what` names them in the error."""
        samples = np.asarray(given).ravel()
        must = f"{what} must be whole samples from 0 to {self.sample_count - 1}"
        # A mask would otherwise pass for samples 0 and 1.
        if samples.size and samples.dtype.kind not in "fiu":
            raise InputError(f"{must}, not {type(samples.tolist()[0]).__name__} values")
        samples = samples.astype(np.float64)
        wrong = samples[(samples != np.round(samples)) | (samples < 0) | (samples >= self.sample_count)]
        if len(wrong):
            raise InputError(f"{must}, not {wrong[0]:g}")
        return np.unique(samples.astype(np.int64))

    def with_cuts(self, cuts: ArrayLike) -> Self:
        """Replace the cuts, given in any order. Labels follow by greatest overlap.

        Parameters
        ----------
        cuts : (cuts,)
            Whole samples, from 0. A repeated one counts once.

        Returns
        -------
        Recording
            A copy with these cuts as its `index`.
        """
        return self.with_tier(self.index.with_cuts(self.checked_samples(cuts, "cuts").tolist()))

    def with_labels(self, labels: Sequence[str]) -> Self:
        """Replace the labels, one per instance.

        Parameters
        ----------
        labels
            One fewer than the cuts, with "" for an instance that has none.

        Returns
        -------
        Recording
            A copy with these labels on its `index`.
        """
        if len(labels) != self.index.instance_count:
            raise InputError(f"{len(labels)} labels were given for {self.index.instance_count} instances")
        return self.with_tier(self.index.labelling(dict(enumerate(map(str, labels)))))

    def with_events(self, events: Iterable[Event]) -> Self:
        """Replace all events.

        Parameters
        ----------
        events
            In any order. Those that a tier of the annotation already holds stay in it, and the others
            become the file's own, which a saved C3D file stores.

        Returns
        -------
        Recording
            A copy whose `events` are these.
        """
        wanted = set(events)
        self.checked_samples([event.sample for event in wanted], "events")
        rec = self
        elsewhere: set[Event] = set()
        for tier in self.annotation.event_tiers:
            if tier.name != FILE_EVENTS:
                kept = tuple(event for event in tier.items if event in wanted)
                elsewhere.update(kept)
                rec = rec.with_tier(replace(tier, items=kept))
        elsewhere.difference_update(self.file_events.items)
        return rec.with_tier(replace(self.file_events, items=tuple(sorted(wanted - elsewhere))))

    def with_tier(self, tier: Tier) -> Self:
        """Add a tier, or replace the one of the same name.

        Parameters
        ----------
        tier
            A `CutTier`, `IntervalTier` or `EventTier`, in samples from 0.

        Returns
        -------
        Recording
            A copy with that tier.
        """
        if tier.name == FILE_EVENTS and not isinstance(tier, EventTier):
            raise InputError(f'the tier name "{FILE_EVENTS}" is kept for events')
        if tier == EventTier(FILE_EVENTS, items=self.source_events):
            # As the source has them, so there is nothing to store.
            return self.with_annotation(self.annotation.without_tier(FILE_EVENTS))
        return self.with_annotation(self.annotation.with_tier(tier))

    def without_path(self) -> Self:
        """A copy that cannot be saved in place, for data that is no longer what its file holds."""
        return replace(self, path=None, made_from=self.path or self.made_from)

    def with_annotation(self, annotation: Annotation) -> Self:
        """Replace every tier."""
        return replace(self, annotation=annotation)

    def with_setup(self, **choices: Any) -> Self:
        """Change fields of `setup`. A rate, unit or axis converts nothing until the next `load`."""
        return replace(self, setup=replace(self.setup, **choices))

    def with_cameras(self, cameras: Iterable[Camera]) -> Self:
        """Replace the cameras.

        Parameters
        ----------
        cameras
            At most eight, in the order in which they are shown.

        Returns
        -------
        Recording
            A copy whose `cameras` are these.
        """
        chosen = tuple(cameras)
        if len(chosen) > MAX_CAMERAS:
            raise InputError(f"a recording can have at most {MAX_CAMERAS} videos, not {len(chosen)}")
        if chosen == self.found_cameras:
            return self.with_setup(cameras=None)
        return self.with_setup(cameras=chosen)

    def with_camera(self, position: int, camera: Camera) -> Self:
        """Replace the camera at this position in `cameras`, from 0."""
        cameras = list(self.cameras)
        if not 0 <= position < len(cameras):
            raise InputError(f"{self.name} has {counted(len(cameras), 'camera')}, and none at {position}")
        cameras[position] = camera
        return self.with_cameras(cameras)
