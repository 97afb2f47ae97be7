"""The commands that play and read games, in plain text."""

import json
import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.cli.in_process import warlog
from warlog.log.replay_file import read_replay

CLASSIC = Path(__file__).parents[2] / "replays" / "classic.warlog"
QUICK = ("--seed", "1", "--setup", "auto", "--bot-delay", "0", "--bot-level", "easy")


def game_in(output):
    return re.search(r"Game (\w+)\.", output)[1]


def test_a_turn_in_plain_text_then_leaving_and_resuming(cli):
    opening = warlog("play", *QUICK, "--name", "Ann", typed="undo\n")
    assert "Your turn, Ann." in opening and "Nothing to undo" in opening and "`warlog resume`" in opening
    own = re.search(r"You: [^[]+\[(\w+)\]", opening.split("You got")[1])[1]
    game = game_in(opening)

    status, out, err = cli("export", game, "--json")
    assert (status, out) == (1, "") and "not over" in err

    resumed = warlog("resume", typed=f"p {own} 1\nundo\np {own}\nhint\nend\nend\nundo\n")
    for line in ("You placed 1 on", "You undid a move.", "(win ", "Hint: ", "Fortify:", "Round 2."):
        assert line in resumed
    assert "\x1b" not in opening + resumed
    assert [entry["game"] for entry in json.loads(cli("games", "--json")[1])] == [game]


def test_a_seed_repeats_a_game_and_its_log_says_so(cli, tmp_path):
    runs = [warlog("play", "--humans", 0, "--max-rounds", 3, *QUICK) for _ in range(2)]
    first, second = (json.loads(cli("replay", game_in(run), "--json")[1]) for run in runs)
    assert first == second and first["winner"].startswith("Bot-")
    assert "seed 1" in cli("audit", game_in(runs[0]))[1]

    assert cli("export", game_in(runs[0])[:6], "-o", tmp_path / "game.warlog")[0] == 0
    lines = [json.loads(line) for line in cli("export", game_in(runs[0]), "--json")[1].splitlines()]
    in_file = [(s.record.seq, s.hash.hex()) for s in read_replay(tmp_path / "game.warlog").records]
    assert [(line["seq"], line["hash"]) for line in lines] == in_file


def test_two_people_share_a_plain_keyboard():
    out = warlog("play", "--humans", 2, "--name", "Ann", "--name", "Bob", *QUICK, typed="resign\n")
    resigned, winner = re.search(r"(\w+) resigned\.\n(\w+) won", out).groups()
    assert {resigned, winner} == {"Ann", "Bob"}
    assert "The audit passed." in out


def test_a_fork_from_the_command_line_audits_by_itself(cli):
    out = warlog("fork", CLASSIC, "--at", 100, "--human", 1, "--bot-delay", 0, typed="resign\n")
    assert "You joined as Bot-" in out
    status, audit, _ = cli("audit", game_in(out))
    assert status == 0 and "at record 100" in " ".join(audit.split())


def test_replay_in_plain_text_and_json(cli):
    last = len(read_replay(CLASSIC).records) - 1
    end = json.loads(cli("replay", CLASSIC, "--at", "end", "--json")[1])
    assert end["seq"] == last and {land["owner"] for land in end["territories"].values()} == {end["winner"]}
    middle = json.loads(cli("replay", CLASSIC, "--at", 50, "--json")[1])
    assert (middle["seq"], middle["winner"], len(middle["territories"])) == (50, None, 42)
    assert f"{end['winner']} won" in warlog("replay", CLASSIC)
    stepped = warlog("replay", CLASSIC, typed="50\nnext\nback\nmoments\n")
    assert stepped.count(f"Record 50 of {last}") == 2 and "\n51. " in stepped and "eliminated" in stepped


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["play", "--bots", 8], "2 to 8 players, not 9"),
        (["play", "--bots", -1, "--humans", 4], "negative"),
        (["play", "--bots", 1, "--mode", "mission"], "3 to 8 players"),
        (["play", "--max-rounds", 0], "round limit"),
        (["play", "--bot-delay", "nan"], "bot delay"),
        (["play", "--map", "atlantis"], "atlantis"),
        (["play", "--name", "x" * 21], "1 to 20 characters"),
        (["play", "--name", "Ann", "--name", "Bob"], "Add --humans 2"),
        (["play", "--cards", "some"], "--cards"),
        (["host", "--bind", "127.0.0.1", "--seed", 1], "never takes --seed"),
        (["host", "--bind", "127.0.0.1", "--players", 3, "--bots", 3], "no seat for you"),
        (["join", "ftp://127.0.0.1"], "not an address"),
        (["replay", "nothing"], "neither a file nor a stored game"),
        (["replay", CLASSIC, "--at", 10**6], "--at takes a record from 0"),
        (["fork", CLASSIC, "--at", 100, "--human", "Zed"], "not in the game"),
        (["fork", CLASSIC, "--at", 100, "--port", 0], "Add --host"),
        (["replay", CLASSIC, "--at", "", "--json"], "--at takes"),
        (["replay", "x" * 300], "cannot be read|is not a file"),
        (["export", "abc"], "-o FILE or --json"),
        (["resume"], "no unfinished game"),
        (["hots"], 'Did you mean "host"'),
        ([], "needs a terminal"),
    ],
)
def test_bad_usage_is_a_sentence_and_status_2(cli, arguments, cause):
    status, out, err = cli(*arguments)
    assert (status, out) == (2, "")
    assert re.search(cause, err) and err.count("\n") == 1


def test_flags_may_come_before_a_command_or_its_subcommand(cli, data):
    assert cli("--data", data, "odds", "--json", "damage", 1, 1) == cli("odds", "damage", 1, 1, "--json")


@pytest.mark.skipif(sys.platform != "linux", reason="it moves the user's data folder by XDG_DATA_HOME")
def test_an_empty_data_variable_means_the_default_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("WARLOG_DATA", "")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    monkeypatch.chdir(tmp_path)
    warlog("play", *QUICK)
    assert [path.name for path in tmp_path.iterdir()] == ["share"]


def test_resuming_says_what_is_damaged(cli, data):
    game = game_in(warlog("play", *QUICK, "--name", "Ann", typed="undo\n"))
    with closing(sqlite3.connect(next(data.glob("local/*.sqlite3")))) as store, store:
        store.execute("DROP TRIGGER records_never_change")
        store.execute("UPDATE records SET hash = zeroblob(32) WHERE seq = 3")
    assert "On its computer, `warlog audit` says where" in cli("resume", "--plain")[2]
    next(data.glob("tickets/*.host")).write_bytes(b"cut")
    assert f"Game {game} is unfinished, but its key" in cli("resume", "--plain")[2]
