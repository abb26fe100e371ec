import shutil

import numpy as np
import pytest

from mocaviewer.errors import InputError
from mocaviewer.experiment import Design, load_pool, make_plan
from mocaviewer.experiment.report import losses_table
from tests.experiments import write_take
from tests.videos import write_numbered_video


def pool_of(folder, **settings):
    return load_pool(Design(dataset=str(folder)).changed(**settings))


def test_still_gappy_short_and_long_instances_are_left_out(folder):
    def spoil(positions):
        positions[50:101] = positions[50]
        positions[110:130, 4] = np.nan
        positions[160:163, 4] = np.nan

    write_take(folder / "stir_tr.mat", 0, (50, 50, 50, 50, 20, 510), spoil)
    pool = pool_of(folder)
    assert [each.instance for each in pool.by_action["stir"]] == [0, 3]
    reasons = "without movement", "with a gap over 0.1 s", "under 0.25 s", "over 5 s"
    assert pool.left_out == dict.fromkeys(reasons, 1)
    assert all(np.isfinite(clip.positions).all() for clip in pool.clips.values())


def test_an_action_that_no_trial_can_show_does_not_count_as_used(folder):
    write_take(folder / "stir_tr.mat", 0, (200, 210, 220))
    write_take(folder / "tap_tr.mat", 1, (50,))
    pool = pool_of(folder)
    shown = {each.action for trial in make_plan(pool, "1").trials for each in trial.stimuli}
    assert set(pool.used) == shown == {"lift", "push", "wave"}
    assert pool.summary.startswith("24 instances of 3 actions")
    assert [row[:3] for row in losses_table(pool).rows[2:4]] == [["stir", 0, 3], ["tap", 0, 1]]
    assert pool_of(folder, match_durations=False).used["stir"] == 3


def test_a_copied_recording_cannot_match_itself(folder):
    (folder / "backup").mkdir()
    shutil.copy(folder / "wave_tr.mat", folder / "backup")
    pool = pool_of(folder)
    assert (len(pool.by_action["wave"]), pool.left_out) == (8, {"copied from another": 4})


def test_scenes_give_only_what_has_no_recording_of_its_own(folder):
    write_take(folder / "Scene1.mat", 0, [50] * 5, labels=["Wave", "pause", "", "knock", "knock"])
    pool = pool_of(folder)
    assert {name.lower(): len(own) for name, own in pool.by_action.items()} == {
        **{"knock": 2, "lift": 8, "push": 8, "wave": 8}
    }
    assert [each.instance for each in pool.by_action["knock"]] == [3, 4]
    assert len(pool_of(folder, scenes=True).clips) == len(pool.clips) + 1


def test_what_cannot_be_used_is_noted(folder):
    whole = (folder / "wave_tr.mat").read_bytes()
    (folder / "wave_tr.mat").write_bytes(whole[: len(whole) - 700])
    write_take(folder / "once_tr.mat", 1, [50])
    write_take(folder / "armless_tr.mat", 1, edit=lambda positions: positions[:, 1].fill(np.nan))
    notes = " ".join(pool_of(folder).notes)
    assert all(part in notes for part in ("wave_tr.mat", "two usable instances: once", "lacks ELBOW"))


def test_actions_are_chosen_in_any_case_and_order(folder):
    assert list(pool_of(folder, actions=["Wave", "lift"]).by_action) == ["lift", "wave"]
    with pytest.raises(InputError, match='no action "jump"; it has lift, push, wave'):
        pool_of(folder, actions=["jump", "lift"])
    with pytest.raises(InputError, match=r"24 over 0\.3 s"):
        pool_of(folder, longest=0.3)


def test_video_needs_a_camera_that_covers_the_instance(folder):
    write_numbered_video(folder / "wave_tr_0.avi", 70)
    write_numbered_video(folder / "push_tr_0.avi", 36)
    pool = pool_of(folder, figure="video")
    assert {action: len(own) for action, own in pool.by_action.items()} == {"push": 2, "wave": 4}
    with pytest.raises(InputError, match='without video from camera "Frontal"'):
        pool_of(folder, figure="video", camera="Frontal")


def test_moca(real_data):
    pool = pool_of(real_data / "moca")
    assert len(pool.by_action) == 20
    assert not [each for each in pool.clips if each.recording == "carrot_test" and each.instance >= 63]
    assert 8 < make_plan(pool, "1").expected_seconds / 60 < 20
