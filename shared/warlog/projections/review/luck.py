"""Luck: the win chance that a turn's dice and card gave each side, less what they give on average.

Each battle is compared with its own expectation, which no choice can change, so luck averages zero.
The sides' chances always add up to one, so their luck adds up to zero.
"""

from collections import Counter

import numpy as np

from warlog.evaluation.simulator import SimulatedTurn, Simulator, set_in_hand
from warlog.odds.rolls import Floats
from warlog.projections.review.battles import BattleResult, BattleResults, blitz_results, roll_results
from warlog.projections.review.chance import ChanceEvaluator, side_chance
from warlog.projections.review.findings import TurnLuck
from warlog.projections.review.playouts import fight_and_move_in
from warlog.projections.review.turns import Played, Turn
from warlog.rules import events as e
from warlog.rules.cards import deck
from warlog.rules.moves import battle_between
from warlog.rules.state import State, with_item
from warlog.rules.text import armies
from warlog.rules.update import updated

GREAT_LUCK = 0.3
WALKOVER = 0.99


def luck_of(turn: Turn) -> TurnLuck:
    battles = [
        _of_battle(move.before, attack)
        for move in turn.moves
        if isinstance(attack := move.events[0], e.Attacked)
    ]
    luck = sum((gains for gains, _ in battles), _of_card(turn))
    own = luck[turn.seat]
    if abs(own) > GREAT_LUCK and turn.was_played_out:
        # Several failed tries at one win each count as the last, which could add up to more than everything.
        result = side_chance(turn.end, turn.seat)
        luck = luck * min(result, max(result - 1, own)) / own
    gain, phrase = max(((gains[turn.seat] * own, phrase) for gains, phrase in battles), default=(0.0, ""))
    return TurnLuck(tuple(luck.tolist()), phrase if gain > own**2 / 2 else "")


def _of_battle(before: State, attack: e.Attacked) -> tuple[Floats, str]:
    simulator, source, target = Simulator(before), attack.source, attack.target
    attackers, defenders = before.position.armies_on(source) - 1, before.position.armies_on(target)
    combat = before.settings.combat
    one_die = battle_between(before, attack.seat, attack.defender).one_die_defence
    if attack.floor is None:
        results = roll_results(attackers, defenders, attack.rolls[0], combat)
    else:
        results = blitz_results(attackers, defenders, attack.floor, combat, one_die)
    side = before.side_of(attack.seat)
    goes_on = any(before.position.owners[other] not in side for other in before.board.neighbours[target])

    def after(result: BattleResult) -> SimulatedTurn:
        turn = SimulatedTurn(simulator)
        fight_and_move_in(turn, source, target, result, simulator.objective.garrison if goes_on else None)
        return turn

    actual = BattleResult(attackers - attack.attacker_losses, defenders - attack.defender_losses, 1)
    weights = results.surprise(actual)
    chance, turns = ChanceEvaluator(simulator), [*map(after, weights)]
    # A long run has many such battles. Only an army or two is at stake, so the model alone will do.
    is_walkover = results.win > WALKOVER and defenders <= 2
    worth = np.array(
        chance.by_model([turn.end() for turn in turns]) if is_walkover else chance.in_mid_turn(turns)
    )
    # Measured from one of the results, so that a result which was left out adds nothing.
    gains: Floats = np.array([*weights.values()]) @ (worth - worth[-1])
    told = _describe(actual, attackers, results, is_lucky=gains[attack.seat] > 0) if attack.floor else ""
    battle = f"{attackers} against {defenders} at {before.board.territories[target].name}"
    return gains, f"{battle} {told}" if told else ""


def _describe(actual: BattleResult, attackers: int, results: BattleResults, *, is_lucky: bool) -> str:
    """Empty unless the battle itself shows the luck."""
    odds = f"{min(0.99, max(0.01, results.win)):.0%}"
    if actual.defenders:
        return "" if is_lucky or results.win < 0.5 else f"failed, though it had {odds}"
    if is_lucky and results.win < 0.8:
        return f"won, at {odds}"
    lost, usual = round(attackers - actual.attackers), round(attackers - results.typical_win().attackers)
    if (usual - lost if is_lucky else lost - usual) < 2:
        return ""
    return f"cost {armies(lost)}, where {usual} is usual"


def _of_card(turn: Turn) -> Floats:
    last: Played | None = turn.moves[-1] if turn.moves else None
    drawn = next((x.card for x in last.events if isinstance(x, e.CardDrawn)), None) if last else None
    if not last or last.after.outcome or drawn is None:
        return np.zeros(len(turn.start.seats))
    simulator, position, seat = Simulator(last.after), last.after.position, turn.seat
    held = [card for card in position.hands[seat] if card != drawn]

    def with_card(card: int | None) -> float:
        hands = with_item(position.hands, seat, (*held, card))
        return set_in_hand(updated(last.after, position=updated(position, hands=hands)), seat)

    draws = Counter(map(with_card, [drawn, *deck(last.after.board, position)] if held[1:] else [drawn]))
    start = simulator.start
    positions = [start._replace(sets=with_item(tuple(start.sets), seat, has_set)) for has_set in draws]
    possible = ChanceEvaluator(simulator).at_turn_start(positions)  # the card that was drawn comes first
    gains: Floats = possible[0] - np.average(possible, axis=0, weights=[*draws.values()])
    return gains
