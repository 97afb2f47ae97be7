"""Ann and Cy against Bob and Di, and how teams are made."""

import pytest
from attrs import evolve as replace

from tests.rules.scenes import (
    ANN,
    ARGENTINA,
    BOB,
    BRAZIL,
    CAV,
    CY,
    DI,
    EGYPT,
    ICELAND,
    INF,
    JAPAN,
    NORTH_AFRICA,
    PERU,
    VENEZUELA,
    by_seat,
    given,
    only,
)
from tests.rules.tables import NAMES, Table, ring
from warlog.rules import commands as c, events as e
from warlog.rules.errors import Refusal
from warlog.rules.goals import income_of
from warlog.rules.lobby import ready_to_start
from warlog.rules.redact import view
from warlog.rules.settings import FortifyMode, Mode
from warlog.rules.state import Ending


def teams(land, rules=(), **fields):
    return given(land, players=4, rules={"teams": 2, **dict(rules)}, **fields)


def refused(table, seat, command):
    with pytest.raises(Refusal) as caught:
        table.do(seat, command)
    return caught.value.message


@pytest.mark.parametrize(("count", "players"), [(2, 4), (2, 6), (3, 6)])
def test_seats_are_dealt_round_the_teams_and_turns_alternate(count, players):
    orders = set()
    for secret in range(12):
        state = Table(players, teams=count, secret=secret).start().state
        assert [seat.team for seat in state.seats] == [seat % count for seat in range(players)]
        turns = [seat % count for seat in state.position.order]
        assert turns == turns[:count] * (players // count) and len(set(turns)) == count
        orders.add(state.position.order)
    assert len(orders) > 4


def test_people_choose_their_team_and_the_rest_fill_up():
    table = Table(3, bots=1, teams=2)
    for name in NAMES[:3]:
        table.join(name)
    table.do(ANN, c.ChooseTeam(1))
    table.do(CY, c.ChooseTeam(1))

    assert refused(table, BOB, c.ChooseTeam(1)) == "Team B is full."
    assert refused(table, BOB, c.ChooseTeam(2)) == "This game has only 2 teams."
    assert only(e.TeamsFormed, table.do(None, c.Start())).teams == (1, 0, 1, 0)


def test_a_choice_of_team_goes_with_its_player_and_with_the_option():
    table = Table(6, teams=3)
    for seat in (ANN, BOB):
        table.join(NAMES[seat])
        table.do(seat, c.ChooseTeam(2))
    table.do(ANN, c.Leave())
    assert [seat.team for seat in table.state.seats[:2]] == [None, 2]
    table.do(None, c.Configure(replace(table.state.settings, teams=None)))
    assert {seat.team for seat in table.state.seats} == {None}
    assert refused(table, BOB, c.ChooseTeam(0)) == "This game has no teams."


def test_a_table_that_cannot_be_played_does_not_start_and_says_why():
    table = Table(6, teams=2)
    for seat in range(5):
        table.join(NAMES[seat])
    for seat in range(3):
        table.do(seat, c.ChooseTeam(0))
    assert refused(table, None, c.Start()) == "2 teams take 4, 6 or 8 players, not 5."
    table.do(None, c.ClearSeat(5))
    assert not ready_to_start(table.state)
    table.do(4, c.Leave())
    assert refused(table, None, c.Start()) == "Team A has 3 players, so one must change teams."
    missions = replace(table.state.settings, mode=Mode.MISSION)
    assert refused(table, None, c.Configure(missions)).startswith("Missions cannot be combined with teams.")
    odd = c.Configure(replace(table.state.settings, land_to_win=51), ring(9))
    assert "a team starts with 5 territories, which would win" in refused(table, None, odd)


def test_teammates_cannot_attack_each_other():
    scene = teams({BRAZIL: (ANN, 5), PERU: (CY, 1)})
    assert scene.refuses(c.Blitz(BRAZIL, PERU)) == scene.refuses(c.Attack(BRAZIL, PERU, 1)) == "teammate"


def test_armies_placed_on_a_teammates_land_are_theirs():
    scene = teams({BRAZIL: (ANN, 1)}, to_place=3)
    scene.when(c.Place(JAPAN, 3))
    assert (scene.position.army_total(ANN).seen, scene.position.army_total(CY).seen) == (1, 4)
    assert scene.refuses(c.Fortify(JAPAN, BRAZIL, 1)) == "not_yours"


@pytest.mark.parametrize("fortify", FortifyMode)
def test_you_fortify_into_a_teammates_land_but_not_through_it(fortify):
    land = {PERU: (ANN, 5), BRAZIL: (CY, 1), NORTH_AFRICA: (ANN, 1), EGYPT: (CY, 1)}
    scene = teams(land, {"fortify": fortify})
    for beyond in (NORTH_AFRICA, EGYPT):
        assert scene.refuses(c.Fortify(PERU, beyond, 1)) in ("not_connected", "not_adjacent")
    scene.when(c.Fortify(PERU, BRAZIL, 4))
    assert (scene.position.owners[BRAZIL], scene.position.armies[BRAZIL]) == (CY, 5)


@pytest.mark.parametrize(
    ("holders", "incomes"),
    [((ANN, CY, CY, CY), (3, 5)), ((ANN, ANN, CY, CY), (5, 3)), ((ANN, ANN, CY, BOB), (3, 3))],
)
def test_a_shared_continent_pays_whoever_has_most_of_it_or_moves_earlier(holders, incomes):
    land = zip((PERU, BRAZIL, VENEZUELA, ARGENTINA), holders, strict=True)
    scene = teams({territory: (holder, 1) for territory, holder in land}, turn=DI)
    assert (income_of(scene.state, ANN), income_of(scene.state, CY)) == incomes
    assert only(e.ArmiesGranted, scene.when(c.EndTurn(), by=DI)).armies == incomes[0]


def test_teammates_see_each_others_cards():
    state = teams({BRAZIL: (ANN, 1)}, hands={CY: INF[:1], BOB: CAV[:1]}).state
    assert view(state, ANN).position.hands[BOB : CY + 1] == ((None,), (INF[0],))
    assert view(state, DI).position.hands[BOB : CY + 1] == ((CAV[0],), (None,))


def test_a_team_wins_together_with_those_who_are_out():
    scene = teams({BRAZIL: (ANN, 1)})
    for seat in (CY, BOB):
        scene.when(c.Resign(), by=seat)
        assert scene.outcome() is None
    scene.when(c.Resign(), by=DI)
    assert (scene.outcome(), scene.state.winners) == ((ANN, Ending.LAST_PLAYER), (ANN, CY))


def test_capitals_count_for_the_team():
    capitals = by_seat({ANN: BRAZIL, BOB: PERU, CY: JAPAN, DI: EGYPT}, None)
    land = {BRAZIL: (ANN, 3), EGYPT: (CY, 1)}
    scene = teams(land, {"mode": Mode.CAPITAL}, capitals=capitals, capitals_revealed=True)
    scene.when(c.Attack(BRAZIL, PERU, 1), dice=[6, 1])
    assert (scene.outcome(), scene.state.winners) == ((ANN, Ending.CAPITALS), (ANN, CY))


def test_the_round_limit_counts_the_teams_total():
    others = [t for t in range(42) if t != ICELAND]
    land = dict.fromkeys(others[:11], (ANN, 1)) | dict.fromkeys(others[11:22], (CY, 1)) | {JAPAN: (CY, 1)}
    scene = teams(land, {"max_rounds": 1}, turn=DI)
    assert scene.position.owners.count(BOB) > scene.position.owners.count(CY)
    scene.when(c.EndTurn(), by=DI)
    assert (scene.outcome(), scene.state.winners) == ((ANN, Ending.ROUND_LIMIT), (ANN, CY))


@pytest.mark.parametrize(
    ("percent", "held", "wins"), [(51, 21, True), (51, 20, False), (70, 29, True), (70, 28, False)]
)
@pytest.mark.parametrize("helper", [ANN, CY])
def test_the_share_of_land_that_wins_is_rounded_up(percent, held, wins, helper):
    others = [t for t in range(42) if t not in (BRAZIL, PERU, ICELAND, JAPAN)]
    land = dict.fromkeys(others[: held - 1 - (helper == CY)], (helper, 1)) | {BRAZIL: (ANN, 3)}
    scene = given(land, players=4, rules={"land_to_win": percent, "teams": 2 if helper == CY else None})
    scene.when(c.Attack(BRAZIL, PERU, 1), dice=[6, 1])
    assert scene.outcome() == ((ANN, Ending.LAND) if wins else None)
