"""Brightness and gamma, for dark footage."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSlider, QWidget

from mocaviewer.gui.core.feed import Feed
from mocaviewer.gui.core.settings import settings
from mocaviewer.gui.core.widgets import CloseButton, button, label, row

_NEUTRAL = 100


class ToneBar(QWidget):
    """The setting is remembered. It changes what is shown, never a file."""

    def __init__(self, feed: Feed) -> None:
        super().__init__()
        self._feed = feed
        self.sliders = {name: QSlider(Qt.Orientation.Horizontal) for name in ("brightness", "gamma")}
        # One above the other, since side by side under a single camera they are too short to set.
        grid = QGridLayout()
        grid.setVerticalSpacing(0)
        for line, (name, slider) in enumerate(self.sliders.items()):
            slider.setRange(40, 400)
            slider.setValue(int(str(settings().value(name, _NEUTRAL))))
            slider.valueChanged.connect(self._follow_sliders)
            grid.addWidget(label(name.title(), quiet=True), line, 0)
            grid.addWidget(slider, line, 1)
        self.setLayout(row(grid, button("Reset", self._reset), CloseButton("Hide (B)", self.hide), margin=3))
        self.hide()
        self._apply()

    def _apply(self) -> None:
        brightness, gamma = (slider.value() / _NEUTRAL for slider in self.sliders.values())
        self._feed.set_tone(brightness, gamma)

    def _follow_sliders(self) -> None:
        self._apply()
        for name, slider in self.sliders.items():
            settings().setValue(name, slider.value())

    def _reset(self) -> None:
        for slider in self.sliders.values():
            slider.setValue(_NEUTRAL)
