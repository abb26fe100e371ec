import pytest

import mocaviewer as mv
from mocaviewer.gui.core import dialogs
from mocaviewer.gui.core.settings import settings


def export(app, monkeypatch, command, path):
    monkeypatch.setattr(dialogs, "choose_output", lambda *_: path)
    app.run(command)


@pytest.mark.parametrize(
    ("command", "what", "name"),
    [
        ("export_cuts", "cuts", "a.csv"),
        ("export_tiers", "tiers", "a.tsv"),
        ("export_recording", "recording", "a.c3d"),
    ],
)
def test_the_window_writes_what_the_api_does_with_unsaved_edits(
    app, monkeypatch, tmp_path, command, what, name
):
    app.session.edit_cuts("Add", app.session.tier.adding([3]))
    export(app, monkeypatch, command, tmp_path / "window" / name)
    mv.export(app.session.recording, tmp_path / "api" / name, what)
    assert (tmp_path / "window" / name).read_bytes() == (tmp_path / "api" / name).read_bytes()


def test_an_interval_that_is_going_on_is_written_up_to_the_playhead(app, monkeypatch, tmp_path):
    app.workspace.playback.stop_at(100)
    app.press("Q")
    app.workspace.playback.stop_at(250)
    export(app, monkeypatch, "export_tiers", tmp_path / "tiers.csv")
    (row,) = [line for line in (tmp_path / "tiers.csv").read_text().splitlines() if "activities" in line]
    assert {"101", "251"} <= set(row.split(","))


def test_notes_are_shown(app, monkeypatch, tmp_path):
    app.session.edit("Clear", app.session.recording.with_cuts([]))
    export(app, monkeypatch, "export_cuts", tmp_path / "cuts.csv")
    assert "mixing_tr.mat: has no cuts" in app.banner("export")


def test_the_recording_itself_is_never_replaced(app, monkeypatch):
    path = app.session.document.path
    before = path.read_bytes()
    app.session.edit_cuts("Add", app.session.tier.adding([3]))
    export(app, monkeypatch, "export_recording", path)
    assert "is a source" in app.banner("export") and path.read_bytes() == before


def test_a_name_of_another_format_is_refused(app, monkeypatch, tmp_path):
    export(app, monkeypatch, "export_cuts", tmp_path / "cuts.mat")
    assert "must end in one of .csv" in app.banner("export") and not (tmp_path / "cuts.mat").exists()


def test_the_key_and_enter_write_the_cuts_under_the_offered_name(app, tmp_path):
    settings().setValue("export_folder", str(tmp_path))
    app.on_dialog(lambda dialog: dialog.accept())
    app.press("Ctrl+E")
    assert len((tmp_path / "mixing_tr_cuts.csv").read_text().splitlines()) > len(app.cuts)
