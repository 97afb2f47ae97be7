"""All the games of one store: loading them, making new ones, and letting finished ones go."""

from collections.abc import Callable

import structlog
from attrs import evolve as replace

from warlog.log.chain import read_chain
from warlog.log.features import Features
from warlog.log.record import Head
from warlog.protocol import limits
from warlog.protocol.plan import Plan
from warlog.protocol.summary import Summary
from warlog.rules.dice import SECRET_BYTES, commit, secret_from_seed
from warlog.rules.errors import Refusal
from warlog.rules.invariants import broken_invariants
from warlog.rules.state import Seat, Stage
from warlog.server.journal import Journal
from warlog.server.store import Keys, Store, Write
from warlog.server.table import Table
from warlog.server.tokens import Tokens, readable
from warlog.server.versions import check_can_read
from warlog.server.world import World

LISTED_GAMES = 500
MATCHED_GAMES = 20
KEEP_FINISHED_SECONDS = 5.0  # so that coming and going cannot make the server fold it again and again

logger = structlog.get_logger()

Made = Callable[[Table | Refusal], None]


def cannot_save(failure: str) -> Refusal:
    return Refusal(
        "storage_failed", f"The server cannot save games ({failure}). Free some space and try again."
    )


class Games:
    def __init__(self, world: World, store: Store) -> None:
        self.tables: dict[str, Table] = {}
        self._world, self._store = world, store
        self._damaged: set[str] = set()
        self._too_new: dict[str, str] = {}  # a later release stored these, and this says what they use
        self._listed: list[Summary] | None = None  # out of date only for games that are in `tables`
        self._being_made: dict[bytes, list[Made]] = {}
        for game in store.unfinished():
            self._load(game)

    def table(self, game: str) -> Table:
        if game not in self.tables and game not in self._damaged and game not in self._too_new:
            self._is_finished(game)
            self._load(game)
        if game in self._damaged:
            raise Refusal("damaged", "That game's log is damaged. `warlog audit` on the server says where.")
        if reason := self._too_new.get(game):
            raise Refusal(
                "upgrade_needed", f"The server cannot open that game: {reason}. Upgrade the server."
            )
        return self.tables[game]

    def summaries(self, prefix: str = "") -> tuple[Summary, ...]:
        """Unfinished games first, then the newest."""
        if self._listed is None:
            self._listed = self._store.summaries(LISTED_GAMES)
        stored = self._store.summaries(MATCHED_GAMES, prefix) if prefix else self._listed
        found = {summary.game: summary for summary in stored}
        found |= {game: replace(found[game], damaged=True) for game in self._damaged & found.keys()}
        found |= {game: table.summary() for game, table in self.tables.items() if game.startswith(prefix)}
        return tuple(sorted(found.values(), key=lambda game: (game.stage is Stage.OVER, -game.updated)))

    def seating(self, token: bytes) -> Table | None:
        """The loaded game in which this token has a seat."""
        return next((table for table in self.tables.values() if table.seat_with(token) is not None), None)

    def export(self, game: str, start: int, client_has: Features) -> tuple[tuple[bytes, bytes], ...]:
        if not self._is_finished(game):
            raise Refusal("not_finished", "That game is not over, and its log holds secrets until it is.")
        check_can_read(client_has, self._store.features(game))
        return tuple(self._store.records(game, start, limits.PAGE_BYTES))

    def make(self, plan: Plan, host_hash: bytes, origin: bytes, made: Made, *, own: bool = False) -> None:
        """The server's `own` game is made even when others have used up the limit."""
        if origin in self._being_made:
            self._being_made[origin].append(made)
            return
        if existing := self._store.made_by(origin):
            made(self.table(existing))
            return
        unfinished = sum(table.state.stage is not Stage.OVER for table in self.tables.values())
        if unfinished + len(self._being_made) >= limits.MAX_OPEN_GAMES and not own:
            raise Refusal(
                "too_many_games", f"The server has its limit of {limits.MAX_OPEN_GAMES} open games."
            )
        secret = self._world.entropy(SECRET_BYTES) if plan.seed is None else secret_from_seed(plan.seed)
        game, keys = readable(self._world.entropy(8)), Keys(secret, host_hash, origin)
        create = plan.command(game, commit(secret))
        first, _ = Head(secret).append(None, create, "", self._world.unix_ms())
        table = Table(self._world, Journal(secret, [first]), keys, Tokens({}, {}))

        def done(failure: str | None) -> None:
            if failure is None:
                logger.info("game created", game=game)
                self.tables.setdefault(game, table).pipeline.advance()
            for waiting in self._being_made.pop(origin):
                waiting(self.tables[game] if failure is None else cannot_save(failure))

        self._being_made[origin] = [made]
        self._world.commit(Write(game, first, table.summary(), keys=keys), done)

    def rematch(self, old: Table, made: Made) -> None:
        """However many ask, there is one rematch: the same table, with the people's seats open."""
        state = old.state
        if state.stage is not Stage.OVER:
            raise Refusal("not_finished", "Finish this game first.")
        seats = tuple(
            Seat(s.name, s.colour, bot=s.bot if s.player is None else None, team=s.team) for s in state.seats
        )

        def offer(new: Table | Refusal) -> None:
            if isinstance(new, Table):
                old.rematch = new.state.game
                old.audience.announce()
            made(new)

        self.make(Plan(state.board, state.settings, seats), old.keys.host_hash, old.journal.head.hash, offer)

    def tick(self) -> None:
        for game, table in list(self.tables.items()):
            try:
                table.tick()
            except Exception:
                logger.exception("game stopped", game=game)
                self._damaged.add(game)
                self._drop(game)
                for peer in list(table.audience.peers):
                    peer.close("damaged", "The server hit a fault in this game. Restart it to go on.")
                continue
            deserted = table.state.stage is Stage.OVER and not table.audience.peers
            if deserted and self._world.now() - table.audience.left_at > KEEP_FINISHED_SECONDS:
                self._drop(game)

    def _drop(self, game: str) -> None:
        del self.tables[game]
        self._listed = None

    def _is_finished(self, game: str) -> bool:
        finished = self._store.is_finished(game)
        if finished is None:
            raise Refusal("unknown_game", "The server has no such game. `warlog games ADDR` lists them.")
        return finished

    def _load(self, game: str) -> None:
        try:
            keys, clock_used_ms = self._store.keys(game)
            log = read_chain(self._store.records(game))
            if log.fault and log.fault.is_too_new:
                self._too_new[game] = log.fault.reason
                return
            if log.fault or not log.records:
                raise ValueError(f"record {len(log.records)} is bad or missing")
            journal = Journal(keys.secret, log.records)
            if broken_invariants(journal.state) or commit(keys.secret) != journal.state.commitment:
                raise ValueError("its position or its secret is impossible")
            tokens = Tokens(self._store.tokens(game), self._store.clients(game))
            table = Table(self._world, journal, keys, tokens, clock_used_ms)
            table.rematch = self._store.made_by(journal.head.hash)
        except Exception as error:
            # Only the kind of error is logged: its text might quote a record.
            logger.error("game is damaged", game=game, error=type(error).__name__)
            self._damaged.add(game)
        else:
            self.tables[game] = table
