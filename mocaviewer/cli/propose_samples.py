"""The samples that `mocaviewer propose` is given, typed either as samples or as the lab's frame numbers.

The two differ in a trial that was cropped, where the window shows the frame numbers.
"""

import argparse
from typing import TYPE_CHECKING

from mocaviewer.cli.output import warn
from mocaviewer.errors import InputError

if TYPE_CHECKING:
    from mocaviewer.model import Recording


def chosen_examples(args: argparse.Namespace, rec: "Recording") -> list[int] | None:
    """The samples of `--examples` or `--example-frames`, from 0."""
    if args.example_frames:
        examples = [rec.sample_of_frame(frame) for frame in args.example_frames]
        if min(examples) < 0 or max(examples) >= rec.sample_count:
            raise InputError(f"has frames {_frames_of(rec)}, and not all the examples are among them")
        return examples
    if not args.examples:
        return None
    last = max(args.examples)
    if last >= rec.sample_count:
        problem = f"the example {last + 1} lies past the last sample, {rec.sample_count}"
        raise InputError(problem + _advice(rec, "--example-frames"))
    _point_out_frames(rec, args.examples, "--example-frames")
    return list(args.examples)


def chosen_range(args: argparse.Namespace, rec: "Recording") -> tuple[int, int] | None:
    """The first and last sample of `--range` or `--lab-frames`, from 0. It may reach past the ends."""
    if args.lab_frames:
        first, last = map(rec.sample_of_frame, args.lab_frames)
        if last < 0 or first >= rec.sample_count:
            raise InputError(f"has frames {_frames_of(rec)}, and none of them is in the range")
        return max(first, 0), last
    if not args.range:
        return None
    first, last = args.range
    if first >= rec.sample_count:
        problem = f"the range must start within the {rec.sample_count} samples"
        raise InputError(problem + _advice(rec, "--lab-frames"))
    _point_out_frames(rec, [first, min(last, rec.sample_count - 1)], "--lab-frames")
    return first, last


def _point_out_frames(rec: "Recording", samples: list[int], option: str) -> None:
    """Someone who has typed the window's numbers must learn that they were taken for samples."""
    if rec.first_frame:
        typed = ", ".join(str(sample + 1) for sample in samples)
        frames = ", ".join(str(rec.frame_number(sample)) for sample in samples)
        warn(f"{rec.path}: its samples {typed} are frames {frames} in the window{_advice(rec, option)}")


def _advice(rec: "Recording", option: str) -> str:
    """The end of a message, which names the option for frames. Empty where they are the samples."""
    if not rec.first_frame:
        return ""
    return f"; {option} takes the window's numbers, {_frames_of(rec)}"


def _frames_of(rec: "Recording") -> str:
    return f"{rec.frame_number(0)}-{rec.frame_number(rec.sample_count - 1)}"
