from dataclasses import replace

import pytest
from hypothesis import given
from pympi.Elan import Eaf

import mocaviewer as mv
from mocaviewer.errors import FileError
from mocaviewer.io.tiers.files import write_tiers
from mocaviewer.model import Camera, Event, EventTier
from mocaviewer.model.tiers import filled_tiers
from tests.teams import blank, cut_lists, tier, tiers


def filmed(tmp_path, *offsets):
    cameras = (Camera(str(tmp_path / f"view {k}.avi"), offset=offset) for k, offset in enumerate(offsets))
    return blank().with_cameras(cameras)


@given(tiers, cut_lists)
def test_every_kind_of_tier_comes_back_from_elan(tmp_path, intervals, cuts):
    events = EventTier("taps", "second", (Event(0, "<&>", "left"), Event(0, "b", "left"), Event(399, "é")))
    rec = filmed(tmp_path, 0.7133, -1).with_cuts(cuts).with_tier(intervals).with_tier(events)
    write_tiers(rec, tmp_path / "a.eaf")
    assert mv.read_tiers(tmp_path / "a.eaf", rec).tiers == filled_tiers(rec.annotation)
    eaf = Eaf(str(tmp_path / "a.eaf"))
    assert list(eaf.timeslots.values()) == sorted(eaf.timeslots.values())
    for name in eaf.tiers:
        edges = [time for item in sorted(eaf.get_annotation_data_for_tier(name)) for time in item[:2]]
        assert edges == sorted(edges)


def test_each_video_shows_the_annotated_instant_in_elan(tmp_path):
    rec = filmed(tmp_path, 0.5, -2).with_cuts([100, 250])
    with pytest.warns(UserWarning, match="0.5 s into the recording"):
        mv.save(rec, tmp_path / "a.eaf")
    eaf = Eaf(str(tmp_path / "a.eaf"))
    start = eaf.get_annotation_data_for_tier("index")[0][0]
    assert [start + int(media.get("TIME_ORIGIN", 0)) for media in eaf.media_descriptors] == [500, 3000]
    assert eaf.media_descriptors[0]["RELATIVE_MEDIA_URL"] == "./view%200.avi"


def test_a_file_made_in_elan_follows_its_video(tmp_path):
    eaf = Eaf()
    eaf.add_linked_file("file:///C:/lab/View%201.mp4", time_origin=200)
    eaf.add_annotation("default", 1000, 2000, "wave")
    eaf.add_annotation("default", 9000, 9500, "late")
    eaf.to_file(str(tmp_path / "a.eaf"))
    imported = mv.read_tiers(tmp_path / "a.eaf", filmed(tmp_path, 0, 0.5))
    assert imported.tiers == [tier((170, 270, "wave"), name="default")]
    assert "lying outside the 4 s" in imported.notes[0]
    assert (
        "not among the videos" in mv.read_tiers(tmp_path / "a.eaf", replace(blank(), path=tmp_path)).notes[1]
    )


def test_dependent_tiers_share_out_their_parents_time(tmp_path):
    eaf = Eaf()
    eaf.add_annotation("default", 1000, 1900, "a b c")
    eaf.timeslots["ts9"] = None
    eaf.tiers = {
        "symbolic": ({}, {"a6": ("a2", "y", "a5", None), "a5": ("a2", "x", None, None)}, {}, 0),
        "timed": ({"a7": ("ts2", "ts9", "p", None), "a8": ("ts9", "ts3", "q", None)}, {}, {}, 1),
        "default": (*eaf.tiers["default"][:3], 2),
    }
    for name, (_, _, about, _) in eaf.tiers.items():
        about["TIER_ID"] = name
    eaf.to_file(str(tmp_path / "a.eaf"))
    imported = mv.read_tiers(tmp_path / "a.eaf", blank())
    assert imported.tiers[:2] == [
        tier((100, 145, "x"), (145, 190, "y"), name="symbolic"),
        tier((100, 145, "p"), (145, 190, "q"), name="timed"),
    ]
    assert "evenly: 4" in imported.notes[0]


@pytest.mark.parametrize("content", ["", "<a>", "<html/>", '<ANNOTATION_DOCUMENT VERSION="3.0"/>'])
def test_a_damaged_file_is_refused(tmp_path, content):
    (tmp_path / "a.eaf").write_text(content)
    with pytest.raises(FileError, match="not a whole ELAN file"):
        mv.read_tiers(tmp_path / "a.eaf", blank())


def test_what_elan_cannot_hold_is_reported(tmp_path):
    rec = filmed(tmp_path, 2).with_cuts([5]).with_tier(tier((0, 9, "a\x07b")))
    notes = " ".join(write_tiers(rec, tmp_path / "a.eaf"))
    assert all(word in notes for word in ("negative", "lone cut", "Control characters"))
    assert mv.read_tiers(tmp_path / "a.eaf", rec).tiers == [tier((0, 9, "a b"))]


@pytest.mark.parametrize("name", ["sample_2.8.eaf", "test.eaf"])
def test_real_files_lose_no_annotation_there_and_back(real_data, tmp_path, name):
    rec, file = blank(2_000_000, 1000.0), real_data / "elan" / name
    imported = mv.read_tiers(file, rec)
    assert sum(len(t.items) for t in imported.tiers) == file.read_text("utf-8").count("<ANNOTATION>")
    for each in imported.tiers:
        rec = rec.with_tier(each)
    write_tiers(rec, tmp_path / name)
    assert mv.read_tiers(tmp_path / name, rec).tiers == imported.tiers
