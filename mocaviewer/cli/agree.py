"""`mocaviewer agree`: measure how well annotators agree."""

import argparse
from collections.abc import Callable, Iterable
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mocaviewer.cli.agree_report import print_report
from mocaviewer.cli.options import add_overwrite_option, refuse_existing
from mocaviewer.cli.output import add_json_option, exit_status, print_json, terminal_progress, warn
from mocaviewer.cli.parser import ExpandWildcards
from mocaviewer.errors import FileError, InputError, MocaviewerError

if TYPE_CHECKING:
    from mocaviewer.io.tiers.sources import Gathered
    from mocaviewer.team.agreement import Agreement, Pair
    from mocaviewer.team.measuring import Measured

_FORMS = """forms:
  agree A B [C ...]          recordings, annotation files, cut files, tables or .eaf files
  agree FOLDER FOLDER        the files of the same name in each, and all of them pooled
  agree PATH [NAME NAME ...] annotators of a recording or a dataset; "index" is the shared annotation
  agree FILE TIER TIER       tiers of one .eaf or table, or observations of one BORIS project"""

Comparison = tuple[str, Callable[[], "Gathered"]]
"""A recording's name, and what gathers its annotations."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog, parser.formatter_class = _FORMS, argparse.RawDescriptionHelpFormatter
    parser.add_argument(
        "sources",
        nargs="+",
        action=ExpandWildcards,
        metavar="SOURCE",
        help="what to compare; see the forms below",
    )
    within = parser.add_mutually_exclusive_group()
    within.add_argument(
        "--tolerance", type=float, metavar="SECONDS", help="for two boundaries to match (0.1)"
    )
    within.add_argument("--tolerance-samples", type=int, metavar="N", help="the same in samples")
    parser.add_argument(
        "--tier", metavar="NAME", help="the tier to compare; by default the cuts, or the first shared"
    )
    parser.add_argument("--ignore-labels", action="store_true", help="compare timing alone, as for free text")
    parser.add_argument(
        "--recording", type=Path, metavar="FILE", help="the recording that the files annotate"
    )
    parser.add_argument("--rate", type=float, metavar="HZ", help="samples per second, if the files lack it")
    parser.add_argument("--unit", choices=["seconds", "milliseconds", "samples"], help="of a table's times")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT.csv", help="write the measures as a table")
    add_overwrite_option(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    from mocaviewer.team.estimates import write_agreement

    refuse_existing(args, args.output)
    comparisons = _comparisons(args)
    progress = terminal_progress("comparing")
    results = []
    skipped = []
    errors = []
    for done, (name, gather) in enumerate(comparisons, 1):
        try:
            results.append(_measure(gather(), args))
        except (MocaviewerError, OSError) as error:
            if len(comparisons) == 1:
                raise
            if isinstance(error, InputError):
                skipped.append({"recording": name, "reason": str(error)})
            else:
                warn(error)
                errors.append({"recording": name, "message": str(error)})
        progress(done / len(comparisons))
    if not results:
        # The longest reason is the most telling: most recordings may have no work at all.
        cause = max((f" ({each['reason']})" for each in skipped), key=len, default="")
        raise InputError(f"no recording has two annotations to compare{cause}")
    for result in results:
        for note in result.notes:
            if len(comparisons) > 1:
                warn(f"{result.recording}: {note}")
            else:
                warn(note)

    summary = _summary(results) | {"skipped": skipped, "errors": errors}
    if args.output:
        write_agreement(args.output, [(each.recording, each.agreement) for each in results])
    if args.json:
        print_json(summary)
    else:
        print_report(summary)
        if args.output:
            print(f"Wrote {args.output}")
    return exit_status(errors)


def _comparisons(args: argparse.Namespace) -> list[Comparison]:
    from mocaviewer.io.tiers import sources

    first, rest = Path(args.sources[0]), args.sources[1:]
    if not first.exists():
        raise FileError(first, "no such file or folder")
    if first.is_dir() or sources.is_recording(first):
        comparisons = _of_annotators(first, rest, args.rate)
        if comparisons:
            return comparisons
    elif len(rest) > 1 and not any(Path(word).exists() for word in rest):
        _refuse_repeats(rest)
        return [(first.stem, partial(sources.parts_of_one_file, first, rest, **_file_options(args)))]
    return _of_files(args)


def _of_annotators(path: Path, words: list[str], rate: float | None) -> list[Comparison]:
    """For a recording or a dataset followed by annotators' names; none if the words are files instead."""
    from mocaviewer.io import team
    from mocaviewer.io.dataset import find_recordings
    from mocaviewer.io.tiers.sources import from_annotators

    if words and all(Path(word).is_file() for word in words):
        return []
    try:
        entries = find_recordings(path, lone_videos=True)
    except FileError:
        return []  # It may be a folder of annotation files.
    recordings = [entry.path for entry in entries]
    known = {team.SHARED, *team.everyone(recordings)}
    if any(word not in known and _looks_like_path(word) for word in words):
        return []
    names = [team.known_annotator(word, recordings) or team.SHARED for word in words]
    if len(names) == 1:
        names.insert(0, team.SHARED)
    _refuse_repeats(names)
    return [(entry.name, partial(from_annotators, entry.path, names, rate=rate)) for entry in entries]


