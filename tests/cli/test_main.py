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
