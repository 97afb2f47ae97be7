from random import Random
from typing import get_args

from tests.bots.scenes import land, move_of
from tests.rules.scenes import ANN, ARGENTINA, BOB, BRAZIL, INF, NORTH_AFRICA, PERU, VENEZUELA, given
from warlog.bots import Blitz, EndTurn, Fortify, Move, MoveIn, Phase, Place, Trade, View
from warlog.bots.match import play_match
from warlog.bots.simple import EasyBot, RandomBot
from warlog.maps import classic
from warlog.rules.settings import FortifyMode, Mode, Settings, Setup
from warlog.rules.state import Conquest

HOME = land(ANN, Peru=1, Brazil=1, Venezuela=1, Argentina=1)


def test_easy_trades_at_the_first_chance():
    move = move_of("easy", given(HOME, to_place=3, hands={ANN: INF[:3]}))
    assert isinstance(move, Trade)
    assert sorted(move.cards) == INF[:3]


def test_easy_places_everything_where_the_ratio_to_the_weakest_enemy_is_best():
    board = HOME | land(ANN, Peru=20, Brazil=9, Venezuela=4) | land(BOB, North_Africa=5, Central_America=2)
    assert move_of("easy", given(board, to_place=7)) == Place(VENEZUELA, 7)


def test_easy_blitzes_at_the_best_ratio_first():
    board = HOME | land(ANN, Brazil=7, Venezuela=12) | land(BOB, North_Africa=2, Central_America=4)
    assert move_of("easy", given(board)) == Blitz(BRAZIL, NORTH_AFRICA)


def test_easy_needs_more_attackers_than_defenders():
    board = HOME | land(BOB, North_Africa=3)
    assert move_of("easy", given(board | land(ANN, Brazil=4))) == EndTurn()
    assert move_of("easy", given(board | land(ANN, Brazil=5))) == Blitz(BRAZIL, NORTH_AFRICA)


def test_easy_moves_everything_in():
    board = HOME | land(ANN, Brazil=9, North_Africa=0)
    scene = given(board, phase=Phase.MOVE_IN, conquest=Conquest(BRAZIL, NORTH_AFRICA, 3))
    assert move_of("easy", scene) == MoveIn(8)


def test_easy_fortifies_its_largest_interior_stack_toward_a_border():
    board = HOME | land(ANN, Argentina=6, Peru=3, North_Africa=1, Central_America=1, Venezuela=2)
    assert move_of("easy", given(board)) == Fortify(ARGENTINA, NORTH_AFRICA, 5)
    assert move_of("easy", given(board, rules={"fortify": FortifyMode.ADJACENT})) == Fortify(
        ARGENTINA, BRAZIL, 5
    )


def test_easy_fortifies_once_even_when_it_may_go_on():
    scene = given(HOME | land(ANN, Argentina=6, Peru=3), rules={"fortify": FortifyMode.UNLIMITED})
    scene.when(EasyBot().choose(View(scene.state, ANN, Random(0))))
    assert scene.position.armies[PERU] == 3
    assert move_of("easy", scene) == EndTurn()


def test_random_makes_every_kind_of_move_and_only_legal_ones():
    settings = Settings(mode=Mode.CAPITAL, setup=Setup.DRAFT, max_rounds=15)
    result = play_match(classic(), settings, [RandomBot() for _ in range(4)], 1, record=True)
    assert not result.forfeits
    assert {type(sealed.record.command) for sealed in result.records} >= set(get_args(Move))
