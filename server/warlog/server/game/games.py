"""All the games of one store: loading them, making new ones, and letting finished ones go."""

from collections.abc import Callable
from functools import partial

import structlog
from attrs import evolve as replace

from warlog.log.record import Head
from warlog.protocol import limits
from warlog.protocol.plan import Plan
from warlog.protocol.summary import Summary
from warlog.rules.dice import SECRET_BYTES, commit, secret_from_seed
from warlog.rules.errors import Refusal
from warlog.rules.state import Stage
from warlog.server.game.deciding import entry_for
from warlog.server.game.journal import Entry, Journal
from warlog.server.game.loading import damaged, load
from warlog.server.game.rematch import open_unwanted_seats, plan_rematch
from warlog.server.game.table import Table
from warlog.server.game.tokens import Tokens, readable
from warlog.server.holds import Holds
from warlog.server.storage.store import Hold, Keys, Store, Write
from warlog.server.world import Done, Result, World, failed

LISTED_GAMES = 500
MATCHED_GAMES = 20
KEEP_FINISHED_SECONDS = 5.0  # so that coming and going cannot make the server fold it again and again
ASLEEP_SECONDS = 1.0  # a gap between ticks that no busy moment explains

logger = structlog.get_logger()


class Games:
    def __init__(self, world: World, store: Store) -> None:
        self.tables: dict[str, Table] = {}
        self._world, self._store = world, store
        self._unusable: dict[str, Refusal] = {}  # damaged, or stored by a later release
        self._loading: dict[str, list[Done[Table]]] = {}
        self._being_made: dict[bytes, list[Done[Table]]] = {}
        self._ticked_ms = world.unix_ms()
        for game in store.unfinished():
            self.open(game, lambda _: None)

    def table(self, game: str) -> Table:
        """One that has been opened."""
        if refusal := self._unusable.get(game):
            raise Refusal(refusal.code, refusal.message)
        return self.tables[game]

    def open(self, game: str, done: Done[Table]) -> None:
        """At once, if it is in memory."""
        if game in self.tables or game in self._unusable:
            done(partial(self.table, game))
        elif game in self._loading:
            self._loading[game].append(done)
        else:
            self._loading[game] = [done]
            load(self._world, game, partial(self._loaded, game))

    def _loaded(self, game: str, result: Result[Table]) -> None:
        try:
            self.tables.setdefault(game, result())
            result = partial(self.table, game)
        except Exception as error:
            if isinstance(error, Refusal) and error.code != "unknown_game":
                self._unusable[game] = Refusal(error.code, error.message)
        for done in self._loading.pop(game):
            done(result)

    def listing(self, prefix: str = "") -> Callable[[Store], list[Summary]]:
        """A task for `World.read`. It gives unfinished games first, then the newest."""
        live = {game: table.summarizer() for game, table in self.tables.items() if game.startswith(prefix)}
        broken = {game for game, refusal in self._unusable.items() if refusal.code == "damaged"}

        def read(store: Store) -> list[Summary]:
            stored = store.summaries(MATCHED_GAMES if prefix else LISTED_GAMES, prefix)
            found = {summary.game: summary for summary in stored}
            found |= {game: replace(found[game], damaged=True) for game in broken & found.keys()}
            found |= {game: summarize() for game, summarize in live.items()}
            return sorted(found.values(), key=lambda game: (game.stage is Stage.OVER, -game.updated))

        return read

    def before(self, rematch: Table) -> Table | None:
        """The game that this is the rematch of, if that is in memory."""
        game = rematch.state.game
        return next((table for table in self.tables.values() if table.rematch == game), None)

    def make(
        self,
        plan: Plan,
        host_hash: bytes,
        origin: bytes,
        done: Done[Table],
        *,
        own: bool = False,
        holds: tuple[Hold, ...] = (),
    ) -> None:
        """The server's `own` game is made even when others have used up the limit."""
        if origin in self._being_made:
            return self._being_made[origin].append(done)
        if existing := self._store.made_by(origin):
            return self.open(existing, done)
        unfinished = sum(table.state.stage is not Stage.OVER for table in self.tables.values())
        if unfinished + len(self._being_made) + len(self._loading) >= limits.MAX_OPEN_GAMES and not own:
            raise Refusal(
                "too_many_games", f"The server has its limit of {limits.MAX_OPEN_GAMES} open games."
            )
        secret = self._world.entropy(SECRET_BYTES) if plan.seed is None else secret_from_seed(plan.seed)
        game, keys = readable(self._world.entropy(8)), Keys(secret, host_hash, origin)
        create, time = plan.command(game, commit(secret)), self._world.unix_ms()

        def decided(result: Result[Entry]) -> None:
            try:
                first = result()
            except Exception as error:
                return finish(failed(error))
            journal = Journal(secret)
            journal.add(first)
            table = Table(self._world, journal, keys, Tokens({}, {}), Holds(holds))
            write = Write(game, first.sealed, table.summary(), keys=keys, holds=holds)
            return self._world.commit(write, partial(committed, table))

        def committed(table: Table, failure: str | None) -> None:
            if failure is not None:
                text = f"The server cannot save games ({failure}). Free some space and try again."
                return finish(failed(Refusal("storage_failed", text)))
            logger.info("game created", game=game)
            self.tables.setdefault(game, table).pipeline.advance()
            return finish(partial(self.table, game))

        def finish(result: Result[Table]) -> None:
            for waiting in self._being_made.pop(origin):
                waiting(result)

        self._being_made[origin] = [done]
        return self._world.work(partial(entry_for, Head(secret), None, create, "", time), decided)

    def rematch(self, old: Table, done: Done[Table]) -> None:
        """However many ask, there is one."""
        plan, holds = plan_rematch(old)
        self.make(plan, old.keys.host_hash, old.journal.head.hash, done, holds=holds)

    def tick(self) -> None:
        now, gap = self._world.now(), (self._world.unix_ms() - self._ticked_ms) / 1000
        self._ticked_ms = self._world.unix_ms()
        for game, table in list(self.tables.items()):
            try:
                if gap > ASLEEP_SECONDS:
                    table.wake_after(gap)
                table.tick()
                if table.holds.by_seat(table.state):
                    open_unwanted_seats(table, self.before(table), now)
            except Exception:
                logger.exception("game stopped", game=game)
                self._unusable[game] = damaged()
                del self.tables[game]
                for peer in list(table.audience.peers):
                    peer.close("damaged", "The server hit a fault in this game. Restart it to go on.")
                continue
            deserted = table.state.stage is Stage.OVER and not table.audience.peers
            if deserted and now - table.audience.left_at > KEEP_FINISHED_SECONDS:
                self._world.work(self.tables.pop(game).journal.empty, lambda _: None)
