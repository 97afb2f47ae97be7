"""All the games of one store: loading them, making new ones, running them, and letting finished ones go."""

import asyncio
import sqlite3
from collections.abc import Callable, Container, Coroutine, Sequence
from functools import partial
from typing import Any, TypeVar

import structlog
from attrs import evolve as replace

from warlog.protocol import limits
from warlog.protocol.plan import Plan
from warlog.protocol.summary import Summary, summarize
from warlog.rules.commands import Command
from warlog.rules.dice import SECRET_BYTES, commit, secret_from_seed
from warlog.rules.errors import Refusal
from warlog.rules.state import Stage
from warlog.server.game.deciding import decide_entry
from warlog.server.game.journal import Journal
from warlog.server.game.loading import StoredGame, damaged, load
from warlog.server.game.runtime import Runtime
from warlog.server.game.table import Table
from warlog.server.game.tokens import Tokens, readable
from warlog.server.storage.async_store import AsyncStore
from warlog.server.storage.store import Keys, Store, Write

LISTED_GAMES = 500
MATCHED_GAMES = 20
KEEP_FINISHED_SECONDS = 5.0  # so that coming and going cannot make the server fold it again and again
ASLEEP_SECONDS = 1.0  # a longer gap between ticks means that the process was stopped

K = TypeVar("K")

logger = structlog.get_logger()


