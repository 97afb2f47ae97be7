"""The baseline: websockets as it is usually used, msgpack and a durable group commit, with no game."""

import asyncio
import sqlite3
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing, suppress
from itertools import chain, count

import msgpack
from websockets.asyncio.server import broadcast, serve
from websockets.exceptions import ConnectionClosed

RECORD_BYTES = 60


class Bare:
    def __init__(self, db):
        self.db = db
        self.rooms, self.seqs = defaultdict(set), defaultdict(count)
        self.waiting, self.has_waiting = [], asyncio.Event()

    async def converse(self, connection):
        room = connection.request.path
        self.rooms[room].add(connection)
        with suppress(ConnectionClosed):
            async for frame in connection:
                command, seq = msgpack.unpackb(frame), next(self.seqs[room])
                record = msgpack.packb({"id": command["id"].ljust(RECORD_BYTES - 6)})
                self.waiting.append((room, seq, record))
                self.has_waiting.set()
        self.rooms[room].discard(connection)

    async def commit_for_ever(self, writer):
        """One writer thread and no timer, as in warlog, and one statement for whatever has gathered."""
        while await self.has_waiting.wait():
            self.has_waiting.clear()
            batch, self.waiting = self.waiting, []
            insert = "INSERT INTO records VALUES " + ",".join(["(?, ?, ?)"] * len(batch))
            await asyncio.get_running_loop().run_in_executor(
                writer, self.db.execute, insert, [*chain(*batch)]
            )
            for room, _, record in batch:
                broadcast(self.rooms[room], record)


@asynccontextmanager
async def running(path):
    """Yields the port."""
    db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    db.executescript("""
        PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
        CREATE TABLE records (game TEXT, seq INTEGER, body BLOB, PRIMARY KEY (game, seq));
    """)
    bare = Bare(db)
    with closing(db), ThreadPoolExecutor(1) as writer:
        async with serve(bare.converse, "127.0.0.1", 0, compression=None) as server:
            committing = asyncio.create_task(bare.commit_for_ever(writer))
            yield server.sockets[0].getsockname()[1]
            committing.cancel()
