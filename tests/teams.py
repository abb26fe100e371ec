"""Recordings, tiers and datasets for the tests of teamwork."""

import numpy as np
from hypothesis import strategies as st

import mocaviewer as mv
from mocaviewer.model import Interval, IntervalTier, Recording
from tests.videos import write_numbered_video

SAMPLES = 400


def blank(samples=SAMPLES, rate=100.0):
    return Recording(np.empty((samples, 0, 3)), (), rate)


def tier(*items, name="activities", annotator=""):
    return IntervalTier(name, annotator, tuple(sorted(Interval(*item) for item in items)))


def write_take(path, cuts=(), labels=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    positions = np.random.default_rng(0).normal(size=(SAMPLES, 2, 3))
    rec = Recording(positions, ("WRIST", "PALM"), 100.0).with_cuts(cuts)
    mv.save(rec.with_labels(labels) if labels else rec, path)
    return path


def annotate(path, who, cuts=(), labels=None, items=()):
    rec = mv.load(path, annotator=who).with_cuts(cuts)
    rec = rec.with_labels(labels) if labels else rec
    mv.save(rec.with_tier(tier(*items)) if items else rec, annotator=who)


def write_clad(root):
    """Two videos of 90 frames; two people annotated the first."""
    for name in ("vid_1", "vid_2"):
        write_numbered_video(root / "Videos" / f"{name}.mp4", 90, size=(64, 48))
    folder = root / "Annotations" / "vid_1"
    folder.mkdir(parents=True)
    (folder / "annot1.txt").write_text("waiter, pouring water, 1, 30\nguest, reading, 11, 80\n")
    (folder / "annot2.txt").write_text("waiter,Pouring water,2,31\nguest,reading the 2 menus,11,60\n")
    (folder / "IDs_of_Involved_Subjects.txt").write_text("1\n4\n")
    (root / "Skeletons" / "vid_1").mkdir(parents=True)
    (root / "Skeletons" / "vid_1" / "stray.trc").write_text("")
    return root


samples = st.integers(0, SAMPLES - 1)
cut_lists = st.lists(samples, min_size=2, max_size=12, unique=True).map(sorted)
items = st.tuples(samples, samples, st.sampled_from(["a", "b", "c d"]), st.sampled_from(["", "left"])).map(
    lambda drawn: (*sorted(drawn[:2]), *drawn[2:])
)
tiers = st.lists(items, min_size=1, max_size=10, unique=True).map(lambda drawn: tier(*drawn))
