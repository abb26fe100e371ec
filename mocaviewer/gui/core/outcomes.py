"""Show what the editor did."""

from mocaviewer.editing.editor import Outcome
from mocaviewer.gui.core.notices import Notices
from mocaviewer.gui.core.playback import Playback
from mocaviewer.gui.core.session import Session


def show_outcome(outcome: Outcome, session: Session, playback: Playback, notices: Notices) -> None:
    # The views must hear of an edit before the playhead moves. After a mere step the cameras go first,
    # since their pictures are painted at once and would wait for all else that is out of date.
    if session.has_unannounced_edit:
        session.announce()
        _move_playhead(outcome, playback)
    else:
        _move_playhead(outcome, playback)
        session.announce()
    if outcome.message:
        notices.say(outcome.message)


def _move_playhead(outcome: Outcome, playback: Playback) -> None:
    if outcome.go_to is not None:
        if outcome.stop:
            playback.pause()
        playback.seek(outcome.go_to)
