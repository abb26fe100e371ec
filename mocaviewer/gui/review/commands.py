"""The Propose menu."""

from typing import TYPE_CHECKING

from mocaviewer.gui.command import Command, has_markers

if TYPE_CHECKING:
    from mocaviewer.gui.window import Window


def _has_proposals(window: "Window") -> bool:
    return bool(window.reviewer.open)


def _has_alternatives(window: "Window") -> bool:
    return len(window.reviewer.offers) > 1


# fmt: off
COMMANDS = (
    Command("propose", "Propose", 10, "Propose Cuts", "review.handlers:propose", ("P",)),
    Command("next_way", "Propose", 10, "Preview the Next Way to Cut", "review.handlers:next_way", ("N",),
            needs=_has_alternatives),
    Command("propose_extrema", "Propose", 10, "Minima or Maxima…", "review.handlers:use_method", (),
            ("extrema",)),
    Command("propose_instants", "Propose", 10, "Dynamic Instants", "review.handlers:use_method", (),
            ("instants",)),
    Command("propose_like", "Propose", 10, "Like Another Recording…", "review.handlers:use_method", (),
            ("like",), has_markers),
    Command("accept", "Propose", 20, "Accept, and Go On", "review.handlers:accept", ("Return", "Enter")),
    Command("accept_all", "Propose", 20, "Accept All", "review.handlers:accept_all", ("A",),
            needs=_has_proposals),
    Command("least_certain", "Propose", 20, "Go to the Least Certain", "review.handlers:least_certain",
            ("U",), needs=_has_proposals),
    Command("overlay", "Propose", 40, "Overlay All Instances", "review.overlay:show", ("Ctrl+1",)),
    Command("contact_sheet", "Propose", 40, "Contact Sheet of the Cuts", "review.contact_sheet:show",
            ("Ctrl+2",)),
    Command("check", "Propose", 40, "Check the Annotation", "review.findings:show", ("Ctrl+3",)),
)
# fmt: on
