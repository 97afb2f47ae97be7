"""What `normal`, `hard` and `expert` do in positions that have one right answer."""

import pytest
from attrs import evolve as replace

from tests.bots.scenes import land, move_of, turn_of
from tests.rules.scenes import (
    ANN,
    ART,
    AT,
    BOARD,
    BOB,
    BRAZIL,
    CAV,
    CY,
    INF,
    JAPAN,
    NORTH_AFRICA,
    PERU,
    by_seat,
    continent,
    given,
    holding,
)
from warlog.bots import Blitz, Trade
from warlog.bots.hint import hint
from warlog.rules.board import Mission
from warlog.rules.errors import Refusal
from warlog.rules.goals import continents_held
from warlog.rules.settings import Mode
from warlog.rules.state import Ending

each_level = pytest.mark.parametrize("level", ["normal", "hard", "expert"])
by_rule = pytest.mark.parametrize("level", ["normal", "hard"])  # the expert may see a better use for them

# An even game: Ann has South America and an army far away, and no rival has a continent.
RIVALS = {t: (BOB if t % 2 else CY, 2) for t in range(len(AT))} | land(ANN, Japan=45)
RIVALS |= land(BOB, Kamchatka=45) | land(CY, Mongolia=45)
HOME = RIVALS | holding(ANN, "South America")


@each_level
def test_it_takes_the_continent_that_it_nearly_has(level):
    _, state = turn_of(level, given(HOME | land(BOB, Argentina=1) | land(ANN, Peru=8), to_place=4))
    assert continent("South America") in continents_held(state.board, state.position.owners, ANN)


@each_level
def test_it_earns_a_card(level):
    _, state = turn_of(level, given(HOME | land(ANN, Brazil=5, Venezuela=5), to_place=5))
    assert len(state.position.hands[ANN]) == 1


@each_level
def test_it_does_not_attack_against_the_odds(level):
    board = (
        HOME
        | land(ANN, Brazil=5, Venezuela=5)
        | land(BOB, North_Africa=12, Central_America=12)
        | land(ANN, Japan=30)
    )
    moves, _ = turn_of(level, given(board))
    assert not any(isinstance(move, Blitz) for move in moves)


@by_rule
def test_it_brings_idle_armies_to_the_border_in_danger(level):
    board = HOME | land(ANN, Peru=9, Venezuela=12) | land(BOB, North_Africa=6, Central_America=3)
    _, state = turn_of(level, given(board | land(BOB, Central_America=14), conquered=True, attacked=True))
    assert state.position.armies[PERU] == 1
    assert state.position.armies[BRAZIL] == 9


@each_level
@pytest.mark.parametrize(
    "mission",
    [
        Mission(continents=(continent("South America"), continent("Africa"))),
        Mission(territories=9, armies=2),
        Mission(territories=11),
        Mission(territories=24, target=CY),
    ],
)
def test_it_finishes_its_mission(level, mission):
    board = holding(ANN, "South America", armies=2) | land(ANN, Brazil=30) | land(BOB, Japan=40)
    scene = given(
        board | land(CY, Congo=2),
        board=replace(BOARD, missions=(mission,)),
        to_place=5,
        missions=dict.fromkeys((ANN, BOB, CY), mission),
        rules={"mode": Mode.MISSION},
    )
    _, state = turn_of(level, scene)
    assert state.outcome
    assert (state.outcome.winner, state.outcome.ending) == (ANN, Ending.MISSION)


def test_the_expert_mans_its_land_before_the_push_that_finishes_its_mission():
    mission = Mission(territories=7, armies=2)
    board = RIVALS | holding(ANN, "South America") | land(ANN, Brazil=20)
    scene = given(
        board,
        board=replace(BOARD, missions=(mission,)),
        to_place=3,
        missions=dict.fromkeys((ANN, BOB, CY), mission),
        rules={"mode": Mode.MISSION},
    )
    _, state = turn_of("expert", scene)
    assert state.outcome
    assert (state.outcome.winner, state.outcome.ending) == (ANN, Ending.MISSION)


def with_capitals(board, capitals, **fields):
    capitals = by_seat({seat: AT[name] for seat, name in enumerate(capitals)}, None)
    return given(board, capitals=capitals, capitals_revealed=True, rules={"mode": Mode.CAPITAL}, **fields)


@each_level
def test_it_takes_the_last_capitals(level):
    board = HOME | land(ANN, Brazil=30) | land(CY, Ukraine=3) | land(BOB, Egypt=2)
    _, state = turn_of(level, with_capitals(board, ["Peru", "Egypt", "Ukraine"], to_place=5))
    assert state.outcome
    assert (state.outcome.winner, state.outcome.ending) == (ANN, Ending.CAPITALS)


@by_rule
def test_it_guards_its_capital(level):
    board = HOME | land(ANN, Ukraine=6, Brazil=6, Venezuela=6) | land(BOB, Ural=9)
    _, state = turn_of(level, with_capitals(board, ["Ukraine", "Kamchatka", "Mongolia"], to_place=6))
    assert state.position.armies[AT["Ukraine"]] > 6


def test_hard_breaks_a_continent_that_is_not_next_door():
    board = HOME | holding(BOB, "Asia") | land(ANN, Brazil=14) | land(BOB, Yakutsk=20) | land(CY, Egypt=1)
    _, state = turn_of("hard", given(board, to_place=5))
    assert continent("Asia") not in continents_held(state.board, state.position.owners, BOB)


def test_hard_chains_eliminations_with_the_cards_that_it_captures():
    board = holding(ANN, "South America") | land(ANN, Brazil=12, Kamchatka=1) | land(BOB, Iceland=25)
    board |= land(CY, North_Africa=4) | {JAPAN: (3, 20)}
    hands = {ANN: INF[:2], CY: CAV[:4], 3: ART[:4]}
    moves, state = turn_of("hard", given(board, players=4, to_place=3, hands=hands, sets_traded=9))
    assert state.position.eliminated_by[CY] == state.position.eliminated_by[3] == ANN
    assert sum(isinstance(move, Trade) for move in moves) >= 2


def test_hard_holds_a_set_until_it_buys_something():
    quiet = {t: (owner, 1) for t, (owner, _) in RIVALS.items() if owner != ANN} | holding(ANN, "Australia")
    quiet |= land(ANN, Indonesia=30, New_Guinea=60) | land(BOB, Siam=30, Ural=30, Alaska=30)
    quiet |= land(CY, China=30, Peru=30, Egypt=30)
    scene = given(quiet, to_place=5, hands={ANN: INF[:3]}, sets_traded=1)
    assert not isinstance(move_of("hard", scene), Trade)
    prey = holding(ANN, "South America") | land(BOB, Japan=30) | land(CY, North_Africa=12)
    scene = given(prey, to_place=5, hands={ANN: INF[:3], CY: CAV[:4]}, sets_traded=6)
    assert isinstance(move_of("hard", scene), Trade)


def test_a_hint_gives_the_move_and_the_reason():
    board = (
        holding(ANN, "South America") | land(ANN, Brazil=9) | land(BOB, Japan=30) | land(CY, North_Africa=4)
    )
    advice = hint(given(board, hands={CY: CAV[:3]}).state, ANN)
    assert advice.move == Blitz(BRAZIL, NORTH_AFRICA)
    assert advice.why.startswith("to eliminate Cy for 3 cards (")


def test_there_is_no_hint_out_of_turn():
    with pytest.raises(Refusal, match="Ann's turn"):
        hint(given(HOME).state, BOB)
