import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mocaviewer as mv
from mocaviewer.errors import FileError
from mocaviewer.io.cut_files import cuts_from_events, read_cuts, write_cuts
from mocaviewer.model import Event, Recording
from tests.marker_files import save

REC = Recording(np.ones((2000, 1, 3)), ("a",), 119.88)
LABELS = st.text("=+-@'\",;\t\n é1a", max_size=5).map(str.strip)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".json", ".npy"])
@given(st.dictionaries(st.integers(0, 1999), LABELS, min_size=1, max_size=6))
def test_cuts_and_labels_come_back(tmp_path, suffix, starts):
    rec = REC.with_cuts(list(starts))
    rec = rec if suffix == ".npy" else rec.with_labels(list(starts.values())[1:])
    write_cuts(rec, tmp_path / f"a{suffix}")
    assert read_cuts(tmp_path / f"a{suffix}", REC) == rec.index


@pytest.mark.parametrize("suffix", [".mat", ".c3d"])
def test_cuts_of_another_recording(tmp_path, suffix):
    rec = REC.with_cuts([0, 5, 1999]).with_labels(["a", ""])
    mv.save(rec, tmp_path / f"a{suffix}")
    assert read_cuts(tmp_path / f"a{suffix}", REC) == rec.index


def test_files_count_from_one_and_bids_from_zero_seconds(tmp_path):
    rec = Recording(REC.positions, ("a",), 100).with_cuts([0, 50, 75]).with_labels(["=1+1", ""])
    for suffix in (".csv", ".tsv", ".npy"):
        write_cuts(rec, tmp_path / f"a{suffix}")
    assert (tmp_path / "a.csv").read_text().splitlines() == [
        "index,seconds,label,rate,first_frame,last_frame",
        "1,0.0,'=1+1,100.0,1,2000",
        "51,0.5,,100.0,1,2000",
        "76,0.75,,100.0,1,2000",
    ]
    assert (tmp_path / "a.tsv").read_text().splitlines() == [
        "onset\tduration\ttrial_type\trate\tfirst_frame\tlast_frame",
        "0.0\t0.5\t'=1+1\t100.0\t1\t2000",
        "0.5\t0.25\tn/a\t100.0\t1\t2000",
    ]
    assert np.load(tmp_path / "a.npy").tolist() == [1, 51, 76]


@pytest.mark.parametrize(
    "content",
    [
        "868,932,986",
        "868 932 986\n",
        "\ufeffMy cuts\r\n\r\n INDEX \r\n868\r\n932\r\n\r\n986\r\n",
        "index = [868, 932,\n 986];",
        "index;868;932;986",
        "8.68e+02\n9.32e+02\n9.86e+02\n",
        "index\n868,0\n932,0\n986,0\n",
        "868,0\n932,0\n986,0\n",
        "Take 2\nCut;Index;Seconds\n1;868;7,23\n2;932;7,77\n3;986;8,22\n",
        "instance,start,stop\n2,932,986\n1,868,932\n",
    ],
)
def test_lists_as_people_type_them(tmp_path, content):
    assert read_cuts(save(tmp_path, "a.txt", content), REC).cuts == (867, 931, 985)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no cuts"),
        ("0\n5\n", "below 1"),
        ("5\n2001\n", "past 2000"),
        ("9\n5\n", "out of order"),
        ("5\n7.5\n", "line 2"),
        ("5O\n70\n", "line 1"),
        ("1,2\n3,4\n", "one row or one column"),
        ("index\n900\n1,000\n", "thousands"),
        ("start,stop\n1,9\n5,12\n", "overlaps"),
    ],
)
def test_a_bad_list_gets_its_cause(tmp_path, content, cause):
    with pytest.raises(FileError, match=cause):
        read_cuts(save(tmp_path, "a.csv", content), REC)


def test_cuts_from_events():
    events = [
        Event(9, "Strike", "Left"),
        Event(5, "Strike", "Right"),
        Event(1, "Strike", "Left"),
        Event(3, "Off"),
    ]
    assert cuts_from_events(events).cuts == (1, 3, 5, 9)
    assert cuts_from_events(events).labels == ("Left Strike", "Off", "Right Strike")


def take(samples, rate, first_frame=0):
    return Recording(np.ones((samples, 1, 3)), ("a",), rate, first_frame=first_frame)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".json", ".mat", ".c3d"])
@pytest.mark.parametrize(
    ("made_on", "target", "cuts", "labels", "notes"),
    [
        (take(300, 30), take(1000, 100), (200, 500, 800), ("a", "b"), 1),
        (take(300, 30), take(600, 100, 300), (200, 500), ("b",), 2),
        (take(300, 30, 30), take(2000, 100), (300, 600, 900), ("a", "b"), 1),
        (take(300, 30, 30), take(300, 30, 40), (50, 140, 230), ("a", "b"), 1),
        (take(300, 30, 30), take(300, 30, 30), (60, 150, 240), ("a", "b"), 0),
        (take(300, 30), take(1000, 100, 700), (200, 500, 800), ("a", "b"), 1),  # a video cropped alike
    ],
)
def test_cuts_go_by_their_time(tmp_path, suffix, made_on, target, cuts, labels, notes):
    mv.save(made_on.with_cuts([60, 150, 240]).with_labels(["a", "b"]), path := tmp_path / f"a{suffix}")
    heard = []
    tier = read_cuts(path, target, heard.append)
    assert (tier.cuts, tier.labels, len(heard)) == (cuts, labels, notes)


@pytest.mark.parametrize(
    ("name", "content", "cuts"),
    [
        ("a.json", '{"version": 1, "rate": 30.0, "samples": 300, "index": [61, 151, 300]}', (200, 500, 997)),
        ("a.csv", "index,seconds,label\n61,2.0,\n151,5.0,\n241,8.0,\n", (200, 500, 800)),
        ("a.csv", "index,seconds,label\n61,0.6,\n171,1.5,\n241,2.4,\n", (60, 170, 240)),  # one was edited
        ("a.csv", "index,seconds\n61,0.61\n151,1.51\n", (60, 150)),
        ("a.csv", "index,seconds,rate\n61,2.0,30\n151,,\n", (200, 500)),  # one was added
    ],
)
def test_files_that_state_no_first_frame_are_not_shifted(tmp_path, name, content, cuts):
    assert read_cuts(save(tmp_path, name, content), take(1100, 100, 500), print).cuts == cuts


def test_cuts_of_another_part_of_the_capture_are_refused(tmp_path):
    write_cuts(take(50, 100).with_cuts([1, 40]), tmp_path / "a.csv")
    with pytest.raises(FileError, match="none lies within"):
        read_cuts(tmp_path / "a.csv", take(100, 100, 500))
