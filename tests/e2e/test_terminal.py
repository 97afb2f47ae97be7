"""The Textual app as a process on a real terminal."""

import os
import select
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import pytest

from tests.e2e.machines import PATIENCE

pty = pytest.importorskip("pty", reason="it needs a Unix terminal")
LEAVE_FULL_SCREEN = b"\x1b[?1049l"


@contextmanager
def on_a_terminal(arguments="play --seed 1 --setup auto --bot-delay 0", until=b"to place"):
    window, terminal = pty.openpty()
    command = [sys.executable, "-m", "warlog.cli", *arguments.split()]
    environment = os.environ | {"COLUMNS": "80", "LINES": "24", "TERM": "xterm-256color"}
    process = subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal, env=environment)
    os.close(terminal)
    try:
        with os.fdopen(window, "rb", buffering=0) as screen:
            shown, deadline = b"", time.monotonic() + PATIENCE
            while until not in shown:
                assert time.monotonic() < deadline and select.select([screen], [], [], PATIENCE)[0], shown[
                    -2000:
                ]
                shown += screen.read(65536)
            yield process, screen
    finally:
        process.kill()
        process.wait()


def test_sigterm_gives_the_terminal_back():
    with on_a_terminal() as (process, screen):
        process.terminate()
        shown = b""
        with suppress(OSError):  # how Linux reports that the other end has closed
            while more := screen.read(65536):
                shown += more
        assert process.wait(PATIENCE) == 0
        assert LEAVE_FULL_SCREEN in shown and b"Traceback" not in shown


def test_closing_the_window_ends_the_process_and_keeps_the_game(cli):
    with on_a_terminal() as (process, screen):
        screen.close()
        process.send_signal(signal.SIGHUP)
        process.wait(PATIENCE)
    assert "round 1" in cli("games")[1]


@pytest.mark.parametrize(("flags", "until"), [("", b"to place"), ("--plain", b"Turn order")])
def test_a_host_whose_window_closes_with_no_hang_up_leaves_and_can_resume(town, data, flags, until):
    # A running clock keeps it writing to the closed terminal.
    table = "--players 3 --bots 2 --setup auto --bot-delay 0 --turn-seconds 600"
    command = f"host --bind 127.0.0.1 --port {town.port()} {table} {flags}"
    with on_a_terminal(command, until) as (host, screen):
        screen.close()
        assert host.wait(PATIENCE) == 0
    town.machine(data.name).start("resume").says("Your turn")


def test_a_server_outlives_its_window(town, cli):
    port = town.port()
    with on_a_terminal(f"serve --bind 127.0.0.1 --port {port}", b"The log is") as (server, screen):
        screen.close()
        with pytest.raises(subprocess.TimeoutExpired):
            server.wait(1)
        assert cli("games", f"127.0.0.1:{port}")[0] == 0
