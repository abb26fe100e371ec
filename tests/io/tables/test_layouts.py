"""Tables whose titles, rows or clocks could be taken for something else."""

import tracemalloc

import numpy as np
import pytest

import mocaviewer as mv
from mocaviewer.io.readers import timing
from mocaviewer.io.readers.reading import Reading
from tests.marker_files import save, table

POSITIONS = np.random.default_rng(0).uniform(100, 900, (12, 2, 3)).round(2)
CELLS = [
    (k, name, axis, POSITIONS[k, marker, "xyz".index(axis)])
    for k in range(12)
    for marker, name in enumerate(("nose", "hip"))
    for axis in "xyz"
]
ROWS_BY_AXIS = {
    "tidy": [["frame", "marker", "axis", "value"], *CELLS],
    "sorted by axis": [["frame", "marker", "axis", "value"], *sorted(CELLS, key=lambda cell: cell[2])],
    "melted": [["frame", "variable", "value"], *([k, f"{n}_{a}", value] for k, n, a, value in CELLS)],
    "a column per marker": [
        ["frame", "coord", "nose", "hip"],
        *([k, "XYZ"[axis], *POSITIONS[k, :, axis]] for k in range(12) for axis in range(3)),
    ],
}


def load(folder, rows, **given):
    return mv.load(save(folder, "a.csv", table(rows)), units="mm", **given)


