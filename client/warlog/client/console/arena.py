"""`warlog arena`: plays the games with a progress bar, and prints the score."""

import sys
from collections import Counter

from rich import progress
from rich.table import Table

from warlog.bots.arena import interval, play_games
from warlog.bots.worker import Contest, GameResult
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
    reports = _play(contest, games, jobs, move_seconds)
    (_print_json if as_json else _print_table)(contest, reports)


def _play(contest: Contest, games: int, jobs: int, move_seconds: float) -> list[GameResult]:
    console = text_console(stderr=True)
    console.soft_wrap = True
    columns = progress.BarColumn(), progress.MofNCompleteColumn(), "games", progress.TimeRemainingColumn()
    reports, forfeits = [], Counter[int]()
    with progress.Progress(
        *columns, console=console, transient=True, disable=not is_terminal(sys.stderr)
    ) as bar:
        for report in bar.track(play_games(contest, games, jobs, move_seconds), total=games):
            reports.append(report)
            for forfeit in report.forfeits:
                forfeits[forfeit.bot] += 1
                name = clean(contest.bots[forfeit.bot])
                if forfeits[forfeit.bot] <= FORFEITS_SHOWN:
                    when = f"round {forfeit.round}" if forfeit.round else "setup"
                    console.print(f"{name} forfeits game {report.game + 1} in {when}: it {forfeit.reason}.")
                elif forfeits[forfeit.bot] == FORFEITS_SHOWN + 1:
                    console.print(f"Further forfeits by {name} are only counted.")
    return reports


def _tally(contest: Contest, reports: list[GameResult]) -> tuple[list[int], list[int]]:
    """Wins and forfeits, in the order of the arguments."""
    wins = Counter(winner for report in reports for winner in report.winners)
    forfeits = Counter(forfeit.bot for report in reports for forfeit in report.forfeits)
    bots = range(len(contest.bots))
    return [wins[bot] for bot in bots], [forfeits[bot] for bot in bots]


def _unfinished(reports: list[GameResult]) -> int:
    return sum(not report.winners for report in reports)


def _print_json(contest: Contest, reports: list[GameResult]) -> None:
    wins, forfeits = _tally(contest, reports)
    document = {
        "games": len(reports),
        "wins": wins,
        "unfinished": _unfinished(reports),
        "forfeits": forfeits,
        "intervals": [[round(end, 4) for end in interval(won, len(reports))] for won in wins],
        "seed": contest.seed,
    }
    print_json(document)


def _print_table(contest: Contest, reports: list[GameResult]) -> None:
    games, (wins, forfeits) = len(reports), _tally(contest, reports)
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
    rounds = sum(report.rounds for report in reports) / games
    console.print(
        f"{count(games, 'game')} on {contest.board.name}, {_unfinished(reports):,} unfinished, "
        f"{rounds:.1f} rounds on average.\n"
        f"An even share is {1 / sides:.1%}. --seed {contest.seed} plays these games again."
    )
    if contest.save:
        console.print(f"The games are in {clean(str(contest.save))}.", soft_wrap=True)
