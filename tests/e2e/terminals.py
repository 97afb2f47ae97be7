"""A `warlog` process with a real terminal, at which the test types."""

import os
import select
import time

import pytest

from tests.e2e.machines import PATIENCE


class Terminal:
    def __init__(self, machine, *arguments):
        self._window, terminal = pytest.importorskip("pty", reason="it needs a Unix terminal").openpty()
        with os.fdopen(terminal, "r+b", buffering=0) as tty:
            self.process = machine.launch(arguments, tty, tty, tty)
        machine.town.callback(os.close, self._window)
        machine.town.callback(self.process.wait, PATIENCE)
        machine.town.callback(self.process.kill)
        self._unread = b""

    def type(self, keys):
        os.write(self._window, keys.encode())

    def ends(self):
        return self.process.wait(PATIENCE)

    def until(self, ending):
        """What is shown from the last call up to this text."""
        deadline = time.monotonic() + PATIENCE
        while ending.encode() not in self._unread:
            left = deadline - time.monotonic()
            assert left > 0 and select.select([self._window], [], [], left)[0], self._unread
            self._unread += os.read(self._window, 65536)
        shown, found, self._unread = self._unread.partition(ending.encode())
        return (shown + found).decode(errors="replace")
