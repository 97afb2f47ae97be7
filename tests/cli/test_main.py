import re
import subprocess
import sys

import pytest

from warlog.cli.parsing import build_app


def test_the_overview_lists_every_command_and_flag_that_the_parser_takes(cli):
    status, text, _ = cli("--help")
    app = build_app()
    flags = {name for argument in app.assemble_argument_collection() for name in argument.names}
    assert status == 0 and max(map(len, text.splitlines())) <= 80
    assert set(re.findall(r"^  ([a-z]+) |(--?[a-z][a-z-]*)", text, re.MULTILINE)) == {
        ("", name) if name.startswith("-") else (name, "") for name in {*app, *flags} - {"*"}
    }


def test_the_overview_loads_no_library():
    script = "import sys; from warlog.cli.main import run; run(['--help']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert {"attrs", "cyclopts", "rich"}.isdisjoint(loaded.stdout.split())


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("play extra", '"extra" was not expected here.'),
        ("audit", "GAME is missing."),
        ("play --bots", "--bots needs a value."),
        ("play --bots x", '--bots takes a whole number, not "x".'),
        ("play --bot-delay x", '--bot-delay takes a number, not "x".'),
        ("play --bogus", "Did you mean --bots?"),
    ],
)
def test_bad_usage_is_said_in_plain_words(cli, line, said):
    status, _, error = cli(*line.split())
    assert status == 2 and said in error
