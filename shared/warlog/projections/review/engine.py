"""The plan that `expert` finds from what a player could see."""

from itertools import cycle
from random import Random

from attrs import evolve as replace

from warlog.bots.api import View
from warlog.bots.expert.bot import ExpertBot
from warlog.bots.guess import guessed
from warlog.projections.review.battles import blitz_results
from warlog.projections.review.plans import TurnPlan, plan_of
from warlog.projections.review.turns import Played
from warlog.rules import commands as c, events as e, redact
from warlog.rules.cards import deck
from warlog.rules.combat import MAX_ATTACK_DICE, Roll
from warlog.rules.decision import Decision
from warlog.rules.dice import CommittedDice
from warlog.rules.flow import end_if_won
from warlog.rules.moves import battle_between, make_move, settle
from warlog.rules.settings import Fog
from warlog.rules.state import State, known
from warlog.rules.update import updated

MOST_MOVES = 120  # of one plan
_NO_DICE = CommittedDice(b"", ())


def as_seen(state: State) -> State:
    """What the player to move knows, with guesses in place of the fog."""
    seen = redact.view(updated(state, undo_points=(), turn_start=None), state.position.turn)
    if not seen.position.is_fogged:
        return seen
    position = updated(guessed(seen, state.position.turn), raised=0, fallen=0)
    return updated(seen, position=position, dice_rolled=0)


def best_plan(seen: State, first: c.Blitz | None = None, within: frozenset[int] | None = None) -> TurnPlan:
    """The rest of the turn as it goes if each battle is won at the usual cost.

    It attacks only `within` that land, so that no player is blamed for avoiding land that they could not see.
    """
    bot = ExpertBot()
    state, seat, moves = _playable(seen), seen.position.turn, list[Played]()
    while state.turns == seen.turns and not state.outcome and len(moves) < MOST_MOVES:
        move = first if first and not moves else bot.choose(View(state, seat, Random(0)))
        if isinstance(move, c.Blitz) and within is not None and move.target not in within:
            move = c.EndAttacks()
        decision = Decision(state, _NO_DICE)
        if isinstance(move, c.Blitz):
            settle(decision, _typical_win(state, move))
            end_if_won(decision)
        else:
            make_move(decision, move)
        moves.append(Played(state, decision.events, state := decision.state))
    return plan_of(moves)


def _playable(seen: State) -> State:
    """A state that the real rules can play on: no fog, no pause, and any cards in the hidden hands."""
    position = seen.position
    unseen = cycle(deck(seen.board, position) or [0])
    hands = tuple(tuple(next(unseen) if card is None else card for card in hand) for hand in position.hands)
    settings = replace(seen.settings, fog=Fog.OFF)
    return updated(seen, settings=settings, paused=False, position=updated(position, hands=hands))


def _typical_win(state: State, move: c.Blitz) -> e.Attacked:
    position, seat = state.position, state.position.turn
    attackers, defenders = position.armies_on(move.source) - 1, position.armies_on(move.target)
    defender = known(position.owners[move.target])
    one_die = battle_between(state, seat, defender).one_die_defence
    result = blitz_results(attackers, defenders, 1, state.settings.combat, one_die).typical_win()
    lost, killed = attackers - round(result.attackers), defenders - round(result.defenders)
    roll = Roll(min(MAX_ATTACK_DICE, attackers), 1, (), (), lost, killed)
    return e.Attacked(seat, defender, move.source, move.target, (roll,), 1)
