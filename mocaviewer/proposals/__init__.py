"""The table of proposers, and the checks. Samples count from 0."""

from mocaviewer.proposals.asking import propose, propose_cuts, tier_kind
from mocaviewer.proposals.checks import check
from mocaviewer.proposals.finding import Finding
from mocaviewer.proposals.hints import Hints
from mocaviewer.proposals.instances import normalised_instances, oddness
from mocaviewer.proposals.lead import lead_marker
from mocaviewer.proposals.proposal import Proposal, new_cuts
from mocaviewer.proposals.proposers import PROPOSERS, Proposer, Setting, register_proposer
from mocaviewer.proposals.stillness import still_instances

__all__ = [
    "PROPOSERS",
    "Finding",
    "Hints",
    "Proposal",
    "Proposer",
    "Setting",
    "check",
    "lead_marker",
    "new_cuts",
    "normalised_instances",
    "oddness",
    "propose",
    "propose_cuts",
    "register_proposer",
    "still_instances",
    "tier_kind",
]
