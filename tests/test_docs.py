"""The manual's examples run, its links lead somewhere, and its generated pages are current."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from mocaviewer.demo import write_demo

ROOT = Path(__file__).resolve().parent.parent
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
EXAMPLE = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def examples(page):
    return EXAMPLE.findall(page.read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return write_demo(tmp_path_factory.mktemp("manual") / "demo")


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=name_of)
def test_examples_run(page, demo, tmp_path, monkeypatch, cli, qapp, registries):
    shutil.copytree(demo, tmp_path / "demo")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in examples(page):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
            continue
        for line in code.replace("\\\n", " ").splitlines():
            if words := shlex.split(line, comments=True):
                assert words[0] == "mocaviewer", line
                outcome = cli(*words[1:])
                assert outcome.status == 0, f"{line}\n{outcome.err}"


def anchors(page):
    """As GitHub makes them from the headings."""
    prose = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each link within the project, as a file and an anchor that may be empty."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    return [((page.parent / (file or page.name)).resolve(), anchor) for file, anchor in found]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=name_of)
def test_links_lead_somewhere(page):
    assert [file for file, _ in links(page) if not file.exists()] == []
    assert [
        (file.name, anchor) for file, anchor in links(page) if anchor and anchor not in anchors(file)
    ] == []


def test_the_index_lists_every_page():
    index = DOCS / "README.md"
    listed = {file for file, _ in links(index)}
    assert set(DOCS.rglob("*.md")) - listed == {index}


def test_every_picture_is_shown():
    shown = {file for page in PAGES for file, _ in links(page)}
    assert [picture.name for picture in (DOCS / "images").iterdir() if picture not in shown] == []


@pytest.mark.parametrize("name", ["keys.md", "commands.md", "design-settings.md", "api.md"])
def test_a_generated_page_is_current(name, monkeypatch):
    monkeypatch.syspath_prepend(DOCS)
    from generators import pages

    is_current = (DOCS / name).read_text(encoding="utf-8") == pages.PAGES[name]()
    assert is_current, "run: python docs/refresh.py"
