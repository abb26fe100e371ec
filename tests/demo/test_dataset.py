import numpy as np
import pytest
from scipy.io import whosmat

import mocaviewer as mv
from mocaviewer.demo import write_demo
from mocaviewer.demo.actions import ACTIONS
from mocaviewer.errors import Cancelled, FileError
from mocaviewer.experiment.design import Design
from mocaviewer.experiment.planning import make_plan
from mocaviewer.experiment.pool import load_pool
from mocaviewer.io.dataset import find_recordings

MIXING = "data/mocap/training/mixing_tr.mat"
SCENE = "data/mocap/scenes/Scene1.mat"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def demo(tmp_path):
    return write_demo(tmp_path / "new" / "démo 1", videos=False)


def test_holds_annotated_and_open_takes_and_labelled_scenes(demo):
    assert {entry.group for entry in find_recordings(demo)} == {"training", "test", "scenes", "gait"}
    mixing = mv.load(demo / MIXING)
    assert (mixing.rate, len(mixing.instances), mixing.labels, mixing.notes) == (100, 12, [], ())
    assert 0 < np.isnan(mixing.positions).mean() < 0.01
    assert len(mv.load(demo / "data/mocap/test/mixing_test.mat").cuts) == 0
    assert set(mv.load(demo / SCENE).labels) == {"reaching", "mixing", "eating", "pause"}
    assert "Synthetic" in (demo / "README.md").read_text(encoding="utf-8")


def test_a_first_experiment_shows_every_action_and_duration_gives_none_away(demo):
    plan = make_plan(load_pool(Design(dataset=str(demo))), "1")
    assert {trial.target.action for trial in plan.trials} == set(ACTIONS)
    assert not [note for note in plan.notes if "duration" in note]


@pytest.mark.parametrize("name", [MIXING, SCENE])
def test_variables_and_classes_are_those_of_the_real_files(demo, real_data, name):
    def classes(path):
        return {variable: kind for variable, _, kind in whosmat(path)}

    assert classes(demo / name) == classes(real_data / "moca" / name)


def test_is_the_same_every_time(demo, tmp_path):
    again = write_demo(tmp_path / "again", videos=False)
    for first, second in zip(find_recordings(demo), find_recordings(again), strict=True):
        assert mv.load(first.path).has_markers_of(mv.load(second.path))


def test_writing_again_keeps_edits_and_restores_what_was_deleted(demo):
    mv.save(mv.load(demo / MIXING).with_cuts([10, 20]))
    (demo / SCENE).unlink()
    before = contents(demo)
    after = contents(write_demo(demo, videos=False))
    assert after.pop(demo / SCENE)
    assert after == before


@pytest.mark.parametrize("name", ["README.md", "notes.txt", MIXING])
def test_a_folder_of_other_files_is_left_alone(tmp_path, name):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_bytes(b"mine")
    with pytest.raises(FileError, match="new or empty folder"):
        write_demo(tmp_path)
    assert contents(tmp_path) == {tmp_path / name: b"mine"}


def test_a_cancelled_run_is_completed_by_the_next(tmp_path, one_take):
    def cancel(fraction):
        raise Cancelled

    with pytest.raises(Cancelled):
        write_demo(tmp_path, progress=cancel)
    fractions = []
    write_demo(tmp_path, progress=fractions.append)
    assert fractions == sorted(fractions) and fractions[-1] == 1
    videos = sorted(path.name for path in (tmp_path / "data/video/training").iterdir())
    assert videos == ["MIXING_TR_0.avi", "MIXING_TR_1.avi", "MIXING_TR_2.avi"]
