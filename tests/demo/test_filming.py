from itertools import islice, repeat

import numpy as np
import pytest

import mocaviewer as mv
from mocaviewer.demo import write_demo
from mocaviewer.demo.filming import frames
from mocaviewer.demo.lens import LENSES, SIZE
from mocaviewer.demo.takes import TAKES
from mocaviewer.io.moca import find_cameras


def shows_marker(picture, lens, point):
    """Markers are the only white on the arm."""
    column, row = np.round(lens.project(point)[0]).astype(int)
    return picture[row, column].min() > 200


def test_loaded_videos_show_the_palm_marker_where_and_when_the_stream_has_it(tmp_path, one_take):
    rec = mv.load(write_demo(tmp_path) / one_take.mat_path)
    assert [camera.name for camera in rec.cameras] == ["Lateral", "Egocentric", "Frontal"]
    numbers = np.arange(90, 270, 9)
    for camera, lens in zip(rec.cameras, LENSES, strict=True):
        with mv.open_video(camera.path) as video:
            pictures = [video[number] for number in numbers]
            samples = np.round(camera.mocap_seconds(video.times)[numbers] * rec.rate).astype(int)
        palms = {late: rec.marker("PALM")[samples + late] for late in (-7, 0, 7)}
        hits = {late: np.mean(list(map(shows_marker, pictures, repeat(lens), palms[late]))) for late in palms}
        assert hits[0] > 0.9
        assert max(hits[-7], hits[7]) < 0.5


def test_the_sync_table_gives_every_take_its_own_offset(tmp_path):
    write_demo(tmp_path, videos=False)
    for take in TAKES:
        video = tmp_path / take.video_path(0)
        video.parent.mkdir(parents=True, exist_ok=True)
        video.touch()
        (camera,), notes = find_cameras(tmp_path / take.mat_path, 100)
        assert camera.offset == pytest.approx(take.offset)
        assert abs(take.offset) > 0.1 and not notes


@pytest.mark.parametrize("take", [t for t in TAKES if t.split != "test"], ids=lambda take: take.name)
def test_every_action_is_drawn_in_every_view(take):
    truth = take.perform()
    for view, lens in enumerate(LENSES):
        # Starting late saves rendering the frames before the first cut.
        first, later = islice(frames(truth, view, truth.cuts[0] / 100), 0, 10, 9)
        assert first.shape == (SIZE[1], SIZE[0], 3)
        assert shows_marker(later, lens, truth.positions[truth.cuts[0] + 30, 3])


def test_cameras_look_from_the_side_from_above_and_from_the_front():
    lateral, egocentric, frontal = (lens.axes[2] for lens in LENSES)
    assert lateral == pytest.approx([0.611, 0.729, -0.309], abs=1e-3)
    assert egocentric == pytest.approx([0, 0, -1], abs=1e-3)
    assert frontal == pytest.approx([0, 0.643, -0.766], abs=1e-3)
