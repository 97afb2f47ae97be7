"""The strongest bot."""

from attrs import evolve as replace

from warlog.bots.api import View
from warlog.bots.expert.judge import LearnedJudge
from warlog.bots.hard.bot import TUNED, HardBot
from warlog.bots.hard.judge import Judge
from warlog.bots.hard.planner import Plan, Planner
from warlog.bots.hard.weights import Weights
from warlog.rules.commands import Place
from warlog.rules.settings import Mode

# Moved toward the values that won in games between bots whose rates were varied at random.
RATES = replace(
    TUNED,
    sharpness=5.0,
    land=0.4,
    income=1.0,
    border=1.0,
    lost_land=1.4,
    bonus=0.75,
    walls=1.0,
    prospect=0.4,
    peril=0.28,
)
TRUST = 0.92  # the model's part in the value of a position, beside the rates
WITH_AIMS = 0.65  # how much of that is left with missions or capitals, which it judges less well
FORESIGHT = 0.3  # the replies' part in the model's
WORTH_A_PUSH = 0.3  # the least chance of finishing a mission for which it spreads its armies
FINALISTS = 3  # the plans for which the replies are played out


class ExpertBot(HardBot):
    def __init__(self, weights: Weights = RATES, trust: float = TRUST, foresight: float = FORESIGHT) -> None:
        super().__init__(weights)
        self._trust, self._foresight = trust, foresight

    def _judge(self, view: View) -> Judge:
        """The model knows nothing of the setup."""
        trust = self._trust * (1 if view.settings.mode is Mode.WORLD else WITH_AIMS)
        return LearnedJudge(view, self._weights, trust) if view.round else Judge(view, self._weights)

    def _garrison(self, view: View, judge: Judge) -> Place | None:
        """The planner puts armies only where they fight, so a last push has its garrisons placed first."""
        bare, choices = judge.aim.bare(view.owners, view.armies), view.choices
        if bare and isinstance(judge, LearnedJudge):
            reserve = choices.to_place + (view.set_value(choices.sets[0]) if choices.sets else 0)
            if judge.chance_with(reserve) > WORTH_A_PUSH:
                return Place(bare[0], min(choices.to_place, judge.aim.garrison - view.armies[bare[0]]))
        return super()._garrison(view, judge)

    def _best(self, planner: Planner) -> Plan:
        plans, judge = planner.shortlist()[:FINALISTS], planner.judge
        if len(plans) == 1 or not self._foresight or not isinstance(judge, LearnedJudge):
            return plans[0]
        far = Planner(planner.field, judge.looking_ahead(self._foresight), planner.cards, planner.conquered)
        appraised = filter(None, (far.appraise(plan.goals, plan.steps, plan.extra) for plan in plans))
        return max(appraised, key=lambda plan: plan.value, default=plans[0])
