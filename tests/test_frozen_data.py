"""A data folder of each released format must open whole. Add one for a new format; never edit the old."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

FOLDERS = sorted((Path(__file__).parent / "frozen").iterdir())


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_finished_games_audit_and_the_unfinished_one_plays_on(folder, data, cli):
    shutil.copytree(folder, data)
    games = json.loads(cli("games", "--json")[1])
    assert sorted(game["stage"] for game in games) == ["over", "playing"]

    command = [sys.executable, "-m", "warlog.cli", "resume", "--bind", "127.0.0.1", "--port", "0"]
    resumed = subprocess.run(command, input="resign\n", capture_output=True, encoding="utf-8", timeout=120)
    assert (resumed.returncode, resumed.stderr) == (0, "")
    assert "Your turn, Ann." in resumed.stdout and "Mission: " in resumed.stdout

    for game in games:
        levels = json.loads(cli("audit", game["game"], "--json")[1])["levels"]
        assert [level["status"] for level in levels] == ["passed"] * 5
