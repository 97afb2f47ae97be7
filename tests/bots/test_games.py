"""Whole games, with every option and on awkward maps."""

from random import Random

import pytest
from attrs import evolve as replace
from hypothesis import given, settings, strategies as st

from tests.bots.boards import odd_board
from tests.bots.scenes import at_least
from tests.bots.sparring import Hunter, Raider
from warlog.bots import Bot, View
from warlog.bots.expert.bot import ExpertBot
from warlog.bots.hard.bot import HardBot
from warlog.bots.hint import hint
from warlog.bots.match import play_match
from warlog.bots.normal import NormalBot
from warlog.bots.siege import SIEGE_ROUND
from warlog.bots.simple import EasyBot, RandomBot
from warlog.maps import classic
from warlog.rules.check import check_move
from warlog.rules.fold import apply
from warlog.rules.settings import CardMode, CombatMode, FortifyMode, Mode, Settings, Setup
from warlog.rules.update import updated

any_settings = st.builds(
    Settings,
    *map(st.sampled_from, (Mode, Setup, CardMode, FortifyMode, CombatMode)),
    card_cap=st.sampled_from([None, 6]),
    trench=st.booleans(),
)


class Interrupted(Bot):
    """Lets a random move or a new instance in now and then, as undos, time-outs and restarts do."""

    def __init__(self, make):
        self.make, self.bot = make, make()

    def choose(self, view):
        if view.rng.random() < 0.1:
            self.bot = self.make()
        move = self.bot.choose(view)
        return RandomBot().choose(view) if view.rng.random() < 0.15 else move


@settings(max_examples=25)
@given(any_settings, st.integers(8, 30), st.integers(2, 8), st.integers(0, 999))
def test_every_move_is_legal_whatever_happens_between_moves(options, size, players, seed):
    makers = [ExpertBot, HardBot, NormalBot, EasyBot, NormalBot, RandomBot, EasyBot, NormalBot]
    bots = [Interrupted(make) for make in makers[: max(players, 3 * (options.mode is Mode.MISSION))]]
    assert play_match(odd_board(size, seed), replace(options, max_rounds=8), bots, seed).forfeits == []


@pytest.mark.parametrize("make", [NormalBot, HardBot, ExpertBot])
@pytest.mark.parametrize("options", [Settings(cards=CardMode.NONE), Settings(fortify=FortifyMode.UNLIMITED)])
def test_a_table_of_equals_does_not_stand_still(make, options):
    result = play_match(odd_board(20), options, [make() for _ in range(3)], 1, round_cap=150)
    assert result.forfeits == []
    assert result.winner is not None


@pytest.mark.parametrize("make", [EasyBot, NormalBot, HardBot])
def test_a_siege_ends_a_game_with_the_trench_whatever_happens_between_moves(make):
    bots = [make(), make(), Interrupted(make)]
    result = play_match(odd_board(20), Settings(trench=True), bots, 1, round_cap=80)
    assert result.forfeits == []
    assert result.winner is not None and result.state.position.round > SIEGE_ROUND


@pytest.mark.parametrize("make", [NormalBot, HardBot])
def test_the_thinking_bots_beat_easy(make):
    games = (
        play_match(classic(), Settings(), [make(), EasyBot(), EasyBot(), EasyBot()], n) for n in range(8)
    )
    assert at_least(6, (game.winner == 0 for game in games))


def test_with_the_trench_every_hint_is_legal_and_its_route_is_one_step():
    bots = [NormalBot(), NormalBot(), NormalBot()]
    result = play_match(classic(), Settings(trench=True, setup=Setup.AUTO), bots, 3, record=True)
    in_play = states_in_play(result)[::9]
    hints = [hint(state, state.position.turn) for state in in_play]
    for state, advice in zip(in_play, hints, strict=True):
        check_move(state, state.position.turn, advice.move)
    assert max(len(advice.route) for advice in hints) == 2
    assert any(advice.why.startswith("to wear down") for advice in hints)


def test_the_expert_repeats_from_a_seed():
    def game():
        bots = [ExpertBot(), NormalBot(), ExpertBot()]
        return play_match(classic(), Settings(max_rounds=5), bots, 4, record=True).records

    assert [sealed.record.events for sealed in game()] == [sealed.record.events for sealed in game()]


def test_the_sparring_bots_play_by_the_rules():
    games = [
        play_match(classic(), Settings(), [HardBot(), NormalBot(), Raider(), Hunter()], n) for n in range(10)
    ]
    assert not any(game.forfeits for game in games)


@pytest.fixture(scope="module")
def states():
    options = Settings(mode=Mode.CAPITAL, setup=Setup.DRAFT, max_rounds=5)
    return states_in_play(play_match(classic(), options, [HardBot(), NormalBot(), EasyBot()], 3, record=True))


def states_in_play(result):
    state, states = None, []
    for sealed in result.records:
        states.append(state := apply(state, sealed.record.events))
    return [state for state in states if state.to_move() is not None]


def test_every_hint_is_legal_and_fits_a_line(states):
    for state in states:
        advice = hint(state, state.position.turn)
        check_move(state, state.position.turn, advice.move)
        assert 10 < len(advice.why) <= 62


@pytest.mark.parametrize("make", [NormalBot, HardBot, ExpertBot])
def test_armies_beyond_the_limits_of_the_odds_are_no_trouble(states, make):
    for state in states[-60::6]:
        position = state.position
        huge = updated(position, armies=tuple(n * 20_000 for n in position.armies), sets_traded=5_000)
        huge = updated(state, position=updated(huge, to_place=position.to_place * 20_000))
        check_move(huge, position.turn, make().choose(View(huge, position.turn, Random(0))))
