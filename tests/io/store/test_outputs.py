"""The one guard, drafts, permissions, and files that another program has open."""

import errno
import multiprocessing
import os
import shutil
import stat
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import mocaviewer as mv
from mocaviewer.editing.document import Document
from mocaviewer.errors import FileError
from mocaviewer.io.store import drafts, kept, layout, outputs, sources
from tests.exported_takes import export
from tests.recordings import stored_index, write_moca
from tests.videos import write_numbered_video

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has access lists instead")
as_root = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="it acts as two users")
LAB, FIRST, SECOND = 4000, 4001, 4002


@pytest.fixture
def take(tmp_path):
    return write_moca(tmp_path / "data" / "dish_tr.mat")


@pytest.mark.parametrize(
    "command",
    [
        ("export", "--instances", "-o"),
        ("export", "--gaps", "-o"),
        ("export", "-o"),
        ("propose", "-o"),
        ("stats", "-o"),
        ("team", "export", "-o"),
    ],
    ids=" ".join,
)
def test_no_table_replaces_a_recording(take, cli, command):
    table = export(take.with_name("w.csv"))
    before = table.read_bytes()
    outcome = cli(*command, table, take, "--overwrite")
    assert outcome.status == 1
    assert "is a recording" in outcome.err
    assert table.read_bytes() == before


def test_no_output_replaces_an_annotated_video_or_an_annotation_file(take):
    video = take.with_name("alone.mp4")
    write_numbered_video(video, 10)
    mv.save(mv.load(video).with_cuts([1, 2]))
    for path, cause in ((video, "is a recording"), (layout.work_path(video), "own files")):
        with pytest.raises(FileError, match=cause):
            outputs.write_atomically(path, b"new")


def test_any_other_file_is_kept_in_the_users_folder_within_bounds(take, tmp_path, monkeypatch):
    monkeypatch.setattr(outputs, "ROOM_BYTES", 25)
    monkeypatch.setattr(outputs, "_TRIM_EVERY_SECONDS", -1)
    for name, count in (("notes.txt", 3), ("frame.png", 5)):
        for version in range(count):
            outputs.write_atomically(tmp_path / name, f"{name}{version}".encode())
    held = sorted(file.read_text() for file in outputs.replaced_outputs().iterdir())
    assert held == ["frame.png3", "notes.txt0", "notes.txt1"]
    assert sorted(file.name for file in tmp_path.iterdir()) == ["data", "frame.png", "notes.txt"]


@pytest.mark.parametrize("command", ["view", "demo"])
def test_a_screenshot_needs_overwrite(tmp_path, cli, command):
    (picture := tmp_path / "window.png").write_text("mine")
    assert "--overwrite" in cli(command, "--screenshot", picture).err
    assert picture.read_text() == "mine"


def write_for_ever(path, started):
    with drafts.replacing(path) as draft:
        draft.write_text("half")
        started.set()
        time.sleep(60)


def test_a_draft_is_out_of_sight_and_goes_once_its_writer_is_dead(take):
    rec = mv.load(take)
    mv.save(rec)
    context = multiprocessing.get_context("spawn")
    started = context.Event()
    writer = context.Process(target=write_for_ever, args=(take, started))
    writer.start()
    assert started.wait(60)
    mv.save(rec.with_cuts([1, 2]))
    assert len(list(take.parent.rglob(".draft*"))) == 1
    assert sorted(file.name for file in take.parent.iterdir()) == [take.name, layout.FOLDER]

    writer.kill()
    writer.join()
    mv.save(rec.with_cuts([3, 4]))
    assert not list(take.parent.rglob(".draft*"))


def test_writers_side_by_side_leave_each_others_drafts_alone(take):
    folder = layout.make_own_folder(take)

    def write(name):
        for count in range(150):
            drafts.write_atomically(folder / name, str(count).encode())
        return (folder / name).read_text()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(write, "abcd")) == ["149"] * 4
    assert not list(folder.rglob(".draft*"))


def test_a_draft_goes_although_windows_denies_it_for_a_moment(take, monkeypatch):
    folder = layout.make_own_folder(take)
    denials, rmdir = iter(range(2)), os.rmdir

    def denying(path, **options):
        if next(denials, None) is not None:
            raise PermissionError(13, "Access is denied")
        rmdir(path, **options)

    monkeypatch.setattr(os, "rmdir", denying)
    drafts.write_atomically(folder / "notes", b"mine")
    assert not list(folder.rglob(".draft*"))


