"""Plays a plan on a copy of the board, and asks the model what the end of that turn is worth."""

from collections.abc import Callable
from functools import cache
from random import Random

from warlog.evaluation.chances.features import Measure, Spot, chance_of_a_set, spot_of
from warlog.evaluation.chances.model import side_chances
from warlog.projections.review.battles import Result, Results, blitz_results
from warlog.projections.review.plans import Battle, Fortify, Place, Plan, Trade
from warlog.rules.cards import CAPTURE_LIMIT, HAND_LIMIT
from warlog.rules.combat import MAX_ATTACK_DICE
from warlog.rules.settings import CardMode
from warlog.rules.state import State, known

Dice = Callable[[Results, int], Result]  # given the target too


class Sketch:
    """The rest of one turn. It is far quicker than the rules, and takes a fraction of an army."""

    def __init__(self, start: "Start") -> None:
        spot, position = start.spot, start.state.position
        self.start, self.seat, self.side = start, position.turn, start.state.side_of(position.turn)
        self.owners, self.armies, self.cards = list(spot.owners), list(spot.armies), list(spot.cards)
        self.reserve, self.sets_traded = known(position.to_place), spot.sets_traded
        self.has_attacked, self.has_conquered = position.attacked, position.conquered

    def play(self, plan: Plan, dice: Dice) -> "Sketch":
        """Steps that the dice have made impossible, or foolish, are left out."""
        owners, armies, seat = self.owners, self.armies, self.seat
        combat = self.start.state.settings.combat
        for step in plan:
            match step:
                case Trade(worth) if self.cards[seat] >= (HAND_LIMIT if self.has_attacked else 3):
                    self._trade(worth)
                case Place(territory, number, is_bonus) if owners[territory] in self.side:
                    number = number if is_bonus else min(number, self.reserve)
                    armies[territory] += number
                    self.reserve -= number * (not is_bonus)
                case Battle(source, target) if owners[source] == seat and owners[target] not in self.side:
                    attackers, defenders = round(armies[source]) - 1, round(armies[target])
                    if attackers >= step.floor and not self.has_won():
                        whole = blitz_results(attackers, defenders, 1, combat, step.one_die)
                        if whole.win >= step.nerve:
                            results = blitz_results(attackers, defenders, step.floor, combat, step.one_die)
                            self.settle(source, target, dice(results, target), step.stay, step.go)
                case Fortify(source, target, stay) if owners[source] == seat and owners[target] in self.side:
                    moved = max(0, armies[source] - stay)
                    armies[source], armies[target] = armies[source] - moved, armies[target] + moved
        return self

    def settle(self, source: int, target: int, result: Result, stay: int | None, go: int = 0) -> None:
        self.has_attacked = True
        self.armies[source], self.armies[target] = result.attackers + 1, result.defenders
        if result.defenders:
            return
        wanted = go if stay is None else result.attackers + 1 - stay
        moved = min(result.attackers, max(min(go or MAX_ATTACK_DICE, MAX_ATTACK_DICE), wanted))
        loser, self.owners[target], self.has_conquered = self.owners[target], self.seat, True
        self.armies[source], self.armies[target] = result.attackers + 1 - moved, moved
        if loser not in self.owners:
            self.cards[self.seat], self.cards[loser] = self.cards[self.seat] + self.cards[loser], 0

    def _trade(self, worth: int) -> None:
        self.reserve, self.sets_traded = self.reserve + worth, self.sets_traded + 1
        self.cards[self.seat] -= 3

    def has_won(self) -> bool:
        measure, flags = self.start.measure, self.start.measure.sides.flags(self.owners)
        flag = measure.sides.flag[self.seat]
        if measure.land_needed and flags.count(flag) >= measure.land_needed:
            return True
        rivals = (player for player in self.start.spot.players if player not in self.side)
        return (
            not any(rival in self.owners for rival in rivals)
            or measure.toll_of_aim(flag, flags, self.armies) == 0
        )

    def worth(self) -> float:
        """The side's chance if the turn ends here."""
        if self.has_won():
            return 1.0
        start, seat, order = self.start, self.seat, self.start.state.position.order
        if self.cards[seat] >= CAPTURE_LIMIT:
            while self.cards[seat] >= HAND_LIMIT:
                self._trade(start.measure.next_set(self.sets_traded))
        own = [territory for territory, owner in enumerate(self.owners) if owner == seat]
        self.armies[max(own, key=self.armies.__getitem__)] += self.reserve
        self.reserve, cards, sets = 0, list(self.cards), list(start.spot.sets)
        keeps_set = sets[seat] if self.sets_traded == start.spot.sets_traded else 0
        cards[seat] += self.has_conquered and start.state.settings.cards is not CardMode.NONE
        if cards[seat] != start.spot.cards[seat]:
            sets[seat] = keeps_set or chance_of_a_set(cards[seat])
        players = [player for player in (*start.spot.players[1:], seat) if player in self.owners]
        round_ = start.spot.round + (order.index(players[0]) <= order.index(seat))
        if round_ > (start.measure.final_round or round_):
            return self._on_points(players)
        spot = (self.owners, self.armies, cards, sets, self.sets_traded, round_, players)
        return start.chance(Spot._make(tuple(each) if isinstance(each, list) else each for each in spot))

    def _on_points(self, players: list[int]) -> float:
        flag = self.start.measure.sides.flag
        flags = self.start.measure.sides.flags(self.owners)
        scores = {
            side: (
                flags.count(side),
                sum(n for n, holder in zip(self.armies, flags, strict=True) if holder == side),
            )
            for side in {flag[player] for player in players}
        }
        own = scores.pop(flag[self.seat])
        return float(own > max(scores.values()))


class Start:
    """A moment in a turn at which the whole board is known, or guessed."""

    def __init__(self, state: State) -> None:
        self.state, self.measure, self.spot = state, Measure(state), spot_of(state)
        self.chance = cache(self._chance)

    def _chance(self, spot: Spot) -> float:
        return side_chances(self.measure, spot).get(self.measure.sides.flag[self.state.position.turn], 0.0)

    def typical(self, plan: Plan) -> Sketch:
        return Sketch(self).play(plan, lambda results, _: results.typical_win())

    def tries(self, plan: Plan, count: int) -> list[float]:
        """Every plan meets the same dice at the same target, so that most of the chance cancels out."""

        def worth(number: int) -> float:
            return (
                Sketch(self).play(plan, lambda results, at: results.at(_fortunes(at, count)[number])).worth()
            )

        return list(map(worth, range(count)))


@cache
def _fortunes(target: int, count: int) -> list[float]:
    """Evenly spread, in an order of their own for each target."""
    rng = Random(f"{target} {count}")
    return rng.sample([(number + rng.random()) / count for number in range(count)], count)
