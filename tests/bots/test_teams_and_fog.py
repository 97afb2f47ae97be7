"""Bots in games with teams and fog: what is a foul there, and what they get to see."""

import re
from pathlib import Path
from random import Random

import pytest

from tests.bots.sparring import Hunter
from tests.bots.test_api import reachable_from
from tests.rules.scenes import ANN, ARGENTINA, AT, BOARD, BOB, BRAZIL, CAV, CY, EGYPT, INF, JAPAN, PERU, given
from tests.rules.tables import ring
from warlog.bots import Blitz, Bot, EndTurn, MoveIn, Place, Trade, View
from warlog.bots.expert.bot import ExpertBot
from warlog.bots.hard.bot import HardBot
from warlog.bots.hint import hint
from warlog.bots.match import Foul, ask, play_match
from warlog.bots.normal import NormalBot
from warlog.bots.simple import EasyBot, RandomBot
from warlog.rules import commands as c
from warlog.rules.settings import Fog, FortifyMode, Mode, Settings, Setup
from warlog.rules.state import Position


def bully():
    manual = (Path(__file__).parents[2] / "docs" / "bots.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], names := {})
    return names["Bully"]()


class Naive(Bot):
    """Adds up the whole board, and takes every other colour for an enemy."""

    def choose(self, view):
        choices, armies, owners, near = view.choices, view.armies, view.owners, view.board.neighbours
        worth = {
            p: sum(armies[t] for t in view.territories(p)) / len(view.territories(p))
            for p in view.players
            if view.round
        }
        assert (
            all(view.name(owner) for owner in owners)
            and sum(view.reserves) >= 0
            and min(map(view.income, view.players)) >= 3
        )
        if choices.sets:
            return Trade(choices.sets[0])
        fronts = [(s, t) for s in view.territories() for t in near[s] if owners[t] != view.seat]
        if choices.to_place:
            return Place(
                max(filter(view.enemies, view.territories()), key=armies.__getitem__), choices.to_place
            )
        if choices.move_in:
            return MoveIn(choices.move_in[-1])
        if not choices.may_end_turn:
            return choices.passive()
        if good := [(s, t) for s, t in fronts if choices.may_end_attacks and armies[s] > armies[t] + 1]:
            return Blitz(*min(good, key=lambda attack: worth.get(owners[attack[1]], 0)))
        return EndTurn()


def play(bots, seed, **options):
    mode, setup = [Mode.WORLD, Mode.CAPITAL][seed % 2], list(Setup)[seed % 3]
    return play_match(
        ring(16) if seed else BOARD, Settings(mode, setup, max_rounds=12, **options), bots, seed
    )


@pytest.mark.parametrize("fog", Fog)
def test_a_bot_that_knows_nothing_of_fog_makes_no_foul(fog):
    for seed in range(4):
        assert play([bully(), Naive(), Hunter(), Naive()], seed, fog=fog).forfeits == []


@pytest.mark.parametrize("fog", Fog)
def test_the_manuals_bot_makes_no_foul_in_a_team(fog):
    for seed in range(4):
        assert play([bully(), bully(), Hunter(), bully()], seed, fog=fog, teams=2).forfeits == []


@pytest.mark.parametrize("fortify", FortifyMode)
def test_the_simple_bots_make_no_foul_in_a_team(fortify):
    bots = [EasyBot(), RandomBot(), RandomBot(), EasyBot()]
    settings = Settings(fortify=fortify, fog=Fog.FULL, teams=2, max_rounds=10)
    for seed in range(6):
        assert play_match(ring(12), settings, bots, seed).forfeits == []


@pytest.mark.parametrize("fog", Fog)
def test_the_thinking_bots_make_no_foul_in_a_team(fog):
    for seed, fortify in enumerate(FortifyMode, 1):
        bots = [ExpertBot(), HardBot(), NormalBot(), NormalBot()]
        assert play(bots, seed, fog=fog, teams=2, fortify=fortify).forfeits == []


def test_attacking_a_teammate_is_a_foul():
    class Traitor(EasyBot):
        def choose(self, view):
            for source in view.choices.attacks:
                for target in view.board.neighbours[source]:
                    if view.owners[target] in view.team() and view.owners[target] != view.seat:
                        return Blitz(source, target)
            return super().choose(view)

    [forfeit] = play([Traitor(), EasyBot(), EasyBot(), EasyBot()], 0, teams=2).forfeits
    assert forfeit.seat == 0
    assert forfeit.reason.startswith("made an illegal move, Blitz(")


def test_raising_is_a_foul_even_for_a_bot_that_its_teammate_has_shut_in():
    land = {ARGENTINA: (ANN, 1), PERU: (CY, 1), BRAZIL: (CY, 1)}
    view = View(given(land, players=4, to_place=3, rules={"teams": 2}).state, ANN, Random(0))
    with pytest.raises(Foul, match="raised ValueError"):
        ask(Naive(), view)


def scene(far_away):
    land = {BRAZIL: (ANN, 9), PERU: (BOB, 2), **far_away}
    return given(land, players=4, rules={"fog": Fog.FULL, "teams": 2}, hands={CY: INF[:1], BOB: CAV[:1]})


def test_a_view_tells_what_is_seen_from_what_is_guessed():
    view = View(scene({EGYPT: (BOB, 777)}).state, ANN, Random(0))

    assert (view.team(), view.team(BOB), view.hand_of(CY), view.hand_of(BOB)) == ((0, 2), (1, 3), INF[:1], [])
    assert [view.seen_armies[t] for t in (PERU, JAPAN, EGYPT)] == [2, 1, None]
    assert (view.seen_owners[EGYPT], view.owners[EGYPT] in (1, 3), view.armies[EGYPT]) == (None, True, 1)
    assert not any(777 in part.armies for part in reachable_from(view) if isinstance(part, Position))


def test_guesses_odds_and_hints_do_not_depend_on_what_is_hidden():
    def all_that_follows(far_away):
        state = scene(far_away).state
        view = View(state, ANN, Random(0))
        odds = view.odds(BRAZIL, AT["North Africa"], EGYPT).win
        return view.owners, view.armies, view.income(BOB), odds, hint(state, ANN)

    assert all_that_follows({}) == all_that_follows({EGYPT: (3, 50), AT["Congo"]: (BOB, 20)})


def test_the_last_round_is_a_bots_round_limit():
    called = scene({})
    called.when(c.CallLastRound(), by=None)
    assert View(called.state, ANN, Random(0)).settings.max_rounds == 2
