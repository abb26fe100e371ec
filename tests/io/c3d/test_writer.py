from dataclasses import replace

import ezc3d
import numpy as np
import pytest

import mocaviewer as mv
from mocaviewer.errors import FileError
from mocaviewer.io.c3d.writer import write_c3d
from mocaviewer.model import Event, EventTier, Recording, Setup
from tests import marker_files as files


def test_a_copy_keeps_everything_and_other_programs_see_the_cuts(tmp_path):
    source = files.write_c3d(tmp_path / "a.c3d", first_frame=6100, events=[(1, 1.02, "Strike", "Left")])
    rec = mv.load(source).with_cuts([0, 3, 5]).with_labels(["=verser l'eau é", ""])
    write_c3d(rec, tmp_path / "b.c3d")
    before, after = ezc3d.c3d(str(source)), ezc3d.c3d(str(tmp_path / "b.c3d"))
    for part in ("points", "analogs"):
        np.testing.assert_equal(after["data"][part], before["data"][part])
    events = after["parameters"]["EVENT"]
    assert events["LABELS"]["value"] == ["Strike", "=verser l'eau é", "Cut", "Cut"]
    np.testing.assert_allclose([60, 1] @ events["TIMES"]["value"], [61.02, 61, 61.03, 61.05])

    copy = mv.load(tmp_path / "b.c3d")
    assert copy.index == rec.index
    write_c3d(copy.with_cuts([1]), tmp_path / "c.c3d")
    assert mv.load(tmp_path / "c.c3d").events == [Event(2, "Strike", "Left")]


def test_another_format_keeps_its_channels_and_events(tmp_path):
    rec = mv.load(files.save(tmp_path, "a.csv", files.TEXT_FILES["nexus.csv"]))
    write_c3d(rec, tmp_path / "b.c3d")
    other = ezc3d.c3d(str(tmp_path / "b.c3d"))
    np.testing.assert_allclose(other["data"]["points"][:3].T, files.POSITIONS, atol=1e-3)
    np.testing.assert_equal(other["data"]["analogs"][0, 0], rec.channels[0].values)
    assert mv.load(tmp_path / "b.c3d").events == rec.events


@pytest.mark.parametrize(("samples", "markers", "first"), [(70_000, 1, 0), (5, 300, 0), (9, 1, 65_530)])
def test_counts_past_what_the_header_holds(tmp_path, samples, markers, first):
    positions = np.random.default_rng(0).normal(0, 500, (samples, markers, 3))
    rec = Recording(positions, tuple(f"m{k}" for k in range(markers)), 59.94, first_frame=first)
    write_c3d(rec.with_cuts([1, samples - 1]), tmp_path / "a.c3d")
    back = mv.load(tmp_path / "a.c3d")
    assert (back.marker_names, back.rate, back.cuts.tolist()) == (rec.marker_names, 59.94, [1, samples - 1])
    np.testing.assert_allclose(back.positions, positions, atol=1e-3)


def test_changed_markers_of_a_corrected_source_are_not_converted_twice(tmp_path):
    rec = mv.load(files.write_c3d(tmp_path / "a.c3d"), units="cm", up="y", rate=50).with_cuts([1, 4])
    for name, changed in (("b.c3d", rec), ("c.c3d", replace(rec, positions=rec.positions + 1))):
        mv.save(changed, tmp_path / name)
        np.testing.assert_allclose(mv.load(tmp_path / name).positions, changed.positions, atol=0.01)


def test_what_c3d_cannot_hold_is_refused_with_a_way_out(tmp_path):
    rec, path = Recording(np.ones((300, 1, 3)), ("a",), 100), tmp_path / "a.c3d"
    write_c3d(rec.with_cuts(range(255)), path)
    for too_much in (rec.with_cuts(range(256)), rec.with_cuts([0, 1]).with_labels(["a" * 256])):
        with pytest.raises(FileError, match=r"\.csv"):
            write_c3d(too_much, path)
    assert len(ezc3d.c3d(str(path))["parameters"]["EVENT"]["LABELS"]["value"]) == 255
    assert list(tmp_path.iterdir()) == [path]


def stored_events(path):
    group = ezc3d.c3d(str(path))["parameters"]["EVENT"]
    fields = (group[key]["value"] for key in ("CONTEXTS", "LABELS", "ICON_IDS", "SUBJECTS"))
    return sorted(zip(([60, 1] @ group["TIMES"]["value"]).round(3).tolist(), *fields, strict=True))


