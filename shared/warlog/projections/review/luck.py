"""The win chance that the dice and the drawn card gave a turn, less what they give on average.

Each battle is compared with its own expectation, which no choice can change, so luck averages zero.
"""

from collections import Counter

from warlog.evaluation.chances.features import Features
from warlog.evaluation.chances.model import side_chances
from warlog.evaluation.simulator import SimulatedTurn, Simulator, set_in_hand
from warlog.odds import percent
from warlog.projections.review.battles import BattleResult, BattleResults, blitz_results, roll_results
from warlog.projections.review.playouts import Playouts, fight_and_move_in
from warlog.projections.review.turns import Played, Turn
from warlog.rules import events as e
from warlog.rules.cards import deck
from warlog.rules.moves import battle_between
from warlog.rules.state import State, with_item
from warlog.rules.text import armies
from warlog.rules.update import updated


def luck_of(turn: Turn) -> tuple[float, str]:
    """The turn's luck, and a phrase for the battle that caused most of it."""
    battles = [
        _of_battle(move.before, attack)
        for move in turn.moves
        if isinstance(attack := move.events[0], e.Attacked)
    ]
    luck = sum(gain for gain, _ in battles) + (_of_card(turn.moves[-1], turn.seat) if turn.moves else 0)
    gain, phrase = max(battles, key=lambda battle: battle[0] * luck, default=(0.0, ""))
    return luck, phrase if gain * luck > 0 and abs(gain) >= abs(luck) / 3 else ""


def _of_battle(before: State, attack: e.Attacked) -> tuple[float, str]:
    playouts, source, target = Playouts(before), attack.source, attack.target
    attackers, defenders = before.position.armies_on(source) - 1, before.position.armies_on(target)
    combat, one_die = (
        before.settings.combat,
        battle_between(before, attack.seat, attack.defender).one_die_defence,
    )
    if attack.floor is None:
        results = roll_results(attackers, defenders, attack.rolls[0], combat)
    else:
        results = blitz_results(attackers, defenders, attack.floor, combat, one_die)
    side = before.side_of(attack.seat)
    goes_on = any(before.position.owners[other] not in side for other in before.board.neighbours[target])

    def worth(result: BattleResult) -> float:
        turn = SimulatedTurn(playouts.simulator)
        fight_and_move_in(turn, source, target, result, 1 if goes_on else None)
        return playouts.value(turn)

    lost = sum(roll.attacker_losses for roll in attack.rolls)
    actual = BattleResult(attackers - lost, defenders - sum(roll.defender_losses for roll in attack.rolls), 1)
    gain = worth(actual) - sum(worth(group) * group.chance for group in results.in_groups())
    battle = f"{attackers} against {defenders} at {before.board.territories[target].name}"
    return (
        gain,
        "" if attack.floor is None else f"{battle} {_describe(actual, lost, results, is_lucky=gain > 0)}",
    )


def _describe(actual: BattleResult, lost: int, results: BattleResults, *, is_lucky: bool) -> str:
    if actual.defenders:
        return f"failed, though it had {percent(results.win)}"
    if not is_lucky:
        return f"cost {armies(lost)}"
    if results.win < 0.9:
        return f"won, at {percent(results.win)}"
    return f"cost only {armies(lost)}" if lost else "cost nothing"


def _of_card(last: Played, seat: int) -> float:
    if last.after.outcome or not any(isinstance(event, e.CardDrawn) for event in last.events):
        return 0.0
    simulator, position = Simulator(last.after), last.after.position
    features, start = Features(simulator), simulator.start
    *held, drawn = position.hands[seat]

    def with_card(card: int | None) -> float:
        hands = with_item(position.hands, seat, (*held, card))
        return set_in_hand(updated(last.after, position=updated(position, hands=hands)), seat)

    def worth(has_set: float) -> float:
        imagined = start._replace(sets=with_item(tuple(start.sets), seat, has_set))
        return side_chances(features, imagined)[simulator.sides.side_id[seat]]

    draws = Counter(map(with_card, [drawn, *deck(last.after.board, position)] if held[1:] else [drawn]))
    return worth(with_card(drawn)) - sum(worth(each) * times for each, times in draws.items()) / draws.total()
