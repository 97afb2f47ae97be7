"""The standings as a fold of results, in the order in which the games ended."""

from heapq import nsmallest
from itertools import permutations

from attrs import Factory, define

from warlog.projections.standings.rating import Skill, skills_after
from warlog.projections.standings.results import Entrant, Finish, GameResult
from warlog.protocol.standings import RIVALS_SHOWN, Rated, Table

EVENING_MS = 6 * 3_600_000  # a longer gap between two games ends an evening
HISTORY_POINTS = 60


@define
class Career:
    """The totals of one person, or of one bot level."""

    name: str
    is_bot: bool
    skill: Skill = Factory(Skill)
    games: int = 0
    wins: int = 0
    dice: float = 0.0
    streak: int = 0
    best_streak: int = 0
    history: list[tuple[int, int]] = Factory(list)
    rivals: dict[str, tuple[int, int]] = Factory(dict)  # how often they finished above each, and below

    def count(self, finish: Finish) -> None:
        self.games += 1
        match finish:
            case Finish.WON:
                self.wins, self.streak = self.wins + 1, max(self.streak, 0) + 1
            case Finish.DREW:
                self.streak = 0
            case Finish.LOST:
                self.streak = min(self.streak, 0) - 1
        self.best_streak = max(self.best_streak, self.streak)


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
        self._rate(result)
        places: dict[str, int] = {}
        for side in result.sides:
            for entrant in side.entrants:
                career = self.careers[key := self._key(entrant)]
                career.dice += entrant.dice
                if key not in places:  # a name in several seats counts once, by the best of them
                    places[key] = side.place
                    career.count(side.finish)
                    career.history.append((self.games, career.skill.rating))
                    self.tonight[key] = self.tonight.get(key, 0) + (side.finish is Finish.WON)
        self._count_head_to_head(places)

    def _key(self, entrant: Entrant) -> str:
        """Starts a career if there is none. People's keys are in lower case, so none can equal a bot's."""
        if entrant.is_bot:
            name, key = f"{entrant.name} bot", f"Bot {entrant.name}"
        else:
            name = self.spellings.get(entrant.name.casefold(), entrant.name)
            key = name.casefold()
        if key not in self.careers:
            self.careers[key] = Career(name, entrant.is_bot)
        return key

    def _rate(self, result: GameResult) -> None:
        if result.sides[0].finish is not Finish.WON:
            return
        sides = [list(map(self._key, side.entrants)) for side in result.sides]
        before = {key: self.careers[key].skill for side in sides for key in side}
        for key, skill in skills_after(before, sides[0], sides[1:]).items():
            self.careers[key].skill = skill

    def _count_head_to_head(self, places: dict[str, int]) -> None:
        for (key, own), (rival, theirs) in permutations(places.items(), 2):
            if own != theirs:
                rivals = self.careers[key].rivals
                above, below = rivals.get(rival, (0, 0))
                rivals[rival] = above + (own < theirs), below + (own > theirs)

    def table(self, now: int) -> Table:
        """Of equal ratings, the one with more wins comes first, then with fewer games, then by name."""
        rows = sorted(
            map(self._row, self.careers.values()),
            key=lambda row: (-row.rating, -row.wins, row.games, row.name.casefold(), row.is_bot),
        )
        tonight = self.tonight if now - self.latest < EVENING_MS else {}
        score = sorted(
            ((self.careers[key].name, wins) for key, wins in tonight.items()),
            key=lambda each: (-each[1], each[0].casefold()),
        )
        return Table(tuple(rows), tuple(score))

    def _row(self, career: Career) -> Rated:
        most_met = nsmallest(RIVALS_SHOWN, career.rivals, key=lambda key: (-sum(career.rivals[key]), key))
        history = career.history[:: -(1 + len(career.history) // HISTORY_POINTS)][::-1]
        return Rated(
            name=career.name,
            is_bot=career.is_bot,
            games=career.games,
            wins=career.wins,
            rating=career.skill.rating,
            luck=round(career.dice),
            streak=career.streak,
            best_streak=career.best_streak,
            history=tuple(history),
            head_to_head=tuple((self.careers[key].name, *career.rivals[key]) for key in most_met),
        )
