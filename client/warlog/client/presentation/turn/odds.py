"""The odds of what the player has picked. Long battles are worked out off the screen's thread."""

import asyncio
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from attrs import frozen

from warlog.client.presentation.text.attack_path import OddsQuery, odds_query
from warlog.client.presentation.turn.selection import Selection
from warlog.rules.errors import InputError
from warlog.rules.settings import CombatMode
from warlog.rules.state import Phase, State, known

if TYPE_CHECKING:
    from warlog.odds import Odds

_KEPT_ANSWERS = 200
_QUICK_BATTLE = 1_000  # attackers times defenders; about a millisecond, so it is solved without a thread
_FIRST_FRAMES_SECONDS = 0.2  # loading numpy any sooner would slow the first picture


@frozen
class Chances:
    odds: "Odds | None" = None
    chances: tuple[str, ...] = ()  # of each step, as text
    missing: str = "…"

    def chance(self, step: int = -1) -> str:
        return self.chances[step] if self.chances else self.missing


def _solve(asked: OddsQuery) -> Chances:
    from warlog.odds import percent

    try:
        odds = asked.solve()
    except InputError:
        return Chances(missing="n/a")
    return Chances(
        odds, tuple(percent(p) if n < odds.possible_steps else "none" for n, p in enumerate(odds.reach))
    )


class OddsCache:
    """Answers at once with what it has, and calls `ready` when it has more."""

    def __init__(self, combat: CombatMode, ready: Callable[[], None]) -> None:
        self._ready = ready
        self._answers: dict[OddsQuery, Chances] = {}
        self._wanted = [OddsQuery(5, (3,), combat, 1, (False,))]  # loads numpy and the tables of rolls
        self._asked = asyncio.Event()

    def ask(self, asked: OddsQuery) -> Chances:
        if asked not in self._answers:
            if self._answers and asked.attackers * sum(asked.defenders) <= _QUICK_BATTLE:
                self._keep({asked: _solve(asked)})
            else:
                self._wanted = [*(q for q in self._wanted[-20:] if q != asked), asked]
                self._asked.set()
        return self._answers.get(asked, Chances())

    async def work(self) -> None:
        await asyncio.sleep(_FIRST_FRAMES_SECONDS)
        while True:
            while self._wanted:
                batch, self._wanted = self._wanted, []
                self._keep(await asyncio.to_thread(lambda asked: {q: _solve(q) for q in asked}, batch))
                self._wanted = [q for q in self._wanted if q not in self._answers]
                self._ready()
            await self._asked.wait()
            self._asked.clear()

    def _keep(self, found: dict[OddsQuery, Chances]) -> None:
        self._answers = dict(list(self._answers.items())[-_KEPT_ANSWERS:]) | found


@frozen
class TargetOdds:
    """A target, or a step of a campaign."""

    label: str  # its letter, or the number of a step
    territory: int
    chance: str
    chosen: bool


@frozen
class AttackOdds:
    """The odds of every target or step, and the whole distribution of the chosen one."""

    seat: int  # the attacker's, who need not be the one to move
    rows: tuple[TargetOdds, ...]
    chosen: Chances | None
    taken: tuple[int, ...]


def attack_odds(picked: Selection, cache: OddsCache) -> AttackOdds | None:
    state, source = picked.state, picked.source
    if source is None or picked.choices.phase is not Phase.ATTACK:
        return None
    limit = picked.amount if picked.limiting and picked.limit == 0 else picked.limit
    if picked.path:
        answer = cache.ask(odds_query(state, [source, *picked.path], limit))
        last = len(picked.path) - 1
        steps = (TargetOdds(str(n + 1), t, answer.chance(n), n == last) for n, t in enumerate(picked.path))
        return AttackOdds(picked.seat, tuple(steps), answer, tuple(picked.path))
    return odds_of_targets(state, source, picked.lettered_targets(), picked.target, cache, limit)


def odds_of_targets(
    state: State,
    source: int,
    letters: Mapping[int, str],
    chosen: int | None,
    cache: OddsCache,
    limit: int | None = None,
) -> AttackOdds:
    """Land that has just fallen has no odds until its conqueror has moved in."""
    seat, armies = known(state.position.owners[source]), state.position.armies
    answers = {
        t: cache.ask(odds_query(state, (source, t), limit)) if armies[t] else Chances() for t in letters
    }
    rows = tuple(TargetOdds(key, t, answers[t].chance(), t == chosen) for t, key in letters.items())
    if chosen is None:
        return AttackOdds(seat, rows, None, ())
    return AttackOdds(seat, rows, answers[chosen], (chosen,))


def survivor_bars(odds: "Odds", most: int) -> list[tuple[int, float]]:
    """(survivors, chance) for at most so many bars, leaving out ends that could not be seen."""
    chances = odds.survivors
    faint = max(chances[1:]) / 200 if len(chances) > most + 1 else -1
    seen = [k for k in range(1, len(chances)) if chances[k] > faint]
    first, last = (seen[0], seen[-1]) if seen else (1, len(chances) - 1)
    size = -(-(last - first + 1) // most)
    return [(min(k + size - 1, last), sum(chances[k : k + size])) for k in range(first, last + 1, size)]


def completed_by(state: State, seen: AttackOdds) -> str:
    """A note if the chosen attack would complete a continent, and otherwise empty."""
    board, position, side, taken = state.board, state.position, state.side_of(seen.seat), seen.taken
    for index in {board.territories[t].continent for t in taken}:
        if all(t in taken or position.owners[t] in side for t in board.members[index]):
            return f"Completes {board.continents[index].name}"
    return ""


def survival(odds: "Odds") -> tuple[str, ...]:
    """How many armies survive an average win, in several wordings, the longest first."""
    if odds.win < 1e-9:
        return ("",)
    kept, of = odds.mean / odds.win, len(odds.survivors) - 1
    return (
        f"{kept:.1f} of {of} survive an average win",
        f"~{kept:.0f} of {of} survive",
        f"~{kept:.0f} survive",
    )
