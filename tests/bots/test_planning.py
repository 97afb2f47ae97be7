"""What both planning bots once got wrong, and how the expert values a mission."""

from copy import copy
from functools import cache
from pathlib import Path
from random import Random

import pytest
from attrs import evolve as replace

from tests.bots.scenes import at_least, land, move_of, view_of
from tests.rules.scenes import ANN, AT, BOARD, BOB, CY, continent, given, holding
from warlog.bots import Blitz, View
from warlog.bots.expert.bot import EXPERT_WEIGHTS
from warlog.bots.expert.evaluator import ModelEvaluator
from warlog.bots.match import play_match
from warlog.bots.roster import builtin
from warlog.evaluation.simulator import fast_position
from warlog.log.replay_file import read_replay
from warlog.log.timeline import Timeline
from warlog.maps import classic
from warlog.rules.board import Mission
from warlog.rules.decide import decide
from warlog.rules.dice import CommittedDice
from warlog.rules.fold import apply
from warlog.rules.settings import BotLevel, CardMode, Mode, Settings

both = pytest.mark.parametrize("level", [BotLevel.HARD, BotLevel.EXPERT])


@cache
def timeline_of(number):
    records = read_replay(Path(__file__).parent / "faults" / f"failed-elimination-{number}.warlog").records
    return Timeline(sealed.record for sealed in records)


def hunts(level, number, seq):
    """The turn at this record of a game that went wrong, with other dice: each one's attacks and its end."""
    start = timeline_of(number).state_at(seq)
    seat, fresh, answers = start.position.turn, builtin(level), {}
    for seed in range(8):
        state, bot, attacks = start, fresh, []
        while state.turns == start.turns and not state.outcome:
            # Until the dice first differ, each run asks the same bot the same question.
            if (question := (bot, state.position)) not in answers:
                bot = copy(bot)
                answers[question] = bot, bot.choose(View(state, seat, Random(0)))
            bot, move = answers[question]
            if isinstance(move, Blitz):
                attacks.append(move)
            state = apply(state, decide(state, seat, move, CommittedDice(bytes([seed]), ())))
        yield attacks, state


@both
def test_the_great_army_does_not_march_past_what_small_ones_may_fail_to_take(level):
    for attacks, _ in hunts(level, 1, 579):
        targets = [attack.target for attack in attacks]
        assert AT["Alaska"] not in targets or AT["Quebec"] in targets[: targets.index(AT["Alaska"])]


@both
def test_a_player_with_cards_is_finished_off_or_left_standing(level):
    left = [state.position.army_total(2).seen for _, state in hunts(level, 2, 366)]
    assert sum(0 < armies < 8 for armies in left) <= 1


@both
def test_the_deciding_battle_of_a_hunt_is_not_left_until_last(level):
    for attacks, _ in hunts(level, 2, 374):
        targets = [attack.target for attack in attacks]
        assert AT["Iceland"] not in targets or AT["Mongolia"] in targets[: targets.index(AT["Iceland"])]


@both
def test_no_turn_ends_without_a_card_that_is_all_but_sure(level):
    board = holding(ANN, "Australia") | land(ANN, Indonesia=24) | land(BOB, Siam=12, Ural=12, Alaska=12)
    scene = given(board | land(CY, China=24, Peru=12, Egypt=12))  # even though the battle is dear
    assert move_of(level, scene) == Blitz(AT["Indonesia"], AT["Siam"])


def test_four_hard_do_not_stand_off_with_fixed_cards():
    table = Settings(cards=CardMode.FIXED)
    games = (play_match(classic(), table, [builtin(BotLevel.HARD) for _ in range(4)], n) for n in range(3))
    assert at_least(2, (game.state.position.round <= 40 for game in games))


def test_the_expert_values_a_way_to_its_mission_above_an_army_that_is_shut_in():
    mission = Mission(continents=(continent("South America"), continent("Africa")))

    def chance(post):
        layout = holding(ANN, "South America") | land(ANN, **{post: 30}) | land(BOB, Iceland=30)
        scene = given(
            layout,
            board=replace(BOARD, missions=(mission,)),
            missions={ANN: mission},
            rules={"mode": Mode.MISSION},
        )
        return ModelEvaluator(view_of(scene), EXPERT_WEIGHTS, 1).chance_to_finish(fast_position(scene.state))

    assert chance("Brazil") > 0.95
    assert chance("Argentina") < 0.05
