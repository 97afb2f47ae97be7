"""Threads that are the first to need the odds cannot deadlock over importing them."""

import subprocess
import sys

import pytest

from tests.server.live import PATIENCE

# It fails if a module of the odds is asked for before their package, which is what allows a deadlock.
SCRIPT = """
import asyncio, sys
from pathlib import Path
from warlog.client.presentation.replay.playback import Playback
from warlog.client.tui.palette import Look
from warlog.client.tui.screens import pages
from warlog.log.replay_file import read_replay
from warlog.log.timeline import Timeline

def check(event, arguments):
    if event == "import" and arguments[0].startswith("warlog.odds."):
        assert "warlog.odds" in sys.modules, arguments[0]

async def analyse():
    playback = Playback(None, timeline, 0)
    await asyncio.gather(playback.win_chances.catch_up(), playback.find_moments())

async def report():
    await pages.report(timeline, None, Look())

timeline = Timeline()
for sealed in read_replay(Path(sys.argv[1])).records:
    timeline.append(sealed.record)
assert "warlog.odds" not in sys.modules
sys.addaudithook(check)
asyncio.run(globals()[sys.argv[2]]())
"""


@pytest.mark.parametrize("job", ["analyse", "report"])
def test_a_replays_threads_start_from_the_package(request, job):
    game = request.config.rootpath / "replays" / "fair-deal.warlog"

    subprocess.run([sys.executable, "-c", SCRIPT, game, job], timeout=PATIENCE, check=True)
