"""Where each server's CPU goes under the throughput load: python -m tests.benchmarks.breakdown"""

import asyncio
import tempfile
import threading
from asyncio.selector_events import _SelectorSocketTransport as Transport
from collections import Counter
from concurrent.futures.thread import _WorkItem
from pathlib import Path
from time import thread_time

from tests.benchmarks.live import GAMES, both
from tests.benchmarks.load import Load
from tests.benchmarks.servers import Gauges
from warlog.log import record
from warlog.server import hub
from warlog.server.table import Table

STINTS, COMMANDS = 25, 1_000

# A stage's time leaves out that of the stages within it.
STAGES = {
    "read the socket and parse the frame": (Transport, "_read_ready"),
    "decode the request": (hub, "decode_request"),
    "limits, seat, repeats, staleness, queueing": (hub.Hub, "receive"),
    "check, roll and book the move": (record, "carry_out"),
    "salt, encode and hash the record": (record.Head, "append"),
    "commit, in the writer thread": (_WorkItem, "run"),
    "redact, encode the views, acknowledge": (Table, "_publish"),
    "write to four sockets": (Transport, "write"),
}
spent, nested = Counter(), threading.local()


def clock(stage, owner, name):
    function = getattr(owner, name)

    def clocked(*arguments):
        outer, nested.seconds, began = getattr(nested, "seconds", 0.0), 0.0, thread_time()
        try:
            return function(*arguments)
        finally:
            whole = thread_time() - began
            spent[stage] += whole - nested.seconds
            nested.seconds = outer + whole

    setattr(owner, name, clocked)


async def stages(_):
    taken = spent.copy()
    spent.clear()
    return taken


async def main(folder):
    with both(folder, "games") as servers:
        loads = [await Load(server).seat(GAMES, spare=GAMES) for server in servers]
        for server in servers:
            server.ask(stages)
        totals = zip(*[[await load.stint(COMMANDS) for load in loads] for _ in range(STINTS)], strict=True)
        columns = []
        for server, costs in zip(servers, totals, strict=True):
            taken, total = server.ask(stages), sum(costs) / STINTS
            column = {stage: taken[stage] / (STINTS * COMMANDS) for stage in STAGES}
            columns.append(
                column | {"the event loop and all else": total - sum(column.values()), "total": total}
            )
    print(f"{'Microseconds for a command':<44}{'warlog':>8}{'bare':>8}")
    for stage in columns[0]:
        print(f"{stage:<44}", *(f"{column[stage] * 1e6:7.0f}" for column in columns))


if __name__ == "__mp_main__":  # in a server's process
    Gauges.stages = stages
    for stage, place in STAGES.items():
        clock(stage, *place)
elif __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix=".benchmark-", dir=".") as folder:
        asyncio.run(main(Path(folder)))
