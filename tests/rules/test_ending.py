import pytest

from tests.rules.scenes import (
    ANN,
    ARGENTINA,
    AT,
    BOARD,
    BOB,
    BRAZIL,
    CY,
    DI,
    EGYPT,
    ICELAND,
    INF,
    JAPAN,
    PERU,
    SECRET,
    VENEZUELA,
    by_seat,
    continent,
    given,
    holding,
    kinds,
    only,
)
from warlog.rules import commands as c, events as e
from warlog.rules.board import Mission
from warlog.rules.goals import current_mission, describe_mission
from warlog.rules.settings import FortifyMode, Mode
from warlog.rules.state import NEUTRAL, Ending

WIN = (6, 1)
TWENTY_FOUR, EIGHTEEN = Mission(territories=24), Mission(territories=18, armies=2)
EUROPE_AND_MORE = Mission((continent("Europe"), continent("South America")), continent_count=3)
ASIA_AND_AFRICA = Mission((continent("Asia"), continent("Africa")))
OUTSIDE = [t for t in range(42) if t not in (PERU, BRAZIL, VENEZUELA, JAPAN, ICELAND)]


def take_brazil(scene, by=ANN, source=PERU):
    return scene.when(c.Attack(source, BRAZIL, 1), by, WIN)


def spread(territories, armies=1):
    """Ann holds this many territories, Peru among them."""
    return dict.fromkeys(OUTSIDE[: territories - 1], (ANN, armies)) | {PERU: (ANN, 5)}


def hunt(seat):
    return Mission(territories=24, target=seat)


def on_mission(mission, land, rules=None, **options):
    return given(land, missions={ANN: mission}, rules={"mode": Mode.MISSION, **(rules or {})}, **options)


def test_a_game_of_two_ends_while_the_neutral_lives():
    scene = given(dict.fromkeys(range(42), (NEUTRAL, 1)) | {PERU: (ANN, 5), BRAZIL: (BOB, 1)}, players=2)
    events = take_brazil(scene)
    assert scene.outcome() == (ANN, Ending.LAST_PLAYER)
    assert only(e.GameEnded, events).outcome.secret == SECRET
    assert scene.position.armies[BRAZIL] == 1
    assert scene.refuses(c.EndTurn()) == scene.refuses(c.Say("gg")) == "game_over"


def test_an_eliminated_player_is_skipped():
    scene = given(dict.fromkeys(range(42), (CY, 1)) | {PERU: (ANN, 5), BRAZIL: (BOB, 1)})
    take_brazil(scene)
    scene.when(c.MoveIn(1))
    assert only(e.TurnStarted, scene.when(c.EndTurn())).seat == CY
    assert scene.refuses(c.Resign(), by=BOB) == "already_out"


def test_who_resigns_takes_no_more_turns_but_defends_and_leaves_cards_to_the_conqueror():
    scene = given({PERU: (ANN, 5), BRAZIL: (CY, 2), JAPAN: (BOB, 1)}, hands={CY: INF[:2]})
    assert scene.when(c.Resign(), by=CY) == [e.Resigned(CY)]
    scene.when(c.Attack(PERU, BRAZIL, 2), dice=(6, 6, 1, 1))
    assert scene.position.hands[ANN] == tuple(INF[:2])


def test_a_resigned_seat_is_skipped():
    scene = given({PERU: (ANN, 5)})
    scene.when(c.Resign(), by=BOB)
    assert only(e.TurnStarted, scene.when(c.EndTurn())).seat == CY


def test_resigning_in_the_middle_of_a_conquest_leaves_no_territory_empty():
    scene = given({PERU: (ANN, 5)})
    take_brazil(scene)
    assert e.CardDrawn not in kinds(scene.when(c.Resign()))
    assert (scene.position.armies[BRAZIL], scene.position.turn) == (1, BOB)


@pytest.mark.parametrize("mode", Mode)
def test_the_last_player_who_has_not_resigned_wins_in_every_mode(mode):
    scene = given({PERU: (ANN, 5)}, rules={"mode": mode})
    scene.when(c.Resign(), by=BOB)
    scene.when(c.Resign(), by=ANN)
    assert scene.outcome() == (CY, Ending.LAST_PLAYER)


@pytest.mark.parametrize(("territories", "armies", "winner"), [(22, 1, ANN), (20, 9, BOB), (21, 2, ANN)])
def test_at_the_round_limit_territories_count_first_and_then_armies(territories, armies, winner):
    land = dict.fromkeys(range(territories), (ANN, armies))
    scene = given(land, players=2, round=3, rules={"max_rounds": 3})
    scene.when(c.EndTurn())
    assert scene.outcome() is None
    scene.when(c.Place(41, scene.position.to_place), by=BOB)
    scene.when(c.EndTurn(), by=BOB)
    assert scene.outcome() == (winner, Ending.ROUND_LIMIT)


def test_a_full_tie_is_a_draw():
    scene = given(dict.fromkeys(range(21), (ANN, 1)), players=2, turn=BOB, rules={"max_rounds": 1})
    scene.when(c.EndTurn(), by=BOB)
    assert scene.outcome() == (None, Ending.ROUND_LIMIT)


def test_a_resigned_player_does_not_win_on_points():
    scene = given({PERU: (ANN, 5)}, turn=CY, rules={"max_rounds": 1})
    scene.when(c.Resign(), by=BOB)
    scene.when(c.EndTurn(), by=CY)
    assert scene.outcome() == (ANN, Ending.ROUND_LIMIT)


