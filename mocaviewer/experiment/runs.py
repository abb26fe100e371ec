"""A participant's run on disk: `ID.json` is the record, with `ID.csv` and `ID.toml` written from it."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from mocaviewer import __version__
from mocaviewer.errors import FileError, InputError
from mocaviewer.experiment.design import write_design
from mocaviewer.experiment.observers import Observers
from mocaviewer.experiment.plan import participant_id
from mocaviewer.experiment.planning import make_plan
from mocaviewer.experiment.pool import Pool
from mocaviewer.experiment.record import FORMAT, Run, decode_run
from mocaviewer.experiment.table import trials_as_csv, write_trials
from mocaviewer.experiment.web.returns import is_from_the_web, returned_runs
from mocaviewer.io.store import drafts, locks
from mocaviewer.io.store.outputs import make_folder
from mocaviewer.io.text import read_bytes
from mocaviewer.wording import first_few

# Long enough for a program that only reads the table, and too short for a participant to notice.
_TABLE_PATIENCE_SECONDS = 0.25
_LARGEST_BYTES = 2**28
# What a download, a server or JATOS may call the data from the web.
_WEB_SUFFIXES = (".json", ".jsonl", ".txt")


def read_run(path: Path) -> Run:
    """The record of a run in the lab."""
    content = read_bytes(path, _LARGEST_BYTES)
    if is_from_the_web(content):
        raise FileError(path, "is a run on the web, which cannot go on here; use another id")
    try:
        return decode_run(content)
    except InputError as error:
        raise FileError(path, str(error)) from error


def read_runs(paths: Path | str | Iterable[Path | str]) -> list[Run]:
    """Read runs from the lab and from the web.

    Parameters
    ----------
    paths
        Folders of results, files of data from the web, or any of a run's own files.

    Returns
    -------
    runs
        Each once. Of a run that was copied or sent several times, the one with most answers.
    """
    if isinstance(paths, Path | str):
        paths = [paths]
    files = [file for path in paths for file in _files_of_runs(Path(path))]
    runs: list[Run] = []
    for file in dict.fromkeys(files):
        content = read_bytes(file, _LARGEST_BYTES)
        try:
            found = returned_runs(content) or [decode_run(content)]
        except InputError as error:
            raise FileError(file, str(error)) from error
        for run in found:
            _add(runs, run)
    return runs


def _files_of_runs(path: Path) -> list[Path]:
    if not path.exists():
        raise FileError(path, "no such file or folder")
    if not path.is_dir():
        if path.suffix.lower() in (".csv", ".toml"):
            return [path.with_suffix(".json")]
        return [path]
    records = set(path.glob("sub-*.json"))
    # JATOS gives each result a folder of its own. Other folders may hold runs that were put aside.
    others = {*path.iterdir(), *path.glob("**/comp-result_*/data.txt")} - records
    for file in others:
        could_be_data = file.suffix.lower() in _WEB_SUFFIXES and file.is_file()
        if could_be_data and is_from_the_web(read_bytes(file, _LARGEST_BYTES)):
            records.add(file)
    if not records:
        raise FileError(path, "holds no runs (files named sub-ID.json, or data from the web)")
    return sorted(records)


def _add(runs: list[Run], new: Run) -> None:
    """Add a run, unless it is an earlier or a later state of one that is there."""
    for place, known in enumerate(runs):
        if known.plan.participant != new.plan.participant or known.plan != new.plan:
            continue
        shared = min(len(known.responses), len(new.responses))
        if known.responses[:shared] == new.responses[:shared]:
            if len(new.responses) > shared:
                runs[place] = new
            return
    runs.append(new)


def export_trials(path: Path, runs: Sequence[Run]) -> None:
    """Write the trials of all these runs as one table, anywhere but over a run's own files."""
    if path.suffix.lower() != ".csv":
        raise FileError(path, "trials are written as .csv")
    if path.name.lower().startswith("sub-") and path.with_suffix(".json").exists():
        raise FileError(path, "is a participant's own table; choose another name")
    write_trials(path, runs)


def record_path(folder: Path, participant: str) -> Path:
    """Ids that differ only in letter case share a record, as they would on Windows and macOS."""
    name = f"{participant_id(participant)}.json"
    same = (path for path in folder.glob("sub-*.json") if path.name.casefold() == name.casefold())
    return next(same, folder / name)


class OpenRun:
    """Starts a participant's run or takes up an unfinished one, and holds it until `close`."""

    def __init__(self, pool: Pool, participant: str, folder: Path) -> None:
        self.path = record_path(folder, participant)
        self.table_error: FileError | None = None
        make_folder(folder)
        try:
            self._lock = locks.acquire(folder / f".{self.path.stem.casefold()}.lock")
        except TimeoutError as error:
            raise FileError(self.path, "this participant is being run in another window") from error
        except OSError as error:
            raise FileError(folder, f"cannot be written: {error.strerror or error}") from error
        try:
            self.run = self._resume(pool) if self.path.exists() else self._start(pool, participant)
        except BaseException:
            self.close()
            raise

    def save(self) -> None:
        """When this returns, every response is on disk."""
        drafts.write_atomically(self.path, msgspec.json.encode(self.run))
        design = self.path.with_suffix(".toml")
        if not design.exists():
            write_design(self.run.plan.design, design)
        # A spreadsheet on Windows locks the table. That must not stop a run; the next save catches up.
        try:
            table = trials_as_csv(self.run)
            drafts.write_atomically(self.path.with_suffix(".csv"), table, patience=_TABLE_PATIENCE_SECONDS)
            self.table_error = None
        except FileError as error:
            self.table_error = error

    def close(self) -> None:
        self._lock.release()

    def _start(self, pool: Pool, participant: str) -> Run:
        for other in (self.path.with_suffix(".csv"), self.path.with_suffix(".toml")):
            if other.exists():
                raise FileError(other, "exists without its .json, and is kept; use another participant id")
        plan = make_plan(pool, participant)
        models = Observers(pool).answers(plan.sequence)
        return Run(FORMAT, __version__, plan, pool.fingerprints(), models)

    def _resume(self, pool: Pool) -> Run:
        run = read_run(self.path)
        if run.finished:
            raise FileError(self.path, "this participant has finished; use another id")
        if changes := run.plan.design.differences(pool.design):
            listed = "; ".join(f"{name} was {was!r}, is {now!r}" for name, (was, now) in changes.items())
            begun = self.path.with_suffix(".toml").name
            raise FileError(
                self.path, f"cannot go on with a changed design ({listed}); it began with {begun}"
            )
        differing = pool.fingerprints().items() ^ run.fingerprints.items()
        files = sorted({file for file, _ in differing})
        if files:
            raise FileError(self.path, f"cannot go on with a changed dataset ({first_few(files)})")
        return run
