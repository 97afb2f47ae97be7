"""`warlog arena`."""

import math
import secrets
from pathlib import Path

from warlog.bots.arena import MAX_JOBS, cores
from warlog.bots.arena_game import Contest
from warlog.cli.game_options import ArenaOptions, check_playable
from warlog.cli.options import AsJson, DataFolder, MaybeWhole, Whole
from warlog.client.console.arena import run_arena
from warlog.client.data.folder import Home
from warlog.rules.errors import InputError, Refusal
from warlog.rules.lobby import check_players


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
        2 to 8 of: random, easy, normal, hard, expert, file.py:Class. They are dealt round any teams in order.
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
    settings, board = options.settings(), options.board(Home(data))
    try:
        check_players(settings, board, len(bots))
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
    run_arena(contest, games, jobs or cores(), move_seconds, as_json)
