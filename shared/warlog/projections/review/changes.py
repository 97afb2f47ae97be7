"""Plans that differ from the player's in one thing."""

from collections import Counter
from collections.abc import Iterator

from attrs import evolve as replace, frozen

from warlog.bots.hard.goals import Purpose
from warlog.projections.review.adviser import fortifications
from warlog.projections.review.choice_points import ChoicePoint
from warlog.projections.review.plans import (
    BattleStep,
    FortifyStep,
    PlaceStep,
    TradeStep,
    TurnPlan,
    battles_of,
)
from warlog.projections.review.reach import attempts
from warlog.projections.review.threats import places_to_guard


@frozen
class Change:
    """On its own, it is a plan that may differ in any number of things."""

    moment: ChoicePoint
    plan: TurnPlan


@frozen
class OtherTrade(Change):
    """It trades a set that the player kept, or the other way round."""


@frozen
class Rearranged(Change):
    """The same attacks, with armies placed, moved in or fortified differently."""

    step: PlaceStep | BattleStep | FortifyStep | None  # None if it only leaves the fortification out


@frozen
class FewerAttacks(Change):
    """It leaves out the next battle and those that depend on it. With an empty plan, it ends the turn."""


@frozen
class OtherGoal(Change):
    """It goes for one thing more than the player did, or for one thing only."""

    purpose: Purpose


def bots_plan(moment: ChoicePoint) -> Change:
    """With the player's own choice to trade or not, since `other_trades` tries that apart."""
    goals, plan = moment.adviser.best_plan(_trades(moment.own))
    return OtherGoal(moment, plan, goals[0].purpose) if len(goals) == 1 else Change(moment, plan)


def fewer_attacks(moment: ChoicePoint) -> list[Change]:
    """For a moment just before a battle."""
    has_others = moment.playouts.typical(moment.own[1:]).owners != moment.playouts.start.owners
    return [FewerAttacks(moment, plan) for plan in ((), moment.own[1:])[: 1 + has_others]]


def decisive_attacks(moment: ChoicePoint) -> Iterator[Change]:
    """The same wins and eliminations that the win chance knows of."""
    opening = moment.adviser.openings()[-1]
    for attempt in attempts(moment.playouts.typical(opening)):
        purpose = Purpose.WIN if attempt.chance_of_winning else Purpose.ELIMINATE
        to_win, counted = attempt.chain_to_win(), moment.playouts.chance.best_chain(attempt)
        for chain in (to_win, counted) if len(counted) > len(to_win) else (to_win,):
            yield OtherGoal(moment, opening + moment.adviser.plan_of_chain(chain), purpose)


def other_goals(moment: ChoicePoint) -> Iterator[Change]:
    kept = [(battle.source, battle.target) for battle in battles_of(moment.own)]
    for goal, plan in moment.adviser.single_goals(_trades(moment.own), kept):
        yield OtherGoal(moment, plan, goal.purpose)


def other_trades(moment: ChoicePoint) -> Iterator[Change]:
    own, openings = moment.own, moment.adviser.openings()
    if len(openings) < 2:
        return
    opening, main = opening_of(own), max(placed(own), key=placed(own).__getitem__, default=None)
    if any(isinstance(step, TradeStep) for step in opening):
        plain = tuple(step for step in opening if isinstance(step, PlaceStep) and not step.is_bonus)
        yield OtherTrade(moment, plain + own[len(opening) :])
    elif main is not None and isinstance(trade := openings[1][0], TradeStep):
        yield OtherTrade(moment, (trade, PlaceStep(main, trade.armies), *own))


def rearrangements(moment: ChoicePoint) -> Iterator[Change]:
    """Only those that leave the attacks as they were."""
    typical = moment.playouts.typical(moment.own)
    for change in (*_other_placements(moment), *_other_moves_in(moment), *_other_fortifications(moment)):
        after = moment.playouts.typical(change.plan)
        if after.owners == typical.owners and after.armies != typical.armies:
            yield change


def _other_placements(moment: ChoicePoint) -> Iterator[Change]:
    own, playouts, before = moment.own, moment.playouts, placed(moment.own)
    opening, total = opening_of(own), before.total()
    wanting = [*places_to_guard(playouts.typical(own), 3), *(battle.source for battle in battles_of(own)[:1])]
    for territory in dict.fromkeys(wanting) if total else ():
        others = [PlaceStep(t, armies) for t, armies in before.most_common() if t != territory]
        for armies in sorted({total, (total + before[territory] + 1) // 2}):
            if playouts.start.owners[territory] == playouts.seat and armies > before[territory]:
                step = PlaceStep(territory, armies)
                yield Rearranged(moment, (*_trades(own), step, *others, *own[len(opening) :]), step)


def _other_moves_in(moment: ChoicePoint) -> Iterator[Change]:
    own, playouts = moment.own, moment.playouts
    wanting = places_to_guard(playouts.typical(own), 4) if battles_of(own) else []
    for index, step in enumerate(own):
        if isinstance(step, BattleStep) and step.was_won and {step.source, step.target} & {*wanting}:
            after = playouts.typical(own[: index + 1]).armies
            both = round(after[step.source] + after[step.target])
            for stay in sorted({1, both // 4, both // 2, both - 3}):
                if stay >= 1 and abs(stay - after[step.source]) >= 2:
                    moved = replace(step, stay=stay, go=0)
                    yield Rearranged(moment, (*own[:index], moved, *own[index + 1 :]), moved)


def _other_fortifications(moment: ChoicePoint) -> Iterator[Change]:
    """Only once the attacks are over, when the armies are known."""
    if all(isinstance(step, FortifyStep) for step in moment.own):
        yield Rearranged(moment, (), None)
        for step in fortifications(moment.playouts.start, sources=3, targets=3):
            yield Rearranged(moment, (step,), step)


def placed(plan: TurnPlan) -> Counter[int]:
    """The reinforcements before the first battle, by territory."""
    armies = Counter[int]()
    for step in opening_of(plan):
        if isinstance(step, PlaceStep) and not step.is_bonus:
            armies[step.territory] += step.armies
    return armies


def _trades(plan: TurnPlan) -> TurnPlan:
    return tuple(step for step in opening_of(plan) if not isinstance(step, PlaceStep) or step.is_bonus)


def opening_of(plan: TurnPlan) -> TurnPlan:
    later = (index for index, step in enumerate(plan) if isinstance(step, BattleStep | FortifyStep))
    return plan[: next(later, len(plan))]


def kind_of(change: Change) -> object:
    """Changes of one kind would be explained in much the same way."""
    if isinstance(change, OtherGoal):
        return change.moment, min(change.purpose, Purpose.SWEEP)
    return change.moment, type(change.step if isinstance(change, Rearranged) else change)
