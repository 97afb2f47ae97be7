"""Real `warlog` processes, each machine with a data folder of its own."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from itertools import count

from warlog.server.storage.store import Store

PATIENCE = 120
# Where it can be had, no process outlives a test run that is itself killed.
DIE_WITH_US = ["setpriv", "--pdeathsig", "KILL"] if shutil.which("setpriv") else []

# It plays at random, but only as many moves as the test allows, so that no game ends before its time.
LEASHED_BOT = """
import time
from pathlib import Path
from warlog.bots.simple import RandomBot

class Leashed(RandomBot):
    moves = 0

    def choose(self, view):
        self.moves += 1
        while self.moves > int(Path(__file__).with_name("leash").read_text() or 0):
            time.sleep(0.01)
        return super().choose(view)
"""


def eventually(condition, explain=lambda: "", pause=0.01):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"it never happened: {explain()}"
        time.sleep(pause)
    return result


class Process:
    def __init__(self, command, files, environment, stdin):
        self._out, self._err = files.with_suffix(".out"), files.with_suffix(".err")
        with self._out.open("wb") as out, self._err.open("wb") as err:
            self.popen = subprocess.Popen(command, stdin=stdin, stdout=out, stderr=err, env=environment)

    @property
    def out(self):
        return self._out.read_text(encoding="utf-8", errors="replace")

    @property
    def err(self):
        return self._err.read_text(encoding="utf-8", errors="replace")

    @property
    def lines(self):
        """Its complete JSON lines so far."""
        return [json.loads(line) for line in self.out.split("\n")[:-1]]

    def type(self, *lines):
        self.popen.stdin.write("".join(f"{line}\n" for line in lines).encode())
        self.popen.stdin.flush()

    def says(self, pattern):
        eventually(lambda: re.search(pattern, self.out) or self.popen.poll() is not None, lambda: self.out)
        match = re.search(pattern, self.out)
        assert match, self.out + self.err
        return match

    def ends(self, status=0):
        assert self.popen.wait(PATIENCE) == status, self.out[-2000:] + self.err
        assert "Traceback" not in self.err
        return self

    def kill(self):
        self.popen.kill()
        self.popen.wait()
        if self.popen.stdin:
            self.popen.stdin.close()


class Machine:
    def __init__(self, town, name, prefix, release):
        self.town, self.name, self.prefix = town, name, prefix
        self.release = release  # the folder that another release is installed in, if it runs one
        self.data = town.folder / name

    def start(self, *arguments, stdin=subprocess.PIPE):
        command = [*self.prefix, *DIE_WITH_US, sys.executable, "-m", "warlog.cli", *map(str, arguments)]
        environment = os.environ | {"PYTHONPATH": str(self.release)} if self.release else None
        return self.town.spawn([*command, "--data", str(self.data)], self.name, environment, stdin)

    def run(self, *arguments, status=0):
        return self.start(*arguments).ends(status)

    def serve(self, port, *arguments):
        process = self.start("serve", "--bind", "127.0.0.1", "--port", port, *arguments)
        process.says("Serving at")
        return process

    def stored(self, game):
        with Store(self.data / "server" / "games.sqlite3", read_only=True) as store:
            return store.records(game)

    def stores(self, game, records):
        eventually(lambda: len(self.stored(game)) >= records)


class Town(ExitStack):
    """Whatever it started is gone when it closes."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self._numbers = count()

    def machine(self, name, prefix=(), release=None):
        return Machine(self, name, prefix, release)

    def spawn(self, command, name, environment=None, stdin=subprocess.PIPE):
        process = Process(command, self.folder / f"{name}-{next(self._numbers)}", environment, stdin)
        self.callback(process.kill)
        return process

    def port(self):
        """A loopback port that stays this test's even while its server is down."""
        holder = self.enter_context(socket.socket())
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        port = holder.getsockname()[1]
        if sys.platform != "linux":  # elsewhere, a held port cannot be listened on
            holder.close()
        return port

    def leashed_bot(self, moves):
        self.let_play(moves)
        (self.folder / "leashed.py").write_text(LEASHED_BOT, encoding="utf-8")
        return f"{self.folder / 'leashed.py'}:Leashed"

    def let_play(self, moves=10**9):
        (self.folder / "leash").write_text(str(moves), encoding="utf-8")
