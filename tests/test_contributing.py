"""The worked example in CONTRIBUTING.md works, and gets on with the real release 1.0."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.e2e.machines import Town
from tests.releases import PORTIONS, ROOT

GUIDE = (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8")
HUNKS = re.split(r"^--- ", "".join(re.findall(r"```diff\n(.*?)```", GUIDE, re.DOTALL)), flags=re.M)[1:]


def checkout_in(folder):
    for part in (*PORTIONS, "docs", "tests", "replays"):
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", folder)
    (example,) = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)
    (folder / "tests" / "rules" / "test_underdog.py").write_text(example, encoding="utf-8")
    return folder


def path_of(checkout):
    return os.pathsep.join(str(checkout / portion) for portion in PORTIONS)


def run_tests(checkout, *tests):
    command, environment = [sys.executable, "-m", "pytest", "-q", *tests], {"PYTHONPATH": path_of(checkout)}
    return subprocess.run(command, cwd=checkout, env=os.environ | environment, timeout=300).returncode


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    if "underdog" in (ROOT / "shared/warlog/rules/settings.py").read_text(encoding="utf-8"):
        pytest.skip("this checkout has followed the example already")
    checkout = checkout_in(tmp_path_factory.mktemp("underdog"))
    assert run_tests(checkout, "tests/rules/test_underdog.py") == 1
    for name, *lines in map(str.splitlines, HUNKS):
        old, new = ("".join(f"{line[1:]}\n" for line in lines if line[:1] != sign) for sign in "+-")
        source = (checkout / name).read_text(encoding="utf-8")
        assert source.count(old) == 1, name
        (checkout / name).write_text(source.replace(old, new), encoding="utf-8")
    return checkout


@pytest.fixture
def town(tmp_path):
    with Town(tmp_path) as town:
        yield town


@pytest.fixture
def machines(town, changed, release_1_0):
    """One with the option, and one with release 1.0."""
    return town.machine("new", release=path_of(changed)), town.machine("old", release=release_1_0)


def test_the_example_touches_only_the_rules_and_the_manual():
    assert [hunk.partition("\n")[0] for hunk in HUNKS] == [
        "shared/warlog/rules/settings.py",
        "shared/warlog/rules/flow.py",
        "docs/rules.md",
    ]


def test_the_example_is_complete_and_leaves_what_is_frozen_alone(changed):
    exchange = "tests/protocol/test_frozen_exchange.py"
    chosen = "underdog or its_line or same_answers or old_server or test_format"
    tests = [
        "tests/rules/test_underdog.py",
        "tests/protocol/test_docs.py",
        "tests/log/test_format.py",
        exchange,
    ]
    assert run_tests(changed, *tests, "-k", chosen) == 0


def test_with_the_option_off_release_1_0_hosts_plays_and_audits(town, machines):
    new, old = machines
    address = f"127.0.0.1:{(port := town.port())}"
    server = new.serve(port)
    game = old.run("new", address, "--players", 2, "--setup", "auto").out.strip()
    ann = old.start("join", address, "--name", "Ann")
    ann.says("Ann")
    ann.type("set max-rounds 7")
    ann.says("7 rounds")

    bot = new.start("bot", "easy", address)
    ann.says("Turn order")
    ann.type("resign")

    assert "The audit passed." in ann.ends().out
    assert "The audit passed." in bot.ends().out
    assert "underdog" not in new.run("export", game, "--json").out
    server.kill()
    old.data = new.data
    old.run("audit", game)


def test_the_option_is_refused_by_name_while_release_1_0_holds_a_seat(town, machines):
    new, old = machines
    address = f"127.0.0.1:{(port := town.port())}"
    host = new.start("host", "--name", "Hal", "--bind", "127.0.0.1", "--port", port)
    host.says("Others join")
    ann, spectator = old.start("join", address, "--name", "Ann"), old.start("watch", address, "--json")
    host.says("Ann")
    spectator.says('"seq": 0')

    host.type("set underdog on")
    host.says("Ann has an older warlog, without underdog")

    ann.type("quit")
    ann.ends()
    old.release = new.release
    old.start("resume").says("Ann joined")
    host.type("set underdog on")
    assert "This game uses underdog, which your warlog does not have. Upgrade" in spectator.ends(1).err


def test_with_the_option_on_release_1_0_is_told_to_upgrade(town, machines):
    new, old = machines
    address = f"127.0.0.1:{(port := town.port())}"
    new.serve(port)
    options = ["--players", 2, "--bots", 1, "--bot-delay", 0, "--max-rounds", 2, "--underdog"]
    game = new.run("new", address, *options).out.strip()

    assert "needs a newer warlog" in old.run("games", address).out
    assert "Upgrade" in old.run("join", address, status=1).err
    assert "The audit passed." in new.run("bot", "easy", address).out
    assert "Upgrade" in old.run("export", game, address, "--json", status=1).err
    assert "Upgrade" in old.run("audit", new.data / "replays" / f"{game}.warlog", status=2).err
    today = town.machine("today")  # of protocol 2, but without this feature
    assert "Upgrade" in today.run("watch", address, "--json", status=1).err
    assert "uses underdog" in today.run("audit", new.data / "replays" / f"{game}.warlog", status=2).err


def test_a_1_0_server_is_named_as_too_old_for_the_option(town, machines):
    new, old = machines
    old.serve(port := town.port())

    refused = new.run("new", f"127.0.0.1:{port}", "--players", 2, "--underdog", status=1)

    assert "The server has an older warlog, without underdog" in refused.err