def test_the_classic_missions():
    state = given({PERU: (ANN, 1)}).state
    assert [describe_mission(state, m) for m in BOARD.missions if m.target in (None, BOB)] == [
        "hold Asia and South America",
        "hold Asia and Africa",
        "hold North America and Africa",
        "hold North America and Australia",
        "hold Europe, South America and any other continent",
        "hold Europe, Australia and any other continent",
        "hold 24 territories",
        "hold 18 territories with 2 or more armies each",
        "eliminate Bob",
    ]
    assert [m for m in BOARD.missions if m.target is not None] == [hunt(seat) for seat in range(8)]


def test_a_mission_of_continents_is_won_by_the_conquest_that_completes_it():
    land = holding(ANN, "Asia", "Africa", armies=5) | {EGYPT: (BOB, 1), PERU: (CY, 1)}
    scene = on_mission(ASIA_AND_AFRICA, land)
    events = scene.when(c.Attack(AT["Middle East"], EGYPT, 1), dice=WIN)
    assert scene.outcome() == (ANN, Ending.MISSION)
    assert only(e.GameEnded, events).outcome.missions[ANN] == ASIA_AND_AFRICA


@pytest.mark.parametrize(
    ("held", "won"),
    [(["Europe"], False), (["Europe", "Australia"], True), (["Africa", "Australia"], False)],
)
def test_any_third_continent_needs_the_two_named_ones_as_well(held, won):
    scene = on_mission(EUROPE_AND_MORE, holding(ANN, "South America", *held, armies=5) | {BRAZIL: (BOB, 1)})
    take_brazil(scene)
    assert bool(scene.outcome()) == won


@pytest.mark.parametrize(("before", "won"), [(22, False), (23, True)])
def test_twenty_four_territories(before, won):
    scene = on_mission(TWENTY_FOUR, spread(before))
    take_brazil(scene)
    assert bool(scene.outcome()) == won


@pytest.mark.parametrize(("moved", "won"), [(1, False), (2, True), (4, False)])
def test_eighteen_territories_count_once_two_armies_stand_on_each(moved, won):
    scene = on_mission(EIGHTEEN, spread(17, armies=2))
    take_brazil(scene)
    assert scene.outcome() is None
    scene.when(c.MoveIn(moved))
    assert bool(scene.outcome()) == won


@pytest.mark.parametrize("fortify", FortifyMode)
def test_a_mission_can_be_won_by_fortifying(fortify):
    scene = on_mission(EIGHTEEN, spread(17, armies=2) | {BRAZIL: (ANN, 1)}, {"fortify": fortify})
    assert e.TurnStarted not in kinds(scene.when(c.Fortify(PERU, BRAZIL, 1)))
    assert scene.outcome() == (ANN, Ending.MISSION)


def test_a_mission_can_be_won_by_placing():
    scene = on_mission(EIGHTEEN, spread(17, armies=2) | {BRAZIL: (ANN, 1)}, to_place=3)
    scene.when(c.Place(BRAZIL, 1))
    assert scene.outcome() == (ANN, Ending.MISSION)


def test_eliminating_the_target_wins_and_land_does_not():
    scene = on_mission(hunt(CY), spread(30) | {BRAZIL: (CY, 1), JAPAN: (BOB, 1)}, to_place=1)
    scene.when(c.Place(PERU, 1))
    assert scene.outcome() is None
    take_brazil(scene)
    assert scene.outcome() == (ANN, Ending.MISSION)


def test_a_mission_against_oneself_is_twenty_four_territories():
    scene = on_mission(hunt(ANN), spread(23))
    assert current_mission(scene.position, ANN) == TWENTY_FOUR
    take_brazil(scene)
    assert scene.outcome() == (ANN, Ending.MISSION)


def test_a_target_that_falls_to_another_becomes_24_territories_checked_in_ones_own_turn():
    land = spread(24) | {BRAZIL: (CY, 1), JAPAN: (BOB, 1), VENEZUELA: (DI, 5)}
    scene = on_mission(hunt(CY), land, players=4, turn=DI)
    take_brazil(scene, by=DI, source=VENEZUELA)
    scene.when(c.MoveIn(1), by=DI)
    assert (scene.outcome(), current_mission(scene.position, ANN)) == (None, TWENTY_FOUR)
    scene.when(c.EndTurn(), by=DI)
    assert scene.outcome() == (ANN, Ending.MISSION)


def with_capitals(land, **capitals):
    chosen = by_seat({ANN: PERU, BOB: BRAZIL, CY: ARGENTINA}, None)
    return given(land, rules={"mode": Mode.CAPITAL}, capitals=chosen, capitals_revealed=True, **capitals)


def test_holding_every_capital_wins():
    scene = with_capitals({PERU: (ANN, 5), ARGENTINA: (ANN, 1)})
    take_brazil(scene)
    assert scene.outcome() == (ANN, Ending.CAPITALS)


def test_ones_own_capital_is_needed_too_and_losing_it_eliminates_nobody():
    scene = with_capitals({PERU: (CY, 1), ARGENTINA: (ANN, 5)})
    assert e.Eliminated not in kinds(take_brazil(scene, source=ARGENTINA))
    assert (scene.outcome(), scene.state.active_seats()) == (None, [ANN, BOB, CY])
