"""The odds of a campaign that stops once it has lost so many armies in all."""

from collections.abc import Sequence

from attrs import evolve as replace

from warlog.odds.campaigns import Odds, solve_steps
from warlog.odds.plan import MAX_ARMIES, plan, whole


def limited_campaign(
    attackers: int, defenders: Sequence[int], *, combat: str, floor: int, one_die: Sequence[bool]
) -> Odds:
    """`floor` is the first blitz's. The army left behind is no loss, so each later floor is one lower."""
    steps = plan(defenders, combat, 1, None, one_die)
    limited = [replace(step, floor=max(1, floor - taken)) for taken, step in enumerate(steps)]
    return solve_steps(whole(attackers, "The attackers", 0, MAX_ARMIES), limited)
