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
    assert (tmp_path / "a.csv").read_text() == "index,seconds,label\n1,0.0,'=1+1\n51,0.5,\n76,0.75,\n"
    assert (
        tmp_path / "a.tsv"
    ).read_text() == "onset\tduration\ttrial_type\n0.0\t0.5\t'=1+1\n0.5\t0.25\tn/a\n"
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
        "Take 2\nCut;Index;Seconds\n1;868;8,67\n2;932;9,31\n3;986;9,85\n",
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


def test_cuts_from_chosen_events():
    events = [
        Event(9, "Strike", "Left"),
        Event(5, "Strike", "Right"),
        Event(1, "Strike", "Left"),
        Event(3, "Off"),
    ]
    assert cuts_from_events(events).cuts == (1, 3, 5, 9)
    assert cuts_from_events(events, ["Strike"]).labels == ("Left Strike", "Right Strike")
    assert cuts_from_events(events, ["Left Strike"]).cuts == (1, 9)
