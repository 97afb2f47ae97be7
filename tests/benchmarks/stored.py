"""Reading logs: the fold against the `eventsourcing` library, the audit, a long game and a full store."""

import gc
import tracemalloc
from random import Random
from statistics import median
from time import process_time

from attrs import evolve
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from tests.benchmarks.games import long_game, real_game
from tests.benchmarks.servers import Gauges, WarlogServer
from warlog.log.audit import audit
from warlog.log.chain import Log, read_chain
from warlog.log.replay_file import read_replay, write_replay
from warlog.log.timeline import Timeline, playable_prefix
from warlog.protocol.summary import summarize
from warlog.rules.fold import fold
from warlog.server.store import Keys, Store, Write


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


def writes_of(game, records, summary):
    first = Write(game, records[0], evolve(summary, game=game), keys=Keys(b"", b"", game.encode()))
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
            """As the server loads a game: with strict decoding, and every hash and link checked."""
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
    results = [timed(audit, Log(tuple(real_game(seed)))) for seed in range(games)]
    assert all(result.ok for result, _ in results)
    return {"audit_records_per_second": median(result.records / seconds for result, seconds in results)}


def opened(path):
    log = playable_prefix(read_replay(path))
    return log, Timeline(sealed.record for sealed in log.records)


def long_logs(folder, sizes=(5_000, 50_000)):
    figures = {}
    for size in sizes:
        write_replay(path := folder / f"{size}.warlog", long_game(size))
        (log, timeline), opening = timed(opened, path)
        result, auditing = timed(audit, log)
        assert result.ok and result.records >= size
        seeks = [timed(timeline.state_at, seq)[1] for seq in Random(1).sample(range(size), size // 50)]
        del log, timeline
        tracemalloc.start()
        opened(path)
        figures[size] = {
            "open_seconds": opening,
            "audit_seconds": auditing,
            "seek_ms": median(seeks) * 1000,
            "megabytes": tracemalloc.get_traced_memory()[1] / 1e6,
        }
        tracemalloc.stop()
    return {"records": figures}


def full_stores(folder, sizes=(1_000, 10_000), rounds=3):
    """Finished games, each with the first records of a real one: a start reads none of them."""
    records, summary, starts = real_game(0)[:10], summary_of(real_game(0)), {size: [] for size in sizes}
    for size in sizes:
        with Store(folder / f"{size}.db") as store:
            store.commit([write for n in range(size) for write in writes_of(f"game-{n}", records, summary)])
    for _ in range(rounds):
        for size, seen in starts.items():
            with WarlogServer(folder / f"{size}.db") as server:
                seen.append((server.start_seconds * 1000, server.ask(Gauges.megabytes)))
    return {
        "stored_games": {
            size: dict(zip(("start_ms", "megabytes"), map(median, zip(*seen, strict=True)), strict=True))
            for size, seen in starts.items()
        }
    }
