import json
import re
import shutil
import time
from functools import cache
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest
from attrs import evolve as replace

from tests.client.tui.driver import at_table, launcher_in, running
from tests.review.games import Game
from tests.server.live import live_server
from warlog.bots import View
from warlog.bots.simple import EasyBot
from warlog.client.data.folder import Home
from warlog.client.net.requests import standings_at
from warlog.client.presentation.core.results import ranking
from warlog.local.launcher import LocalLauncher
from warlog.local.standings import LocalStandings
from warlog.log.replay_file import write_replay
from warlog.log.timeline import Timeline
from warlog.maps import classic
from warlog.projections.standings import cached
from warlog.projections.standings.table import Standings
from warlog.protocol.plan import Plan
from warlog.rules import commands as c
from warlog.rules.choices import Choices
from warlog.rules.lobby import plan_seats
from warlog.rules.settings import BotLevel, Settings, Setup

REPLAYS = Path(__file__).parents[2] / "replays"
THREE = ("Ann", "Bob", "Cy")


def play_turns(game, turns):
    """As `easy` would, which is quick."""
    end, bot, rng = game.state.turns + turns, EasyBot(), Random(1)
    while game.state.turns < end:
        seat = game.state.position.turn
        game.do(seat, bot.choose(View(game.state, seat, rng)))
    return game


@cache
def unseeded(number, names, winner, bots=(), time=None, **options):
    """A game that counts. After one round, the others resign in the order of their seats."""
    plan = Plan(classic(), Settings(setup=Setup.AUTO, **options), plan_seats(len(names), bots))
    game = Game(plan, names, number, 1_000 * number if time is None else time)
    return play_turns(game, len(plan.seats)).ended(winner)


def drawn(number, names, resigning=(), **options):
    """Nobody attacks, so those who were dealt the most land are level after the last round."""
    plan = Plan(classic(), Settings(setup=Setup.AUTO, max_rounds=2, **options), plan_seats(len(names), ()))
    game = Game(plan, names, number, 1_000 * number)
    for seat in resigning:
        game.do(seat, c.Resign())
    while not game.state.outcome:
        game.do(seat := game.state.position.turn, Choices(game.state, seat).passive())
    assert not game.state.winners
    return game


@pytest.fixture
def keep(data):
    (data / "replays").mkdir(parents=True)
    return lambda records, name=None: write_replay(
        data / "replays" / f"{name or records[0].record.events[0].game}.warlog", records
    )


@pytest.fixture
def table(cli):
    def players(*flags):
        status, out, _ = cli("standings", "--json", *flags)
        assert status == 0
        return {player.pop("name"): player for player in json.loads(out)["players"]}

    return players


def score(players):
    return {name: (player["games"], player["wins"]) for name, player in players.items()}


def test_wins_ratings_streaks_and_head_to_head(keep, table, cli):
    for number, winner in enumerate([1, 0, 0, 0], 1):
        keep(unseeded(number, THREE, winner))

    players = table()

    assert score(players) == {"Ann": (4, 3), "Bob": (4, 1), "Cy": (4, 0)}
    assert next(iter(players)) == "Ann"
    assert [players[name]["streak"] for name in THREE] == [3, -3, -4]
    assert any(player["luck"] for player in players.values())
    assert abs(sum(player["luck"] for player in players.values())) <= 1
    assert "3–1 v Bob" in cli("standings")[1]


def test_a_draw_is_no_win_and_a_loss_only_for_those_who_were_out(keep, table, cli):
    keep(unseeded(1, THREE, 0))
    before = table()
    keep(drawn(2, THREE, resigning=[2]).records)

    players, page = table(), cli("standings")[1]

    assert score(players) == {"Ann": (2, 1), "Bob": (2, 0), "Cy": (2, 0)}
    assert [players[name]["streak"] for name in THREE] == [0, 0, -2]
    assert all(players[name]["rating"] == before[name]["rating"] for name in THREE)
    assert page.count("drew") == 2 and "lost 0" not in page and "lost 1" not in page
    assert "2–0 v Cy, 1–0 v Bob" in page


