"""Pipes, NUL and consoles, where Windows differs from the rest."""

import signal
import subprocess
import sys

import pytest

from tests.cli.test_playing import QUICK
from tests.e2e.machines import PATIENCE

WINDOWS = pytest.mark.skipif(sys.platform != "win32", reason="it is about Windows' console")


def play(town, typed, *options):
    """In a new interpreter, since that is when Python chooses its encodings."""
    player = town.machine("home", fresh=True).start("play", *QUICK, *options)
    player.type(typed)
    player.popen.stdin.close()
    assert player.ends().err == ""
    return player.out


@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["bare", "marked"])
def test_pipes_carry_utf_8_whatever_the_locale(town, monkeypatch, mark):
    for name, value in (("LC_ALL", "C"), ("PYTHONCOERCECLOCALE", "0"), ("PYTHONUTF8", "0")):
        monkeypatch.setenv(name, value)
    assert "Łucja李" in play(town, f"{mark}say Łucja李").split("Turn order")[1]


def test_an_encoding_that_was_asked_for_is_kept(town, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert "?ucja?" in play(town, "players", "--name", "Łucja李")


def test_a_host_with_no_input_keeps_serving(town):
    port = town.port()
    served = ["--bind", "127.0.0.1", "--port", port, "--players", 2]
    host = town.machine("home").start("host", "--plain", *served, stdin=subprocess.DEVNULL)
    host.says("Others join")
    town.machine("guest", fresh=True).start("join", f"127.0.0.1:{port}").says("Turn order")
    host.says("Turn order")


def test_a_library_can_load_while_the_keyboard_waits_on_a_pipe(town):
    player = town.machine("home", fresh=True).start("play", *QUICK)
    player.says("Your turn")
    player.type("hint")  # the first thing that needs numpy
    player.says("Hint: ")


def in_a_console(script):
    """What a script says on standard error, while its other streams are a new classic console."""
    script = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {script!r}], stdout=1, stderr=2)"
    opening = "import os; os.dup2(os.open('CONOUT$', os.O_RDWR), 1); "
    command = [sys.executable, "-c", opening + script]
    flags = subprocess.CREATE_NO_WINDOW
    return subprocess.run(
        command, capture_output=True, text=True, timeout=PATIENCE, creationflags=flags
    ).stderr


@WINDOWS
def test_the_classic_console_is_given_colours():
    look = "import sys, rich.console as r; print(r.Console().color_system, file=sys.stderr)"
    prepare = "from warlog.client.plain.streams import prepare_streams; prepare_streams(); "
    assert [in_a_console(first + look).strip() for first in ("", prepare)] == ["windows", "truecolor"]


@WINDOWS
def test_ctrl_break_stops_a_server_cleanly():
    script = (
        "import asyncio, signal, sys; from warlog.cli.running import run_until_stopped\n"
        "async def work():\n"
        f"    signal.raise_signal({int(signal.SIGBREAK)})\n"
        "    await asyncio.Future()\n"
        "sys.exit(run_until_stopped(work()))"
    )
    assert subprocess.run([sys.executable, "-c", script], timeout=PATIENCE).returncode == 0
