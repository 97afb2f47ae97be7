"""The Textual app as a process on a real terminal."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import pytest

pty = pytest.importorskip("pty", reason="it needs a Unix terminal")
LEAVE_FULL_SCREEN = b"\x1b[?1049l"


@contextmanager
def on_the_board():
    window, terminal = pty.openpty()
    command = [sys.executable, "-m", "warlog.cli", "play", "--setup", "auto", "--bot-delay", "0"]
    environment = os.environ | {"COLUMNS": "80", "LINES": "24", "TERM": "xterm-256color"}
    process = subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal, env=environment)
    os.close(terminal)
    try:
        with os.fdopen(window, "rb", buffering=0) as screen:
            shown = b""
            while b"to place" not in shown:
                shown += screen.read(65536)
            yield process, screen
    finally:
        process.kill()
        process.wait()


def test_sigterm_gives_the_terminal_back():
    with on_the_board() as (process, screen):
        process.terminate()
        shown = b""
        with suppress(OSError):  # how Linux reports that the other end has closed
            while more := screen.read(65536):
                shown += more
        assert process.wait(60) == 0
        assert LEAVE_FULL_SCREEN in shown and b"Traceback" not in shown


def test_closing_the_window_ends_the_process_and_keeps_the_game(cli):
    with on_the_board() as (process, screen):
        screen.close()
        process.send_signal(signal.SIGHUP)
        process.wait(60)
    assert "round 1" in cli("games")[1]
