"""`mocaviewer.export`. It stands above the window, because the view is drawn by Qt."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from mocaviewer.errors import InputError, OutputExists, needing_qt
from mocaviewer.exports.batch import Export, Report
from mocaviewer.exports.kinds import Options, choose
from mocaviewer.exports.planners import PLANNERS
from mocaviewer.exports.source import Planner
from mocaviewer.io.dataset import absolute, find_recordings, is_earlier_output
from mocaviewer.io.loading import load
from mocaviewer.model import Recording
from mocaviewer.progress import Progress, no_progress


def export(
    source: Recording | Path | str,
    output: Path | str,
    what: str | None = None,
    *,
    format: str | None = None,
    overwrite: bool = False,
    cuts_from: Path | str | None = None,
    tier: str = "",
    samples: tuple[int, int] | None = None,
    lab_frames: tuple[int, int] | None = None,
    fill_gaps: float | None = None,
    remove_markers: Sequence[str] = (),
    cameras: Sequence[str] = (),
    every: float = 0.5,
    label_by_folder: bool = False,
    marker: str = "",
    signals: Sequence[str | tuple[str, ...]] = (),
    height: int = 720,
    size: tuple[float, float] | None = None,
    tone: tuple[float, float] = (1.0, 1.0),
    overlay: bool = True,
    reading: Mapping[str, Any] | None = None,
    progress: Progress = no_progress,
) -> Report:
    """Export a recording, a file, or every recording in a folder.

    Parameters
    ----------
    source
        A recording, its file, or a folder of them. It is never changed.
    output
        A file, whose suffix chooses the format; or a folder.
    what
        "cuts", "tiers", "recording", "instances", "tidy", "channels", "frame-numbers", "clips", "frames",
        "view", "plots", "trajectories", "nao" or "gaps". By default it follows the format.
    format
        A suffix such as "svg", when `output` is a folder.
    overwrite
        Replace files that exist. A source is never replaced.
    cuts_from
        A file of cuts to use instead of the recording's, or a folder of them named after the recordings.
    tier
        Use this tier of cuts or intervals instead of the index.
    samples
        The first and the last sample to export, from 0. Instances that lie wholly inside keep their
        numbers, and a recording is cropped.
    lab_frames
        The same by the lab's frame numbers, which the window shows.
    fill_gaps
        The longest gap to fill, in seconds; by default as saved.
    remove_markers
        Further markers or bodies to leave out.
    cameras
        Names of the cameras to use; by default all.
    every
        The seconds between exported frames.
    label_by_folder
        Whether frames are labelled by their recording's folder.
    marker
        The marker in the plots and the view; by default the lead. The trajectories are then of it alone.
    signals
        What to plot in place of the marker: for each row a signal's name, or a tuple of names that share it.
        For "channels", the signals to write in place of all channels.
    height
        Of the view and the plots, in pixels.
    size
        A figure's width and height on paper, in millimetres. It takes the place of `height`.
    tone
        Brightness and gamma of the videos in the view.
    overlay
        Whether the view draws markers and keypoints over the videos that have them.
    reading
        Keyword arguments for `load`.
    progress
        Told the fraction that is done.

    Returns
    -------
    Report
        The files `written` and `kept`, with `notes`. For a folder, `errors` holds what went wrong with
        single files; for one recording, an error or an existing file that leaves nothing written is raised.
    """
    if isinstance(source, Recording):
        path = source.path or absolute(source.name)
        many = False
    else:
        path = absolute(source)
        many = path.is_dir()
    reading = reading or {}
    target = absolute(output)
    kind, suffix, into_folder = choose(what, format, target, many=many)
    options = Options(
        overwrite=overwrite,
        cuts_from=cuts_from,
        tier=tier,
        samples=samples,
        lab_frames=lab_frames,
        fill_gaps=fill_gaps,
        remove_markers=_names(remove_markers),
        cameras=_names(cameras),
        every=every,
        label_by_folder=label_by_folder,
        marker=marker,
        signals=_names(signals),
        height=height,
        size=size,
        tone=tone,
        overlay=overlay,
    )
    job = Export(kind, _planner(kind.name), suffix, target, into_folder, options)
    found = [path]
    if many:
        if reading.get("videos"):
            raise InputError("a video can be attached to one recording, not to a folder")
        takes_videos = not kind.needs_markers and kind.name not in ("plots", "channels")
        found = [entry.path for entry in find_recordings(path, lone_videos=takes_videos)]
    paths = [file for file in found if not is_earlier_output(file, path, target)] or found

    def read(file: Path) -> Recording:
        if isinstance(source, Recording):
            return source
        return load(file, **reading)

    report = job.run(paths, read, progress)
    if len(paths) < len(found):
        report.notes.append(f"{target}: the recordings inside the output folder were left out")
    if not many and not report.written:
        if report.errors:
            raise report.errors[0]
        raise OutputExists(report.kept[0])
    return report


def _names(given: Sequence[Any]) -> tuple[Any, ...]:
    """One name is not taken for a sequence of letters."""
    if isinstance(given, str):
        return (given,)
    return tuple(given)


def _planner(kind: str) -> Planner:
    if kind in PLANNERS:
        return PLANNERS[kind]
    with needing_qt("the view"):
        from mocaviewer.gui.features.exporting.planners import planner
    return planner(kind)
