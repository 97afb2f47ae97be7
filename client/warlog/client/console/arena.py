"""`warlog arena`: plays the games with a progress bar, and prints the score."""

import sys
from collections import Counter

from rich import progress
from rich.table import Table

from warlog.bots.arena import interval, play_games
from warlog.bots.arena_game import ArenaResult, Contest
from warlog.client.console.printing import print_json, text_console
from warlog.client.plain.streams import is_terminal
from warlog.rules.errors import InputError
from warlog.rules.text import clean, count

FORFEITS_SHOWN = 5  # for each bot; the rest are only counted


def run_arena(contest: Contest, games: int, jobs: int, move_seconds: float, as_json: bool) -> None:
    if folder := contest.save:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"Games cannot be saved in {folder}: {error.strerror}. Give a folder."
            ) from error
    results = _play(contest, games, jobs, move_seconds)
    (_print_json if as_json else _print_table)(contest, results)


def _play(contest: Contest, games: int, jobs: int, move_seconds: float) -> list[ArenaResult]:
    console = text_console(stderr=True)
    console.soft_wrap = True
    columns = progress.BarColumn(), progress.MofNCompleteColumn(), "games", progress.TimeRemainingColumn()
    results, forfeits = [], Counter[int]()
    with progress.Progress(
        *columns, console=console, transient=True, disable=not is_terminal(sys.stderr)
    ) as bar:
        for result in bar.track(play_games(contest, games, jobs, move_seconds), total=games):
            results.append(result)
            for forfeit in result.forfeits:
                forfeits[forfeit.bot] += 1
                name = clean(contest.bots[forfeit.bot])
                if forfeits[forfeit.bot] <= FORFEITS_SHOWN:
                    when = f"round {forfeit.round}" if forfeit.round else "setup"
                    console.print(f"{name} forfeits game {result.game + 1} in {when}: it {forfeit.reason}.")
                elif forfeits[forfeit.bot] == FORFEITS_SHOWN + 1:
                    console.print(f"Further forfeits by {name} are only counted.")
    return results


def _tally(contest: Contest, results: list[ArenaResult]) -> tuple[list[int], list[int]]:
    """Wins and forfeits, in the order of the arguments."""
    wins = Counter(winner for result in results for winner in result.winners)
    forfeits = Counter(forfeit.bot for result in results for forfeit in result.forfeits)
    bots = range(len(contest.bots))
    return [wins[bot] for bot in bots], [forfeits[bot] for bot in bots]


def _unfinished(results: list[ArenaResult]) -> int:
    return sum(not result.winners for result in results)


def _print_json(contest: Contest, results: list[ArenaResult]) -> None:
    wins, forfeits = _tally(contest, results)
    document = {
        "games": len(results),
        "wins": wins,
        "unfinished": _unfinished(results),
        "forfeits": forfeits,
        "intervals": [[round(end, 4) for end in interval(won, len(results))] for won in wins],
        "seed": contest.seed,
    }
    print_json(document)


def _print_table(contest: Contest, results: list[ArenaResult]) -> None:
    games, (wins, forfeits) = len(results), _tally(contest, results)
    table = Table(box=None, pad_edge=False, padding=(0, 1, 0, 2))
    table.add_column("Bot", overflow="fold")
    for heading in ("Wins", "Share", "95% interval", *(["Forfeits"] if any(forfeits) else [])):
        table.add_column(heading, justify="right", no_wrap=True)
    for bot, won, forfeited in zip(contest.bots, wins, forfeits, strict=True):
        low, high = interval(won, games)
        cells = [clean(bot), f"{won:,}", f"{won / games:.1%}", f"{low:.1%} to {high:6.1%}"]
        if any(forfeits):
            cells.append(f"{forfeited:,}")
        table.add_row(*cells, style="bold" if won == max(wins) else "")
    console = text_console()
    console.print(table, "")
    sides = contest.settings.teams or len(wins)
    rounds = sum(result.rounds for result in results) / games
    console.print(
        f"{count(games, 'game')} on {contest.board.name}, {_unfinished(results):,} unfinished, "
        f"{rounds:.1f} rounds on average.\n"
        f"An even share is {1 / sides:.1%}. --seed {contest.seed} plays these games again."
    )
    if contest.save:
        console.print(f"The games are in {clean(str(contest.save))}.", soft_wrap=True)
