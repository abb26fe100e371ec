"""Write the files of many recordings side by side. One that fails is reported and the rest go on."""

import os
import shutil
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from math import ceil
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from mocaviewer.errors import Cancelled, FileError, InputError, MocaviewerError, OutputExists, naming
from mocaviewer.exports.kinds import Kind, Options
from mocaviewer.exports.names import places
from mocaviewer.exports.source import NothingToExport, Output, Planner, Source
from mocaviewer.io.store.outputs import Sources, check_output, make_folder, replacing
from mocaviewer.model import Recording
from mocaviewer.progress import Progress, no_progress, share_of

# Encoders have threads of their own, so more than this gains nothing and costs memory.
_MAX_WORKERS = 4
_PROGRESS_SECONDS = 0.1
# A progress of 1 is kept for the very end.
_NEARLY_DONE = 0.999


@dataclass
class Report:
    """What an export did.

    Attributes
    ----------
    written
        The files that were made or replaced.
    kept
        The files that existed and were left alone.
    errors, notes
        What went wrong, and what a person should know. Each names its file.
    """

    written: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)
    errors: list[FileError] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Export:
    """What to write, and where. `output` is the one file unless `into_folder`."""

    kind: Kind
    plan: Planner
    suffix: str
    output: Path
    into_folder: bool
    options: Options

    def run(
        self,
        paths: Sequence[Path],
        read: Callable[[Path], Recording],
        progress: Progress = no_progress,
        *,
        protected: Iterable[Path] = (),
    ) -> Report:
        """`progress` is called in this thread. `protected` are further recordings never to replace."""
        if self.options.has_range and not self.kind.takes_range:
            raise InputError(f"a range cannot be chosen for {self.kind.name}; the whole is always written")
        inputs = [*paths, *protected]
        if self.options.cuts_from:
            cuts = Path(self.options.cuts_from)
            if len(paths) > 1 and not cuts.is_dir():
                advice = "name a folder with a file of cuts for each"
                raise FileError(cuts, f"cannot serve several recordings; {advice}")
            inputs.append(cuts)
        if self.into_folder and self.output.is_file():
            raise FileError(self.output, "is a file; this export needs a folder")
        if self.kind.joins and not self.into_folder and len(paths) > 1:
            return self._joined(paths, read, inputs, progress)
        return _Run(self, paths, read, inputs).finish(progress)

    def _joined(
        self, paths: Sequence[Path], read: Callable[[Path], Recording], inputs: list[Path], progress: Progress
    ) -> Report:
        """Export each recording's table as usual, and put them end to end under one header."""
        try:
            check_output(self.output, Sources(inputs), overwrite=self.options.overwrite)
        except OutputExists:
            return Report(kept=[self.output])
        make_folder(self.output.parent)
        # Beside the output, since the system's own temporary folder may be small.
        with TemporaryDirectory(prefix=".mocaviewer-", dir=self.output.parent) as folder:
            parts = replace(self, output=Path(folder), into_folder=True)
            report = _Run(parts, paths, read, inputs).finish(progress)
            if report.written:
                _join_tables(report.written, self.output)
                report.written = [self.output]
        return report


def _join_tables(parts: Sequence[Path], output: Path) -> None:
    headers = []
    for part in parts:
        with part.open("rb") as table:
            headers.append(table.readline())
    with replacing(output) as draft, draft.open("wb") as file:
        # The longest has the byte-order mark, if any of them needs one.
        file.write(max(headers, key=len))
        for part in parts:
            with part.open("rb") as table:
                table.readline()
                shutil.copyfileobj(table, file)


