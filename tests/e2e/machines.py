"""Real `warlog` processes, each machine with a data folder of its own."""

import json
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from itertools import count

from tests.e2e.fork_server import ForkedProcess, shared_seconds
from warlog.server.storage.store import Store

PATIENCE = 120
CAN_FORK = sys.platform == "linux"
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
    def __init__(self, launch, files):
        self._out, self._err = files.with_suffix(".out"), files.with_suffix(".err")
        with self._out.open("wb") as out, self._err.open("wb") as err:
            self.popen = launch(out, err)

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
        self.popen.wait(PATIENCE)
        if self.popen.stdin:
            self.popen.stdin.close()


class Machine:
    def __init__(self, town, name, prefix, fresh):
        self.town, self.name = town, name
        self.prefix = prefix  # from `namespaces.entering`, or empty
        self.fresh = fresh  # whether each command starts a new interpreter, and so does its own imports
        self.data = town.folder / name

    def start(self, *arguments, stdin=subprocess.PIPE):
        """The command's output goes to files."""
        return self.town.track(self.name, lambda out, err: self.launch(arguments, stdin, out, err))

    def launch(self, arguments, stdin, stdout, stderr):
        """Like `subprocess.Popen`. The caller ends the process."""
        arguments = [*map(str, arguments), "--data", str(self.data)]
        if self.fresh or not CAN_FORK:
            command = [*self.prefix, *DIE_WITH_US, sys.executable, "-m", "warlog.cli", *arguments]
            return subprocess.Popen(command, stdin=stdin, stdout=stdout, stderr=stderr)
        namespaces = self.prefix.files if self.prefix else []
        return ForkedProcess(arguments, stdin, stdout, stderr, namespaces, self.town.clock)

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
        self.clock = folder / "skipped-seconds"
        self.clock.write_bytes(bytes(8))
        self._skipping = threading.Lock()

    def machine(self, name, prefix=(), fresh=False):
        return Machine(self, name, prefix, fresh)

    def spawn(self, command, name, environment=None, stdin=subprocess.PIPE):
        def launch(out, err):
            return subprocess.Popen(command, stdin=stdin, stdout=out, stderr=err, env=environment)

        return self.track(name, launch)

    def track(self, name, launch):
        process = Process(launch, self.folder / f"{name}-{next(self._numbers)}")
        self.callback(process.kill)
        return process

    def skip(self, seconds):
        """Puts the clocks of all forked processes forward. Where there are none, it waits."""
        if CAN_FORK:
            with self._skipping:
                shared_seconds(self.clock)[0] += seconds
        else:
            time.sleep(seconds)

    @contextmanager
    def fast_forward(self, speed):
        """Time passes this many times as fast in the block, for all forked processes alike.

        Their time limits shrink too, so use it round a wait. Above 10, a server thinks that it was asleep.
        """
        done, tick = threading.Event(), 0.02

        def run():
            while not done.wait(tick):
                self.skip(tick * (speed - 1))

        thread = threading.Thread(target=run)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()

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
