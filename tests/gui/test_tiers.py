import shutil

import numpy as np
import pytest
from hypothesis import given
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QFont, QFontMetrics, QHelpEvent, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

import mocaviewer as mv
from mocaviewer.editing.editor import TierKey
from mocaviewer.editing.tier_edits import replacing
from mocaviewer.editing.undoing import undo_label
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.features.editor.exchange import import_file
from mocaviewer.gui.features.editor.key_bar import KeyBar
from mocaviewer.gui.features.editor.lane import Lane
from mocaviewer.gui.features.editor.lane_painter import NAME_WIDTH, name_font
from mocaviewer.gui.features.editor.lanes import Lanes
from mocaviewer.gui.features.editor.strip import Strip
from mocaviewer.gui.features.editor.table import ItemTable
from mocaviewer.gui.features.team.own_labels import OwnLabels
from mocaviewer.gui.features.team.vocabulary import VocabularyEditor
from mocaviewer.io import project
from mocaviewer.model import Annotation, CutTier, Event, Interval, IntervalTier, Recording
from tests.gui.driver import LEFT, PLAIN
from tests.takes import write_take
from tests.teams import annotate, items, tier, tiers


def held(app, name="activities"):
    return [(i.start, i.stop, i.label, i.subject) for i in app.session.recording.annotation.tier(name).items]


def lanes(app):
    return list(app.workspace.part(Lanes).by_key.values())


def at(app, sample, *keys):
    app.workspace.playback.stop_at(sample)
    app.press(*keys)


def drag(app, start, stop, row=0, lane=0):
    strip = app.workspace.part(Strip)
    y = strip.row_top(lanes(app)[lane].key, row) + 5
    a, b = (QPoint(round(app.workspace.view.x_of(float(s), strip.width())), y) for s in (start, stop))
    QTest.mousePress(strip, LEFT, PLAIN, a)
    for point in ((a + b) / 2, b):
        place = point.toPointF(), strip.mapToGlobal(point).toPointF()
        QApplication.sendEvent(
            strip, QMouseEvent(QEvent.Type.MouseMove, *place, Qt.MouseButton.NoButton, LEFT, PLAIN)
        )
        strip.repaint()
    QTest.mouseRelease(strip, LEFT, PLAIN, b)
    app.settle()


def test_marking_labelling_and_undoing_by_keys_leaves_the_cuts_alone(new_window, take, fill):
    app = new_window(take)
    strip, cuts = app.workspace.part(Strip), app.cuts
    assert not strip.isVisible()
    at(app, 20, "Q")
    at(app, 50, "Q")
    at(app, 80, "W")
    app.on_dialog(fill("pour", "cook"))
    app.press("F2")
    app.activate()
    at(app, 150, "W", "1", ".", ".")
    assert held(app) == [(20, 152, "pour", "cook"), (50, 80, "pour", "cook")]
    assert (strip.isVisible(), lanes(app)[0].row_count) == (True, 2)
    at(app, 30, "Shift+Q", "Alt+Down", "Del", "Del")
    at(app, 250, "T", "1", "Ctrl+S")
    assert "4 cuts, 1 interval, 1 event" in app.window.statusBar().currentMessage()
    saved = mv.load(take)
    assert saved.annotation.tier("activities").items == (Interval(30, 152, "pour", "cook"),)
    assert (saved.events, saved.cuts.tolist(), saved.labels) == ([Event(250, "pour", "cook")], cuts, [])
    app.press("Esc", "Alt+Left", "Del")
    assert app.cuts == [10, 100, 300]
    while app.session.document.history.undo_label:
        app.press("Ctrl+Z")
    assert (app.cuts, strip.isVisible()) == (cuts, False)


def test_a_drag_moves_an_edge_or_the_whole_or_draws_and_is_one_step(new_window, take):
    mv.save(mv.load(take).with_tier(tier((30, 70, "a"))))
    app = new_window(take)
    drag(app, 70, 140)
    assert (held(app), app.sample) == ([(30, 140, "a", "")], 140)
    drag(app, 80, 60)
    drag(app, 250, 299)
    assert held(app) == [(10, 120, "a", ""), (250, 300, "", "")]
    app.press("Ctrl+Z", "Ctrl+Z")
    assert (held(app), app.session.span) == ([(30, 140, "a", "")], (30, 140))