class _Run:
    """In threads: decoding, encoding and compressing release the interpreter's lock."""

    def __init__(
        self, export: Export, paths: Sequence[Path], read: Callable[[Path], Recording], inputs: list[Path]
    ) -> None:
        self._export = export
        self._paths = paths
        self._read = read
        self._inputs = Sources(inputs)
        self._workers = min(os.cpu_count() or 1, _MAX_WORKERS)
        self._writers = ThreadPoolExecutor(self._workers)
        self._stop = threading.Event()
        # For each recording, the fraction that each of its writers has done.
        self._fractions = [[0.0] for _ in paths]

    def finish(self, progress: Progress) -> Report:
        with self._writers, ThreadPoolExecutor(self._workers) as readers:
            try:
                jobs = [
                    readers.submit(self._export_recording, number, place)
                    for number, place in enumerate(places(self._paths))
                ]
                while wait(jobs, _PROGRESS_SECONDS).not_done:
                    progress(_NEARLY_DONE * fmean(map(fmean, self._fractions)))
            finally:
                self._stop.set()
        total = Report()
        for report in (job.result() for job in jobs):
            total.written += sorted(report.written)
            total.kept += report.kept
            total.errors += report.errors
            total.notes += report.notes
        progress(1.0)
        return total

    def _export_recording(self, number: int, place: Path) -> Report:
        export = self._export
        path = self._paths[number]
        report = Report()
        try:
            self._stop_if_cancelled()
            with closing(Source(self._read(path), place, export.suffix, export.options)) as source:
                source.require(export.kind)
                outputs = export.plan(source, self._target(place))
                if not outputs:
                    raise NothingToExport(path, "its videos do not cover what was to be exported")
                self._write(number, self._allowed(outputs, source, report), report)
            report.notes += [f"{path}: {note}" for note in source.notes]
            report.errors += source.problems
        except (MocaviewerError, OSError) as error:
            if isinstance(error, NothingToExport) and len(self._paths) > 1:
                report.notes.append(f"{error} (left out)")
            else:
                report.errors.append(naming(error, path))
        self._fractions[number] = [1.0]
        return report

    def _target(self, place: Path) -> Path:
        export = self._export
        if not export.into_folder:
            return export.output
        folder = export.output / place.parent
        if export.kind.makes_many_files:
            return folder
        return folder / f"{place.name}{export.kind.tail}{export.suffix}"

    def _allowed(self, outputs: list[Output], source: Source, report: Report) -> list[Output]:
        videos = Sources(camera.path for camera in source.rec.cameras)
        is_recording = self._export.kind.name == "recording"
        overwrite = self._export.options.overwrite
        allowed = []
        for output in outputs:
            try:
                check_output(
                    output.path, self._inputs, videos, overwrite=overwrite, as_recording=is_recording
                )
                allowed.append(output)
            except OutputExists:
                report.kept.append(output.path)
            except FileError as error:
                report.errors.append(error)
        return allowed

    def _write(self, number: int, outputs: list[Output], report: Report) -> None:
        """Each writer gets one unbroken stretch, so that it reads its video forwards."""
        if not outputs:
            return
        size = ceil(len(outputs) / self._workers)
        stretches = [outputs[start : start + size] for start in range(0, len(outputs), size)]
        self._fractions[number] = [0.0] * len(stretches)
        jobs = []
        for writer, stretch in enumerate(stretches):
            progress = partial(self._advance, number, writer)
            jobs.append(self._writers.submit(_write_in_turn, stretch, report, progress))
        for job in wait(jobs).done:
            job.result()

    def _advance(self, number: int, writer: int, fraction: float) -> None:
        self._stop_if_cancelled()
        self._fractions[number][writer] = fraction

    def _stop_if_cancelled(self) -> None:
        if self._stop.is_set():
            raise Cancelled("the export was cancelled")


def _write_in_turn(outputs: list[Output], report: Report, progress: Progress) -> None:
    for done, output in enumerate(outputs):
        progress(done / len(outputs))
        # A folder that cannot be made ends the recording, or each file would report it again.
        make_folder(output.path.parent)
        try:
            output.write(output.path, share_of(progress, done, len(outputs)))
            report.written.append(output.path)
        except NothingToExport:
            raise
        except FileError as error:
            report.errors.append(error)
