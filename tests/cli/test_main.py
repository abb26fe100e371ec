import io
import sys

from mocaviewer.cli.main import main
from tests.recordings import write_moca


def test_a_console_that_lacks_the_script_still_gets_the_table(tmp_path, monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", console)
    assert main(["info", str(write_moca(tmp_path / "é 动.mat"))]) == 0
    assert b"\xe9 \\u52a8" in console.buffer.getvalue()


def test_a_misspelt_command_is_named(cli):
    outcome = cli("inof", "take.mat")
    assert outcome.status == 1 and "inof: no such command" in outcome.err


def test_a_table_never_replaces_a_recording(cli, tmp_path):
    take = write_moca(tmp_path / "dish_tr.mat")
    for command in (("sync", take, "--as-saved", "--table"), ("overlay", take, "--output")):
        assert "is a recording" in cli(*command, take, "--overwrite").err


def test_earlier_output_inside_the_dataset_is_not_read_again(cli, tmp_path):
    write_moca(tmp_path / "dish_tr.mat")
    for _ in range(2):
        result = cli(
            "propose", tmp_path, "--dynamic-instants", "-o", tmp_path / "out", "--overwrite", "--json"
        )
        assert len(result.json["recordings"]) == 1


def test_a_converted_file_keeps_its_action(cli, tmp_path):
    assert cli("info", write_moca(tmp_path / "walk_03.trc.mat"), "--json").json["action"] == "walk"
