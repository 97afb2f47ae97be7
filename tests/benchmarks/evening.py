"""A fogged move, a review and the standings, each at the usual size and at ten times it."""

from io import StringIO
from random import Random
from statistics import median
from unittest.mock import patch

from attrs import evolve as replace
from rich.console import Console

from tests.benchmarks.games import long_game, real_game
from tests.benchmarks.reviews import timed_review
from tests.benchmarks.stored import summary_of, timed, writes_of
from tests.training.boards import invented_board
from warlog.bots.match import play_match
from warlog.bots.roster import builtin
from warlog.client.data.folder import Home
from warlog.client.tui.figures.standings import render_standings
from warlog.client.tui.palette import Look
from warlog.client.web.report import standings_json
from warlog.local.standings import LocalStandings
from warlog.log.record import Head
from warlog.log.timeline import Timeline
from warlog.maps import classic
from warlog.projections.standings.results import Entrant, Finish, GameResult, PlacedSide
from warlog.projections.standings.table import Standings
from warlog.rules.dice import secret_from_seed
from warlog.rules.settings import BotLevel, Fog, Settings, Setup
from warlog.server.game.journal import Entry
from warlog.server.storage.lock import exclusive_lock
from warlog.server.storage.store import Store


def _moves(board, fog):
    """The server's work on each move, from deciding it to packing what each viewer is sent."""
    bots = [builtin(BotLevel.NORMAL) for _ in range(4)]
    played = play_match(board, Settings(setup=Setup.AUTO, fog=fog, max_rounds=4), bots, 1, record=True)
    head, costs, sizes = Head(secret_from_seed(1)), [], []

    def entry_for(record):
        return Entry.of(head.state, *head.append(record.seat, record.command, record.command_id, time=0))

    for sealed in played.records:
        entry, seconds = timed(entry_for, sealed.record)
        head = entry.head
        costs.append(seconds)
        sizes.append(len(entry.views[-1]))
    return median(costs) * 1e6, median(sizes)


def fogged_moves():
    figures = {}
    for board in (classic(), invented_board(420, 1)):
        (clear, _), (fogged, size) = _moves(board, Fog.OFF), _moves(board, Fog.FULL)
        figures[len(board.territories)] = {"cpu_us": fogged, "vs_clear": fogged / clear, "bytes": size}
    return {"fogged_move": figures}


def reviews():
    figures = {}
    for records in (real_game(0), long_game(1_100)):
        review, _, seconds = timed_review(Timeline(sealed.record for sealed in records))
        figures[len(review.turns)] = {"seconds": seconds}
    return {"review_of_turns": figures}


def _result(number, time, entrants):
    sides = (
        PlacedSide((each,), place, Finish.WON if place == 1 else Finish.LOST)
        for place, each in enumerate(entrants, 1)
    )
    return GameResult(f"game-{number}", time, tuple(sides))


def _standings(home, games):
    """The earlier games are made-up results in the cache. The new one is real."""
    records, names = real_game(0), [Entrant(name, False, 0.0) for name in ("Ann", "Bob", "Cy", "Di")]
    summary = summary_of(records)
    results = {f"game-{n}": _result(n, n - games, names[n % 4 :] + names[: n % 4]) for n in range(games)}
    with exclusive_lock(home.server_store), Store(home.server_store) as store:  # as a running server has it
        store.commit([write for game in results for write in writes_of(game, records[:1], summary)])
        with patch("warlog.projections.standings.cached._read_result", side_effect=results.values()):
            LocalStandings(home).table()
        (home.cache / "standings").unlink()
        _, folding = timed(LocalStandings(home).table)
        table, showing = timed((served := LocalStandings(home)).table)
        _, showing_again = timed(served.table)
        head, unseeded = Head(secret_from_seed(0)), []
        for record in (sealed.record for sealed in records):
            command = record.command if record.seq else replace(record.command, seed=None)
            sealed, head = head.append(record.seat, command, record.command_id, time=1)
            unseeded.append(sealed)
        store.commit(writes_of(summary.game, unseeded, summary))
    longer, adding = timed(LocalStandings(home).table)
    assert longer != table and max(row.games for row in table.players) == games
    return {
        "show_ms": showing * 1000,
        "served_ms": showing_again * 1000,
        "one_more_game_ms": adding * 1000,
        "rate_all_ms": folding * 1000,
    }


def _showing(names):
    """From the folded standings to each screen. A name has played 20 games on average."""
    rng, folded = Random(1), Standings()
    entrants = [Entrant(f"Player {n}", False, 0.0) for n in range(names)]
    for n in range(5 * names):
        folded.add(_result(n, n, rng.sample(entrants, 4)))
    table = folded.table(0)

    def print_page():
        Console(file=StringIO(), width=80).print(render_standings(table, 80, Look()))

    steps = {
        "table": lambda: folded.table(0),
        "browser": lambda: standings_json(table),
        "terminal": print_page,
    }
    return {f"{name}_ms": 1000 * median(timed(step)[1] for _ in range(3)) for name, step in steps.items()}


def standings(folder):
    return {
        "standings_of_games": {size: _standings(Home(folder / str(size)), size) for size in (1_000, 10_000)},
        "standings_of_names": {names: _showing(names) for names in (120, 1_200)},
    }
