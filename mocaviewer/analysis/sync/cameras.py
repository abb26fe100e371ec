"""Sync all of a recording's cameras, each by the best evidence: motion, a clap or a shared sound."""

from dataclasses import replace

import numpy as np

from mocaviewer.analysis.sync.by_sound import SoundFit, search_sound
from mocaviewer.analysis.sync.claps import marker_jolts, paired_offsets, sound_onsets
from mocaviewer.analysis.sync.matching import Candidate, Match, find_sync, trusted_timings
from mocaviewer.analysis.sync.timing import Timing
from mocaviewer.errors import FileError, InputError
from mocaviewer.model import Camera, Recording
from mocaviewer.progress import Progress, no_progress, share_of
from mocaviewer.sound.summary import sound_summary
from mocaviewer.sound.track import has_sound

Matches = tuple[dict[int, Match], dict[int, FileError]]
"""By camera: the match of each video, and the error of each that cannot be used."""

# The confidence of a match that rests on sound or claps.
_AMBIGUOUS, _ONE_CLAP, _SEVERAL_CLAPS = 0.25, 0.55, 0.9
_MOST_LISTED = 5
# A clap this near to an offset that the motion suggests bears it out.
_NEAR_SECONDS = 0.1


def match_cameras(rec: Recording, progress: Progress = no_progress) -> Matches:
    """Match each video to the markers, or without markers to the first video's sound.

    Cameras that share sound with the one that matched the markers best are placed by it, since that is
    more exact than their motion.
    """
    if not rec.marker_names and len(rec.cameras) > 1:
        return match_sounds(rec, 0, progress)
    matches = {}
    failures = {}
    count = len(rec.cameras)
    for position, camera in enumerate(rec.cameras):
        try:
            matches[position] = _match_markers(rec, camera, share_of(progress, position, count + 1))
        except FileError as error:
            failures[position] = error
    surest = next(iter(trusted_timings(matches)), None)
    if surest is None or count == 1 or not has_sound(rec.cameras[surest].path):
        return matches, failures

    best = matches[surest]
    placed = rec.with_camera(surest, replace(rec.cameras[surest], offset=best.offset, pace=1.0))
    by_sound, _ = match_sounds(placed, surest, share_of(progress, count, count + 1))
    for position, match in by_sound.items():
        if match.verdict == "matched":
            candidate = _with_drift_of(best, match.candidates[0])
            matches[position] = replace(match, candidates=(candidate,), confidence=best.confidence)
            failures.pop(position, None)
    return matches, failures


def _with_drift_of(reference: Match, candidate: Candidate) -> Candidate:
    """A video that was placed by another's sound drifts from the markers as that one does."""
    drift = reference.drift
    if drift is None:
        return candidate
    own = candidate.timing()
    offset = drift.offset + (own.offset - reference.offset) * drift.pace
    return Candidate(candidate.offset, Timing(offset, own.pace * drift.pace))


def match_sounds(rec: Recording, reference: int, progress: Progress = no_progress) -> Matches:
    """Match the other cameras to the sound of one, which stays where it is."""
    fixed = rec.cameras[reference]
    if not has_sound(fixed.path):
        raise InputError(f"{fixed.name} has no sound to match the other videos against")
    matches = {}
    failures = {}
    for position, camera in enumerate(rec.cameras):
        if position != reference:
            try:
                matches[position] = _match_sound(
                    fixed, camera, share_of(progress, position, len(rec.cameras))
                )
            except FileError as error:
                failures[position] = error
    return matches, failures


def _match_sound(fixed: Camera, camera: Camera, progress: Progress) -> Match:
    def placed(fit: SoundFit) -> Candidate:
        offset = fixed.offset + fit.offset * fixed.pace
        if fit.drift:
            start = fixed.offset + fit.drift.offset * fixed.pace
            return Candidate(offset, Timing(start, fit.drift.pace * fixed.pace))
        if fixed.pace != 1:
            return Candidate(offset, Timing(offset, fixed.pace))
        return Candidate(offset)

    fits, offsets, scores = search_sound(fixed.path, camera.path, progress)
    offsets = fixed.offset + offsets * fixed.pace
    candidates = tuple(map(placed, fits))
    if not fits:
        message = f"It shares no sound with {fixed.name}."
        return Match((Candidate(camera.offset),), 0.0, "unrelated", message, offsets, scores, method="sound")
    if len(fits) > 1:
        message = "The sound repeats, so other offsets fit nearly as well."
        return Match(candidates, _AMBIGUOUS, "ambiguous", message, offsets, scores, method="sound")
    confidence = float(np.interp(fits[0].support, (0, 0.5), (0.5, 1)))
    message = f"It has the same sound as {fixed.name}."
    return Match(candidates, confidence, "matched", message, offsets, scores, method="sound")


def _match_markers(rec: Recording, camera: Camera, progress: Progress) -> Match:
    """By motion, and where that is not sure, by claps."""
    by_motion = find_sync(rec, camera.path, share_of(progress, 0, 2))
    if by_motion.verdict == "matched" or not has_sound(camera.path):
        return by_motion
    jolts = marker_jolts(rec)
    onsets = sound_onsets(sound_summary(camera.path, share_of(progress, 1, 2)))
    paired = paired_offsets(jolts, onsets)
    if not paired:
        return by_motion
    _, most = paired[0]
    # Any offset that pairs over two thirds as many as the best is a rival.
    offsets = [offset for offset, count in paired if 3 * count > 2 * most]
    pairs_the_majority = most > min(len(jolts), len(onsets)) / 2
    is_sure = len(offsets) == 1 and pairs_the_majority
    if by_motion.verdict == "ambiguous":
        likely = np.array([each.offset for each in by_motion.candidates])
        borne_out = [offset for offset in offsets if np.abs(likely - offset).min() < _NEAR_SECONDS]
        if len(borne_out) == 1:
            offsets = borne_out
            is_sure = True
    candidates = tuple(map(Candidate, offsets[:_MOST_LISTED]))
    by_clap = replace(by_motion, candidates=candidates, method="clap")
    if is_sure and most > 1:
        message = f"{most} claps or snaps fall on jolts of the markers."
        return replace(by_clap, verdict="matched", confidence=_SEVERAL_CLAPS, message=message)
    if is_sure:
        message = "A clap or snap falls on a jolt of the markers. One alone cannot tell takes apart."
        return replace(by_clap, verdict="matched", confidence=_ONE_CLAP, message=message)
    if by_motion.verdict == "ambiguous":
        return by_motion
    message = "Several sharp sounds and jolts of the markers could belong together."
    return replace(by_clap, verdict="ambiguous", confidence=_AMBIGUOUS, message=message)
