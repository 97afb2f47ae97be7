"""The public Python names are those that the manual gives, no more and no fewer."""

import re
from importlib import import_module
from pathlib import Path

import pytest

from warlog.bots import View
from warlog.odds import Damage, Estimate, Odds

DOCS = Path(__file__).parents[1] / "docs"


def names_in(text):
    return set(re.findall(r"`(\w+)", text))


def passage(page, pattern):
    return re.search(pattern, (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)[1]


def members(kind):
    return {name for name in dir(kind) if not name.startswith("_")}


@pytest.mark.parametrize("package", ["bots", "odds"])
def test_a_package_exports_what_its_page_lists(package):
    module = import_module(f"warlog.{package}")
    listed = passage(f"{package}.md", rf"`warlog.{package}` exports (.*?)\.\s")
    assert names_in(listed) == set(module.__all__) <= set(vars(module))


@pytest.mark.parametrize(
    ("kind", "page", "heading"),
    [(View, "bots.md", "Name"), (Odds, "odds.md", "`Odds`")],
)
def test_a_table_has_every_member_of_its_class(kind, page, heading):
    rows = passage(page, rf"\n\| {heading} \|[^\n]*\n(.*?)\n\n").splitlines()
    assert names_in(" ".join(row.split("|")[1] for row in rows)) == members(kind)


@pytest.mark.parametrize("kind", [Damage, Estimate])
def test_a_row_has_every_member_of_its_class(kind):
    assert names_in(passage("odds.md", rf"\| `{kind.__name__}`: ([^|]*)")) == members(kind)


def test_no_other_module_lists_exports():
    sources = DOCS.parent.glob("*/warlog/**/*.py")
    exporting = [path for path in sources if re.search(r"^__all__", path.read_text(encoding="utf-8"), re.M)]
    assert sorted(path.parts[-2:] for path in exporting) == [("bots", "__init__.py"), ("odds", "__init__.py")]
