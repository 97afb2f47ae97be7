"""A lobby of up to eight: its warnings, the bots that even the teams, hints, and long clocks."""

import pytest
from attrs import evolve as replace

from tests.client.scenes import BOARD, scene, state_of
from tests.client.test_plain_group import at_keyboard, live, says  # noqa: F401
from tests.client.tui.driver import at_table, launcher_in
from tests.rules.tables import NAMES, Table
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.lobby.headcount import bots_to_even_teams, map_warning, uneven_teams
from warlog.client.presentation.lobby.presets import options_summary
from warlog.client.presentation.text.crowding import crowding_warning
from warlog.client.presentation.text.durations import duration_text
from warlog.maps import load_map
from warlog.protocol.plan import Plan
from warlog.rules import commands as c
from warlog.rules.lobby import plan_seats
from warlog.rules.settings import BotLevel, Settings
from warlog.rules.update import updated

ISLES = load_map("isles").board


def lobby_of(people, board, **options):
    table = Table(people=8, board=board)
    for name in NAMES[:people]:
        table.do(None, c.Join(name, b""))
    return updated(table.state, settings=Settings(**options), starts_when_full=False)


@pytest.mark.parametrize(("teams", "people", "bots"), [(2, 5, 1), (2, 6, 0), (4, 5, 3), (3, 7, 0), (2, 1, 0)])
def test_bots_are_offered_only_where_they_make_the_teams_equal(teams, people, bots):
    state = lobby_of(people, teams=teams, board=BOARD)

    assert bots_to_even_teams(state) == bots
    assert bool(uneven_teams(state)) == bool(bots or people == 7)


def test_a_small_map_is_warned_of_by_those_who_are_seated():
    assert not map_warning(lobby_of(5, board=ISLES)) and not crowding_warning(BOARD, 8)
    assert "Try the classic map" in map_warning(lobby_of(6, board=ISLES))


def test_the_classic_map_of_an_older_game_is_still_the_usual_one():
    older = updated(lobby_of(2, board=BOARD), board=replace(BOARD, missions=BOARD.missions[:-2]))

    assert options_summary(older) == "the usual map and rules"


def test_long_clocks_are_told_in_hours_and_warn_in_good_time():
    told = [duration_text(seconds) for seconds in (90, 900, 3_600, 28_799, 86_400)]
    assert told == ["90 seconds", "15 minutes", "1 hour", "7 hours 59 minutes", "1 day"]
    for clock, warns_at in ((30, 10), (86_400, 4_320)):
        state = state_of(scene(turn_seconds=clock))
        views = (GameView(state, None, 0, seconds_left=left) for left in (warns_at, warns_at + 1))
        assert [view.is_short_of_time for view in views] == [True, False]


async def test_one_key_evens_the_teams_even_if_it_is_pressed_twice(data):
    launcher = launcher_in(data)
    plan = Plan(ISLES, Settings(teams=2), plan_seats(3, [BotLevel.EASY] * 4), starts_when_full=False)
    async with at_table(launcher, launcher.start(plan, ["Ann"], hosted=True)) as ann:
        await ann.sees("2 teams take 4, 6 or 8 players, not 5. e adds a bot.")
        await ann.press("e", "e", "up")
        await ann.sees("with these 6 players", "Under 4 territories each", "Trench")
        await ann.settles()

        assert sum(not seat.is_open for seat in ann.state.seats) == 6


async def test_a_host_types_hints_for_one_seat_and_reads_the_rules(live, says):  # noqa: F811
    game = await live.new_game(3)
    ann = await live.join(game, "Ann", "host")
    await live.join(game, "Bob")
    typist = at_keyboard(live, ann)
    for line in ("hints", "hints bo", "players", "hints Bob off", "set trench on", "rules"):
        typist.enter(line)

    await says("Type it as: hints NAME [off]")
    await says("The host gave Bob hints")
    await says("Bob: has hints")
    await says("The host took hints away from Bob")
    await says("Trench: You attack only from land")
