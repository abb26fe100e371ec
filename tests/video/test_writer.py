import av
import numpy as np
import pytest

import mocaviewer as mv
from mocaviewer.errors import FileError, InputError
from mocaviewer.video.writer import VideoWriter
from tests.videos import frame_number, numbered_picture


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "h264"), ("a.AVI", "mpeg4"), ("a.mkv", "h264")])
@pytest.mark.parametrize(("size", "fps"), [((96, 64), 30), ((97, 63), 30000 / 1001), ((96, 64), 7.5)])
def test_what_is_written_reads_back(tmp_path, name, codec, size, fps):
    with VideoWriter(tmp_path / name, size, fps) as writer:
        for number in range(20):
            writer.write(numbered_picture(number, size))
    with av.open(str(tmp_path / name)) as container:
        assert container.streams.video[0].codec_context.name == codec
    with mv.open_video(tmp_path / name) as video:
        assert [frame_number(pixels) for pixels in video] == list(range(20))
        assert video.fps == pytest.approx(fps, rel=1e-4)
        assert video.size == (size[0] + size[0] % 2, size[1] + size[1] % 2)
        assert np.abs(video[7][: size[1], : size[0]] - numbered_picture(7, size).astype(int)).mean() < 6


def test_an_error_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "a.mp4"
    path.write_text("old")
    with pytest.raises(InputError, match="expected"), VideoWriter(path, (96, 64), 30) as writer:
        writer.write(numbered_picture(0, (96, 64)))
        writer.write(numbered_picture(1, (64, 96)))
    with pytest.raises(FileError, match="no frames"), VideoWriter(path, (96, 64), 30):
        pass
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a.mp4", "old")]


def test_what_cannot_be_written_is_refused_at_once(tmp_path):
    with pytest.raises(FileError, match=r"\.mp4"):
        VideoWriter(tmp_path / "a.gif", (96, 64), 30)
    with pytest.raises(InputError):
        VideoWriter(tmp_path / "a.mp4", (96, 64), float("nan"))
    with (
        pytest.raises(FileError, match="cannot be written"),
        VideoWriter(tmp_path / "no/a.mp4", (96, 64), 30),
    ):
        pytest.fail("the folder is missing")
