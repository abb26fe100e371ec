"""In a cropped trial the window shows the lab's frame numbers, and the commands count samples."""

from dataclasses import replace

import pytest

import mocaviewer as mv
from tests.motions import stirred

REC, CUTS = stirred()


def cropped(tmp_path, first_frame, cuts=()):
    mv.save(replace(REC, first_frame=first_frame - 1).with_cuts(cuts), tmp_path / "late.c3d")
    return tmp_path / "late.c3d"


def listed(numbers):
    return ",".join(map(str, numbers))


def test_examples_are_typed_as_either_and_saved_as_placed_by_hand(cli, tmp_path):
    take = cropped(tmp_path, 21)
    by_samples = cli("propose", take, "--examples", listed(CUTS[:3] + 1), "--json")
    by_frames = cli("propose", take, "--example-frames", listed(CUTS[:3] + 21), "--json", "--save")
    best = by_frames.json["proposals"][0]
    assert best == by_samples.json["proposals"][0]
    assert (best["index"][0], best["frames"][0]) == (CUTS[0] + 1, CUTS[0] + 21)
    assert f"are frames {CUTS[0] + 21}, " in by_samples.err and "--example-frames" in by_samples.err
    assert "in the window" not in by_frames.err
    index = mv.load(take).index
    assert sorted(set(index.cuts) - index.accepted) == CUTS[:3].tolist()


def test_a_range_is_typed_as_either(cli, tmp_path):
    take = cropped(tmp_path, 21)
    by_samples = cli("propose", take, "--range", "101-600")
    by_frames = cli("propose", take, "--lab-frames", "121-620")
    assert by_samples.out == by_frames.out and "As the frames that the window shows" in by_frames.out
    assert "its samples 101, 600 are frames 121, 620 in the window; --lab-frames" in by_samples.err
    whole = cli("propose", take).out
    assert (
        cli("propose", take, "--range", "1-99999").out
        == cli("propose", take, "--lab-frames", "1-99999").out
        == whole
    )


@pytest.mark.parametrize(
    ("option", "typed", "cause"),
    [
        ("--examples", "9010,9100", "--example-frames takes the window's numbers, 9001-"),
        ("--range", "9010-9500", "--lab-frames takes the window's numbers, 9001-"),
        ("--example-frames", "10,100", "has frames 9001-"),
        ("--lab-frames", "10-500", "none of them is in the range"),
    ],
)
def test_numbers_of_the_other_kind_are_pointed_out(cli, tmp_path, option, typed, cause):
    outcome = cli("propose", cropped(tmp_path, 9001), option, typed)
    assert (outcome.status, cause in outcome.err) == (1, True)


def test_info_and_check_give_both_numbers(cli, tmp_path):
    take = cropped(tmp_path, 705, [*CUTS[:3], *CUTS[4:]])
    assert cli("info", take, "--json").json["first_frame"] == 705
    assert f"705-{704 + REC.sample_count} in the window" in cli("info", take).out
    finding = cli("check", take, "--json").json["findings"][0]
    assert finding["frame"] == finding["sample"] + 704
    assert cli("check", take).out.split()[:4] == ["recording", "instance", "sample", "frame"]
