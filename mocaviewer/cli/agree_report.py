"""What `mocaviewer agree` prints for a person: the measure that fits the tier, then the details."""

from math import isnan, nan
from typing import Any

from mocaviewer.cli.output import print_table

_HEADINGS = {"f1": "F1", "overlap": "overlap", "segment_kappa": "segment kappa"}


def print_report(summary: dict[str, Any]) -> None:
    """`summary` is what `--json` prints."""
    measures = [name for name in _HEADINGS if summary[name] is not None]
    measures.sort(key=lambda name: name != summary["measure"])
    headings = [_HEADINGS[name] for name in measures]
    print(_headline(summary))
    for pair in summary["pairs"]:
        if any(pair["accepted"]):
            print(_on_proposals(pair))
    print()
    if len(summary["recordings"]) > 1:
        rows = ([each["recording"], each["tier"], *_values(each, measures)] for each in summary["recordings"])
        print_table(["recording", "tier", *headings], rows)
        print(f"\nPooled over {len(summary['recordings'])} recordings:")
    rows = ([pair["a"], pair["b"], *_values(pair, measures), *_boundaries(pair)] for pair in summary["pairs"])
    print_table(["A", "B", *headings, "in A", "in B", "matched", "B later by", "apart"], rows)
    print()
    for line in _explanations(summary):
        print(line)


def _headline(summary: dict[str, Any]) -> str:
    from mocaviewer.team.agreement import MEASURE_TITLES

    measure = summary["measure"]
    headline = f"{MEASURE_TITLES[measure]}: {summary[measure]:.2f}"
    if len(summary["pairs"]) > 1:
        return f"{headline}, the mean of {len(summary['pairs'])} pairs"
    low, high = summary["pairs"][0]["intervals"][measure]
    if isnan(low):
        return headline
    return f"{headline} (95% interval {low:.2f} to {high:.2f})"


def _on_proposals(pair: dict[str, Any]) -> str:
    """Two people who accept the same proposals agree with the program, not with each other."""
    first, second = pair["accepted"]
    text = f"Accepted from proposals: {first:.0%} of {pair['a']}'s boundaries, {second:.0%} of {pair['b']}'s."
    if pair["f1_by_hand"] is None:
        return f"{text} Neither placed any by hand, so this is no agreement between people."
    if first and second:
        return f"{text} Without those that both accepted, F1 is {pair['f1_by_hand']:.2f}."
    return text


def _values(figures: dict[str, Any], measures: list[str]) -> list[Any]:
    """A figure that is missing becomes NaN, which a table shows as a dash."""
    values = []
    for name in measures:
        if figures[name] is None:
            values.append(nan)
        else:
            values.append(figures[name])
    return values


def _boundaries(pair: dict[str, Any]) -> list[Any]:
    offsets = [_milliseconds(pair["offset"][name]) for name in ("mean", "mean_absolute")]
    return [*pair["boundaries"], pair["matched"], *offsets]


def _milliseconds(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    return f"{round(seconds * 1000)} ms"


def _explanations(summary: dict[str, Any]) -> list[str]:
    within = "the tolerance"
    if summary["tolerance"] is not None:
        within = f"{summary['tolerance']:g} s"
    lines = [f"F1 is the share of boundaries that have a partner within {within}."]
    if summary["segment_kappa"] is None:
        lines.append("There is no kappa, which needs two or more labels to agree on.")
    else:
        lines.append("Segment kappa is Holle and Rein's, as in ELAN. It judges labels, not exact boundaries.")
    if summary["skipped"]:
        lines.append(f"Recordings without two people's work to compare: {len(summary['skipped'])}.")
    return lines
