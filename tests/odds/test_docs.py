import doctest
from pathlib import Path

import warlog.odds

PAGE = Path(__file__).parents[2] / "docs" / "odds.md"


def test_the_examples_run():
    text = PAGE.read_text(encoding="utf-8").replace("```", "")
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, PAGE.name, None, 0))
    assert results.attempted and not results.failed


def test_every_public_name_is_described():
    text = PAGE.read_text(encoding="utf-8")
    assert [name for name in warlog.odds.__all__ if f"`{name}" not in text] == []
