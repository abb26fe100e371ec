"""What the plots' commands do."""

from PySide6.QtWidgets import QComboBox

from mocaviewer.gui import dialogs
from mocaviewer.gui.plots.traces import channel_traces
from mocaviewer.gui.window import Window


def zoom(window: Window, factor: float) -> None:
    view = window.view
    view.zoom(factor, min(max(window.playback.sample, view.first), view.last))


def zoom_to_fit(window: Window) -> None:
    first, last = window.session.span or (0, window.session.recording.sample_count - 1)
    margin = 0.03 * (last - first)
    window.view.show(first - margin, last + margin)


def refresh(window: Window) -> None:
    window.plots.refresh()


def choose_channel(window: Window) -> None:
    channels, field = window.session.recording.channels, QComboBox()
    field.addItems(["None", *(f"{channel.name} ({channel.unit or channel.kind})" for channel in channels)])
    field.setCurrentIndex(1)
    if dialogs.form(window, "Plot a Channel", {"Channel": field}):
        chosen = field.currentIndex()
        window.plots.set_extra("channel", channel_traces(channels[chosen - 1]) if chosen else [])