@pytest.mark.parametrize(
    ("titles", "markers"),
    [
        ("ax ay az", 0),
        ("Gx Gy Gz", 0),
        ("acc_x acc_y acc_z", 0),
        ("A_x A_y A_z", 1),
        ("Ax Ay Az Bx By Bz", 2),
    ],
)
def test_a_lone_sensor_is_no_marker(tmp_path, titles, markers):
    titles = titles.split()
    rec = load(tmp_path, [["time", *titles], *([k / 100, *[k + 1] * len(titles)] for k in range(9))])
    assert (len(rec.marker_names), len(rec.channels)) == (markers, len(titles) // 3 - markers)


@pytest.mark.parametrize("layout", ROWS_BY_AXIS)
def test_a_row_for_each_axis(tmp_path, layout):
    rec = load(tmp_path, ROWS_BY_AXIS[layout], rate=30)
    assert (rec.marker_names, rec.channels) == (("nose", "hip"), ())
    np.testing.assert_equal(rec.positions, POSITIONS)


def test_a_transposed_table_is_told_as_such(tmp_path):
    rows = [["time", *np.arange(12) / 100], *([f"nose_{'xyz'[k]}", *POSITIONS[:, 0, k]] for k in range(3))]
    with pytest.raises(mv.MocaviewerError, match="transpose"):
        load(tmp_path, rows)


@pytest.mark.parametrize(
    ("title", "seconds", "frame", "first_frame"),
    [
        ("time", 5, None, 500),
        ("timestamp", 5, None, 0),
        ("device_time", 5, 1, 0),
        ("timestamp", 5, 501, 500),
        ("timestamp", 0, 501, 500),
        ("timestamp", 500, 9000, 0),
    ],
)
def test_a_clock_of_a_device_tells_of_no_crop(tmp_path, title, seconds, frame, first_frame):
    rows = [[title, "p_x", "p_y", "p_z"], *([f"{seconds + k / 100:.2f}", k, 2, 3] for k in range(20))]
    if frame:
        rows = [[*row, cell] for row, cell in zip(rows, ["frame", *range(frame, frame + 20)], strict=True)]
    assert load(tmp_path, rows).first_frame == first_frame


def test_the_first_row_of_bids_motion_is_never_lost(tmp_path):
    channels = [["name", "component", "type", "tracked_point", "units"]]
    channels += [[f"p_{axis}", axis, "POS", "p", "mm"] for axis in "xyz"]
    save(tmp_path, "sub-1_channels.tsv", table(channels, "\t"))
    samples = table(POSITIONS[:, 0], "\t")
    titled = save(tmp_path, "sub-1_motion.tsv", f"Trial one\n\t\t\n# by hand\n{samples}")
    np.testing.assert_equal(mv.load(titled, rate=30).positions, POSITIONS[:, :1])
    with pytest.raises(mv.MocaviewerError, match="line 1"):
        mv.load(save(tmp_path, "sub-1_motion.tsv", f"1\t#DIV/0!\t3\n{samples}"), rate=30)


def test_timing_a_long_table_makes_no_whole_copies_of_its_times():
    times = np.arange(1_000_000) / 120
    found = Reading(np.empty((len(times), 0, 3)), [])
    tracemalloc.start()
    timing.place_rows(found, None, times=times)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.rate == 120
    assert peak < 2.5 * times.nbytes


@pytest.mark.parametrize("name", ["Left Foot", "left_foot", "Knee_M", "R_MM", "Thorax_CM", "knee_in"])
@pytest.mark.parametrize("stacked", [True, False])
def test_the_end_of_a_markers_name_is_no_unit(tmp_path, name, stacked):
    header = [["time", *(f"{axis}_{each}" for each in (name, "Head") for axis in "xyz")]]
    if stacked:
        header = [["", name, "", "", "Head", "", ""], ["time", *"XYZXYZ"]]
    rec = load(tmp_path, header + [[k / 100, *POSITIONS[k].ravel()] for k in range(12)], up="z")
    assert rec.marker_names == (name, "Head")
    np.testing.assert_array_equal(rec.positions, POSITIONS)


@pytest.mark.parametrize(("title", "millimetres"), [("a_{}_in", 25.4), ("A_{}_M", 1000), ("{}_a_cm", 10)])
def test_a_unit_may_end_a_title(tmp_path, title, millimetres):
    rows = [["time", *map(title.format, "xyz")], *([k / 100, *POSITIONS[k, 0]] for k in range(12))]
    rec = mv.load(save(tmp_path, "a.csv", table(rows)))
    np.testing.assert_allclose(rec.marker("a"), POSITIONS[:, 0] * millimetres)


@pytest.mark.parametrize("title", ["hand", "sensor", "T", "T (Nm)", "Field (mT)", "left_foot"])
def test_a_channel_may_be_titled_like_a_clock_or_an_owner(tmp_path, title):
    values = np.sin(np.arange(60) / 5).round(1)
    rec = load(tmp_path, [["time", "elbow", title], *([k / 100, 1.5, values[k]] for k in range(60))])
    assert [channel.name for channel in rec.channels] == ["elbow", title.partition(" ")[0]]
    np.testing.assert_array_equal(rec.channels[1].values, values)


def test_a_lone_sensor_may_read_whole_numbers(tmp_path):
    rec = load(tmp_path, [["time", "sensor"], *([k / 100, 500 + k % 7] for k in range(60))])
    assert rec.signal("sensor").values[:3].tolist() == [500, 501, 502]


@pytest.mark.parametrize("title", ["hand", "Sensor", "marker"])
@pytest.mark.parametrize("kind", ["noise", "slow", "trigger", "late fractions"])
@pytest.mark.parametrize("clock", ["time", "other"])
def test_whole_numbers_beside_other_channels_are_a_channel(tmp_path, title, kind, clock):
    steps = np.arange(300)
    values = {
        "noise": np.random.default_rng(0).normal(500, 9, 300).round(),
        "slow": steps // 20,
        "trigger": steps % 70 == 0,
        "late fractions": np.maximum(steps - 250, 0) / 4,
    }[kind].astype(float)
    rows = [[clock, title, "arm"], *([k / 100, f"{values[k]:g}", 1.5] for k in steps)]
    rec = load(tmp_path, rows, rate=100)
    assert [channel.name for channel in rec.channels][-2:] == [title, "arm"]
    np.testing.assert_array_equal(rec.signal(title).values, values)


def test_a_repeated_time_does_not_make_owners_of_a_channel(tmp_path):
    values = np.random.default_rng(0).normal(500, 30, 300).round()
    times = [*range(100), *range(99, 299)]
    rec = load(
        tmp_path, [["time_ms", "hand", "arm"], *([10 * t, values[k], 1.5] for k, t in enumerate(times))]
    )
    assert [channel.name for channel in rec.channels] == ["hand", "arm"]


def test_a_hand_that_is_seldom_seen_still_owns_its_rows(tmp_path):
    seen = sorted([*((k, 0) for k in range(60)), *((k, 1) for k in range(10, 20))])
    rec = load(tmp_path, [["time", "hand", "grip"], *([k / 100, hand, 1.5] for k, hand in seen)])
    assert [channel.name for channel in rec.channels] == ["hand0:grip", "hand1:grip"]


@pytest.mark.parametrize("negative", ["(1.5)", "(1,5)", "1.5-", "\u20131.5"])
def test_negatives_as_spreadsheets_show_them(tmp_path, negative):
    rows = "".join(f"{k / 100};{negative};2;3;{negative}\n" for k in range(20))
    rec = mv.load(save(tmp_path, "a.csv", f"time;a_x;a_y;a_z;emg\n{rows}"), units="mm")
    assert (set(rec.positions[:, 0, 0]), set(rec.signal("emg").values), rec.notes) == ({-1.5}, {-1.5}, ())


@pytest.mark.parametrize("cell", ["12%", "1.5 mV", "<0.01", "1.5D+00", "#DIV/0!", "wait"])
@pytest.mark.parametrize("where", [range(50, 51), range(9), range(200)])
def test_no_cell_of_a_channel_is_lost_without_a_word(tmp_path, cell, where):
    rows = [[k / 100, 0.5, 0.5, ""] for k in range(300)]
    rows[20][3] = "a remark"
    for k in where:
        rows[k][2] = cell
    assert f'"{cell}"' in " ".join(load(tmp_path, [["time", "arm", "emg", "note"], *rows]).notes)


@pytest.mark.parametrize(("cell", "notes"), [("87%", 1), ("2 mV", 1), ("rest", 0), ("2024-05-01", 0)])
def test_a_column_of_text_gets_a_note_only_if_it_seems_measured(tmp_path, cell, notes):
    rec = load(tmp_path, [["time", "arm", "other"], *([k / 100, 0.5, cell] for k in range(60))])
    assert len(rec.notes) == notes


def test_nexus_events_keep_their_people_apart(tmp_path):
    rows = [["Events"], [100], ["Subject", "Context", "Name", "Time (s)"]]
    rows += [["Ann", "Left", "Foot Strike", 0.02], ["Bo", "Left", "Foot Strike", 0.05]]
    rows += [["Bo", "General", "Event", 0.07], [], ["Trajectories"], [100], ["", "", "Ann:heel"]]
    rows += [["Frame", "Sub Frame", *"XYZ"], *([k + 1, 0, *POSITIONS[k, 0]] for k in range(12))]
    events = load(tmp_path, rows).events
    assert [(event.sample, event.subject) for event in events] == [(2, "Ann Left"), (5, "Bo Left"), (7, "Bo")]


@pytest.mark.parametrize(("rate", "start"), [(16, 0.25), (64, 0.25), (16, -0.125)])
def test_a_sensor_with_its_own_times_starts_when_they_say(tmp_path, rate, start):
    rows = [["X[s]", "EMG", "X[s]", "ACC"], *([k / 64, 0.5, start + k / rate, k] for k in range(64))]
    channel = load(tmp_path, rows).signal("ACC")
    assert channel.rate == rate
    assert channel.times[channel.values == 8].tolist() == [start + 8 / rate]
