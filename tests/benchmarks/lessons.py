"""Whether a lesson's loss is real: python -m tests.benchmarks.lessons [GAMES] [TRIES]

Each flagged turn is played again by the real rules, as it was played and by the better plan, with the same
fresh dice. Four `normal` then finish the game. The real loss is the difference in games won.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random
from statistics import fmean, stdev
from unittest.mock import patch

from tests.benchmarks.games import mixed_game
from warlog.bots import Bot, View
from warlog.bots.match import derive_seed
from warlog.bots.roster import builtin
from warlog.projections.review import closer_look
from warlog.projections.review.choice_points import CLOSER_PLAYOUTS
from warlog.projections.review.findings import Verdict
from warlog.projections.review.judge import judge
from warlog.projections.review.plans import BattleStep, FortifyStep, PlaceStep, TradeStep
from warlog.projections.review.turns import turns_of
from warlog.rules import commands as c
from warlog.rules.decide import decide
from warlog.rules.dice import CommittedDice, secret_from_seed
from warlog.rules.fold import apply
from warlog.rules.settings import BotLevel

ROUND_CAP = 60


class Follower(Bot):
    """Plays a plan, less the steps that the dice have made impossible or too risky."""

    def __init__(self, plan):
        self.steps, self.battle = list(plan), None

    def choose(self, view):
        choices = view.choices
        if allowed := choices.move_in:
            stay, go = self.battle.stay, self.battle.go
            return c.MoveIn(min(allowed[-1], max(allowed[0], go if stay is None else allowed[-1] + 1 - stay)))
        if choices.must_trade:
            self.steps = self.steps[1:] if self.steps and isinstance(self.steps[0], TradeStep) else self.steps
            return c.Trade(choices.sets[0])
        while self.steps and not (choices.to_place and isinstance(self.steps[0], BattleStep | FortifyStep)):
            if move := self.move_for(self.steps.pop(0), view):
                return move
        if choices.to_place:
            return c.Place(max(view.territories(), key=view.armies.__getitem__), choices.to_place)
        return c.EndTurn()

    def move_for(self, step, view):
        choices = view.choices
        match step:
            case TradeStep() if choices.sets:
                return c.Trade(choices.sets[0])
            case PlaceStep(territory, armies, False) if choices.to_place and territory in choices.placements:
                return c.Place(territory, min(armies, choices.to_place))
            case BattleStep(source, target) if target in choices.attacks.get(source, ()):
                if view.armies[source] > step.floor and view.win_chance(source, target) >= step.least_chance:
                    self.battle = step
                    return c.Blitz(source, target, step.floor)
            case FortifyStep(source, target, stay) if target in choices.destinations(source):
                if view.armies[source] > stay:
                    return c.Fortify(source, target, view.armies[source] - stay)
        return None


def wins(state, plan, seed):
    seat, turn, follower = state.position.turn, state.turns, Follower(plan)
    dice, rng = CommittedDice(secret_from_seed(seed), ()), Random(seed)
    bots = [builtin(BotLevel.NORMAL) for _ in state.seats]
    while not state.outcome and state.is_active(seat) and state.position.round < ROUND_CAP:
        mover = state.position.turn
        move = (follower if state.turns == turn else bots[mover]).choose(View(state, mover, rng))
        state = apply(state, decide(state, mover, move, dice))
    return seat in state.winners


def lessons_in(game, tries):
    """Each with its claimed loss and its real one."""
    found = []
    for turn in turns_of(mixed_game(game)[1]):
        with patch.object(closer_look, "route_of", wraps=closer_look.route_of) as drawn:
            judged = judge(turn)
        if judged.lesson:
            [change] = drawn.call_args.args
            moment, seeds = change.moment, [derive_seed(game, turn.start.seq, n) for n in range(tries)]
            played = moment.credited[moment.playouts.values(moment.credited, CLOSER_PLAYOUTS).sum(1).argmax()]
            real = fmean(wins(moment.state, change.plan, n) - wins(moment.state, played, n) for n in seeds)
            found.append((judged.lesson, judged.error, real))
    return found


def report(title, found):
    if len(found) > 1:
        lessons, claimed, real = zip(*found, strict=True)
        noise, explained = stdev(real) / len(real) ** 0.5, fmean(bool(each.reason) for each in lessons)
        figures = f"claimed {100 * fmean(claimed):4.1f}, real {100 * fmean(real):4.1f} ± {100 * noise:.1f}"
        print(f"{title:18} {len(found):4} turns: {figures}; {explained:.0%} with a reason")


def main(games=40, tries=20):
    with ProcessPoolExecutor() as pool:
        found = [each for some in pool.map(partial(lessons_in, tries=tries), range(games)) for each in some]
    report("All lessons", found)
    for verdict in Verdict:
        report(verdict, [each for each in found if each[0].verdict is verdict])
    for reason in sorted({str(each[0].reason) for each in found}):
        report(reason, [each for each in found if str(each[0].reason) == reason])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
