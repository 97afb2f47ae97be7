"""This machine's part in one game: joining it, writing receipts, and keeping the audited copy."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import (
    AbstractAsyncContextManager,
    AsyncExitStack,
    ExitStack,
    aclosing,
    asynccontextmanager,
    suppress,
)

from attrs import evolve as replace, frozen

from warlog.client.data.folder import Home, HostKey, Ticket
from warlog.client.data.receipts import ReceiptBook, stored_receipts
from warlog.client.joining.followed import AuditedCopy, FollowedGame, OwnServer
from warlog.client.joining.seating import new_seat, redeem_code, take_seat
from warlog.client.net.address import Address, game_in_link, parse_address
from warlog.client.net.discovery import CannotSearch, search
from warlog.client.net.link import Link
from warlog.client.net.passwords import is_locked, unlock
from warlog.client.net.requests import game_in
from warlog.client.net.session import Credentials
from warlog.log.audit import audit
from warlog.log.chain import Log
from warlog.log.replay_file import write_replay
from warlog.protocol import messages as m
from warlog.protocol.limits import MAX_PASSWORD
from warlog.protocol.summary import Summary
from warlog.rules.errors import InputError, Refusal, WarlogError
from warlog.rules.text import is_clean

LINGER_SECONDS = 3.0  # so that someone who leaves at once still gets their copy and its audit

_SEAT_GONE = ("removed", "seat_moved", "unknown_token")


@frozen
class Endpoint:
    """How to reach a server, and the data folder that holds the tickets for it."""

    home: Home
    address: Address
    searched: bool = False  # found by a LAN search, so it is searched for again if it moves
    own_server: OwnServer | None = None
    patience: float = 1.0  # seconds to keep trying the first connection
    server_name: str = ""  # as it announced itself, if it was found that way
    linked_game: str | None = None  # the one in the link that was pasted as the address

    @classmethod
    def typed(cls, home: Home, text: str, password: str = "") -> "Endpoint":
        address = home.with_known_password(parse_address(text, checked_password(password)))
        return cls(home, address, linked_game=game_in_link(text))

    def link(self, credentials: Credentials | None = None) -> Link:
        relocate = self.look_for if self.searched else None
        return Link(self.address, credentials, patience=self.patience, relocate=relocate)

    async def look_for(self, game: str) -> Address | None:
        """Where on the LAN the game is now. Only a server with the same name is told the password."""
        if self.address.tls:
            return None  # what was sent encrypted must not go to whoever on the LAN claims the game
        with suppress(CannotSearch):
            async with aclosing(search()) as servers:
                async for found in servers:
                    if is_locked(found) and self.address.password and found.name == self.server_name:
                        found = await unlock(found, self.address.password)
                    if any(summary.game == game for summary in found.games):
                        return found.address
        return None


def checked_password(password: str) -> str:
    if len(password) > MAX_PASSWORD or not is_clean(password):
        raise InputError(f"A password is at most {MAX_PASSWORD} characters, without control codes.")
    return password


def verdict_text(verdict: AuditedCopy | WarlogError) -> str:
    if isinstance(verdict, WarlogError):
        return str(verdict)
    kept = f"A copy is in {verdict.saved}." if verdict.saved else "No copy could be saved."
    return f"{verdict.audit.verdict} Fingerprint: {verdict.audit.fingerprint}. {kept}"


def exit_status(verdict: AuditedCopy | WarlogError) -> int:
    """A finished game is a success only with an audit that passed."""
    return int(isinstance(verdict, WarlogError) or not verdict.audit.ok)


def _commitment_and_nonce(ticket: Ticket, link: Link) -> tuple[bytes, bytes]:
    """A seat that came by a code has the nonce of the machine that first took it."""
    inherited = b"" if link.seat is None else link.state.seats[link.seat].nonce
    return ticket.commitment, ticket.nonce or inherited


class JoinedGame(FollowedGame):
    def __init__(
        self,
        endpoint: Endpoint,
        links: list[Link],
        tickets: Sequence[Ticket],
        key: HostKey | None,
        game: Summary,
    ) -> None:
        self.endpoint = endpoint
        super().__init__(links, endpoint.home.name, endpoint.own_server)
        self._tickets, self._key = tickets, key
        sent = [*map(_commitment_and_nonce, tickets, links)] or [(game.commitment, b"")]
        self._books = [
            ReceiptBook(endpoint.home, game.game, link.session, *promise)
            for link, promise in zip(links, sent, strict=True)
        ]
        for link, book in zip(links, self._books, strict=True):
            book.update()
            link.listeners.append(book.update)

    @property
    def can_resume(self) -> bool:
        return super().can_resume and all(map(self.endpoint.home.has_saved, self._tickets))

    def on_warning(self, tell: Callable[[str], object]) -> None:
        """Calls `tell` once, as soon as a write to the data folder has failed."""

        def check() -> None:
            if trouble := self.endpoint.home.trouble:
                self.link.listeners.remove(check)
                tell(f"{trouble} You can play, but this game may not be saved there.")

        self.link.listeners.append(check)
        check()

    def forget_lost_seats(self) -> None:
        """Discards their tickets, so that the menu does not offer to resume them."""
        for ticket, link in zip(self._tickets, self.links, strict=False):
            if link.seat is None or (isinstance(link.failure, Refusal) and link.failure.code in _SEAT_GONE):
                self.endpoint.home.discard(ticket)

    async def _judge(self, log: Log) -> AuditedCopy:
        """Check the log against our receipts, and keep it."""
        home = self.endpoint.home
        in_memory = [book.receipts() for book in self._books]
        result = await asyncio.to_thread(lambda: audit(log, in_memory + stored_receipts(home, self.game)))
        try:
            home.replays.mkdir(parents=True, exist_ok=True)
            # A game that fails its audit never replaces a copy that was kept earlier.
            if result.ok or not home.replay_of(self.game).exists():
                write_replay(home.replay_of(self.game), log.records)
        except OSError:
            return AuditedCopy(log, result, None)
        for item in filter(None, (*self._tickets, self._key)):
            home.discard(item)
        return AuditedCopy(log, result, home.replay_of(self.game))

    async def rematch(self) -> AbstractAsyncContextManager["JoinedGame"]:
        """The same people at the same table. A spectator can follow once a player has asked."""
        endpoint = replace(self.endpoint, address=self.link.address)
        game = game_in(await self.link.ask(m.Rematch, m.GameFound))
        if self._key:
            endpoint.home.keep(replace(self._key, game=game.game))
        names = [link.state.name_of(link.seat) for link in self.links if link.seat is not None]
        return take_new_seats(endpoint, game, names)


@asynccontextmanager
async def attend(
    endpoint: Endpoint, game: Summary, tickets: Sequence[Ticket] = ()
) -> AsyncIterator[JoinedGame]:
    """Follows a game in these seats, or as a spectator. It sends the host's token if it has one."""
    key = None if any(ticket.for_bot for ticket in tickets) else endpoint.home.host_key(game.game)
    host_token = key.token if key else None
    for ticket in tickets:
        if endpoint.server_name and endpoint.server_name != ticket.server_name:
            endpoint.home.keep(replace(ticket, server_name=endpoint.server_name))
    tokens: list[str | None] = [ticket.token for ticket in tickets]
    async with AsyncExitStack() as stack:
        links = [
            await stack.enter_async_context(endpoint.link(Credentials(game.game, token, host_token)))
            for token in tokens or [None]
        ]
        joined = JoinedGame(endpoint, links, tickets, key, game)
        try:
            yield joined
            if joined.link.is_over:
                await asyncio.wait([joined.verdict], timeout=LINGER_SECONDS)
        finally:
            joined.verdict.cancel()
            joined.forget_lost_seats()


