import doctest
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "odds.md"


def test_the_examples_run():
    text = PAGE.read_text(encoding="utf-8").replace("```", "")
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, PAGE.name, None, 0))
    assert results.attempted and not results.failed
