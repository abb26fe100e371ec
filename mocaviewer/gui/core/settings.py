"""The user's preferences and window layout."""

from PySide6.QtCore import QSettings

from mocaviewer.locations import user_folder


def settings() -> QSettings:
    return QSettings(str(user_folder("config") / "settings.ini"), QSettings.Format.IniFormat)


def text_list(key: str) -> list[str]:
    """An INI file gives a list of one back as that one string, and an empty list as None."""
    value = settings().value(key) or []
    if not isinstance(value, list):
        value = [value]
    return [str(item) for item in value]