def test_the_table_searches_and_edits(new_window, take):
    mv.save(mv.load(take).with_tier(tier((5, 9, "take cup"), (20, 60, "pour"), (70, 90, "put Cup"))))
    app = new_window(take)
    app.press("Ctrl+T")
    app.type("cup")
    app.press("Return", "Down")
    assert (app.sample, app.workspace.panels.docks["Instances"].widget().table.model().rowCount()) == (70, 2)
    app.press("F2")
    app.type("drop cup")
    app.press("Return")
    app.press("Left", "F2")
    app.type("96")
    app.press("Return")
    app.press("Up", "Del")
    assert held(app) == [(20, 60, "pour", ""), (70, 95, "drop cup", "")]


def test_others_tiers_are_read_only_until_copied(new_window, take):
    annotate(take, "first", items=[(30, 70, "a")])
    app = new_window(take)
    drag(app, 70, 140)
    app.press("Del")
    assert "read-only" in app.banner("error")
    assert not app.session.document.modified
    app.run("copy_tier")
    app.run("tier_as_cuts")
    assert (held(app), app.cuts) == ([(30, 70, "a", "")], [30, 70])


def test_importing_asks_what_is_unclear_and_reports_what_is_lost(new_window, take, tmp_path):
    (tmp_path / "t.csv").write_text("start,stop,label\n1,2,a\n3,2,b\n")
    app = new_window(take)
    app.on_dialog(lambda dialog: dialog.accept())
    import_file(app.workspace, tmp_path / "t.csv")
    app.until(lambda: app.banner("tiers"))
    assert (held(app), "line 3" in app.banner("tiers")) == ([(100, 200, "a", "")], True)


@given(tiers, items)
def test_an_edited_lane_matches_its_tier_and_nothing_else_changes_row(before, item):
    def colour(label, subject):
        return len(label)

    old = Lane(("", "a"), before, colour)
    new = Lane(("", "a"), replacing(before, [before.items[0]], [Interval(*item)]), colour, (), old)
    described = [(each.start, each.stop, len(each.label)) for each in new.items]
    assert list(zip(new.starts, new.stops, new.colours, strict=True)) == described
    rows = dict(zip(new.items, new.rows.tolist(), strict=True))
    assert [rows[each] for each in before.items[1:]] == old.rows[1:].tolist()
    cells = [
        (row, s) for each, row in rows.items() for s in range(each.start, max(each.stop, each.start + 1))
    ]
    assert len(cells) == len(set(cells))


def label_keys(app):
    return {chip.text: chip.key for chip in app.workspace.part(KeyBar).chips if chip.key}


def test_q_1_w_labels_the_interval_that_it_marks(new_window, take):
    mv.save(mv.load(take).with_tier(tier((5, 9, "pour"), (20, 30, "stir"))))
    app = new_window(take)
    at(app, 15, "Alt+Down")
    at(app, 50, "Q", "1")
    at(app, 80, "W")
    assert [each[:3] for each in held(app)] == [(5, 9, "pour"), (20, 30, "stir"), (50, 80, "pour")]


@pytest.mark.parametrize("leaving", ["save", "quit"])
def test_an_open_interval_is_saved_as_far_as_the_playhead(new_window, take, leaving):
    app = new_window(take)
    at(app, 50, "Q")
    at(app, 80)
    if leaving == "quit":
        app.answer_question("Save")
    app.run(leaving)
    assert mv.load(take).annotation.tier("activities").items == (Interval(50, 80, ongoing=True),)


def test_a_crash_keeps_an_open_interval_as_far_as_the_playhead(new_window, take):
    def autosaved():
        app.session.document.edits_are_safe()
        work = app.session.document._autosave._written
        return work and work[0].tier("activities").items[0].stop

    app = new_window(take)
    at(app, 50, "Q", "Ctrl+S")
    at(app, 300)
    app.until(lambda: autosaved() == 300)
    assert (undo_label(app.workspace.editor), app.session.document.modified) == ("Start an Interval", False)
    at(app, 50)
    app.until(lambda: autosaved() is None)


def test_a_look_at_a_recording_does_not_lengthen_its_open_interval(new_window, take):
    begun = IntervalTier("activities", items=(Interval(5, 20, "pour", ongoing=True),))
    mv.save(mv.load(take).with_cuts([200, 300]).with_tier(begun))
    app = new_window(take)
    assert app.sample == 20
    app.workspace.catch_up()
    assert not app.session.document.modified
    at(app, 250, "1")
    assert (held(app), app.workspace.editor.ongoing) == ([(5, 250, "pour", "")], [])