def test_a_save_waits_while_windows_denies_replacing(take, monkeypatch):
    denials, replace = iter(range(5)), Path.replace

    def denying(draft, target):
        if target == take and next(denials, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied", str(draft))
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", denying)
    mv.save(mv.load(take).with_cuts([1, 2]))
    assert (stored_index(take), next(denials, None)) == ([2, 3], None)


def test_a_recording_that_is_replaced_while_it_is_read_is_read_again(take, monkeypatch):
    read, first_read = sources.read_recording, iter([True])

    def overtaken(path, setup):
        rec = read(path, setup)
        if next(first_read, False):
            write_moca(take, samples=300)
        return rec

    monkeypatch.setattr(sources, "read_recording", overtaken)
    assert mv.load(take).sample_count == 300


def test_saving_rides_out_a_reader(take):
    """On Windows the reader does block; elsewhere this shows that it never sees half a file."""
    stop, seen = threading.Event(), []

    def read():
        while not stop.is_set():
            seen.append(len(mv.load(take).cuts))

    reader = threading.Thread(target=read)
    document = Document(take)
    reader.start()
    try:
        for save in range(30):
            document.edit("Cut", document.recording.with_cuts([0, 1, save + 2]))
            document.save()
        assert reader.is_alive()
    finally:
        stop.set()
        reader.join()
        document.close()
    assert (set(seen), stored_index(take)) == ({3}, [1, 2, 32])


@posix
def test_the_copies_of_a_private_file_are_private(take):
    take.chmod(0o600)
    mv.save(mv.load(take).with_cuts([1, 2]))
    mv.save(mv.load(export(take.with_name("other.mat"))), take)
    copies = [take, kept.original_path(take), *kept.replaced_folder(take).glob("*.mat")]
    assert [stat.S_IMODE(file.stat().st_mode) for file in copies] == [0o600] * 3


@posix
@pytest.mark.parametrize(("folder", "file"), [(0o700, 0o600), (0o2770, 0o660), (0o1777, 0o644)])
def test_what_is_created_follows_its_folder(tmp_path, folder, file):
    tmp_path.chmod(folder)
    umask = os.umask(0o022)
    try:
        outputs.make_folder(tmp_path / "a" / "b")
        outputs.write_atomically(tmp_path / "a" / "b" / "cuts.txt", b"1")
    finally:
        os.umask(umask)
    assert stat.S_IMODE((tmp_path / "a" / "b" / "cuts.txt").stat().st_mode) == file


@posix
def test_a_filled_folder_is_as_open_as_any_other_and_a_killed_export_is_no_obstacle(tmp_path):
    site = tmp_path / "site"
    tmp_path.chmod(0o755)
    (site / ".unfinished" / "half").mkdir(parents=True)
    (site / "plain.html").touch()
    usual = (site / "plain.html").stat().st_mode
    (site / "plain.html").unlink()
    with outputs.filling(site) as draft:
        outputs.write_atomically(draft / "index.html", b"page")
    assert [(file.name, file.stat().st_mode) for file in site.iterdir()] == [("index.html", usual)]


@pytest.fixture
def lab():
    """A folder that a group shares, outside pytest's own, which only its user may enter."""
    folder = Path(tempfile.mkdtemp())
    os.chown(folder, FIRST, LAB)
    folder.chmod(0o770)
    take = write_moca(folder / "dish_tr.mat")
    os.chown(take, FIRST, LAB)
    take.chmod(0o660)
    yield take
    shutil.rmtree(folder)


def work_as(user, take, annotator, cuts):
    # All is imported while Python's own files can still be read.
    with tempfile.TemporaryDirectory() as scratch:
        edit_and_save(write_moca(Path(scratch) / "warm.mat"), "", [0, 1])
    os.environ["MOCAVIEWER_HOME"] = str(take.parent / "home")
    os.setgroups([LAB])
    os.setgid(user)
    os.setuid(user)
    os.umask(0o022)
    edit_and_save(take, annotator, cuts)


def edit_and_save(take, annotator, cuts):
    document = Document(take, annotator=annotator)
    document.edit("Cut", document.recording.with_cuts(cuts))
    assert document.edits_are_safe()
    assert list(layout.own_folder(take).glob("autosave/*.json"))
    document.save()
    document.close()


@as_root
def test_two_people_of_a_group_take_turns(lab):
    for user, annotator, cuts in (
        (FIRST, "", [1, 2]),
        (SECOND, "second", [3, 4]),
        (SECOND, "", [5, 6]),
        (FIRST, "", [7, 8]),
    ):
        process = multiprocessing.get_context("spawn").Process(
            target=work_as, args=(user, lab, annotator, cuts)
        )
        process.start()
        process.join()
        assert process.exitcode == 0
        assert (lab.stat().st_gid, stat.S_IMODE(lab.stat().st_mode)) == (LAB, 0o660)
    made = [each.stat() for each in layout.own_folder(lab).rglob("*")]
    assert {(status.st_gid, status.st_mode & 0o067) for status in made} == {(LAB, 0o060)}


@as_root
def test_the_owner_stays_where_that_is_allowed(lab):
    mv.save(mv.load(lab).with_cuts([1, 2]))
    assert (lab.stat().st_uid, lab.stat().st_gid) == (FIRST, LAB)
