"""`hard`'s evaluator, combined with the win-chance model."""

from collections.abc import Sequence
from math import prod
from pathlib import Path

from warlog.bots.api import View
from warlog.bots.hard.evaluator import Evaluator
from warlog.bots.hard.goals import MOST_TARGETS
from warlog.bots.hard.planner import garrisoned_raid_odds, split_reserve
from warlog.bots.hard.routes import PlanningPosition, Route, in_attack_order, raids_of
from warlog.bots.hard.weights import Weights
from warlog.evaluation.chances.features import Features
from warlog.evaluation.chances.model import WEIGHTS, side_chances
from warlog.evaluation.simulator import FastPosition, chance_of_a_set
from warlog.evaluation.survey import Survey

SELF_PLAY_WEIGHTS = Path(__file__).with_name("weights.npz")  # made by `tests/training/self_play.py`
STILL_OPEN = 0.35  # the chance that a way to win next turn is still there after the rivals have moved
CHANCE_FLOOR = 0.01  # added to the model's chance, so that `hard`'s formula decides where that is near 0


class ModelEvaluator(Evaluator):
    def __init__(self, view: View, weights: Weights, model_share: float) -> None:
        super().__init__(view, weights)
        self.land_wanted = min(filter(None, (self.land_wanted, self.objective.any_land)), default=0)
        self._features, self._model_share = Features(self.simulator), model_share
        self._network = WEIGHTS if view.settings.trench else SELF_PLAY_WEIGHTS  # self-play had no trench

    def _value(self, survey: Survey, cards: int, may_fortify: bool) -> float:
        """`hard`'s formula keeps a share, since the model misses small gains and misjudges odd boards."""
        by_formula = super()._value(survey, cards, may_fortify)
        if by_formula == 1 or self.simulator.start.round == self.simulator.state.final_round:
            return by_formula
        after = self._after_turn(survey.owners, survey.armies, cards)
        chance = side_chances(self._features, after, self._network, survey)[self.seat]
        if self.objective.exists:
            chance += (1 - chance) * STILL_OPEN * self.chance_to_finish(after)
        by_model = (chance + CHANCE_FLOOR) / (1 + CHANCE_FLOOR)
        value: float = by_formula ** (1 - self._model_share) * by_model**self._model_share
        return value

    def _after_turn(self, owners: Sequence[int], armies: Sequence[float], cards: int) -> FastPosition:
        """The planner gives only the size of the hand, so a smaller one is taken to mean one trade."""
        start, seat = self.simulator.start, self.seat
        hands, sets, has_traded = list(start.cards), list(start.sets), cards < start.cards[seat]
        hands[seat], sets[seat] = cards, 1 if sets[seat] and not has_traded else chance_of_a_set(cards)
        players = self.simulator.next_players(owners)
        return FastPosition(owners, armies, hands, sets, start.sets_traded + has_traded, start.round, players)

    def chance_to_finish(self, position: FastPosition) -> float:
        """The chance to finish the mission or take the capitals next turn, if the board stayed as it is."""
        income = self.simulator.incomes(position.owners)[self.seat]
        with_set = min(1.0, position.sets[self.seat])
        paid = self.simulator.set_value(position.sets_traded + 1)
        return sum(
            weight * self.chance_to_finish_with(reserve, position)
            for weight, reserve in ((with_set, income + paid), (1 - with_set, income))
            if weight
        )

    def chance_to_finish_with(self, reserve: int, position: FastPosition) -> float:
        """The same along real routes, with these armies to place. A mission's garrisons are paid first."""
        garrison, side_ids = self.objective.garrison, self.sides.side_ids(position.owners)
        short = self.objective.below_garrison(side_ids, position.armies)
        reserve -= round(sum(garrison - position.armies[t] for t in short))
        if reserve < 0:
            return 0.0
        own = {territory for territory, owner in enumerate(position.owners) if owner == self.seat}
        armies = [round(number) for number in position.armies]
        planning = PlanningPosition(self.simulator, position.owners, armies, reserve, own, is_next_turn=True)
        if self.objective.any_land:
            missing = self.objective.any_land - side_ids.count(self.seat)
            route = Route(planning).with_cheapest(missing) if missing <= MOST_TARGETS else None
        else:
            route = _route_through(planning, self.objective.targets(side_ids, position.armies))
        return _chance_of(route, garrison) if route else 0.0


def _route_through(position: PlanningPosition, targets: list[int]) -> Route | None:
    force = position.reserve + sum(position.armies[territory] - 1 for territory in position.placements)
    is_too_much = len(targets) > MOST_TARGETS or position.cost(*targets) > force
    return None if is_too_much else Route(position).covering(targets)


def _chance_of(route: Route, garrison: int) -> float:
    """The chance that all its raids succeed, if `garrison` armies stay on each territory along the way."""
    position, raids = route.position, raids_of(in_attack_order(route.steps))
    extra = split_reserve(position, raids, position.reserve)
    return prod(garrisoned_raid_odds(position, raid, extra, garrison).chance for raid in raids)
