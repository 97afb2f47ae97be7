"""The strongest bot."""

from attrs import evolve as replace

from warlog.bots.api import View
from warlog.bots.expert.evaluator import ModelEvaluator
from warlog.bots.hard.bot import HARD_WEIGHTS, HardBot
from warlog.bots.hard.evaluator import Evaluator
from warlog.bots.hard.weights import Weights
from warlog.rules.commands import Place
from warlog.rules.settings import Mode

# Moved toward the values that won in games between bots whose weights were varied at random.
EXPERT_WEIGHTS = replace(
    HARD_WEIGHTS,
    sharpness=5.0,
    land=0.4,
    income=1.0,
    border=1.0,
    lost_land=1.4,
    bonus=0.75,
    manned_gates=1.0,
    prospect=0.4,
    elimination_risk=0.28,
)
MODEL_SHARE = 0.92  # the model's part in the value of a position; `hard`'s formula has the rest
WITH_AN_OBJECTIVE = 0.65  # a factor on that share with missions or capitals, which the model judges less well
LEAST_FINISHING_CHANCE = 0.3  # of its mission, for which it spreads its armies as garrisons


class ExpertBot(HardBot):
    LATE_SIEGE_ROUND = 36  # it lets less patient rivals wear each other down first

    def __init__(self, weights: Weights = EXPERT_WEIGHTS, model_share: float = MODEL_SHARE) -> None:
        super().__init__(weights)
        self._model_share = model_share

    def evaluator(self, view: View) -> Evaluator:
        factor = 1 if view.settings.mode is Mode.WORLD else WITH_AN_OBJECTIVE
        return ModelEvaluator(view, self._weights, self._model_share * factor)

    def _garrison(self, view: View, evaluator: Evaluator) -> Place | None:
        """The planner places armies only where they fight, so the mission's garrisons are placed before."""
        objective, choices = evaluator.objective, view.choices
        short = objective.below_garrison(view.owners, view.armies)
        if short and isinstance(evaluator, ModelEvaluator):
            reserve = choices.to_place + (view.set_value(choices.sets[0]) if choices.sets else 0)
            if evaluator.chance_to_finish_with(reserve, evaluator.simulator.start) > LEAST_FINISHING_CHANCE:
                return Place(short[0], min(choices.to_place, objective.garrison - view.armies[short[0]]))
        return super()._garrison(view, evaluator)
