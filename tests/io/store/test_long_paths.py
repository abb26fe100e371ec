"""A recording deep in a folder tree is saved on a Windows that limits the length of paths."""

import os
import sys

import pytest

import mocaviewer as mv
from tests.exported_takes import FORMATS, export

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="only Windows limits paths to 260 characters")

FILE_EVENTS = ("open", "os.mkdir", "os.rename", "os.remove", "os.listdir", "os.scandir", "os.utime")


@pytest.fixture
def too_long(tmp_path):
    """Collects the paths used that pass the limit, since neither Wine nor every Windows enforces it."""
    found = []
    ours = str(tmp_path)

    def note(event, arguments):
        if event not in FILE_EVENTS:
            return
        for argument in arguments:
            if isinstance(argument, str | os.PathLike):
                path = os.fspath(argument)
                if len(path) >= 260 and path.startswith(ours):
                    found.append(path)

    sys.addaudithook(note)
    return found


@pytest.mark.parametrize("suffix", FORMATS)
def test_versions_are_kept_and_restored_where_their_paths_pass_the_limit(tmp_path, too_long, suffix):
    folder = tmp_path / "study".ljust(139 - len(str(tmp_path)), "-")
    path = export(folder / f"participant-07_session-2_walking-fast_take-12{suffix}")
    for cuts in ([1, 2], [3, 4], [5, 6]):
        mv.save(mv.load(path, annotator="first").with_cuts(cuts))

    renamed = path.rename(path.with_stem(path.stem + "b"))
    rec = mv.load(renamed, annotator="first")
    mv.restore(rec, mv.versions(rec)[0])
    rec = mv.load(renamed, annotator="first")
    oldest = mv.versions(rec)[-1]
    mv.restore(rec, oldest)

    assert list(mv.load(renamed, annotator="first").index.cuts) == [1, 2]
    assert len(str(oldest.path)) > 260
    assert too_long == []
