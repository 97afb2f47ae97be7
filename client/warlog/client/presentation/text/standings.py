"""What the standings show, and tonight's score."""

from bisect import bisect_right
from collections.abc import Iterable
from contextlib import suppress

from warlog.client.net.link import Link
from warlog.client.net.requests import standings_at
from warlog.client.presentation.text.report import Curve
from warlog.protocol.standings import Rated, Table
from warlog.rules.errors import WarlogError
from warlog.rules.state import MAX_SEATS, State

NO_GAMES = "No game has counted yet. Seeded, forked and abandoned games do not."
NOTE = "Luck is in armies. Head to head counts who finished higher. Bots are rated by level."
HEADINGS = ("rating", "games", "wins", "luck", "streak", "best")
_POINTS = 40


def figures(player: Rated) -> list[str]:
    streak = f"{'won' if player.streak > 0 else 'lost'} {abs(player.streak)}"
    return [
        *(f"{n:,}" for n in (player.rating, player.games, player.wins)),
        f"{player.luck:+,}",
        streak,
        str(player.best_streak),
    ]


def head_to_head(player: Rated) -> str:
    return ", ".join(f"{above}–{below} v {rival}" for rival, above, below in player.head_to_head[:5])


def regulars(table: Table) -> list[Rated]:
    """The players who get a curve. The index in this list is the colour of the curve."""
    most = sorted(table.players, key=lambda player: -player.games)[:MAX_SEATS]
    return [player for player in table.players if player in most and player.history]


def rating_curves(table: Table) -> tuple[list[int], list[Curve]]:
    """Ratings against the total number of games played."""
    shown = regulars(table)
    last = max((player.history[-1][0] for player in shown), default=0)
    games = sorted({round(last * step / _POINTS) for step in range(_POINTS + 1)})

    def rating(player: Rated, game: int) -> float:
        earlier = bisect_right(player.history, game, key=lambda point: point[0])
        return player.history[earlier - 1][1] if earlier else 1000

    return games, [
        Curve([rating(player, game) for game in games], colour) for colour, player in enumerate(shown)
    ]


async def tonights_score(link: Link) -> str:
    """Tonight's wins of this game's players. Empty if there are none, or the server keeps no standings."""
    with suppress(WarlogError):
        wins = (await standings_at(link)).tonight
        here = {*_names(link.state), *(name.casefold() for _, name in link.state.held_seats)}
        score = [(name, won) for name, won in wins if name.casefold() in here]
        if any(won for _, won in score):
            return "Tonight: " + ", ".join(f"{name} {won}" for name, won in score)
    return ""


def _names(state: State) -> Iterable[str]:
    return (f"{seat.bot} bot" if seat.player is None else seat.name.casefold() for seat in state.seats)
