import wave

import av
import numpy as np
import pytest

import mocaviewer as mv
from mocaviewer.errors import FileError
from tests.videos import frame_number, write_numbered_video

SIZE = (96, 64)


def packet_spans(path):
    content = path.read_bytes()
    with av.open(str(path)) as container:
        return [(content.index(bytes(p), p.pos), p.size) for p in container.demux(video=0) if p.size]


def overwrite(path, start, content):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(content)


@pytest.mark.parametrize("name", ["a.avi", "a.mkv", "a.mp4"])
@pytest.mark.parametrize("into_packet", [0, 9])
def test_a_truncated_video_says_where_it_ends(tmp_path, name, into_packet):
    path = write_numbered_video(tmp_path / name, 60, size=SIZE, bf=0, index_first=name == "a.mp4")
    path.write_bytes(path.read_bytes()[: packet_spans(path)[40][0] + into_packet])
    with mv.open_video(path) as video:
        assert [frame_number(video[i]) for i in range(len(video))[::-1]] == list(range(40))[::-1]
        assert "after frame 40, at 1.33 s of 2.00 s" in video.note


def test_a_destroyed_frame_is_named_and_the_rest_keep_their_numbers(tmp_path):
    path = write_numbered_video(tmp_path / "a.avi", 30, size=SIZE, codec="mjpeg", pix_fmt="yuvj420p")
    start, size = packet_spans(path)[10]
    overwrite(path, start, bytes(size))
    with mv.open_video(path) as video:
        with pytest.raises(FileError, match="frame 11 is damaged"):
            video[10]
        assert [frame_number(pixels) for pixels in video.frames(8, 13)] == [8, 9, 9, 11, 12]
        assert "from frame 11" in video.note


@pytest.mark.parametrize("name", ["a.avi", "a.mp4", "a.mkv"])
@pytest.mark.parametrize("seed", range(6))
def test_damage_spoils_only_its_own_group(tmp_path, name, seed):
    random = np.random.default_rng(seed)
    path = write_numbered_video(tmp_path / name, 60, size=SIZE, bf=0 if name == "a.avi" else 2)
    for start, size in random.choice(packet_spans(path)[24:36], 5):
        overwrite(path, start, random.bytes(size))
    with mv.open_video(path) as video:
        assert len(list(video)) == 60
        for frame in random.permutation([*range(24), *range(36, 60)]):
            assert frame_number(video[frame]) == frame


def test_files_that_are_not_videos(tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "text.avi").write_text("not a video")
    (tmp_path / "folder.mp4").mkdir()
    unfinished = write_numbered_video(tmp_path / "unfinished.mp4", 30, size=SIZE)
    unfinished.write_bytes(unfinished.read_bytes()[:2000])
    with wave.open(str(tmp_path / "sound.avi"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(800))
    causes = {
        "missing.mp4": "cannot be opened",
        "folder.mp4": "cannot be opened",
        "empty.mp4": "not a video",
        "text.avi": "not a video",
        "unfinished.mp4": "unfinished",
        "sound.avi": "no video",
    }
    for name, cause in causes.items():
        with pytest.raises(FileError, match=f"{name}.*{cause}"):
            mv.open_video(tmp_path / name)


def test_a_file_rewritten_while_open_is_refused(tmp_path):
    path = write_numbered_video(tmp_path / "a.avi", 40, size=SIZE)
    with mv.open_video(path) as video:
        write_numbered_video(path, 50, size=SIZE, g=5)
        with pytest.raises(FileError, match="has changed"):
            video[30]
