"""Works the real window as a person would, by mouse and keys."""

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from mocaviewer.gui.core.opening import go_to, open_path
from mocaviewer.gui.features.browser.panel import Browser
from mocaviewer.gui.features.plots.panel import PlotPanel

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier
PATIENCE_MS = 30_000


class Driver:
    def __init__(self, window, qtbot):
        self.window = window
        self.qtbot = qtbot
        self.workspace = window.workspace
        self.session = window.workspace.session

    @property
    def cuts(self):
        return list(self.session.tier.cuts)

    @property
    def proposed(self):
        return [each.sample for each in self.workspace.reviewer.open]

    @property
    def sample(self):
        return self.workspace.playback.sample

    def activate(self, dialog=None):
        window = dialog or self.window
        # After a dialog, `on_dialog` may be about to activate another window.
        QApplication.processEvents()
        window.activateWindow()
        # Not `isActiveWindow`, which Windows affirms before the window gets the keys.
        self.until(lambda: QApplication.activeWindow() is window)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def settle(self):
        QApplication.processEvents()
        self.until(lambda: self.workspace.idle and not self.workspace.part(Browser).busy)
        QApplication.processEvents()

    def open(self, path):
        open_path(self.workspace, path)
        self.settle()

    def show(self, name):
        go_to(self.workspace, next(entry.path for entry in self.session.entries if entry.name == name), 0)
        self.settle()

    def press(self, *keys):
        """Keys by Qt's names, such as "Ctrl+Z", sent to whatever has the focus."""
        for key in keys:
            chord = QKeySequence(key)[0]
            QTest.keyClick(QApplication.focusWidget() or self.window, chord.key(), chord.keyboardModifiers())
        self.settle()

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)

    def run(self, command):
        assert self.workspace.commands[command].isEnabled()
        self.workspace.commands[command].trigger()
        self.settle()

    def point(self, sample, row=1):
        """Where a sample lies on the timeline, half way up a row of the plots."""
        timeline = self.workspace.part(PlotPanel).timeline
        timeline.repaint()
        return QPoint(round(timeline.x_of(sample)), round(timeline.curves.rows[row].center().y()))

    def click(self, sample, row=1, modifier=PLAIN):
        QTest.mouseClick(self.workspace.part(PlotPanel).timeline, LEFT, modifier, self.point(sample, row))
        self.settle()

    def drag(self, start, stop, row=1, modifier=PLAIN):
        timeline, a, b = (
            self.workspace.part(PlotPanel).timeline,
            self.point(start, row),
            self.point(stop, row),
        )
        QTest.mousePress(timeline, LEFT, modifier, a)
        for point in ((a + b) / 2, b):
            place = point.toPointF(), timeline.mapToGlobal(point).toPointF()
            move = QMouseEvent(QEvent.Type.MouseMove, *place, Qt.MouseButton.NoButton, LEFT, modifier)
            QApplication.sendEvent(timeline, move)
        QTest.mouseRelease(timeline, LEFT, modifier, b)
        self.settle()

    def banner(self, key):
        shown = self.window.banners.shown.get(key)
        return shown.text if shown else ""

    def answer_banner(self, key, answer):
        QTest.mouseClick(self.window.banners.shown[key].buttons[answer], LEFT)
        self.settle()

    def on_dialog(self, act):
        """Call `act` with the next modal dialog, once it is up."""
        timer = QTimer(self.window, interval=10)

        def look():
            if dialog := QApplication.activeModalWidget():
                timer.stop()
                act(dialog)
                QTimer.singleShot(0, self.window, self.window.activateWindow)

        timer.timeout.connect(look)
        timer.start()

    def answer_question(self, answer):
        self.on_dialog(
            lambda box: next(b for b in box.buttons() if b.text().replace("&", "") == answer).click()
        )

    def dispose(self):
        self.workspace.shut_down()
        self.window.hide()
        self.window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
