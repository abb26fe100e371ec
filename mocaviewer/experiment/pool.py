"""The instances that a design may show."""

import hashlib
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property

from mocaviewer.errors import FileError, InputError
from mocaviewer.experiment.clips import Catalogue, Clip, Stimulus, camera_of, read_catalogue
from mocaviewer.experiment.design import Design
from mocaviewer.experiment.durations import Durations
from mocaviewer.model import Camera
from mocaviewer.progress import Progress, no_progress
from mocaviewer.proposals.stillness import PAUSE
from mocaviewer.video import open_video


@dataclass(frozen=True, eq=False)
class Pool:
    """`by_action` holds two or more actions, each with two or more instances.

    `beyond_limits` counts, for each chosen action, its other instances by the reason they are left out.
    """

    design: Design
    clips: dict[Stimulus, Clip]
    by_action: dict[str, list[Stimulus]]
    lead: int
    beyond_limits: dict[str, Counter[str]]
    notes: tuple[str, ...]

    @cached_property
    def durations(self) -> Durations:
        return Durations(self.by_action, self.design)

    @cached_property
    def unmatched(self) -> list[str]:
        """The actions that no other matches in duration.

        No scored trial shows them. They stay in `by_action`, since stored plans were drawn with them there.
        """
        actions = list(self.by_action)
        return [one for one in actions if not any(self.durations.can_pair(one, other) for other in actions)]

    @cached_property
    def used(self) -> Counter[str]:
        """How many instances of each action the trials draw on."""
        counts = {action: len(own) for action, own in self.by_action.items() if action not in self.unmatched}
        return Counter(counts)

    @cached_property
    def losses(self) -> dict[str, Counter[str]]:
        """For each chosen action, the instances that are not used, by the reason."""
        losses = {action: lost.copy() for action, lost in self.beyond_limits.items()}
        for action in self.unmatched:
            losses[action]["with no other action of like duration"] = len(self.by_action[action])
        return losses

    @property
    def left_out(self) -> dict[str, int]:
        """The losses of all actions together."""
        return dict(sum(self.losses.values(), Counter()))

    def fingerprints(self) -> dict[str, str]:
        """Per recording, a digest of all that is shown of it."""
        digests = {stimulus.file: hashlib.sha256() for stimulus in self.clips}
        names = _cameras_shown(self.design)
        for each, clip in self.clips.items():
            cameras = [camera_of(clip, name) for name in names]
            timings: list[object] = [(camera.offset, camera.pace) for camera in cameras if camera]
            # Stored runs hold digests of exactly this text, with None for no camera.
            facts = (each.action, each.instance, each.start, each.rate, *(timings or [None]))
            digests[each.file].update(repr(facts).encode() + clip.digest)
        return {file: digest.hexdigest()[:16] for file, digest in digests.items()}

    @property
    def summary(self) -> str:
        summary = f"{self.used.total():,} instances of {len(self.used)} actions."
        if self.left_out:
            summary += f" Left out: {list_reasons(self.left_out)}."
        return summary


def load_pool(design: Design, progress: Progress = no_progress) -> Pool:
    """Read the design's dataset and keep the instances that it allows.

    Parameters
    ----------
    design
        Names the dataset, the actions and the limits on instances.
    progress
        Called with the fraction done.

    Returns
    -------
    Pool
        For `make_plan`. Its `summary` says what was left out.

    Raises
    ------
    InputError
        If fewer than two actions are left with two instances each.
    """
    return select(read_catalogue(design.dataset, progress), design)


def actions_in(catalogue: Catalogue) -> list[str]:
    actions = {clip.stimulus.action for clip in catalogue.clips}
    return sorted((action for action in actions if action.casefold() != PAUSE), key=str.casefold)


def select(catalogue: Catalogue, design: Design) -> Pool:
    """The clips of the design's actions that are within its limits."""
    by_action: dict[str, list[Stimulus]] = {action: [] for action in _chosen_actions(catalogue, design)}
    losses = {action: Counter[str]() for action in by_action}
    with_own_recording = {clip.stimulus.action for clip in catalogue.clips if not clip.in_scene}
    cameras = _cameras_shown(design)
    coverage = cache(_coverage)
    clips: dict[Stimulus, Clip] = {}
    digests: set[bytes] = set()
    for clip in catalogue.clips:
        action = clip.stimulus.action
        if action not in by_action:
            continue
        if clip.in_scene and action in with_own_recording and not design.scenes:
            continue
        digest = clip.digest
        fault = _fault(clip, design) or _lack_of_video(clip, cameras, coverage)
        if fault:
            losses[action][fault] += 1
        elif digest in digests:
            losses[action]["copied from another"] += 1
        else:
            digests.add(digest)
            clips[clip.stimulus] = clip
            by_action[action].append(clip.stimulus)

    notes = catalogue.notes
    too_few = [action for action, stimuli in by_action.items() if len(stimuli) < 2]
    if too_few:
        notes += (f"Actions left out for having under two usable instances: {', '.join(too_few)}",)
    for action in too_few:
        if by_action.pop(action):
            losses[action]["with no second instance"] = 1
    clips = {each: clip for each, clip in clips.items() if each.action in by_action}
    if len(by_action) < 2:
        problem = "an experiment needs two actions with two usable instances each"
        problem += f", and there are {len(by_action)}"
        left_out = sum(losses.values(), Counter())
        if left_out:
            problem += f" (instances left out: {list_reasons(left_out)})"
        raise InputError(problem)
    return Pool(design, clips, by_action, catalogue.lead, losses, notes)


def _chosen_actions(catalogue: Catalogue, design: Design) -> list[str]:
    """As the dataset spells them, in alphabetical order."""
    known = {action.casefold(): action for action in actions_in(catalogue)}
    for action in design.actions:
        if action.casefold() not in known:
            raise InputError(f'the dataset has no action "{action}"; it has {", ".join(known.values())}')
    chosen = {action.casefold() for action in design.actions}
    return [known[name] for name in sorted(chosen or known)]


def _cameras_shown(design: Design) -> list[str]:
    return sorted({condition.camera for condition in design.looks().values() if condition.is_video})


def _lack_of_video(
    clip: Clip, cameras: list[str], coverage: Callable[[Camera | None], tuple[float, float]]
) -> str:
    stimulus = clip.stimulus
    for name in cameras:
        first, last = coverage(camera_of(clip, name))
        if stimulus.start / stimulus.rate < first or stimulus.stop / stimulus.rate > last:
            return f'without video from camera "{name}"'
    return ""


def _fault(clip: Clip, design: Design) -> str:
    if clip.still:
        return "without movement"
    if clip.gap > design.longest_gap:
        return f"with a gap over {design.longest_gap:g} s"
    if clip.stimulus.seconds < design.shortest:
        return f"under {design.shortest:g} s"
    if clip.stimulus.seconds > design.longest:
        return f"over {design.longest:g} s"
    return ""


def _coverage(camera: Camera | None) -> tuple[float, float]:
    """The first and last instant that a camera shows, in the markers' seconds."""
    try:
        if camera:
            with open_video(camera.path) as video:
                times, half = camera.mocap_seconds(video.times), 0.5 / video.fps
            return times[0] - half, times[-1] + half
    except FileError:
        pass
    return 0.0, -1.0


def list_reasons(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {reason}" for reason, count in counts.items())
