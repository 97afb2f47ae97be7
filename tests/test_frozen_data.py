"""A data folder of each released format must open whole. Add one for a new format; never edit the old."""

import json
import shutil
from hashlib import sha256
from pathlib import Path

import pytest

from tests.cli.in_process import warlog

FROZEN = Path(__file__).parent / "frozen"
FOLDERS = sorted(FROZEN.glob("data-*"))
SEALS = {
    "data-1": "c41a3e15094f1b8926669fcf60199055acdcf6e3a69a1f157a55a456d06ce0e3",
    "data-2": "ba8843fe4be9fa61aef47ccbb8c46219b29c23d97cb616e9f11a3e7a03091c8c",
    "data-3": "8135a2701871d7f242c63979d9006acbf9adb306886aacfde0a8b85cfb3756b6",
    "rematch-1.1.sqlite3": "05dc8c7eb42d156452cc37faf7a5c3c5a4eed9c58bcd32ced2d579ec4c9be6b9",
}


def seal_of(path):
    files = sorted((file for file in [path, *path.rglob("*")] if file.is_file()), key=Path.as_posix)
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def test_nothing_frozen_has_changed():
    assert {path.name: seal_of(path) for path in FROZEN.iterdir()} == SEALS


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_finished_games_audit_and_the_unfinished_one_plays_on(folder, data, cli):
    shutil.copytree(folder, data)
    games = json.loads(cli("games", "--json")[1])
    assert sorted(game["stage"] for game in games) == ["over", "playing"]

    out = warlog("resume", "--bind", "127.0.0.1", "--port", "0", typed="resign\n")
    assert "Your turn, Ann." in out and "Mission: " in out

    for game in games:
        levels = json.loads(cli("audit", game["game"], "--json")[1])["levels"]
        assert [level["status"] for level in levels] == ["passed"] * 5


def test_merged_spellings_still_count(data, cli):
    shutil.copytree(FROZEN / "data-2", data)
    players = json.loads(cli("standings", "--json")[1])["players"]
    assert [(player["name"], player["wins"]) for player in players] == [("expert bot", 1), ("Annie", 0)]


def test_the_group_an_added_map_and_a_whisper_are_still_there(data, cli):
    shutil.copytree(FROZEN / "data-3", data)
    people = json.loads(cli("group", "--json")[1])["people"]
    assert [(person["name"], len(person["devices"])) for person in people] == [("Ann", 1), ("Bob", 1)]
    assert json.loads(cli("map", "check", "town", "--json")[1])["shapes"] == 32
    assert "Leave the north to me" in cli("export", "tgzq7fxy", "--json")[1]
