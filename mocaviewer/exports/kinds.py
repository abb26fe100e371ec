"""What can be exported, in which formats, and with which options."""

from dataclasses import dataclass
from math import isfinite
from pathlib import Path

from mocaviewer.analysis.cleanup import check_longest_gap
from mocaviewer.charts.chart import FORMATS, Size, check_size
from mocaviewer.errors import FileError, InputError
from mocaviewer.io.store.copies import RECORDING_SUFFIXES, SUFFIXES

_CUT_SUFFIXES = tuple(suffix for suffix in SUFFIXES if suffix not in RECORDING_SUFFIXES)


@dataclass(frozen=True)
class Kind:
    """The first of `suffixes` is the default. In a folder, a file is named the recording plus `tail`.

    A kind without a tail makes many files for each recording. One that `joins` can put the tables of many
    recordings into one file.
    """

    name: str
    title: str
    suffixes: tuple[str, ...]
    tail: str | None
    summary: str
    needs_markers: bool = False
    needs_video: bool = False
    needs_instances: bool = False
    takes_range: bool = True
    joins: bool = False

    @property
    def makes_many_files(self) -> bool:
        return self.tail is None


# fmt: off
KINDS = {kind.name: kind for kind in (
    Kind("cuts", "Cuts", _CUT_SUFFIXES, "_cuts",
         "The cuts and their labels, for a spreadsheet, a script or ELAN.", takes_range=False),
    Kind("recording", "Recording", RECORDING_SUFFIXES, "",
         "All the markers, with the cuts and events. A range gives a cropped recording.", needs_markers=True),
    Kind("instances", "Instances", (".mat", ".npz", ".csv"), "_instances",
         "The markers of each instance: as segmentAction writes them, as NumPy arrays or as a tidy table.",
         needs_markers=True, needs_instances=True),
    Kind("tidy", "Tidy table", (".csv",), "_tidy",
         "A row for each marker and sample, cut or not, with instance and label. A folder gives one file.",
         needs_markers=True, joins=True),
    Kind("channels", "Tidy channels", (".csv",), "_channels",
         "A row for each value of every analog channel and model output. A folder gives one file.",
         joins=True),
    Kind("frame-numbers", "Cuts as frame numbers", (".csv",), "_frames",
         "Each cut with the nearest frame of every video, counted from 1.",
         needs_video=True, needs_instances=True),
    Kind("clips", "Clips", (".mp4", ".avi", ".mov", ".mkv"), None,
         "A video per instance and camera, from the frame of its first cut to the frame of its last.",
         needs_video=True, needs_instances=True),
    Kind("frames", "Frames by label", (".jpg", ".png"), None,
         "Video frames at even steps, in a folder per label, ready to train an image classifier.",
         needs_video=True),
    Kind("view", "Synchronized view", (".mp4",), "_view",
         "One video of the cameras, the skeleton and the plots, playing together."),
    Kind("plots", "Plots", FORMATS, "_plots",
         "The plotted signals over time, with the cuts and labels, as a figure on white."),
    Kind("trajectories", "Trajectories", FORMATS, "_trajectories",
         "The path of each marker in every instance, on measured 3D axes, as a figure on white.",
         needs_markers=True),
    Kind("gaps", "Gaps", (".csv",), "_gaps",
         "Every stretch in which a marker is missing, and whether it is filled.",
         needs_markers=True, takes_range=False),
    Kind("nao", "NAO joint angles", (".csv",), "_nao",
         "The ten angles with which a NAO robot takes the pose of each Kinect body, in degrees.",
         needs_markers=True),
    Kind("tiers", "Tiers", (".eaf", ".csv", ".tsv", ".txt"), "_tiers",
         "Every tier of cuts, intervals and events, for ELAN, a spreadsheet or CLAD.", takes_range=False),
)}
# fmt: on


