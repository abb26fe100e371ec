"""The Propose menu."""

from functools import partial

from mocaviewer.gui.core.command import (
    Command,
    Feature,
    has_markers,
    has_recording,
)
from mocaviewer.gui.core.workspace import Workspace
from mocaviewer.gui.features.review import handlers
from mocaviewer.gui.features.review.panel import ProposePanel


def _has_proposals(workspace: Workspace) -> bool:
    """Or is about to, so that a key pressed too early gets an answer."""
    return bool(workspace.reviewer.open) or workspace.reviewer.is_learning


def _has_alternatives(workspace: Workspace) -> bool:
    review = workspace.reviewer.review
    return review is not None and len(review.proposals) > 1


def _has_rejections(workspace: Workspace) -> bool:
    return has_recording(workspace) and bool(workspace.editor.rejections)


def _show_overlay(workspace: Workspace) -> None:
    from mocaviewer.gui.features.review import overlay

    overlay.show(workspace)


def _show_contact_sheet(workspace: Workspace) -> None:
    from mocaviewer.gui.features.review import contact_sheet

    contact_sheet.show(workspace)


def _show_findings(workspace: Workspace) -> None:
    from mocaviewer.gui.features.review import findings

    findings.show(workspace)


def _propose_folder(workspace: Workspace) -> None:
    from mocaviewer.gui.features.review.folder import FolderReview

    workspace.part(FolderReview).start()


def _next_in_folder(workspace: Workspace) -> None:
    from mocaviewer.gui.features.review.folder import FolderReview

    review = workspace.part(FolderReview)
    if review.takes:
        review.go_on()
    else:
        review.start()


COMMANDS = (
    Command("propose", "Propose", 10, "Propose", handlers.propose, keys=("P",), proposes=True),
    Command(
        "next_way",
        "Propose",
        10,
        "Preview the Next Way to Cut",
        handlers.next_way,
        keys=("N",),
        needs=_has_alternatives,
    ),
    Command(
        "propose_extrema",
        "Propose",
        10,
        "Minima or Maxima…",
        partial(handlers.use_method, method="extrema"),
        proposes=True,
    ),
    Command(
        "propose_instants",
        "Propose",
        10,
        "Dynamic Instants",
        partial(handlers.use_method, method="instants"),
        proposes=True,
    ),
    Command(
        "propose_like",
        "Propose",
        10,
        "Like Another Recording…",
        partial(handlers.use_method, method="like"),
        proposes=True,
    ),
    Command(
        "propose_gait",
        "Propose",
        15,
        "Gait Events",
        partial(handlers.use_method, method="gait"),
        keys=("H",),
        needs=has_markers,
        proposes=True,
    ),
    Command("make_strides", "Propose", 15, "Make Strides from the Events", handlers.make_strides),
    Command(
        "accept", "Propose", 20, "Accept, and Go On", handlers.accept, keys=("Return", "Enter"), reviews=True
    ),
    Command(
        "accept_all",
        "Propose",
        20,
        "Accept All",
        handlers.accept_all,
        keys=("A",),
        needs=_has_proposals,
        reviews=True,
    ),
    Command(
        "least_certain",
        "Propose",
        20,
        "Go to the Least Certain",
        handlers.least_certain,
        keys=("U",),
        reviews=True,
        needs=_has_proposals,
    ),
    Command(
        "forget_rejections",
        "Propose",
        20,
        "Forget the Rejections",
        handlers.forget_rejections,
        needs=_has_rejections,
    ),
    Command(
        "propose_folder",
        "Propose",
        30,
        "Propose for the Whole Folder",
        _propose_folder,
        keys=("Ctrl+Shift+P",),
        proposes=True,
    ),
    Command(
        "next_in_folder",
        "Propose",
        30,
        "Review the Folder's Next Recording",
        _next_in_folder,
        keys=("Ctrl+U",),
        proposes=True,
    ),
    Command("overlay", "Propose", 40, "Overlay All Instances", _show_overlay, keys=("Ctrl+1",)),
    Command(
        "contact_sheet", "Propose", 40, "Contact Sheet of the Cuts", _show_contact_sheet, keys=("Ctrl+2",)
    ),
    Command("check", "Propose", 40, "Check the Annotation", _show_findings, keys=("Ctrl+3",)),
)


def install(workspace: Workspace) -> None:
    workspace.panels.offer("Propose", workspace.part(ProposePanel))


REVIEW = Feature(COMMANDS, install)