def test_the_result_card_and_head_to_head_agree_on_who_was_level(keep, data):
    game = drawn(1, (*THREE, "Di"))
    keep(game.records)
    timeline = Timeline(sealed.record for sealed in game.records)
    view = SimpleNamespace(state=game.state, feed=SimpleNamespace(timeline=timeline))

    card = {game.state.name_of(seat): place for place, seat in ranking(view)}

    assert list(card.values()) == [1, 1, 3, 3]
    for player in LocalStandings(Home(data)).table().players:
        own = card[player.name]
        assert (player.streak, player.rating) == (0, 1000)
        assert set(player.head_to_head) == {
            (rival, own < place, own > place) for rival, place in card.items() if place != own
        }


def test_the_page_explains_each_column_and_cuts_no_name(keep, cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    keep(unseeded(1, ("語" * 20, "Bob"), 0))

    page = cli("standings")[1]

    headings = page.splitlines()[0].split()
    assert headings == ["rating", "games", "wins", "dice", "streak", "best"]
    assert all(re.search(rf"^  {heading}  +[A-Z].*\. *$", page, re.MULTILINE) for heading in headings)
    assert "…" not in page and "luck" not in page.lower()


def test_what_does_not_count(keep, table, data):
    keep(game := unseeded(1, THREE, 0))
    keep(game, "a copy")
    keep(unseeded(2, THREE, 0)[:-1], "cut short")
    keep(Game(Plan(classic(), Settings(), plan_seats(3, ())), THREE, 3).do(None, c.Abandon()).records)
    plan = Plan(classic(), Settings(setup=Setup.AUTO), plan_seats(3, ()))
    keep(play_turns(Game(replace(plan, seed=4), THREE, 4), 3).ended())
    keep(play_turns(Game(replace(plan, is_private=True), THREE, 5), 3).ended())
    shutil.copy(REPLAYS / "fork.warlog", data / "replays")
    (data / "replays" / "notes.warlog").write_text("not a game", encoding="utf-8")

    assert score(table()) == {"Ann": (1, 1), "Cy": (1, 0), "Bob": (1, 0)}


@pytest.mark.parametrize(("setup", "turns"), [(Setup.DRAFT, 0), (Setup.AUTO, 0), (Setup.AUTO, 2)])
def test_resigning_in_the_setup_or_the_first_round_changes_nobody_s_streak(keep, table, setup, turns):
    keep(unseeded(1, THREE, 0))
    before = table()

    plan = Plan(classic(), Settings(setup=setup), plan_seats(3, ()))
    keep(play_turns(Game(plan, THREE, 2), turns).ended(1))

    assert table() == before


def test_bots_are_rated_by_level_and_a_team_wins_together(keep, data):
    keep(unseeded(1, ("Ann", "normal bot"), 0, (BotLevel.NORMAL,) * 2, teams=2))
    keep(unseeded(2, ("Ann",), 1, (BotLevel.HARD, BotLevel.HARD, BotLevel.EASY)))

    players = LocalStandings(Home(data)).table().players

    assert {(each.name, each.is_bot): (each.games, each.wins) for each in players} == {
        ("Ann", False): (2, 1),
        ("normal bot", False): (1, 0),
        ("normal bot", True): (1, 1),
        ("hard bot", True): (1, 1),
        ("easy bot", True): (1, 0),
    }


def test_a_seat_that_changed_hands_counts_for_whoever_played_most_of_it(keep, table):
    for number, turns_before in ((1, 0), (2, 9)):
        game = Game(
            Plan(classic(), Settings(setup=Setup.AUTO), plan_seats(2, [BotLevel.EASY])), THREE[:2], number
        )
        play_turns(game, turns_before).do(None, c.RequestSeat("Zoe", 2))
        keep(play_turns(game.do(None, c.AnswerSeatRequest(game.state.seq, True)), 3).ended(2))

    assert score(table())["Zoe"] == score(table())["easy bot"] == (1, 1)


def test_two_spellings_are_merged_and_parted_again(keep, table, cli):
    keep(unseeded(1, ("Ann", "Bob"), 1))
    keep(unseeded(2, ("ann", "Bobby"), 1))
    apart = table()

    assert score(table("--merge", "bobby", "Bob")) == score(table()) == {"Bob": (2, 2), "Ann": (2, 0)}
    assert table("--part", "Bobby") == apart
    assert cli("standings", "--merge", "Rob", "Bob")[0] == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_spellings_that_were_edited_by_hand_give_clean_names(keep, table, data, encoding):
    keep(unseeded(1, ("Ann", "Bob"), 1))
    written = '{"BOB": "Jürgen\\u001b[2J\\n' + "x" * 999 + '", "ann": "\\u0007"}'
    (data / "spellings.json").write_text(written, encoding=encoding)

    assert set(table()) == {"Ann", "Jürgen xxxxxxxxxxxxx"}


@pytest.mark.parametrize("written", ['{"bob": 1}', '{"bob": ' + "[" * 9000, '{"bob": "\\ud800"}'], ids=len)
def test_spellings_that_cannot_be_read_are_named(cli, data, written):
    data.mkdir(exist_ok=True)
    (data / "spellings.json").write_text(written, encoding="utf-8")

    status, _, err = cli("standings")
    assert status == 2 and "spellings.json cannot be read" in err


def test_it_is_a_projection_that_reads_each_game_once(keep, table, data, monkeypatch):
    read, result_of = [], cached.result_of
    monkeypatch.setattr(cached, "result_of", lambda log: read.append(1) or result_of(log))
    for number in (1, 2, 5, 3):  # the last was played before the one before it
        keep(unseeded(number, THREE, number % 3))
        kept = table()
    assert len(read) == 4

    (data / "cache" / "standings").write_bytes(b"damaged")
    assert table() == kept
    (data / "replays" / "game5.warlog").unlink()
    assert table()["Ann"]["games"] == 3


def test_adding_a_game_rates_only_that_game_and_gives_the_table_of_a_rebuild(keep, data, monkeypatch):
    for number in (1, 2, 3):
        keep(unseeded(number, THREE, number % 3))
    LocalStandings(Home(data)).table()
    keep(unseeded(5, THREE, 2))
    rated, add = [], Standings.add
    monkeypatch.setattr(Standings, "add", lambda self, result: rated.append(result.game) or add(self, result))

    longer = LocalStandings(Home(data)).table()

    assert rated == ["game5"]
    shutil.rmtree(data / "cache")
    assert LocalStandings(Home(data)).table() == longer


def test_a_name_is_no_formula_in_csv(keep, cli):
    keep(unseeded(1, ("=1+1", "Bob"), 0))

    assert cli("standings", "--csv")[1].splitlines()[1].startswith("'=1+1,1,1,")


async def test_a_server_gives_its_own_table(keep, data):
    keep(unseeded(1, THREE, 0))
    own = LocalLauncher(Home(data))
    async with (
        live_server(data / "server", get_standings=own.standings) as live,
        live.venue("guest").link() as link,
    ):
        assert await standings_at(link) == own.standings()


async def test_the_lobby_has_tonight_s_score_and_the_menu_the_table(keep, data):
    now = round(time.time() * 1000)
    for number, hours_ago in enumerate((30, 3, 1), 1):
        keep(unseeded(number, ("Ann", "Bob"), 0, time=now - hours_ago * 3_600_000))
    launcher, plan = launcher_in(data), Plan(classic(), Settings(), plan_seats(3, ()))
    async with at_table(
        launcher, launcher.start(replace(plan, starts_when_full=False), ["Ann", "Bob"], hosted=True)
    ) as ann:
        await ann.sees("Tonight: Ann 2, Bob 0")
    async with running(launcher, lambda app: app.flows.menu()) as ann:
        await ann.click_text("Standings")
        await ann.sees("won 3", "Ratings by game")
