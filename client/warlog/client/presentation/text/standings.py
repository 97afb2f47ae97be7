"""What the standings show, and tonight's score."""

from bisect import bisect_right
from collections.abc import Iterable
from contextlib import suppress
from heapq import nlargest

from warlog.client.net.link import Link
from warlog.client.net.requests import standings_at
from warlog.client.presentation.text.report import Curve
from warlog.protocol.standings import RIVALS_SHOWN, Rated, Table
from warlog.rules.errors import WarlogError
from warlog.rules.state import MAX_SEATS, State

NO_GAMES = "No game has counted yet. Seeded, forked, abandoned and one-round games do not."
COLUMNS = {
    "rating": "Starts at 1,000. Wins raise it and losses lower it, upsets the most.",
    "games": "Finished games that got past round 1.",
    "wins": "Games won, alone or in a team. A draw is not a win.",
    "dice": "Armies that the dice gave or cost, against average rolls.",
    "streak": "The latest wins or losses in a row. A draw ends it.",
    "best": "The most wins in a row.",
}
NOTE = "Bots are rated by level. Seeded, forked and abandoned games do not count."
_POINTS = 40


def figures(player: Rated) -> list[str]:
    """One for each of `COLUMNS`."""
    streak = f"{'won' if player.streak > 0 else 'lost'} {abs(player.streak)}" if player.streak else "drew"
    return [
        *(f"{n:,}" for n in (player.rating, player.games, player.wins)),
        f"{player.luck:+,}" if player.luck else "0",
        streak,
        str(player.best_streak),
    ]


def head_to_head(player: Rated) -> str:
    return ", ".join(f"{above}–{below} v {rival}" for rival, above, below in player.head_to_head)


def head_to_head_note(table: Table) -> str:
    note = "Games finished above a rival, and below. Level places count as neither."
    is_full = any(len(player.head_to_head) >= RIVALS_SHOWN for player in table.players)
    return f"{note} Only the {RIVALS_SHOWN} rivals that each has met most are shown." if is_full else note


def curve_colours(table: Table) -> dict[int, int]:
    """By row of the table. Only those with the most games get a curve."""
    rated = (row for row, player in enumerate(table.players) if player.history)
    regulars = nlargest(MAX_SEATS, rated, key=lambda row: table.players[row].games)
    return {row: colour for colour, row in enumerate(sorted(regulars))}


def rating_curves(table: Table) -> tuple[list[int], list[Curve]]:
    """Ratings against the total number of games played."""
    shown = {colour: table.players[row] for row, colour in curve_colours(table).items()}
    last = max((player.history[-1][0] for player in shown.values()), default=0)
    games = sorted({round(last * step / _POINTS) for step in range(_POINTS + 1)})

    def rating(player: Rated, game: int) -> float:
        earlier = bisect_right(player.history, game, key=lambda point: point[0])
        return player.history[earlier - 1][1] if earlier else 1000

    return games, [
        Curve([rating(player, game) for game in games], colour) for colour, player in shown.items()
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
