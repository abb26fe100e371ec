"""Kill a process at random moments of editing and saving."""

import multiprocessing
import random
import time

import pytest

import mocaviewer as mv
from mocaviewer.editing.document import Document
from mocaviewer.io.store import kept
from mocaviewer.io.store.autosave import left_behind
from tests.recordings import variable_bytes, write_moca

if "forkserver" in multiprocessing.get_all_start_methods():
    START_METHOD, KILLS = "forkserver", 200
else:
    # Windows cannot fork, so each process spends seconds on its imports.
    START_METHOD, KILLS = "spawn", 16
BATCHES = 4
SAMPLES = 2000


def edit_until_killed(path, seed, done, saved):
    """Edit number n leaves the cuts at 0 and n, so a file tells how far it got."""
    document, chance = Document(path), random.Random(seed)
    share_saved = chance.choice([0, 0.1, 1])
    for n in range(2, SAMPLES):
        document.edit("Cut", document.recording.with_cuts([0, n]).with_labels([str(n)]))
        done[n] = time.time()
        if chance.random() < share_saved:
            document.save()
            saved.value = n
        time.sleep(0.004)


@pytest.mark.parametrize("batch", range(BATCHES))
def test_every_file_is_whole_and_at_most_a_second_is_lost(tmp_path, batch):
    context = multiprocessing.get_context(START_METHOD)
    context.set_forkserver_preload(["mocaviewer.editing.document", "mocaviewer.io.mat.writer", "pytest"])
    for seed in range(batch, KILLS, BATCHES):
        path = write_moca(tmp_path / str(seed) / "a.mat", samples=SAMPLES, index=(1, 2))
        original, markers = path.read_bytes(), variable_bytes(path)
        done, saved = context.RawArray("d", SAMPLES), context.RawValue("i", 1)
        process = context.Process(target=edit_until_killed, args=(path, seed, done, saved))
        process.start()
        while not done[2]:
            assert process.is_alive()
            time.sleep(0.002)
        # Some live past a second, or losing everything would pass.
        time.sleep(random.Random(seed).uniform(*((1.2, 1.6) if seed % 13 == 0 else (0, 0.08))))
        process.kill()
        process.join()

        rec = mv.load(path)
        assert rec.cuts[1] >= saved.value
        assert rec.labels == ([str(rec.cuts[1])] if rec.cuts[1] > 1 else [])
        assert all(variable_bytes(path)[name] == markers[name] for name in rec.marker_names)
        assert path.read_bytes() == original or kept.original_path(path).read_bytes() == original
        mv.save(rec)
        assert not list(path.parent.rglob(".draft*/draft*"))
        reached = max([rec.cuts[1], *(edits.work[0].index.cuts[1] for edits in left_behind(rec))])
        assert not done[reached + 1] or max(done) - done[reached + 1] < 1
