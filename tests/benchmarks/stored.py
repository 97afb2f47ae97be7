"""Reading logs: the fold against the `eventsourcing` library, the audit, a long game and a full store."""

import gc
import multiprocessing
from random import Random
from statistics import median
from time import perf_counter, process_time

import psutil
from attrs import evolve as replace
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from tests.benchmarks.games import long_game, real_game
from tests.benchmarks.servers import Gauges, WarlogServer
from tests.e2e.machines import eventually
from tests.rules.tables import fold
from warlog.cli.main import OBJECTS_BETWEEN_COLLECTIONS
from warlog.log.audit import audit
from warlog.log.chain import read_chain
from warlog.log.replay_file import read_replay, write_replay
from warlog.log.timeline import playable
from warlog.protocol.summary import summarize
from warlog.rules.dice import secret_from_seed
from warlog.server.storage.store import Keys, Store, Write


class Tally(Aggregate):
    """Less work than any real reducer: three numbers to decode, and one addition in place."""

    @event("Created")
    def __init__(self):
        self.armies = [0] * 42

    @event("Placed")
    def place(self, seat, territory, armies):
        self.armies[territory] += armies


def timed(function, *arguments):
    start = process_time()
    result = function(*arguments)
    return result, process_time() - start


def writes_of(game, records, summary, secret=b""):
    first = Write(game, records[0], replace(summary, game=game), keys=Keys(secret, b"", game.encode()))
    return [first, *(Write(game, sealed) for sealed in records[1:])]


def summary_of(records):
    return summarize(fold(sealed.record.events for sealed in records), 0)


def folding(folder, games=20, rounds=5):
    library = Application(
        env={"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(folder / "library.db")}
    )
    with Store(folder / "fold.db") as store:
        tallies, events = [], 0
        for seed in range(games):
            store.commit(writes_of(f"game-{seed}", real_game(seed), summary_of(real_game(seed))))
            tallies.append(tally := Tally())
            for number in range(size := sum(len(s.record.events) for s in real_game(seed)) - 1):
                tally.place(number % 4, number % 42, 1)
            library.save(tally)
            events += size + 1

        def ours(seed):
            """With strict decoding, and every hash and link checked."""
            log = read_chain(store.records(f"game-{seed}"))
            assert fold(sealed.record.events for sealed in log.records).outcome

        def theirs(seed):
            assert library.repository.get(tallies[seed].id).version == tallies[seed].version

        def one_round():
            pairs = [(timed(ours, seed)[1], timed(theirs, seed)[1]) for seed in range(games)]
            return tuple(map(sum, zip(*pairs, strict=True)))

        gc.freeze()
        totals = [one_round() for _ in range(rounds)]
    library.close()
    return {
        "fold_vs_eventsourcing": median(other / own for own, other in totals),
        "fold_events_per_second": events / median(own for own, _ in totals),
        "eventsourcing_events_per_second": events / median(other for _, other in totals),
    }


def auditing(games=10):
    """From the stored bytes, at every level but a player's receipts."""
    logs = [[(sealed.body, sealed.hash) for sealed in real_game(seed)] for seed in range(games)]
    results = [timed(lambda stored: audit(read_chain(stored)), stored) for stored in logs]
    assert all(result.ok for result, _ in results)
    return {"audit_records_per_second": median(result.records / seconds for result, seconds in results)}


def one_long_log(path):
    """In a process of its own, whose growth is then the log's."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    before = psutil.Process().memory_info().rss
    log, reading = timed(read_replay, path)
    timeline, indexing = timed(lambda: playable(log)[1])
    grown = psutil.Process().memory_info().rss - before
    result, auditing = timed(audit, log)
    assert result.ok
    seeks = [timed(timeline.state_at, seq)[1] for seq in Random(1).sample(range(len(timeline)), 500)]
    return {
        "open_seconds": reading + indexing,
        "audit_seconds": reading + auditing,
        "seek_ms": median(seeks) * 1000,
        "megabytes": grown / 1e6,
    }


def long_logs(folder, sizes=(5_000, 50_000)):
    from tests.benchmarks import screen  # it needs a pty, and tests on Windows import this module

    figures = {}
    for size in sizes:
        write_replay(path := folder / f"{size}.warlog", long_game(size))
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            figures[size] = pool.apply(one_long_log, (path,))
    return {"records": figures} | screen.opening(path)


def starts(folder, sizes, records, summary, rounds):
    seen = {size: [] for size in sizes}
    for size in sizes:
        with Store(folder / f"{size}.db") as store:
            games = (writes_of(f"game-{n}", records, summary, secret_from_seed(0)) for n in range(size))
            store.commit([write for writes in games for write in writes])
    for size in sizes * rounds:
        with WarlogServer(folder / f"{size}.db") as server:
            listening = perf_counter()
            eventually(lambda: server.ask(Gauges.games_in_memory) == (0 if summary.ending else size))  # noqa: B023
            seconds = server.start_seconds + perf_counter() - listening
            seen[size].append((seconds * 1000, *map(server.ask, (Gauges.listing_ms, Gauges.megabytes))))
    names = ("start_ms", "first_listing_ms", "megabytes")
    return {size: dict(zip(names, map(median, zip(*seen[size], strict=True)), strict=True)) for size in sizes}


def full_stores(folder):
    """A start reads no record of a finished game, so ten stand in for all. It folds an unfinished one."""
    game = real_game(0)
    return {
        "stored_finished_games": starts(folder, (1_000, 10_000), game[:10], summary_of(game), rounds=2),
        "stored_unfinished_games": starts(folder, (50, 500), game[:200], summary_of(game[:200]), rounds=1),
    }
