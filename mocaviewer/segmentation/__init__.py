"""Signals, proposals and checks: pure functions that need numpy alone. Samples count from 0."""

from mocaviewer.segmentation.checks import Finding, check
from mocaviewer.segmentation.extrema import propose_dynamic_instants, propose_extrema
from mocaviewer.segmentation.instances import normalised_instances, oddness
from mocaviewer.segmentation.lead import lead_marker
from mocaviewer.segmentation.proposal import Proposal, new_cuts
from mocaviewer.segmentation.propose import propose_cuts
from mocaviewer.segmentation.signals import speed
from mocaviewer.segmentation.stillness import still_instances

__all__ = [
    "Finding",
    "Proposal",
    "check",
    "lead_marker",
    "new_cuts",
    "normalised_instances",
    "oddness",
    "propose_cuts",
    "propose_dynamic_instants",
    "propose_extrema",
    "speed",
    "still_instances",
]
