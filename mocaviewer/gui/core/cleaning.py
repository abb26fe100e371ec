"""Fill a long recording's gaps in the background, before the edit that calls for it is made."""

from collections.abc import Callable
from functools import partial

from mocaviewer.analysis.cleanup import cleaned
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.model import Cleanup, Recording

_JOB = "clean"
# Fewer coordinates than this are cleaned in the blink of an eye.
_MANY_COORDINATES = 3_000_000


def when_cleaned(
    workspace: Workspace,
    cleanup: Cleanup,
    then: Callable[[], object],
    cancelled: Callable[[], object] = lambda: None,
) -> None:
    """Call `then` once changing the shown recording to this clean-up no longer holds the window.

    Until then the recording stays as it is, so nothing is ever measured on markers that are out of date.
    A later call takes the place of this one.
    """
    document = workspace.session.document
    rec = document.recording.with_setup(cleanup=cleanup)
    if rec.positions.size < _MANY_COORDINATES or document.has_cleaned(cleanup):
        workspace.jobs.cancel(_JOB)
        then()
        return

    def done(result: Recording) -> None:
        if workspace.session.current is not document:
            workspace.say(f"The markers of {rec.name} stay as they were, since it was left meanwhile.")
            return
        document.keep_cleaned(cleanup, result)
        then()

    workspace.jobs.run("Cleaning the markers", partial(cleaned, rec), done, key=_JOB, cancelled=cancelled)