def test_saving_names_the_file_that_holds_the_intervals(new_window, take):
    app = new_window(take)
    at(app, 50, "Q")
    at(app, 80, "W", "Ctrl+S")
    assert f"{take.name} and mocaviewer-annotations/" in app.window.statusBar().currentMessage()


@pytest.mark.parametrize(
    ("typed", "keys", "label"), [("pour", [], "pour"), ("po", [Qt.Key.Key_Down], "pour"), ("po", [], "po")]
)
def test_one_enter_confirms_a_label_that_is_being_completed(new_window, take, typed, keys, label):
    def type_and_enter(dialog):
        QTest.keyClicks(field, typed)
        completions = field.completer().popup()
        assert completions.isVisible()
        for key in [*keys, Qt.Key.Key_Return]:
            QTest.keyClick(completions, key)
        if dialog.isVisible():
            dialog.reject()

    app = new_window(take)
    field = dialogs.text_choice(["pour"])
    app.on_dialog(type_and_enter)
    assert dialogs.form(app.window, "Label", {"Label": field})
    assert field.currentText() == label


def test_behaviours_are_coded_while_playing_with_their_keys_in_sight(new_window, take):
    labels = [*"abcdefghi", "rinse", "drop"]
    coding = project.Coding({"drop": "R"}, frozenset(["drop"]))
    project.write_vocabulary(take.with_name(project.VOCABULARY), dict.fromkeys(labels, ""), coding)
    mv.save(mv.load(take).with_cuts([]))
    app = new_window(take)
    assert app.workspace.part(KeyBar).isVisible()
    assert list(label_keys(app).values())[8:] == ["9", "Shift+R", "R"]
    app.workspace.playback.set_speed(0.1)
    app.press("Space")
    for sample, key in ((20, "1"), (60, "Shift+R"), (100, "R"), (140, "1")):
        app.workspace.playback.seek(sample)
        app.press(key)
    assert [chip.text for chip in app.workspace.part(KeyBar).chips if chip.lit] == ["rinse"]
    app.workspace.playback.seek(180)
    bar = app.workspace.part(KeyBar)
    QTest.mouseClick(bar, LEFT, pos=bar.places[9].center())
    assert app.workspace.playback.playing
    assert [(start // 20, stop // 20, label) for start, stop, label, _ in held(app)] == [
        (1, 7, "a"),
        (3, 9, "rinse"),
    ]
    assert [(event.sample // 20, event.label) for event in app.session.recording.events] == [(5, "drop")]


def test_a_free_digit_asks_for_a_label_and_codes_it(new_window, take, fill):
    mv.save(mv.load(take).with_cuts([]))
    app = new_window(take)
    app.on_dialog(fill("cook"))
    app.run("subject")
    app.on_dialog(fill("scrub"))
    app.activate()
    at(app, 30, "1")
    app.activate()
    at(app, 90, "1")
    assert (held(app), label_keys(app)) == ([(30, 90, "scrub", "cook")], {"scrub": "1"})


def code(app, fill, key, label, start):
    app.on_dialog(fill(label))
    app.activate()
    at(app, start, key)
    app.activate()
    at(app, start + 30, key)


def test_saved_labels_keep_their_keys_and_colours_in_every_recording_of_the_folder(new_window, take, fill):
    other = shutil.copy(take, take.with_name("other.mat"))
    for path in (take, other):
        mv.save(mv.load(path).with_cuts([]))
    app = new_window(take)
    code(app, fill, "1", "sit", 200)
    code(app, fill, "2", "wlak", 100)
    app.press("Ctrl+Z", "Ctrl+Z")
    code(app, fill, "3", "walk", 20)
    app.press("Ctrl+S")
    colours = app.session.vocabulary

    for path in (take, other):
        again = new_window(path)
        assert label_keys(again) == {"sit": "1", "walk": "3"}
        assert again.session.vocabulary == {label: colours[label] for label in ("sit", "walk")}
    code(again, fill, "2", "run", 20)
    assert label_keys(again)["run"] == "2"
    assert len(set(again.session.vocabulary.values())) == 3


def test_own_labels_follow_a_renaming_and_go_with_their_last_use(tmp_path):
    def save(name, *labels):
        annotation = Annotation().with_tier(tier(*[(5, 9, label) for label in labels]))
        own.note_saved(tmp_path / name, annotation, keys, dict.fromkeys(keys, "#000000"))
        return {label: each.key for label, each in own.read().items()}

    own = OwnLabels(tmp_path, "a")
    keys = {"sit, then": "1", "wlak": "2"}
    assert save("first", "wlak", "sit, then", "without a key") == keys
    assert OwnLabels(tmp_path, "b").read() == OwnLabels(tmp_path / "other", "a").read() == {}
    own.rename("wlak", "walk")
    keys = {"sit, then": "1", "walk": "2"}
    assert save("second", "sit, then") == keys
    assert save("first") == {"sit, then": "1"}
    keys = {"from another window": "1"}
    assert save("third", "from another window") == keys


def test_a_key_is_chosen_in_the_vocabulary_and_given_back_to_its_command(new_window, take, tmp_path):
    mv.save(mv.load(take).with_labels(["mix", "", ""]))
    app = new_window(take)

    def choose(key):
        def act(dialog):
            dialog.findChild(VocabularyEditor).list.topLevelItem(0).setText(1, key)
            dialog.accept()

        app.on_dialog(act)
        app.run("vocabulary")
        app.activate()

    choose("m")
    at(app, 150, "M")
    assert (app.session.recording.labels, len(app.cuts)) == (["mix", "mix", ""], 4)
    choose("Q")
    assert label_keys(app) == {"mix": "M"}
    choose("")
    app.press("M")
    assert (label_keys(app), len(app.cuts)) == ({"mix": "1"}, 5)


@pytest.mark.parametrize("keys", ['a = "Ctrl+S"', 'a = "W"', 'a = "r"\nb = "R"', 'c = "R"'])
def test_a_wrong_key_in_a_vocabulary_is_named(new_window, take, keys):
    take.with_name(project.VOCABULARY).write_text(f'labels = ["a", "b"]\n[keys]\n{keys}')
    assert "key" in new_window(take).banner("vocabulary")


@pytest.mark.parametrize("digit", range(1, 10))
def test_each_digit_gives_its_label_and_zero_takes_it_away(new_window, take, digit):
    project.write_vocabulary(take.with_name(project.VOCABULARY), dict.fromkeys("abcdefghi", ""))
    app = new_window(take)
    at(app, 150, str(digit))
    assert app.session.recording.labels == ["", "abcdefghi"[digit - 1], ""]
    app.press("0")
    assert app.session.recording.labels == []


@pytest.fixture
def walk(tmp_path):
    """A C3D trial whose heel is lowest at each left foot strike."""
    positions = np.zeros((600, 2, 3))
    positions[:, 0, 0] = 400 * np.sin(np.arange(600) / 7)
    positions[:, 1, 2] = 80 + 60 * np.cos(2 * np.pi * np.arange(600) / 100)
    events = (
        Event(50, "Foot Strike", "Left"),
        Event(90, "Foot Off", "Left"),
        Event(100, "Foot Strike", "Right"),
        Event(150, "Foot Strike", "Left"),
    )
    mv.save(Recording(positions, ("HAND", "LHEE"), 100.0, source_events=events), tmp_path / "walk.c3d")
    return tmp_path / "walk.c3d"


def test_a_files_events_are_edited_in_a_lane_for_each_side_and_kind(new_window, walk):
    app = new_window(walk)
    assert lanes(app)[0].kinds == [("Foot Off", "Left"), ("Foot Strike", "Left"), ("Foot Strike", "Right")]
    drag(app, 100, 120, row=2)
    app.press(".", "Ctrl+S")
    assert [event.sample for event in mv.load(walk).events] == [50, 90, 121, 150]
    at(app, 220, "T")
    assert app.session.recording.events[-1] == Event(220, "Foot Strike", "Right")
    app.run("remove_tier")
    assert app.session.recording.events == []


def test_a_click_on_a_curve_adds_an_event_and_brings_the_rest_of_its_kind(new_window, walk):
    app = new_window(walk)
    app.session.choose_marker("LHEE")
    at(app, 0, "Alt+Down")
    app.click(252, row=2)
    assert app.proposed == [350, 450, 550]
    app.press("Return", "Del", "A")
    strikes = [
        e.sample for e in app.session.recording.events if (e.subject, e.label) == ("Left", "Foot Strike")
    ]
    assert strikes[:3] == [50, 150, 250]
    assert (350 in strikes, app.cuts) == (False, [])


def test_tiers_are_added_renamed_stepped_through_and_removed(new_window, take, fill):
    app = new_window(take)
    app.on_dialog(fill("hands"))
    app.run("new_tier")
    app.on_dialog(fill("arms"))
    app.run("rename_tier")
    app.activate()
    at(app, 20, "I")
    at(app, 60, "O", "W")
    at(app, 70, "Shift+W", "R")
    assert (held(app, "arms"), app.workspace.editor.active.name) == ([(20, 70, "", "")], "index")
    app.press("Alt+Up")
    assert (app.sample, app.session.span) == (20, (20, 70))
    app.run("remove_tier")
    assert (lanes(app), app.session.document.modified) == ([], False)


def test_another_tier_of_cuts_is_cut_like_the_index(new_window, take):
    mv.save(mv.load(take).with_tier(CutTier("phases", cuts=(50, 150))))
    app = new_window(take)
    drag(app, 150, 170)
    at(app, 250, "M")
    assert (app.workspace.editor.tier.cuts, app.cuts) == ((50, 170, 250), [10, 100, 200, 300])
    assert app.workspace.part(ItemTable).table.model().rowCount() == 2


def test_x_leaves_the_instance_out_and_the_table_shows_it(new_window, take):
    app = new_window(take)
    at(app, 150, "X", "Ctrl+S")
    assert list(mv.load(take).index.kept_instances) == [0, 2]
    assert app.workspace.part(ItemTable).table.currentIndex().data(Qt.ItemDataRole.FontRole).strikeOut()


def test_exported_tiers_import_again(new_window, take, tmp_path, monkeypatch):
    mv.save(mv.load(take).with_tier(tier((30, 70, "a"))))
    app = new_window(take)
    for chooser in ("choose_output", "choose_file"):
        monkeypatch.setattr(dialogs, chooser, lambda *_: tmp_path / "tiers.eaf")
    app.run("export_tiers")
    app.press("R")
    app.run("remove_tier")
    app.run("import_tiers")
    assert (held(app), app.workspace.editor.active.name) == ([(30, 70, "a", "")], "activities")


def test_the_active_tier_carries_over_to_the_next_recording(new_window, walk):
    walk.with_name("walk2.c3d").write_bytes(walk.read_bytes())
    app = new_window(walk.parent)
    app.press("PgDown")
    app.press("Alt+Right")
    assert (app.session.recording.name, app.sample) == ("walk2", 50)
    app.press("R", "PgUp")
    assert (app.session.recording.name, app.workspace.editor.active.name) == ("walk", "index")


def test_a_recording_with_only_intervals_opens_on_them(new_window, tmp_path):
    take = write_take(tmp_path / "take.mat")
    coded = mv.IntervalTier("activities", items=(mv.Interval(10, 40, "reaching"),))
    mv.save(mv.load(take).with_cuts([]).with_tier(coded))
    assert new_window(take).workspace.editor.active.name == "activities"


@pytest.mark.parametrize("choice", ["light", "dark"])
def test_others_cuts_stand_out_in_their_lane(new_window, take, choice):
    annotate(take, "first", cuts=[20, 120, 220])
    app = new_window(take)
    app.run(f"theme_{choice}")
    strip = app.workspace.part(Strip)
    picture = strip.grab().toImage()
    app.run("theme_system")
    y = strip.row_top(lanes(app)[0].key, 0) + strip.row_height // 2

    def lightness(sample):
        return picture.pixelColor(round(app.workspace.view.x_of(float(sample), strip.width())), y).lightness()

    for cut in (20, 120, 220):
        assert abs(lightness(cut) - lightness(70)) > 100


def test_a_lanes_name_is_set_smaller_if_it_then_fits(qapp):
    font = QFont(qapp.font())
    font.setPointSizeF(4)
    while QFontMetrics(font).horizontalAdvance("file events") <= NAME_WIDTH:
        font.setPointSizeF(font.pointSizeF() + 0.25)
    for name in ("file events", "consensus"):
        assert QFontMetrics(name_font(font, name)).horizontalAdvance(name) <= NAME_WIDTH
    for name in ("gaze", "what the left hand does"):
        assert name_font(font, name).pointSizeF() == font.pointSizeF()


def test_a_long_lane_name_shows_whole_in_the_tooltip(app):
    name = "what the left hand does"
    app.workspace.editor.change("Add a Tier", mv.IntervalTier(name=name))
    app.session.announce()
    strip = app.workspace.part(Strip)
    point = QPoint(20, strip.row_top(TierKey("", name), 0) + 3)
    QApplication.sendEvent(strip, QHelpEvent(QEvent.Type.ToolTip, point, strip.mapToGlobal(point)))
    assert name in QToolTip.text()
    QToolTip.hideText()
