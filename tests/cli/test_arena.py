import json
import re
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest

from warlog.bots.arena import interval
from warlog.log.audit import audit
from warlog.log.replay_file import read_replay

MANUAL = Path(__file__).parents[2] / "docs" / "bots.md"

UNRULY = """
import os, random, threading
from warlog.bots import Bot
from warlog.bots.simple import EasyBot

class Raises(Bot):
    def choose(self, view):
        raise KeyboardInterrupt("[bold]oops\\x1b[2J")

class Hangs(Bot):
    def choose(self, view):
        if view.round:
            open(f"hanging-{os.getpid()}", "w").close()
            threading.Event().wait()
        return view.choices.passive()

class Dies(Bot):
    def choose(self, view):
        os._exit(7)

class Needy(EasyBot):
    def __init__(self, budget):
        pass

class Moody(EasyBot):
    moves = 0

    def choose(self, view):
        print("thinking")
        Moody.moves += 1
        whim = (Moody.moves + hash("whim") + random.randrange(9)) % 9 == 0
        return view.choices.passive() if whim else super().choose(view)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("unruly.py").write_text(UNRULY, encoding="utf-8")


def saved(folder):
    return [read_replay(path) for path in sorted(Path(folder).iterdir())]


def test_the_same_seed_gives_the_same_games_on_any_number_of_cores(cli):
    arguments = "arena", "unruly.py:Moody", "easy", "random", "--games", 4, "--seed", 5, "--max-rounds", 4
    one = cli(*arguments, "--json", "--jobs", 1, "--save", "one")
    assert cli(*arguments, "--json", "--jobs", 3, "--save", "three") == one
    logs, result = saved("one"), json.loads(one[1])
    assert saved("three") == logs
    assert all(audit(log).ok for log in logs)

    seatings = [[sealed.record.command.name for sealed in log.records[1:4]] for log in logs]
    assert [names[0] for names in seatings] == ["Moody", "easy", "random", "Moody"]
    winners = [
        names[log.records[-1].record.events[-1].outcome.winner]
        for names, log in zip(seatings, logs, strict=True)
    ]
    assert result["wins"] == [winners.count(name) for name in seatings[0]]
    assert (result["games"], result["unfinished"], result["forfeits"]) == (4, 0, [0, 0, 0])


class ClockOfHangs:
    """The arena's clock. It moves only while every worker hangs, so no bot is late on a busy machine."""

    now = 0

    def __init__(self):
        self._others = set(psutil.Process().children())

    def monotonic(self):
        if threading.current_thread() is not threading.main_thread():
            return self.now
        workers = set(psutil.Process().children()) - self._others
        if all(Path(f"hanging-{worker.pid}").exists() for worker in workers):
            self.now += 2
        return self.now


def test_unruly_bots_forfeit_and_the_run_goes_on(cli, monkeypatch):
    monkeypatch.setattr("warlog.bots.arena.time", ClockOfHangs())
    bots = [f"unruly.py:{name}" for name in ("Raises", "Hangs", "Dies", "Needy")]
    status, out, err = cli(
        "arena", *bots, "easy", "--games", 2, "--seed", 1, "--move-seconds", 3, "--json", "--save", "games"
    )
    result = json.loads(out)
    assert (status, result["wins"], result["forfeits"]) == (0, [0, 0, 0, 0, 2], [2, 2, 2, 2, 0])
    assert (
        "Raises forfeits game 1 in setup: it raised KeyboardInterrupt: [bold]oops (unruly.py, line 8)" in err
    )
    assert "Hangs forfeits game 2 in round 1: it hung: no answer within 3 s." in err
    assert "Dies forfeits game 1 in setup: it ended its process with status 7." in err
    assert "Needy forfeits game 1 in setup: it raised TypeError" in err
    assert [audit(log).ok for log in saved("games")] == [True, True]


def test_the_bot_in_the_manual_plays_and_beats_random(cli):
    [source] = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    Path("bully.py").write_text(source, encoding="utf-8")
    options = "--setup", "draft", "--mode", "capital", "--fortify", "unlimited"
    status, out, err = cli(
        "arena", "bully.py:Bully", "random", "--games", 4, "--seed", 1, "--jobs", 1, *options
    )
    assert (status, err) == (0, "")
    assert re.search(r"bully.py:Bully +(3 +75.0% +30.1% to +95.4%|4 +100.0% +51.0% to 100.0%)", out)
    assert "4 games on Classic, 0 unfinished" in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("easy", "takes 2 to 8 players, not 1"),
        ("easy easy --mode mission", "takes 3 to 8 players, not 2"),
        ("easy genius --jobs 1", "genius is not a bot"),
        ("easy unruly.py:Absent --jobs 1", "has no class Absent"),
        ("easy easy --games 0", "--games"),
        ("easy easy --jobs 0", "--jobs"),
        ("easy easy --move-seconds nan", "--move-seconds"),
        ("easy easy --save unruly.py", "cannot be saved in unruly.py"),
    ],
)
def test_bad_usage_is_explained(cli, arguments, cause):
    status, out, err = cli("arena", *arguments.split())
    assert (status, out) == (2, "")
    assert cause in err


def test_the_interval_is_wilsons():
    assert interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


@pytest.mark.skipif(sys.platform == "win32", reason="it signals a process group")
def test_ctrl_c_is_quiet_even_while_a_worker_is_starting(tmp_path, monkeypatch):
    # Python runs this file first in every process, so Ctrl-C is pressed before a worker is ready.
    # It also restores the usual handler, since a shell's background job inherits Ctrl-C as ignored.
    (tmp_path / "sitecustomize.py").write_text(
        "import os, signal, sys\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "if '-c' in sys.orig_argv: os.killpg(os.getpgid(os.getppid()), signal.SIGINT)",
        encoding="utf-8",
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    arguments = "arena easy easy --games 1 --jobs 1"
    command = [sys.executable, "-m", "warlog.cli", *arguments.split()]
    done = subprocess.run(command, capture_output=True, timeout=120, start_new_session=True)
    assert (done.returncode, done.stderr) == (130, b"")
