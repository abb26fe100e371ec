import os

from mocaviewer.io.listing import per_folder


def test_a_settled_folder_is_listed_once_until_it_changes(tmp_path):
    listings = []
    names_in = per_folder(lambda folder, names: listings.append(names) or names)
    os.utime(tmp_path, (1e9, 1e9))
    assert names_in(tmp_path) == names_in(tmp_path) == []
    assert len(listings) == 1
    (tmp_path / "new.avi").touch()
    assert names_in(tmp_path) == ["new.avi"]
    assert names_in(tmp_path / "missing") == []
