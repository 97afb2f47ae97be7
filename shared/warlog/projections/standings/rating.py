"""How a game with a winner moves the ratings: Plackett-Luce, with the winners first and all others tied."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from attrs import frozen
from openskill.models import PlackettLuce, PlackettLuceRating

_MODEL = PlackettLuce()
_CAUTION = 3  # standard deviations


@frozen
class Skill:
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma

    @property
    def cautious(self) -> float:
        """A low estimate, so that one good game does not top the table."""
        return self.mu - _CAUTION * self.sigma

    @property
    def rating(self) -> int:
        """Everyone starts at 1,000."""
        return round(1000 + 20 * self.cautious)


def skills_after(
    before: Mapping[str, Skill], winners: Sequence[str], losers: Sequence[Sequence[str]]
) -> dict[str, Skill]:
    """A name in several seats, such as a bot's level, moves by their average, and has won if one has."""
    sides = [sorted(winners), *sorted(map(sorted, losers))]  # so that not even rounding depends on seats
    teams = [[_MODEL.rating(before[name].mu, before[name].sigma) for name in side] for side in sides]
    seats = defaultdict[str, list[PlackettLuceRating]](list)
    for side, team in zip(sides, _MODEL.rate(teams, ranks=[0, *(1 for _ in losers)]), strict=True):
        for name, rating in zip(side, team, strict=True):
            seats[name].append(rating)

    def skill_of(name: str) -> Skill:
        if all(name in side for side in sides):  # it could not have lost, so the game shows nothing
            return before[name]
        own = seats[name]
        after = Skill(fmean(each.mu for each in own), fmean(each.sigma for each in own))
        return _limited(before[name], after, has_won=name in winners)

    return {name: skill_of(name) for name in seats}


def _limited(before: Skill, after: Skill, *, has_won: bool) -> Skill:
    """A loss never raises a rating, and a win never lowers one.

    The model alone rewards a loser for tying with stronger losers, and for being better known.
    """
    change = after.cautious - before.cautious
    is_backwards = change < 0 if has_won else change > 0
    return Skill(after.mu - change, after.sigma) if is_backwards else after