def _looks_like_path(word: str) -> bool:
    return Path(word).exists() or len(Path(word).parts) > 1


def _of_files(args: argparse.Namespace) -> list[Comparison]:
    from mocaviewer.io.tiers import sources

    paths = list(map(Path, args.sources))
    for path in paths:
        if not path.exists():
            raise FileError(path, "no such file or folder")
    if len(paths) < 2 or len({path.is_dir() for path in paths}) > 1:
        raise InputError(
            "name two or more files, or two or more folders; `mocaviewer agree --help` has examples"
        )
    for a, b in combinations(paths, 2):
        if a.samefile(b):
            raise FileError(b, "is named twice, and nobody agrees with their own work")
    names = [path.name for path in paths]
    if len(set(names) - {""}) < len(paths):
        names = args.sources
    named = dict(zip(names, paths, strict=True))
    groups = [named]
    if paths[0].is_dir():
        groups = list(sources.paired_files(named))
    comparisons: list[Comparison] = []
    for files in groups:
        first_file = next(iter(files.values()))
        comparisons.append((first_file.stem, partial(sources.from_files, files, **_file_options(args))))
    return comparisons


def _file_options(args: argparse.Namespace) -> dict[str, Any]:
    return {"recording": args.recording, "unit": args.unit, "rate": args.rate}


def _refuse_repeats(names: list[str]) -> None:
    for a, b in combinations(names, 2):
        if a == b:
            raise InputError(f"{a} is named twice, and nobody agrees with their own work")


def _measure(gathered: "Gathered", args: argparse.Namespace) -> "Measured":
    from mocaviewer.team.agreement import TOLERANCE
    from mocaviewer.team.measuring import measure

    tolerance = TOLERANCE
    if args.tolerance is not None:
        tolerance = args.tolerance
    elif args.tolerance_samples is not None:
        tolerance = args.tolerance_samples / gathered.rate
    return measure(gathered, args.tier, tolerance, labels=not args.ignore_labels)


def _summary(results: list["Measured"]) -> dict[str, Any]:
    """The pooled figures with their confidence intervals, and each recording's own."""
    from mocaviewer.team.agreement import pooled
    from mocaviewer.team.estimates import pooled_estimates

    agreements = [each.agreement for each in results]
    total = pooled(agreements)
    summary = {
        "tier": _common(each.tier for each in results),
        "tolerance": _common(each.tolerance for each in results),
        **_figures(total),
        "recordings": [],
    }
    estimates = pooled_estimates(agreements, total)
    for pair in summary["pairs"]:
        pair["intervals"] = {each.measure: (each.low, each.high) for each in estimates[pair["a"], pair["b"]]}
    for each in results:
        about = {
            "recording": each.recording,
            "tier": each.tier,
            "tolerance": each.tolerance,
            "notes": each.notes,
        }
        summary["recordings"].append(about | _figures(each.agreement))
    return summary


def _common(values: Iterable[Any]) -> Any:
    """The value that all have, or None if they differ."""
    distinct = set(values)
    if len(distinct) > 1:
        return None
    return distinct.pop()


def _figures(agreement: "Agreement") -> dict[str, Any]:
    names = ("annotators", "measure", "f1", "segment_kappa", "overlap", "kappa", "fleiss_kappa")
    figures = {name: getattr(agreement, name) for name in names}
    pairs = [{"a": a, "b": b} | _pair_figures(pair) for (a, b), pair in agreement.pairs.items()]
    return figures | {"pairs": pairs}


def _pair_figures(pair: "Pair") -> dict[str, Any]:
    names = ("f1", "segment_kappa", "overlap", "kappa", "basis", "boundaries", "segments", "kappa_by_label")
    figures = {name: getattr(pair, name) for name in names}
    proposed = {"accepted": pair.accepted_shares, "f1_by_hand": pair.f1_by_hand}
    return figures | {"matched": len(pair.offsets), "offset": pair.timing} | proposed
