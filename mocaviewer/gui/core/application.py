"""The one QApplication, and what it can do here."""

import atexit
import gc
from functools import cache

from PySide6.QtCore import QEvent, QLoggingCategory, Qt, QTimer
from PySide6.QtGui import QIcon, QOffscreenSurface, QOpenGLContext
from PySide6.QtWidgets import QApplication

from mocaviewer import __version__
from mocaviewer.gui.core import display
from mocaviewer.gui.core.settings import settings
from mocaviewer.gui.core.theme import Style, theme
from mocaviewer.locations import RESOURCES

_GL_RENDERER = 0x1F01
_COLLECTING_MS = 1000
_COLLECTOR = "collector"


@cache
def application() -> QApplication:
    """Create the application on first use. Without a display it draws off screen."""
    running = QApplication.instance()
    if isinstance(running, QApplication):
        return running
    # Without shared contexts, floating a dock blanks its OpenGL canvas.
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontCreateNativeWidgetSiblings)
    # Qt blames a missing library for any dead display, and off screen it warns of all it cannot do there.
    rules = ["qt.qpa.plugin=false"]
    if display.platforms() == "offscreen":
        rules.append("default.warning=false")
    QLoggingCategory.setFilterRules("\n".join(rules))
    app = QApplication(["mocaviewer", "-platform", display.platforms()])
    app.setStyle(Style("Fusion"))
    app.setApplicationName("mocaviewer")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("mocaviewer")
    app.setWindowIcon(QIcon(str(RESOURCES / "icons" / "mocaviewer.svg")))
    theme.choose(str(settings().value("theme", "system")))
    app.styleHints().colorSchemeChanged.connect(lambda: theme.choose(theme.choice))
    # Python collects cycles in whichever thread is running, and Qt objects must die in this one.
    gc.disable()
    collector = QTimer(app, interval=_COLLECTING_MS)
    collector.setObjectName(_COLLECTOR)
    collector.timeout.connect(_collect_cycles)
    collector.start()
    atexit.register(_delete_windows)
    return app


def set_collecting(is_on: bool) -> None:
    """Pause or resume the collection of cycles. A full one takes longer than a frame."""
    collector = application().findChild(QTimer, _COLLECTOR)
    if collector is None:  # The application is a script's own.
        return
    if is_on:
        collector.start()
    else:
        collector.stop()


def _collect_cycles() -> None:
    """Collect each generation that is due, the youngest first."""
    for generation, (count, threshold) in enumerate(zip(gc.get_count(), gc.get_threshold(), strict=True)):
        if count <= threshold:
            return
        gc.collect(generation)


def _delete_windows() -> None:
    """Left to PySide, an embedded OpenGL window goes before its container, which then crashes."""
    for widget in QApplication.topLevelWidgets():
        if widget.windowHandle():
            widget.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def is_on_screen() -> bool:
    return application().platformName() not in ("offscreen", "minimal")


@cache
def opengl_renderer() -> str:
    """What draws OpenGL, or "" if nothing usable does: a vispy canvas would then go black, and not raise."""
    if not is_on_screen():
        return ""
    context = QOpenGLContext()
    surface = QOffscreenSurface()
    surface.create()
    if not (context.create() and context.makeCurrent(surface)):
        return ""
    renderer = ""
    if context.format().version() >= (2, 1) and not context.isOpenGLES():
        renderer = str(context.functions().glGetString(_GL_RENDERER))
    context.doneCurrent()
    return renderer


def has_opengl() -> bool:
    return bool(opengl_renderer())