def test_events_are_written_as_edited_once_each(tmp_path):
    events = [(0, 0.012, "Foot Strike", "Left"), (0, 0.02, "Foot Off", "Left"), (0, 9, "Late", "Left")]
    rec = mv.load(files.write_c3d(tmp_path / "a.c3d", events=events))
    rec = rec.with_events([rec.events[0], replace(rec.events[1], sample=3)])
    rec = rec.with_tier(EventTier("mine", items=(rec.events[0], Event(5, "Foot Strike", "Right"))))
    mv.save(rec, tmp_path / "b.c3d")
    assert stored_events(tmp_path / "b.c3d") == [
        (0.012, "Left", "Foot Strike", 0, ""),
        (0.03, "Left", "Foot Off", 2, "Ann"),
        (0.05, "Right", "Foot Strike", 1, "Ann"),
        (9, "Left", "Late", 0, ""),
    ]
    contexts = ezc3d.c3d(str(tmp_path / "b.c3d"))["parameters"]["EVENT_CONTEXT"]["LABELS"]["value"]
    assert contexts == ["General", "Left", "Right"]
    assert mv.load(tmp_path / "b.c3d").events == rec.events


def test_a_real_trial_with_one_event_moved(real_data, tmp_path):
    for path in [*sorted((real_data / "gait").glob("*.c3d"))[-3:], real_data / "c3d/Eb015pi.c3d"]:
        rec = mv.load(path)
        edited = [replace(rec.events[0], sample=rec.events[0].sample + 1), *rec.events[1:]]
        mv.save(rec.with_events(edited), tmp_path / path.name)
        assert mv.load(tmp_path / path.name).events == sorted(edited)
        if path.parent.name == "gait":
            before, after = stored_events(path), stored_events(tmp_path / path.name)
            assert len(before) == len(after) and len(set(after) - set(before)) == 1
            assert {each[1:4] for each in after} == {each[1:4] for each in before}


def test_a_copy_states_the_corrected_unit_and_rate(tmp_path):
    source = files.write_c3d(tmp_path / "a.c3d", events=[(0, 0.03, "Strike", "Left")])
    rec = mv.load(source, units="m", rate=120).with_cuts([1, 4])
    mv.save(rec, tmp_path / "b.c3d")
    other = ezc3d.c3d(str(tmp_path / "b.c3d"))
    assert other["parameters"]["POINT"]["UNITS"]["value"] == ["m"]
    assert [other["header"][part]["frame_rate"] for part in ("points", "analogs")] == [120, 240]
    back = mv.load(tmp_path / "b.c3d")
    assert back.has_markers_of(rec) and back.setup == Setup()
    assert (back.events, back.cuts.tolist()) == ([Event(3, "Strike", "Left")], [1, 4])


def test_latin_1_names_are_read_and_keep_their_bytes(tmp_path):
    path = files.write_c3d(tmp_path / "a.c3d", names=("Xpaule", "b"), events=[(0, 0.01, "DXbut", "Left")])
    names = ["Épaule".encode("latin-1"), "Début".encode("latin-1")]
    path.write_bytes(path.read_bytes().replace(b"Xpaule", names[0]).replace(b"DXbut", names[1]))
    rec = mv.load(path).with_cuts([0, 2]).with_labels(["混ぜる"])
    assert (rec.marker_names[0], rec.events[0].label) == ("Épaule", "Début")
    mv.save(rec, tmp_path / "b.c3d")
    assert all(name in (tmp_path / "b.c3d").read_bytes() for name in names)
    assert mv.load(tmp_path / "b.c3d").labels == ["混ぜる"]


@pytest.mark.parametrize("remove", [[], ["Ann:palm"]])
def test_filling_gaps_and_removing_markers_keep_the_rest_of_the_file(tmp_path, remove):
    source = files.write_c3d(tmp_path / "a.c3d", MAKER=["own"])
    read = mv.load(source, units="cm", up="-y")
    mv.export(read, tmp_path / "b.c3d", fill_gaps=1, remove_markers=remove)
    rec = mv.clean(read, fill_gaps=1, remove=remove)
    other = ezc3d.c3d(str(tmp_path / "b.c3d"))
    assert other["parameters"]["POINT"]["MAKER"]["value"] == ["own"]
    assert other["parameters"]["POINT"]["LABELS"]["value"] == list(rec.marker_names)
    assert other["data"]["analogs"].ravel().tolist() == list(range(12))
    assert np.isfinite(rec.positions).all()
    np.testing.assert_allclose(mv.load(tmp_path / "b.c3d").positions, rec.positions, atol=0.01)


def test_channels_alone_are_exported(tmp_path):
    source = files.write_c3d(tmp_path / "a.c3d", positions=np.empty((6, 0, 3)), names=())
    rec = mv.load(source).with_cuts([1, 4])
    for name, each in (("copy.c3d", rec), ("new.c3d", replace(rec, path=None))):
        mv.export(each, tmp_path / name)
        back = mv.load(tmp_path / name)
        assert (back.cuts.tolist(), back.channels[0].values.tolist()) == ([1, 4], list(range(12)))


def test_a_channel_that_ends_early_gains_no_value(tmp_path):
    rec = Recording(np.ones((6, 1, 3)), ("a",), 100, channels=(mv.Signal("emg", [1, 2, 3], 100),))
    mv.save(rec, tmp_path / "a.c3d")
    np.testing.assert_array_equal(mv.load(tmp_path / "a.c3d").signal("emg").values, [1, 2, 3, *[np.nan] * 3])
