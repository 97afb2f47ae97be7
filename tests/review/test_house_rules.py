"""The review of games with heirs and with the trench."""

import pytest

from tests.review.games import REPLAYS
from tests.rules.scenes import ANN, BOB, CAV, CY, DI, INF, WILD, given, holding
from warlog.evaluation.simulator import SimulatedTurn, Simulator, fast_position
from warlog.log.replay_file import read_replay
from warlog.log.timeline import playable
from warlog.projections.review.adviser import Adviser
from warlog.projections.review.chance import side_chance
from warlog.projections.review.luck import luck_of
from warlog.projections.review.plans import TradeStep, battles_of
from warlog.projections.review.turns import Played, Turn, turns_of
from warlog.rules import commands as c
from warlog.rules.state import Phase

LAND = holding(ANN, "South America", armies=4) | holding(CY, "Africa", "Australia", armies=4)
LAND |= holding(DI, "Europe", armies=3)


def teams(**fields):
    return given(LAND, players=4, rules={"teams": 2}, **fields)


def test_land_that_is_about_to_pass_on_still_counts_for_its_team():
    scene = teams(hands={CY: INF[:2]}, turn=BOB, phase=Phase.FORTIFY)
    scene.when(c.Resign(), by=CY)
    waiting, foreseen = side_chance(scene.state, ANN), SimulatedTurn(Simulator(scene.state)).end()
    scene.when(c.EndTurn(), by=BOB)

    assert foreseen == fast_position(scene.state)
    assert waiting == pytest.approx(side_chance(scene.state, ANN), abs=0.02)


def test_an_inherited_card_is_not_taken_for_the_one_that_was_drawn():
    """With the wild that Ann inherits, any card that she draws makes a set."""
    scene = teams(hands={ANN: INF[5:6], CY: WILD[:1]}, conquered=True, attacked=True)
    start = scene.state
    scene.when(c.Resign(), by=CY)
    before, events = scene.state, scene.when(c.EndTurn())

    luck = luck_of(Turn(start, (Played(before, events, scene.state),), scene.state))
    assert luck.by_seat[ANN] == pytest.approx(0, abs=1e-9)


def test_an_heir_is_advised_to_make_every_trade_that_is_owed():
    adviser = Adviser(teams(hands={ANN: INF[:4] + CAV[:4]}, to_place=5).state)
    [opening] = adviser.openings()
    assert adviser.best_plan(opening)[1][:2] == (TradeStep(4), TradeStep(6))


def test_with_the_trench_every_advised_attack_starts_from_land_held_as_the_turn_began():
    turns = [*turns_of(playable(read_replay(REPLAYS / "trench.warlog"))[1])][::3]
    plans = [(turn, plan) for turn in turns for _, plan in Adviser(turn.start).single_goals((), [])]

    assert max(len(battles_of(plan)) for _, plan in plans) > 1
    for turn, plan in plans:
        assert {turn.start.position.owners[battle.source] for battle in battles_of(plan)} <= {turn.seat}
