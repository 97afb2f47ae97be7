"""The worked example in CONTRIBUTING.md works."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PORTIONS = ("server", "client", "shared")
GUIDE = (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8")
HUNKS = re.split(r"^--- ", "".join(re.findall(r"```diff\n(.*?)```", GUIDE, re.DOTALL)), flags=re.M)[1:]
PANELS = """
import pytest

from tests.client.tui.test_panels import TerminalView, Feed, History, Look, players, players_text
from tests.rules.scenes import ANN, BRAZIL, PERU, given
from warlog.bots import View
from warlog.client.web.table import _player
from warlog.evaluation.simulator import Simulator
from warlog.rules.redact import view
from warlog.rules.settings import Fog


@pytest.mark.parametrize("fog", Fog)
def test_every_panel_shows_five(fog):
    scene = given(dict.fromkeys([PERU, BRAZIL], (ANN, 1)), rules={"underdog": True, "fog": fog})
    seen = view(scene.state, ANN)
    shown = TerminalView(seen, Feed(History(), ANN), ANN, look=Look())

    assert "+5" in players.strips(shown, [78])[0].plain.partition("Bob")[0]
    assert "income 5," in players_text(seen, None).splitlines()[ANN]
    assert _player(shown, ANN, None)["income"] == "5"
    assert View(seen, ANN, None).income() == Simulator(scene.state).incomes(scene.position.owners)[ANN] == 5
"""


def checkout_in(folder):
    for part in (*PORTIONS, "docs", "tests", "replays"):
        shutil.copytree(ROOT / part, folder / part)
    shutil.copy(ROOT / "pyproject.toml", folder)
    (example,) = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)
    (folder / "tests" / "rules" / "test_underdog.py").write_text(example, encoding="utf-8")
    (folder / "tests" / "test_underdog_panels.py").write_text(PANELS, encoding="utf-8")
    return folder


def apply_the_example(checkout):
    for name, *lines in map(str.splitlines, HUNKS):
        old, new = ("".join(f"{line[1:]}\n" for line in lines if line[:1] != sign) for sign in "+-")
        source = (checkout / name).read_text(encoding="utf-8")
        assert source.count(old) == 1, name
        (checkout / name).write_text(source.replace(old, new), encoding="utf-8")


def run_tests(checkout, *tests):
    path = os.pathsep.join(str(checkout / portion) for portion in PORTIONS)
    command, environment = [sys.executable, "-m", "pytest", "-q", *tests], os.environ | {"PYTHONPATH": path}
    return subprocess.run(command, cwd=checkout, env=environment, timeout=300).returncode


def test_the_example_s_test_fails_first_and_then_all_is_right(tmp_path):
    if "underdog" in (ROOT / "shared/warlog/rules/settings.py").read_text(encoding="utf-8"):
        pytest.skip("this checkout has followed the example already")
    checkout = checkout_in(tmp_path / "checkout")
    assert run_tests(checkout, "tests/rules/test_underdog.py") == 1

    apply_the_example(checkout)

    affected = [
        "tests/rules/test_underdog.py",
        "tests/protocol/test_docs.py::test_each_option_has_its_line_in_the_order_of_the_compact_form",
        "tests/test_underdog_panels.py",
        "tests/evaluation/test_simulator.py::test_every_turn_goes_as_it_does_by_the_rules[underdog]",
        "tests/log/test_upgrade.py",
        "tests/log/test_format.py::test_every_viewer_of_a_sample_is_still_shown_the_same",
    ]
    assert run_tests(checkout, *affected) == 0
