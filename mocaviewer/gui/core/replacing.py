"""Replace all cuts at once, and say so."""

from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.model import CutTier
from mocaviewer.wording import counted


def replace_cuts(workspace: Workspace, step: str, tier: CutTier) -> None:
    old = workspace.session.tier
    workspace.session.edit_cuts(
        step, CutTier(old.name, old.annotator, tier.cuts, tier.labels, left_out=tier.left_out)
    )
    replaced = f", in place of the {len(old.cuts)} before (Ctrl+Z brings those back)" if old.cuts else ""
    workspace.say(f"{counted(len(tier.cuts), 'cut')}{replaced}.")
