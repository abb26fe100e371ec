import numpy as np
import pytest
from scipy.io import savemat

import mocaviewer as mv
from mocaviewer.errors import FileError
from mocaviewer.io.dataset import find_recordings
from tests.marker_files import TEXT_FILES, save, write_c3d


def test_a_folder_lists_its_recordings_and_nothing_else(tmp_path):
    for name, content in TEXT_FILES.items():
        save(tmp_path, name, content)
    rec = mv.load(write_c3d(tmp_path / "a.c3d")).with_cuts([0, 2, 4])
    for name in ("copy.mat", "cuts.csv", "events.tsv"):
        mv.save(rec, tmp_path / name)
    save(tmp_path, "two.~joint", TEXT_FILES["two.joint"])
    save(tmp_path, "synch_index.csv", "action,mocap_tr,video_tr,mocap_test,video_test\ndish,1,2,3,4\n")
    save(tmp_path, "statistics.csv", "action,std_x,std_y,std_z\ndish,1,2,3\n")
    save(tmp_path, "binary.csv", bytes(range(256)))
    savemat(tmp_path / "other.mat", {"index": [[1, 5, 9]], "camera": np.eye(3)})
    assert {entry.path.name for entry in find_recordings(tmp_path)} == {*TEXT_FILES, "a.c3d", "copy.mat"}


def test_an_unknown_suffix_gets_the_list_of_formats(tmp_path):
    with pytest.raises(FileError, match=r"\.c3d, \.trc"):
        mv.load(save(tmp_path, "a.fbx", "x"))