class Games:
    def __init__(self, runtime: Runtime, store: AsyncStore) -> None:
        self.tables: dict[str, Table] = {}
        self._runtime, self._store = runtime, store
        self._command_tasks: dict[str, asyncio.Task[None]] = {}
        self._damaged: dict[str, str] = {}  # with the sentence that says so
        self._loading: dict[str, asyncio.Task[Table]] = {}
        self._making: dict[bytes, asyncio.Task[Table]] = {}  # by origin
        self._starting: list[asyncio.Task[Table]] = []
        self._ticked_ms = runtime.unix_ms()

    async def start_loading_unfinished(self) -> None:
        for game in await self._store.read(Store.unfinished):
            self._starting.append(self._only_once(self._loading, game, partial(self._load, game)))

    @property
    def is_starting(self) -> bool:
        """Whether some of the unfinished games are still being folded."""
        self._starting = [task for task in self._starting if not task.done()]
        return bool(self._starting)

    async def started(self) -> None:
        if self.is_starting:
            await asyncio.wait(self._starting)

    def unfinished(self) -> list[Table]:
        return [table for table in self.tables.values() if table.state.stage is not Stage.OVER]

    async def open(self, game: str) -> Table:
        if game in self._damaged:
            raise Refusal("damaged", self._damaged[game])
        if table := self.tables.get(game):
            return table
        return await asyncio.shield(self._only_once(self._loading, game, partial(self._load, game)))

    async def make(self, plan: Plan, host_hash: bytes, *, own: bool = False) -> Table:
        """A host's token makes one game. The limit on open games does not apply to the server's `own`."""
        make = partial(self._make, plan, host_hash, origin=host_hash, own=own)
        return await asyncio.shield(self._only_once(self._making, host_hash, make))

    async def rematch(self, old: Table) -> Table:
        """However many ask, there is one. It takes the place of a game, so the limit does not apply."""
        origin = old.journal.head.hash
        return await asyncio.shield(self._only_once(self._making, origin, partial(self._make_rematch, old)))

    def last_game_of(self, rematch: Table) -> Table | None:
        """If it is still in memory."""
        game = rematch.state.game
        return next((table for table in self.tables.values() if table.rematch == game), None)

    def listing(self, prefix: str = "") -> Callable[[Store], list[Summary]]:
        """A task for `AsyncStore.read`. It gives unfinished games first, then the newest."""
        live = {game: table.summarizer() for game, table in self.tables.items() if game.startswith(prefix)}
        broken = set(self._damaged)

        def read(store: Store) -> list[Summary]:
            stored = store.summaries(MATCHED_GAMES if prefix else LISTED_GAMES, prefix)
            found = {summary.game: summary for summary in stored}
            found |= {game: replace(found[game], damaged=True) for game in broken & found.keys()}
            found |= {game: summary_now() for game, summary_now in live.items()}
            return sorted(found.values(), key=lambda game: (game.stage is Stage.OVER, -game.updated))

        return read

    def tick(self, connected_people: Callable[[], Container[int | None]]) -> None:
        now, unix_ms = self._runtime.now(), self._runtime.unix_ms()
        gap, self._ticked_ms = (unix_ms - self._ticked_ms) / 1000, unix_ms
        for game, table in list(self.tables.items()):
            try:
                if gap > ASLEEP_SECONDS:
                    table.note_sleep(gap)
                if table.state.held_seats:
                    table.release_unwanted_seats(self.last_game_of(table), connected_people())
                table.tick()
            except Exception:
                self._stop_after_fault(game)
                continue
            is_deserted = table.state.stage is Stage.OVER and not table.audience.followers
            if is_deserted and now - table.audience.left_at > KEEP_FINISHED_SECONDS:
                self._unload(game, Refusal("game_over", "The game is over."))
                self._runtime.work(table.journal.empty)

    def _only_once(
        self, tasks: dict[K, asyncio.Task[Table]], key: K, start: Callable[[], Coroutine[Any, Any, Table]]
    ) -> asyncio.Task[Table]:
        """Whoever asks while it is under way shares the task."""

        def forget(task: asyncio.Task[Table]) -> None:
            del tasks[key]
            if not task.cancelled():
                task.exception()  # it is not an error if nobody waits for it

        if key not in tasks:
            tasks[key] = self._runtime.spawn(start())
            tasks[key].add_done_callback(forget)
        return tasks[key]

    async def _load(self, game: str) -> Table:
        try:
            return self._start(game, await load(self._store, game))
        except Refusal as refusal:
            if refusal.code == "damaged":
                self._damaged[game] = refusal.message
            raise

    async def _make_rematch(self, old: Table) -> Table:
        plan, first_commands = old.wishes.plan()
        new = await self._make(
            plan, old.keys.host_hash, first_commands, origin=old.journal.head.hash, own=True
        )
        old.rematch = new.state.game
        old.audience.announce()
        return new

    async def _make(
        self,
        plan: Plan,
        host_hash: bytes,
        first_commands: Sequence[Command] = (),
        *,
        origin: bytes,
        own: bool = False,
    ) -> Table:
        """Its creation and its `first_commands` are stored in one transaction."""
        is_full = len(self.unfinished()) + len(self._making) + len(self._loading) > limits.MAX_OPEN_GAMES
        if existing := await self._store.read(partial(Store.made_by, origin=origin)):
            return await self.open(existing)
        if is_full and not own:
            raise Refusal(
                "too_many_games", f"The server has its limit of {limits.MAX_OPEN_GAMES} open games."
            )
        secret = self._runtime.entropy(SECRET_BYTES) if plan.seed is None else secret_from_seed(plan.seed)
        game, keys = readable(self._runtime.entropy(8)), Keys(secret, host_hash, origin)
        journal, writes, time = Journal(secret), [], self._runtime.unix_ms()
        for command in (plan.command(game, commit(secret)), *first_commands):
            entry = await self._runtime.work(partial(decide_entry, journal.head, None, command, "", time))
            journal.add(entry)
            writes.append(Write(game, entry.sealed))
        writes[0] = replace(writes[0], keys=keys, summary=summarize(journal.state, time))
        try:
            await self._store.commit(*writes)
        except sqlite3.Error as error:
            text = f"The server cannot save games ({error}). Free some space and try again."
            raise Refusal("storage_failed", text) from error
        logger.info("game created", game=game)
        return self._start(game, StoredGame(journal, keys, Tokens({})))

    def _start(self, game: str, stored: StoredGame) -> Table:
        """Someone who saw a new game in a list may have loaded it already."""
        if game not in self.tables:
            self.tables[game] = table = Table(self._runtime, self._store, stored)
            self._command_tasks[game] = self._runtime.spawn(self._run(game, table))
        return self.tables[game]

    async def _run(self, game: str, table: Table) -> None:
        try:
            await table.commands.run()
        except Exception:
            self._stop_after_fault(game)

    def _stop_after_fault(self, game: str) -> None:
        """The game in memory may be behind its log, so it stops until a restart. The others play on."""
        logger.exception("game stopped", game=game)
        self._damaged[game] = damaged().message
        for follower in list(self.tables[game].audience.followers):
            follower.close("damaged", "The server hit a fault in this game. Restart it to go on.")
        self._unload(game, damaged())

    def _unload(self, game: str, refusal: Refusal) -> None:
        self._command_tasks.pop(game).cancel()
        self.tables.pop(game).commands.close(refusal)
