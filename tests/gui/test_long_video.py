"""A video's motion is plotted, and proposed from, while it is being measured."""

import threading

import numpy as np
import pytest

from mocaviewer.gui.core import measuring
from mocaviewer.gui.core.jobs import JobBar
from mocaviewer.gui.core.opening import open_path
from mocaviewer.gui.features.plots.content import PlotContent
from mocaviewer.signals import flow
from tests.filmed_actions import film

FRAMES, PERIOD = 1800, 30


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    turn = 2 * np.pi * np.arange(FRAMES) / PERIOD
    return film(tmp_path_factory.mktemp("long") / "a.mp4", 15 * np.column_stack([np.cos(turn), np.sin(turn)]))


class Gate:
    """Lets only so many pieces be measured."""

    def __init__(self, monkeypatch):
        self.allowed = self.passed = 0
        self._changed = threading.Condition()
        steps = flow._steps

        def gated(pictures):
            with self._changed:
                self._changed.wait_for(lambda: self.passed < self.allowed, timeout=60)
                self.passed += 1
            return steps(pictures)

        monkeypatch.setattr(flow, "_steps", gated)

    def allow(self, pieces):
        with self._changed:
            self.allowed += pieces
            self._changed.notify_all()


@pytest.fixture
def gate(monkeypatch):
    monkeypatch.setattr(measuring, "_SHORT_PAUSE", 0)
    monkeypatch.setattr(measuring, "_LONG_PAUSE", 0)
    gate = Gate(monkeypatch)
    yield gate
    gate.allow(1000)


@pytest.fixture
def app(new_window, gate, video, tmp_path):
    """Looks at frames 900 to 1200 of a copy that no cache knows. Nothing is measured yet."""
    copy = tmp_path / video.name
    copy.write_bytes(video.read_bytes())
    app = new_window()
    open_path(app.workspace, copy)
    app.until(lambda: app.workspace.measuring.is_running)
    app.workspace.playback.stop_at(1000)
    app.workspace.view.show(900, 1200)
    return app


def measured(app):
    curves = app.workspace.part(PlotContent).rows[-1]
    if not curves:
        return np.zeros(FRAMES, bool)
    return ~np.isnan(curves[0].values)


def test_the_part_in_view_is_plotted_and_proposed_from_first(app, gate):
    app.workspace.commands["propose"].trigger()
    gate.allow(14)
    app.until(lambda: app.proposed and measured(app)[900:1200].all())
    assert not measured(app)[100:850].any() and not measured(app)[1400:].any()
    assert app.workspace.reviewer.expects_more
    assert 8 <= len(app.proposed) <= 16 and app.workspace.editor.selected_proposals

    gate.allow(1000)
    app.settle()
    assert measured(app).all() and not app.workspace.reviewer.expects_more
    assert len(app.proposed) >= FRAMES // PERIOD - 2


def test_cancelling_keeps_what_is_measured_and_offers_the_rest(app, gate):
    gate.allow(14)
    app.until(lambda: measured(app)[900:1200].all() and app.window.findChild(JobBar)._cancel.isVisible())
    app.window.findChild(JobBar)._cancel.click()
    gate.allow(1000)
    app.settle()
    assert "only in part" in app.banner("measuring") and not measured(app).all()

    app.session.edit("Examples", app.session.recording.with_cuts([930, 960, 990]))
    app.press("P")
    assert {1020, 1050, 1080} <= set(app.proposed)
    assert not [cut for cut in app.proposed if 100 < cut < 850 or cut > 1400]

    app.answer_banner("measuring", "Measure the Rest")
    assert measured(app).all() and {300, 1500} <= set(app.proposed)
    assert gate.passed == -(-(FRAMES - 1) // 32)


def test_the_order_of_measuring_changes_nothing(video, tmp_path):
    class FromTheMiddle:
        def wanted_first(self):
            return 33.3

        def advanced(self, so_far):
            covered.append(so_far().covers(33.3, 34))

    covered = []
    copy = tmp_path / video.name
    copy.write_bytes(video.read_bytes())
    assert np.array_equal(
        flow.video_motion(copy, watcher=FromTheMiddle()).flow, flow.video_motion(video).flow
    )
    assert covered[0]
