"""Brightness and gamma, for dark footage."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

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
        layout = row(margin=3)
        for name, slider in self.sliders.items():
            slider.setRange(40, 400)
            slider.setValue(int(str(settings().value(name, _NEUTRAL))))
            slider.valueChanged.connect(self._follow_sliders)
            layout.addWidget(label(name.title(), quiet=True))
            layout.addWidget(slider)
        layout.addWidget(button("Reset", self._reset))
        layout.addWidget(CloseButton("Hide (B)", self.hide))
        self.setLayout(layout)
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
