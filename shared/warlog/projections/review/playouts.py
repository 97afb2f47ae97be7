"""Plays a plan in the simulator with many dice, and asks the model what each end of the turn is worth."""

from collections.abc import Callable
from functools import cache, partial
from random import Random

from warlog.evaluation.chances.features import Features
from warlog.evaluation.chances.model import side_chances
from warlog.evaluation.simulator import FastPosition, SimulatedTurn, Simulator
from warlog.projections.review.battles import BattleResult, BattleResults, blitz_results
from warlog.projections.review.plans import BattleStep, FortifyStep, PlaceStep, TradeStep, TurnPlan
from warlog.rules.cards import HAND_LIMIT
from warlog.rules.combat import MAX_ATTACK_DICE
from warlog.rules.state import State

PickResult = Callable[[BattleResults, int], BattleResult]  # from a battle's results and its target


class Playouts:
    """Tries plans from one moment of a turn, at which the whole board is known or guessed."""

    def __init__(self, state: State) -> None:
        self.state, self.simulator = state, Simulator(state)
        self._features = Features(self.simulator)
        self._chances: dict[FastPosition, float] = {}

    def typical(self, plan: TurnPlan) -> SimulatedTurn:
        """The turn if each battle is won at its median cost."""
        return self._play(plan, lambda results, _: results.typical_win())

    def values(self, plan: TurnPlan, count: int) -> list[float]:
        """Every plan meets the same dice at the same target, so that most of the noise cancels out."""

        def pick(number: int, results: BattleResults, target: int) -> BattleResult:
            return results.at(_quantiles(target, count)[number])

        return [self.value(self._play(plan, partial(pick, number))) for number in range(count)]

    def value(self, turn: SimulatedTurn) -> float:
        """The chance that the mover's side wins, if the turn ends here."""
        if turn.has_won():
            return 1.0
        position = turn.end()
        if self.simulator.is_past_last_round(position):
            return float(self.simulator.leads_on_points(position))
        if position not in self._chances:
            self._chances[position] = side_chances(self._features, position)[turn.seat]
        return self._chances[position]

    def _play(self, plan: TurnPlan, pick: PickResult) -> SimulatedTurn:
        """Steps that the dice have made impossible, or too risky, are left out."""
        turn = SimulatedTurn(self.simulator)
        owners, seat, side = turn.owners, turn.seat, self.simulator.sides.own
        for step in plan:
            match step:
                case TradeStep(armies) if turn.cards >= (HAND_LIMIT if turn.has_attacked else 3):
                    turn.trade(armies)
                case PlaceStep(territory, armies, is_bonus) if owners[territory] in side:
                    turn.place(
                        territory,
                        armies if is_bonus else min(armies, turn.reserve),
                        from_reserve=not is_bonus,
                    )
                case BattleStep(source, target) if owners[source] == seat and owners[target] not in side:
                    self._attack(turn, step, pick)
                case FortifyStep(source, target, stay) if owners[source] == seat and owners[target] in side:
                    turn.move(source, target, max(0, turn.armies[source] - stay))
        return turn

    def _attack(self, turn: SimulatedTurn, step: BattleStep, pick: PickResult) -> None:
        attackers, defenders = round(turn.armies[step.source]) - 1, round(turn.armies[step.target])
        if attackers < step.floor or turn.has_won():
            return
        combat = self.state.settings.combat
        if blitz_results(attackers, defenders, 1, combat, step.one_die).win >= step.least_chance:
            result = pick(blitz_results(attackers, defenders, step.floor, combat, step.one_die), step.target)
            fight_and_move_in(turn, step.source, step.target, result, step.stay, step.go)


def fight_and_move_in(
    turn: SimulatedTurn, source: int, target: int, result: BattleResult, stay: int | None, go: int = 0
) -> None:
    """After a win, `stay` armies stay behind. If that is None, `go` armies move in."""
    turn.fight(source, target, result.attackers, result.defenders)
    if not result.defenders:
        wanted = go if stay is None else result.attackers + 1 - stay
        least = min(go or MAX_ATTACK_DICE, MAX_ATTACK_DICE)
        turn.move(source, target, min(result.attackers, max(least, wanted)))


@cache
def _quantiles(target: int, count: int) -> list[float]:
    """Evenly spread from 0 to 1, and shuffled differently for each target."""
    rng = Random(f"{target} {count}")
    return rng.sample([(number + rng.random()) / count for number in range(count)], count)
