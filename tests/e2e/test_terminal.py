"""The Textual app as a process on a real terminal."""

import os
import select
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

import pytest

from tests.e2e.machines import PATIENCE

pty = pytest.importorskip("pty", reason="it needs a Unix terminal")
LEAVE_FULL_SCREEN = b"\x1b[?1049l"


@pytest.fixture(autouse=True)
def terminal_settings(same_look, monkeypatch):
    for name, value in (("COLUMNS", "80"), ("LINES", "24"), ("TERM", "xterm-256color")):
        monkeypatch.setenv(name, value)


@contextmanager
def on_a_terminal(machine, arguments="play --seed 1 --setup auto --bot-delay 0", until=b"to place"):
    window, terminal = pty.openpty()
    with os.fdopen(terminal, "wb") as stream:
        process = machine.launch(arguments.split(), stream, stream, stream)
    try:
        with os.fdopen(window, "rb", buffering=0) as screen:
            shown, deadline = b"", time.monotonic() + PATIENCE
            while until not in shown:
                assert time.monotonic() < deadline, shown[-2000:]
                shown += read(screen)
            yield process, screen
    finally:
        process.kill()
        process.wait(PATIENCE)


def read(screen):
    assert select.select([screen], [], [], PATIENCE)[0], "the terminal is silent"
    return screen.read(65536)


def test_sigterm_gives_the_terminal_back(town):
    with on_a_terminal(town.machine("home", fresh=True)) as (process, screen):
        process.terminate()
        shown = b""
        with suppress(OSError):  # how Linux reports that the other end has closed
            while more := read(screen):
                shown += more
        assert process.wait(PATIENCE) == 0
        assert LEAVE_FULL_SCREEN in shown and b"Traceback" not in shown


def test_closing_the_window_ends_the_process_and_keeps_the_game(town, data, cli):
    with on_a_terminal(town.machine(data.name)) as (process, screen):
        screen.close()
        process.send_signal(signal.SIGHUP)
        process.wait(PATIENCE)
    assert "round 1" in cli("games")[1]


@pytest.mark.parametrize(("flags", "until"), [("", b"to place"), ("--plain", b"Turn order")])
def test_a_host_whose_window_closes_with_no_hang_up_leaves_and_can_resume(town, flags, until):
    # A running clock keeps it writing to the closed terminal.
    table = "--players 3 --bots 2 --setup auto --bot-delay 0 --turn-seconds 600"
    command = f"host --bind 127.0.0.1 --port {town.port()} {table} {flags}"
    with on_a_terminal(town.machine("home"), command, until) as (host, screen):
        screen.close()
        assert host.wait(PATIENCE) == 0
    town.machine("home").start("resume").says("Your turn")


def test_a_server_outlives_its_window(town, cli):
    port = town.port()
    command = f"serve --bind 127.0.0.1 --port {port}"
    with on_a_terminal(town.machine("home"), command, b"The log is") as (server, screen):
        screen.close()
        with town.fast_forward(5), pytest.raises(subprocess.TimeoutExpired):
            server.wait(0.4)
        assert cli("games", f"127.0.0.1:{port}")[0] == 0
