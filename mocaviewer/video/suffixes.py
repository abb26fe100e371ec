"""Which files are videos. Apart from the decoder, so that discovery need not import it."""

VIDEO_SUFFIXES = frozenset({".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".webm", ".wmv"})
_ENDINGS = tuple(VIDEO_SUFFIXES)


def is_video_name(name: str) -> bool:
    """Hidden files are not, such as the `._` twins that macOS leaves on other drives."""
    return name.lower().endswith(_ENDINGS) and not name.startswith(".")
