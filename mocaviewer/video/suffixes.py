"""Which files are videos. Apart from the decoder, so that discovery need not import it."""

from pathlib import Path

_TRANSPORT_STREAMS = (".m2t", ".m2ts", ".mts", ".ts")
_OTHERS = (".avi", ".dv", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mxf", ".webm", ".wmv")
VIDEO_SUFFIXES = frozenset(_TRANSPORT_STREAMS + _OTHERS)

_ALSO_TYPESCRIPT = (".mts", ".ts")
# Every packet of a transport stream starts with this byte. Camcorders add 4 bytes to each, broadcasts 16.
_SYNC_BYTE = 0x47
_PACKET_SIZES = (188, 192, 204)
_PACKETS_CHECKED = 5


def is_video(path: Path) -> bool:
    """Whether a file that was found in a folder is a video, by its name wherever that can tell.

    Hidden files are not, such as the `._` twins that macOS leaves on other drives.
    """
    if not has_video_name(path.name):
        return False
    if path.suffix.lower() in _ALSO_TYPESCRIPT:
        return _is_transport_stream(path)
    return True


def has_video_name(name: str) -> bool:
    """The quick half of `is_video`, for sifting many names before making paths of them."""
    return name.lower().endswith(_TRANSPORT_STREAMS + _OTHERS) and not name.startswith(".")


def videos_among(folder: Path, names: list[str]) -> list[Path]:
    """The videos among these names of a folder's files, in the order given."""
    named = (folder / name for name in names if has_video_name(name))
    return [path for path in named if is_video(path)]


def _is_transport_stream(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            head = file.read(max(_PACKET_SIZES) * _PACKETS_CHECKED)
    except OSError:
        return False
    # The sync byte is the letter G, which lines of equal length can repeat at a packet's distance.
    if head.isascii():
        return False
    expected = bytes([_SYNC_BYTE]) * _PACKETS_CHECKED
    # A stream that was split into files may begin in the middle of a packet.
    return any(head[start::size].startswith(expected) for size in _PACKET_SIZES for start in range(size))
