"""The standings as a fold of results, in the order in which the games ended."""

from itertools import combinations, product
from statistics import fmean

from attrs import Factory, define
from openskill.models import PlackettLuce

from warlog.projections.standings.results import Entrant, GameResult
from warlog.protocol.standings import Rated, Table

EVENING_MS = 6 * 3_600_000  # a longer gap between two games ends an evening
HISTORY_POINTS = 60
RIVALS_SHOWN = 12
_MODEL = PlackettLuce()


@define
class Career:
    """The totals of one person, or of one bot level."""

    name: str
    is_bot: bool
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    games: int = 0
    wins: int = 0
    luck: float = 0.0
    streak: int = 0
    best_streak: int = 0
    history: list[tuple[int, int]] = Factory(list)
    above: dict[str, int] = Factory(dict)  # how often they finished above each rival

    @property
    def rating(self) -> int:
        """A cautious estimate, so that one lucky game does not top the table. Everyone starts at 1,000."""
        return round(1000 + 20 * (self.mu - 3 * self.sigma))


@define
class Standings:
    spellings: dict[str, str] = Factory(dict)  # for a spelling in lower case, the name that it counts as
    careers: dict[str, Career] = Factory(dict)
    games: int = 0
    latest: int = 0  # when the last game ended
    tonight: dict[str, int] = Factory(dict)  # wins in the evening of the last game

    def add(self, result: GameResult) -> None:
        self.tonight = self.tonight if result.time - self.latest < EVENING_MS else {}
        self.games, self.latest = self.games + 1, result.time
        sides = [[self._key(entrant) for entrant in side] for side in result.sides]
        winners = () if result.is_drawn else sides[0]
        if winners:
            self._rate(sides)
        for entrant in (entrant for side in result.sides for entrant in side):
            self.careers[self._key(entrant)].luck += entrant.luck
        for key in dict.fromkeys(key for side in sides for key in side):
            career, has_won = self.careers[key], key in winners
            career.games, career.wins = career.games + 1, career.wins + has_won
            career.streak = max(career.streak, 0) + 1 if has_won else min(career.streak, 0) - 1
            career.best_streak = max(career.best_streak, career.streak)
            career.history.append((self.games, career.rating))
            self.tonight[key] = self.tonight.get(key, 0) + has_won
        if winners:
            self._count_head_to_head(sides)

    def _key(self, entrant: Entrant) -> str:
        """Starts a career if there is none. People's keys are in lower case, so none can equal a bot's."""
        if entrant.is_bot:
            name, key = f"{entrant.name} bot", f"Bot {entrant.name}"
        else:
            name = self.spellings.get(entrant.name.casefold(), entrant.name)
            key = name.casefold()
        self.careers.setdefault(key, Career(name, entrant.is_bot))
        return key

    def _count_head_to_head(self, sides: list[list[str]]) -> None:
        for better_side, worse_side in combinations(sides, 2):
            for better, worse in product(better_side, worse_side):
                if better != worse:
                    self.careers[better].above[worse] = self.careers[better].above.get(worse, 0) + 1

    def _rate(self, sides: list[list[str]]) -> None:
        """Bots of one level share a rating, which moves by the average of their seats."""
        before = [
            [_MODEL.rating(self.careers[key].mu, self.careers[key].sigma) for key in side] for side in sides
        ]
        rated = [
            pair
            for keys, side in zip(sides, _MODEL.rate(before), strict=True)
            for pair in zip(keys, side, strict=True)
        ]
        for key in dict(rated):
            own = [rating for other, rating in rated if other == key]
            self.careers[key].mu = fmean(rating.mu for rating in own)
            self.careers[key].sigma = fmean(rating.sigma for rating in own)

    def table(self, now: int) -> Table:
        ranked = sorted(self.careers, key=lambda key: (-self.careers[key].rating, key))
        tonight = self.tonight if now - self.latest < EVENING_MS else {}
        score = sorted(
            ((self.careers[key].name, wins) for key, wins in tonight.items()), key=lambda each: -each[1]
        )
        return Table(tuple(map(self._row, ranked)), tuple(score))

    def _row(self, key: str) -> Rated:
        career = self.careers[key]
        met = [
            (other.name, career.above.get(rival, 0), other.above.get(key, 0))
            for rival, other in self.careers.items()
        ]
        met = sorted((each for each in met if sum(each[1:])), key=lambda each: -sum(each[1:]))
        history = career.history[:: -(1 + len(career.history) // HISTORY_POINTS)][::-1]
        figures = (
            career.games,
            career.wins,
            career.rating,
            round(career.luck),
            career.streak,
            career.best_streak,
        )
        return Rated(career.name, career.is_bot, *figures, tuple(history), tuple(met[:RIVALS_SHOWN]))