@asynccontextmanager
async def join(
    endpoint: Endpoint, game: Summary, name: str | None, *, for_bot: bool = False, returning: bool = False
) -> AsyncIterator[JoinedGame]:
    """A name is remembered only once it has a seat, so that a refused guest leaves nothing changed."""
    with ExitStack() as held:
        async with endpoint.link() as link:
            ticket = await take_seat(
                link, game, endpoint.home, held, name, for_bot=for_bot, returning=returning
            )
        if name and not for_bot and name.casefold() == ticket.name.casefold():
            endpoint.home.remember_name(name)
        async with attend(endpoint, game, [ticket]) as joined:
            yield joined


@asynccontextmanager
async def join_by_code(endpoint: Endpoint, code: str) -> AsyncIterator[JoinedGame]:
    with ExitStack() as held:
        async with endpoint.link() as link:
            game, ticket = await redeem_code(link, endpoint.home, held, code)
        async with attend(endpoint, game, [ticket]) as joined:
            if (seat := joined.link.seat) is not None:  # only now is it known whose seat the code was for
                name = joined.link.state.name_of(seat)
                endpoint.home.keep(replace(ticket, name=name, server_name=endpoint.server_name))
            yield joined


@asynccontextmanager
async def take_new_seats(
    endpoint: Endpoint, game: Summary, names: Sequence[str], *, seeded: bool = False
) -> AsyncIterator[JoinedGame]:
    """A new seat for each name."""
    with ExitStack() as held:
        async with endpoint.link() as link:
            tickets = [
                await new_seat(
                    link,
                    game,
                    endpoint.home,
                    held,
                    name,
                    at_own_server=bool(endpoint.own_server),
                    seeded=seeded,
                )
                for name in names
            ]
        async with attend(endpoint, game, tickets) as joined:
            yield joined
