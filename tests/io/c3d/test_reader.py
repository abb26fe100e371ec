import numpy as np
import pytest

import mocaviewer as mv
from mocaviewer.errors import FileError
from mocaviewer.io.c3d import encoding
from mocaviewer.io.c3d.head import (
    BLOCK,
    BYTE,
    DEC,
    INTEGER,
    INTEL,
    MIPS,
    REAL,
    Coding,
    Head,
    Record,
    Word,
    read_head,
)
from mocaviewer.io.units import NeedsSettings
from mocaviewer.model import Event
from tests.marker_files import AS_Y_UP, NAMES, POSITIONS, save, write_c3d


@pytest.mark.parametrize("name", ["a.c3d", "試行 é.C3D"])
def test_markers_and_analogs(tmp_path, name):
    rec = mv.load(write_c3d(tmp_path / "a.c3d").rename(tmp_path / name))
    assert (rec.marker_names, rec.rate, rec.notes) == (NAMES, 100, ())
    np.testing.assert_allclose(rec.positions, POSITIONS, atol=1e-3)
    assert [(c.name, c.rate, c.values.tolist()) for c in rec.channels] == [("EMG", 200, list(range(12)))]


def test_units_axis_repeats_and_model_outputs(tmp_path):
    positions, names = np.tile(AS_Y_UP / 1000, (1, 2, 1)), ["T8", "T8", "T8_2", "Knee"]
    stated = {"UNITS": ["m"], "Y_SCREEN": ["+Y"], "ANGLES": ["Knee"]}
    rec = mv.load(write_c3d(tmp_path / "a.c3d", positions=positions, names=names, **stated))
    assert rec.marker_names == ("T8", "T8_3", "T8_2")
    np.testing.assert_allclose(rec.positions[:, :2], POSITIONS, atol=1e-3)
    assert (rec.channels[0].name, rec.channels[0].unit, rec.channels[0].kind) == ("Knee", "deg", "model")
    np.testing.assert_allclose(rec.channels[0].values, positions[:, 3], atol=1e-6)


def test_a_missing_unit_is_millimetres_only_where_the_values_allow(tmp_path):
    assert "millimetres" in mv.load(write_c3d(tmp_path / "a.c3d", UNITS=[""])).notes[0]
    with pytest.raises(NeedsSettings, match="--units"):
        mv.load(write_c3d(tmp_path / "a.c3d", positions=POSITIONS / 1000, UNITS=[""]))


def test_events_of_a_cropped_trial(tmp_path):
    events = [(1, 0.04, "Off", "Right"), (1, 0.01, "Strike", "Left"), (0, 1, "Early", "Left")]
    rec = mv.load(write_c3d(tmp_path / "a.c3d", first_frame=6000, events=events))
    assert rec.events == [Event(1, "Strike", "Left"), Event(4, "Off", "Right")]
    assert "outside" in rec.notes[0]


@pytest.mark.parametrize("processor", [INTEL, DEC, MIPS])
def test_integer_frames_unsigned_analogs_and_header_events(tmp_path, processor):
    coding = Coding(processor)
    head = Head(bytes(BLOCK), coding)
    words = {2: [1, 1, 1, 2], 10: [1], 150: [12345, 1]}
    for kind, values in ((INTEGER, words), (REAL, {7: [0.5], 11: [50], 153: [0.02]})):
        for number, value in values.items():
            head = encoding.with_words(head, Word(number), value, kind)
    head = encoding.with_words(head, Word(199), list(b"RHS "), BYTE)
    head = encoding.with_texts(head, "ANALOG:FORMAT", "UNSIGNED")
    head = encoding.with_numbers(head, "ANALOG:OFFSET", [32768], INTEGER)
    frames = coding.encode([[400, -400, 8, 0, 32770], [1, 1, 1, -1, 32760]], INTEGER)
    rec = mv.load(save(tmp_path, "a.c3d", encoding.encode(head) + frames))
    np.testing.assert_equal(rec.positions[:, 0], [[200, -200, 4], [np.nan] * 3])
    assert (rec.rate, rec.channels[0].values.tolist(), rec.events) == (50, [2, -8], [Event(1, "RHS")])


@pytest.mark.parametrize("body", [b"\xff\0A\0", b"\x01\0\0\xc8" + b"long" * 50])
def test_parameters_that_ezc3d_does_not_survive(tmp_path, body):
    content = write_c3d(path := tmp_path / "a.c3d").read_bytes()
    head = read_head(content, path)
    head.records.append(Record(1, b"NOTE", body))
    path.write_bytes(encoding.encode(head) + content[(head.word(Word(9)) - 1) * BLOCK :])
    np.testing.assert_allclose(mv.load(path).positions, POSITIONS, atol=1e-3)


def test_analogs_alone(tmp_path):
    rec = mv.load(write_c3d(tmp_path / "a.c3d", positions=np.empty((6, 0, 3)), names=(), UNITS=[""]))
    assert (rec.positions.shape, rec.rate, rec.notes) == ((6, 0, 3), 100, ())
    assert [(c.name, c.rate, c.values.tolist()) for c in rec.channels] == [("EMG", 200, list(range(12)))]


def test_movie_delays(tmp_path):
    path = write_c3d(tmp_path / "a.c3d", MOVIE_ID=["21", "22"], MOVIE_DELAY=[-0.02, 0.5])
    assert mv.load(path).movie_delays == (("21", -0.02), ("22", 0.5))


def test_dec_floats():
    assert Coding(DEC).decode(b"\x80\x40\x00\x00", REAL).tolist() == [1]


def test_truncation_is_reported(tmp_path):
    whole = write_c3d(tmp_path / "a.c3d", positions=np.tile(POSITIONS, (50, 1, 1))).read_bytes()
    rec = mv.load(save(tmp_path, "a.c3d", whole[:-3000]))
    assert rec.notes == (f"The file is truncated: it holds {rec.sample_count} of 300 samples.",)
    for size, cause in ((0, "is empty"), (300, "truncated"), (700, "truncated")):
        with pytest.raises(FileError, match=cause):
            mv.load(save(tmp_path, "a.c3d", whole[:size]))
