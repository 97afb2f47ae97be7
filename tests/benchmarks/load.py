"""Plays recorded games through a server in short stints, so that two servers can take turns."""

import asyncio
import gc
from functools import cache, partial
from statistics import median, quantiles
from time import perf_counter

from tests.benchmarks.games import FIRST_MOVE, real_game
from tests.benchmarks.servers import Gauges
from tests.server.wire import framed
from warlog.log.codec import pack
from warlog.protocol.messages import Submit
from warlog.rules.commands import Abandon

PATIENCE = 120
SEEDS = 50


@cache
def script(seed):
    """Who sends what."""
    records = [sealed.record for sealed in real_game(seed)[FIRST_MOVE:]]
    return [(r.seat, framed(pack(Submit(f"{seed:012x}-{r.seq}", r.seq - 1, r.command)))) for r in records]


class Room:
    """One game, in which a move is done when it is acknowledged and everyone has its record."""

    def __init__(self, load, wires, seed):
        self.load, self.wires, self.moves = load, wires, script(seed)[::-1]
        for wire in wires:
            wire.hear, wire.bytes_received = partial(self._hear, wire), 0

    def move(self):
        seat, frame = self.moves.pop()
        self._mover, self._awaited, self._sent_at = self.wires[seat], len(self.wires) + 1, perf_counter()
        self._mover.transport.write(frame)

    def _hear(self, wire, message):
        acknowledges, records = self.load.server.read(message)
        if acknowledges := acknowledges and wire is self._mover:
            self.load.acks.append(perf_counter() - self._sent_at)
        if acknowledges or records:
            self._awaited -= acknowledges + records
            if not self._awaited:
                self.load.deliveries.append(perf_counter() - self._sent_at)
                self.load.go_on(self)


class Load:
    """Keeps `games` in play at every moment of a stint: when one ends, a spare one starts."""

    def __init__(self, server):
        self.server, self.acks, self.deliveries = server, [], []

    async def seat(self, games, spare=0, spectators=0):
        began = self.server.ask(Gauges.cpu)
        seeds = [number % SEEDS for number in range(games + spare)]
        async with asyncio.timeout(PATIENCE):
            self.rooms = [Room(self, await self.server.room(seed, spectators), seed) for seed in seeds]
        self.wires = [wire for room in self.rooms for wire in room.wires]
        self.seating_seconds = self.server.ask(Gauges.cpu) - began
        self._idle, self._spare = self.rooms[:games], self.rooms[games:]
        gc.freeze()  # or this process would pause to sweep the recorded games, and blame the server
        return self

    async def stint(self, commands):
        """Seconds of the server's CPU for each command."""
        began = self.server.ask(Gauges.cpu)
        await self.moves(commands)
        return (self.server.ask(Gauges.cpu) - began) / commands

    async def moves(self, commands):
        rooms, self._idle, self._left = self._idle, [], commands
        self._busy, self._done = len(rooms), asyncio.Event()
        for room in rooms:
            self.go_on(room)
        await asyncio.wait_for(self._done.wait(), PATIENCE)

    def go_on(self, room):
        if self._left:
            self._left -= 1
            (room if room.moves else self._spare.pop(0)).move()
            return
        self._idle.append(room)
        if len(self._idle) == self._busy:
            self._done.set()

    async def leave(self):
        """End the games that are still on, and hang up."""
        self._idle = [room for room in self.rooms if room.moves]
        for room in self._idle:
            room.moves = [(0, framed(pack(Submit("abandon", 0, Abandon()))))]
        await self.stint(len(self._idle))
        for wire in self.wires:
            wire.transport.abort()

    def ack_ms(self):
        return {"p50": median(self.acks) * 1000, "p99": quantiles(self.acks, n=100)[-1] * 1000}

    def bytes_per_move(self):
        """All that a client receives: framing, acknowledgements and heartbeats included."""
        return sum(wire.bytes_received for wire in self.wires) / len(self.rooms[0].wires) / len(self.acks)
