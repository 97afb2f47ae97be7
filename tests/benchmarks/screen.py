"""How soon the real program answers on a real terminal: its first screen, and each key after that.

Run from the checkout, on a system with ptys: python -m tests.benchmarks.screen
"""

import os
import pty
import re
import select
import subprocess
import sys
import termios
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter

from tests.benchmarks.games import FIRST_MOVE
from tests.client.drawing.boards import lattice
from warlog.maps.toml_writer import to_toml

WINDOW = (50, 180)  # rows and columns: room for the largest drawing of the classic map
STARTS = 3
PRESSES = 20
QUIET_SECONDS = 0.06  # after so long without a byte, a key has had its whole answer
NOTHING_SECONDS = 0.4
PATIENCE_SECONDS = 60

# An installed program has its bytecode, so the first run must be allowed to write it.
INHERITED = {
    name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "PYTHONDONTWRITEBYTECODE")
}

WARLOG = (sys.executable, "-m", "warlog.cli")
PLAY = (*WARLOG, "play", "--setup", "auto", "--bot-delay", "0", "--seed", "1")
REPLAY = Path(__file__).parents[2] / "replays" / "classic.warlog"
BOARD = (r"to place", r"▲\d")  # the prompt, and armies on the map
UP, DOWN, RIGHT, LEFT = (f"\x1b[{letter}" for letter in "ABCD")
ENTER, TAB, BACKSPACE = "\r", "\t", "\x7f"


class Window:
    """The near end of a pty."""

    def __init__(self, descriptor):
        self._descriptor = descriptor

    def _read(self, seconds):
        return (
            os.read(self._descriptor, 1 << 16)
            if select.select([self._descriptor], [], [], seconds)[0]
            else b""
        )

    def wait_for(self, *patterns):
        shown = b""
        while not all(re.search(pattern.encode(), shown) for pattern in patterns):
            if not (more := self._read(PATIENCE_SECONDS)):
                raise TimeoutError(f"{patterns} never appeared: {shown[-500:]!r}")
            shown += more

    def drain(self, quiet=QUIET_SECONDS):
        """Read until nothing comes, and give the time of the last byte."""
        last = perf_counter()
        while self._read(quiet):
            last = perf_counter()
        return last

    def send(self, key):
        os.write(self._descriptor, key.encode())

    def press(self, key):
        """Milliseconds until the last byte of all that the key draws, or None if it draws nothing."""
        start = perf_counter()
        self.send(key)
        return (self.drain() - start) * 1000 if self._read(NOTHING_SECONDS) else None

    def time(self, keys, before=None):
        """The first keys of a cycle that draw something: an arrow at the edge of the map does not."""
        times = []
        for key in islice(cycle(keys), 2 * PRESSES):
            if before:
                self.press(before)
            times += filter(None, [self.press(key)])
            if len(times) == PRESSES:
                return times
        raise TimeoutError(f"Most of {keys} drew nothing.")


@contextmanager
def on_terminal(*command):
    near, far = pty.openpty()
    termios.tcsetwinsize(far, WINDOW)
    with TemporaryDirectory() as data:
        environment = INHERITED | {
            "WARLOG_DATA": data,
            "TERM": "xterm-256color",
            "COLORTERM": "truecolor",
            "PYTHONUTF8": "1",
            "LINES": str(WINDOW[0]),
            "COLUMNS": str(WINDOW[1]),
        }
        process = subprocess.Popen(command, stdin=far, stdout=far, stderr=far, env=environment)
        os.close(far)
        try:
            yield Window(near)
        finally:
            process.kill()
            process.wait()
            os.close(near)


def ms_to_exit(*command):
    start = perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, env=INHERITED, check=True)
    return (perf_counter() - start) * 1000


def ms_to_show(command, patterns):
    start = perf_counter()
    with on_terminal(*command) as window:
        window.wait_for(*patterns)
        return (perf_counter() - start) * 1000


def start_up():
    rounds = [
        {
            "python_start_ms": ms_to_exit(sys.executable, "-c", "pass"),
            "help_ms": ms_to_exit(*WARLOG, "--help"),
            "menu_ms": ms_to_show(WARLOG, ["Play against bots", "Quit", "Alaska"]),
            "first_board_ms": ms_to_show(PLAY, BOARD),
        }
        for _ in range(STARTS)
    ]
    return {name: median(each[name] for each in rounds) for name in rounds[0]}


def percentiles(name, times):
    return {f"{name}_p50_ms": median(times), f"{name}_p95_ms": quantiles(times, n=20, method="inclusive")[-1]}


def playing(name, *options):
    """Steps of the cursor, and the choice of a source, which dims the rest of the map and shows the odds."""
    with on_terminal(*PLAY, *options) as window:
        window.wait_for(*BOARD)
        window.drain(0.7)
        steps = window.time([LEFT] * 3 + [DOWN] + [RIGHT] * 3 + [UP])
        window.press(TAB)
        window.send(ENTER)
        window.wait_for("ATTACK")
        window.drain(0.3)
        selections = window.time([TAB], before=BACKSPACE)
    return percentiles(f"{name}_cursor", steps) | percentiles(f"{name}_select", selections)


def replaying():
    with on_terminal(*WARLOG, "replay", REPLAY, "--at", "200") as window:
        window.wait_for("REPLAY", "•")  # the key moments have been found
        window.drain(0.3)
        return percentiles("replay_step", window.time([RIGHT]))


FOLD = """
import gc, pathlib, sys
from warlog.cli.main import OBJECTS_BETWEEN_COLLECTIONS
from warlog.log.replay_file import read_replay
from warlog.rules.fold import apply
gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
state = None
for sealed in read_replay(pathlib.Path(sys.argv[1])).records:
    state = apply(state, sealed.record.events)
"""


def opening(path):
    """From starting a process until a key is answered, against a process that reads the file and folds it."""

    def answering():
        start = perf_counter()
        with on_terminal(*WARLOG, "replay", path) as window:
            window.wait_for("REPLAY")
            window.send(RIGHT)
            window.wait_for(rf" {FIRST_MOVE}/\d")
            return (perf_counter() - start) * 1000

    pairs = [(answering(), ms_to_exit(sys.executable, "-c", FOLD, path)) for _ in range(2)]
    return {
        "open_replay_vs_fold": median(ours / plain for ours, plain in pairs),
        "open_replay_ms": median(ours for ours, _ in pairs),
        "plain_fold_ms": median(plain for _, plain in pairs),
    }


def measure() -> dict[str, float]:
    with TemporaryDirectory() as folder:
        largest = Path(folder, "largest.toml")
        largest.write_text(to_toml(lattice(40, 25)), encoding="utf-8")
        return start_up() | playing("classic") | playing("largest_map", "--map", largest) | replaying()


if __name__ == "__main__":
    for name, figure in measure().items():
        print(f"{name:28}{figure:8.1f}")