@dataclass(frozen=True, kw_only=True)
class Options:
    """Choices that apply to every recording of an export.

    They are the parameters of `mocaviewer.export`, which describes them, and these that only the window sets.

    Attributes
    ----------
    overlay_names
        Whether the view writes the names of the markers and keypoints that it draws over the videos.
    viewpoint
        The azimuth and the elevation, in degrees, from which the view shows the skeleton.
    label_colours
        Each label with its colour.
    """

    overwrite: bool = False
    cuts_from: Path | str | None = None
    tier: str = ""
    samples: tuple[int, int] | None = None
    lab_frames: tuple[int, int] | None = None
    fill_gaps: float | None = None
    remove_markers: tuple[str, ...] = ()
    cameras: tuple[str, ...] = ()
    every: float = 0.5
    label_by_folder: bool = False
    marker: str = ""
    height: int = 720
    tone: tuple[float, float] = (1.0, 1.0)
    signals: tuple[str | tuple[str, ...], ...] = ()
    size: Size | None = None
    overlay: bool = True
    overlay_names: bool = False
    viewpoint: tuple[float, float] | None = None
    label_colours: tuple[tuple[str, str], ...] = ()

    @property
    def has_range(self) -> bool:
        return self.samples is not None or self.lab_frames is not None

    def __post_init__(self) -> None:
        if not (isfinite(self.every) and self.every >= 0.001):
            raise InputError(f"the time between frames must be at least 0.001 s, not {self.every:g}")
        if self.fill_gaps is not None:
            check_longest_gap(self.fill_gaps)
        if not 180 <= self.height <= 4320:
            raise InputError(f"the height must be from 180 to 4320 pixels, not {self.height}")
        if not all(isfinite(value) and value > 0 for value in self.tone):
            raise InputError("brightness and gamma must be positive numbers")
        if self.size is not None:
            check_size(self.size)
        if self.samples and not 0 <= self.samples[0] < self.samples[1]:
            raise InputError("a range must start inside the recording, and end after it starts")
        if self.lab_frames and self.lab_frames[0] >= self.lab_frames[1]:
            raise InputError("a range must end after it starts")
        if self.samples and self.lab_frames:
            raise InputError("give a range either as samples or as the lab's frames")


def choose(what: str | None, format: str | None, output: Path, *, many: bool) -> tuple[Kind, str, bool]:
    """Work out an export from whichever of its kind, its format and a file's suffix were given.

    Parameters
    ----------
    what, format, output
        As for `mocaviewer.export`.
    many
        Whether a folder of recordings is exported.

    Returns
    -------
    The kind, the suffix of its files, and whether `output` is a folder.
    """
    candidates = _candidates(what)
    asked_suffix = ""
    if format:
        asked_suffix = f".{format.lower().lstrip('.')}"
    output_suffix = ""
    if not output.is_dir():
        output_suffix = output.suffix.lower()
    if many and not what and output_suffix == ".csv":
        raise FileError(output, "a folder goes into one file only as --tidy; else name a folder and a format")

    needs_folder = candidates[0].makes_many_files or (many and not candidates[0].joins)
    into_folder = needs_folder or not output_suffix
    if into_folder:
        if any(output_suffix in kind.suffixes for kind in KINDS.values()):
            advice = f"name a folder, and give {output_suffix[1:]} as the format"
            raise FileError(output, f"this export makes many files; {advice}")
        suffix = asked_suffix or candidates[0].suffixes[0]
    else:
        if asked_suffix not in ("", output_suffix):
            raise FileError(output, f"does not end in {asked_suffix}, the format that was asked for")
        suffix = output_suffix
        if not what and output.name.lower().endswith("_instances.mat"):
            candidates = [KINDS["instances"]]

    for kind in candidates:
        if suffix in kind.suffixes:
            return kind, suffix, into_folder
    known = ", ".join(dict.fromkeys(each for kind in candidates for each in kind.suffixes))
    raise FileError(output, f"{what or 'an export'} cannot be written as {suffix}; use one of {known}")


def _candidates(what: str | None) -> list[Kind]:
    """The kind that was asked for, or else all that a suffix can stand for."""
    if what is None:
        return [kind for kind in KINDS.values() if not kind.makes_many_files]
    if what not in KINDS:
        raise InputError(f'"{what}" cannot be exported; choose from {", ".join(KINDS)}')
    return [KINDS[what]]
