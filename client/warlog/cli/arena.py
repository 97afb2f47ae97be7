"""`warlog arena`."""

import math
import secrets
import sys
from collections import Counter
from pathlib import Path

from rich import progress
from rich.table import Table

from warlog.bots.arena import MAX_JOBS, cores, interval, play_games
from warlog.bots.worker import Contest, Report
from warlog.cli.options import ArenaOptions, AsJson, DataFolder, MaybeWhole, Whole, check_playable
from warlog.cli.printing import print_json, text_console
from warlog.client.plain.streams import is_terminal
from warlog.rules.errors import InputError, Refusal
from warlog.rules.lobby import check_players
from warlog.rules.text import clean, count

FORFEITS_SHOWN = 5  # for each bot; the rest are only counted


def arena(
    *bots: str,
    games: Whole = 100,
    seed: MaybeWhole = None,
    save: Path | None = None,
    as_json: AsJson = False,
    jobs: MaybeWhole = None,
    move_seconds: float = 5,
    options: ArenaOptions = ArenaOptions(),  # noqa: B008 (frozen)
    data: DataFolder = None,
) -> None:
    """Play bots against each other with the seats rotated, and show how often each one wins.

    Parameters
    ----------
    bots
        2 to 6 of: random, easy, normal, hard, expert, file.py:Class. They are dealt round any teams in order.
    games
        How many games to play.
    seed
        The same seed gives the same games. Without one, a new one is drawn and shown.
    save
        A folder to write one .warlog file per game to.
    jobs
        How many games to play at once. The default is one for each core.
    move_seconds
        A bot from a file forfeits a game if one move takes longer than this.
    """
    settings, board = options.settings(), options.board()
    try:
        check_players(settings, len(bots))
    except Refusal as refusal:
        raise InputError(
            f"{refusal} Name a bot for each seat, as in `warlog arena hard easy easy`."
        ) from None
    check_playable(settings, board, len(bots))
    if games < 1:
        raise InputError("--games must be 1 or more.")
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"--jobs must be from 1 to {MAX_JOBS}.")
    if not 0 < move_seconds < math.inf:
        raise InputError("--move-seconds must be a number above 0.")
    contest = Contest(bots, board, settings, secrets.randbelow(10**6) if seed is None else seed, save)
    if save:
        try:
            save.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Games cannot be saved in {save}: {error.strerror}. Give a folder.") from error
    reports = _play(contest, games, jobs or cores(), move_seconds)
    (_print_json if as_json else _print_table)(contest, reports)


def _play(contest: Contest, games: int, jobs: int, move_seconds: float) -> list[Report]:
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


def _tally(contest: Contest, reports: list[Report]) -> tuple[list[int], list[int]]:
    """Wins and forfeits, in the order of the arguments."""
    wins = Counter(winner for report in reports for winner in report.winners)
    forfeits = Counter(forfeit.bot for report in reports for forfeit in report.forfeits)
    bots = range(len(contest.bots))
    return [wins[bot] for bot in bots], [forfeits[bot] for bot in bots]


def _unfinished(reports: list[Report]) -> int:
    return sum(not report.winners for report in reports)


def _print_json(contest: Contest, reports: list[Report]) -> None:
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


def _print_table(contest: Contest, reports: list[Report]) -> None:
    games, (wins, forfeits) = len(reports), _tally(contest, reports)
    table = Table(box=None, pad_edge=False, padding=(0, 1, 0, 2))
    table.add_column("Bot", overflow="fold")
    for heading in ("Wins", "Share", "95% interval", *["Forfeits"] * any(forfeits)):
        table.add_column(heading, justify="right", no_wrap=True)
    for bot, won, forfeited in zip(contest.bots, wins, forfeits, strict=True):
        low, high = interval(won, games)
        cells = clean(bot), f"{won:,}", f"{won / games:.1%}", f"{low:.1%} to {high:6.1%}"
        table.add_row(*cells, *[f"{forfeited:,}"] * any(forfeits), style="bold" if won == max(wins) else "")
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
