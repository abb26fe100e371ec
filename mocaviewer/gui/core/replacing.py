"""Replace all cuts at once, and say so."""

from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.model import CutTier
from mocaviewer.wording import counted


def replace_cuts(workspace: Workspace, step: str, tier: CutTier) -> None:
    """Make the cuts and labels of `tier` those of the index, as one undoable step."""
    old = workspace.session.tier
    new = CutTier(old.name, old.annotator, tier.cuts, tier.labels, left_out=tier.left_out)
    workspace.session.edit_cuts(step, new)
    message = counted(len(new.cuts), "cut")
    if old.cuts:
        message += f", in place of the {len(old.cuts)} before (Ctrl+Z brings those back)"
    workspace.say(f"{message}.")
