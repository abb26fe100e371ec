import pytest

from mocaviewer.errors import FileError
from mocaviewer.io import text
from mocaviewer.io.sync_table import read_sync_table, write_sync_table
from tests.marker_files import save


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        *{" 1.5 ": 1.5, "1,5": 1.5, "−2e1": -20, "1,234.5": 1234.5, "1.234,5": 1234.5, "1 500": 1500}.items(),
        *((cell, None) for cell in ("", "nan", "1e999", "1_0", "1.2.3", "five")),
    ],
)
def test_numbers(cell, number):
    assert text.parse_number(cell) == number


def test_formulas_stay_text_and_come_back(tmp_path):
    labels = ["=A1", "+1", "-x", "@me", "'=kept", "l'eau"]
    text.write_csv(path := tmp_path / "a.csv", ["label", "n"], ([label, -1] for label in labels))
    assert all(line[0] not in "=+-@" and line.endswith(",-1") for line in path.read_text().splitlines()[1:])
    assert [row[0] for row in text.read_rows(path)[1:]] == labels


def test_other_encodings_and_huge_files_are_refused(tmp_path):
    with pytest.raises(FileError, match="CSV UTF-8"):
        text.read_rows(save(tmp_path, "a.csv", "café".encode("cp1252")))
    with pytest.raises(FileError, match="limit"):
        text.read_text(save(tmp_path, "a.csv", "12345"), limit=4)


def test_sync_table_as_a_spreadsheet_saves_it(tmp_path):
    content = "\ufeffSync, by hand\r\nAction; Mocap_TR;video_tr;mocap_test;video_test\r\n"
    content += ";;\r\n Dish ;350,0;210;;\r\n"
    assert read_sync_table(save(tmp_path, "a.csv", content)) == {("dish", "training"): (349, 209)}
    with pytest.raises(FileError, match='line 4: "x" is not a number'):
        read_sync_table(save(tmp_path, "a.csv", content.replace("210", "x")))


def test_sync_table_comes_back(tmp_path):
    pairs = {("dish", "training"): (0, 9), ("dish", "test"): (799, 59), ("pan", "test"): (4, 0)}
    write_sync_table(tmp_path / "a.csv", pairs)
    assert read_sync_table(tmp_path / "a.csv") == pairs
