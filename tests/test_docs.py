"""The manual matches the product."""

import re
import shlex
from pathlib import Path

import pytest

from warlog.cli.overview import COMMANDS
from warlog.cli.parsing import build_app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", text_of(page))
    assert [target for target in targets if "://" not in target and not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_headings_that_exist(page):
    def anchors(name):
        headings = re.findall(r"^#+ (.*)", text_of(page.parent / name if name else page), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    links = re.findall(r"\]\(([\w./-]*)#([^)]+)", text_of(page))
    assert [link for link in links if link[1] not in anchors(link[0])] == []


def test_the_readme_lists_every_page_and_the_manual_every_command():
    assert [
        page.name for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in text_of(PAGES[0])
    ] == []
    manual = "".join(map(text_of, PAGES))
    assert [name for name in COMMANDS if f"warlog {name}" not in manual] == []


@pytest.mark.parametrize("page", ["README.md", "docs/playing.md"])
def test_the_commands_shown_are_accepted(page):
    shown = re.findall(r"(?:^|`|\$ )warlog ([a-z][^`#\n]*)", text_of(ROOT / page), re.MULTILINE)
    commands = [words for words in map(shlex.split, shown) if words[0] in COMMANDS]
    assert len(commands) > 4
    for words in commands:
        build_app().parse_args(words, exit_on_error=False)


def test_the_fold_in_the_architecture_page_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    (example,) = re.findall(r"```python\n(.*?)```", text_of(ROOT / "docs" / "architecture.md"), re.DOTALL)
    names = {}
    exec(example, names)
    assert names["state"].outcome.winner is not None
