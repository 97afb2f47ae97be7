"""This machine's part in one game: following it, writing receipts, and keeping the audited copy."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, ExitStack, asynccontextmanager
from functools import partial

from attrs import evolve as replace

from warlog.client.data.folder import Home, HostKey, SeatChoices, Ticket
from warlog.client.data.receipts import ReceiptBook, stored_receipts
from warlog.client.joining.dialogue import SILENT, Dialogue
from warlog.client.joining.endpoint import Endpoint
from warlog.client.joining.finding import Offer
from warlog.client.joining.followed import AuditedCopy, FollowedGame
from warlog.client.joining.seating import Seating, new_ticket, redeem_code, seating_at
from warlog.client.net.link import Link
from warlog.client.net.requests import game_in
from warlog.client.net.session import Credentials
from warlog.log.audit import audit
from warlog.log.chain import Log
from warlog.log.replay_file import write_replay
from warlog.protocol import messages as m
from warlog.protocol.group import Role
from warlog.protocol.summary import Summary
from warlog.rules.errors import WarlogError, is_refused
from warlog.rules.names import name_key

LINGER_SECONDS = 3.0  # so that someone who leaves at once still gets their copy and its audit

_SEAT_GONE = ("removed", "seat_moved", "unknown_token", "put_out")

Seated = AbstractAsyncContextManager["JoinedGame"]


def verdict_text(verdict: AuditedCopy | WarlogError) -> str:
    if isinstance(verdict, WarlogError):
        return str(verdict)
    kept = f"A copy is in {verdict.saved}." if verdict.saved else "No copy could be saved."
    return f"{verdict.audit.verdict} Fingerprint: {verdict.audit.fingerprint}. {kept}"


def exit_status(verdict: AuditedCopy | WarlogError) -> int:
    """A finished game is a success only with an audit that passed."""
    return int(isinstance(verdict, WarlogError) or not verdict.audit.ok)


class JoinedGame(FollowedGame):
    def __init__(
        self,
        endpoint: Endpoint,
        links: list[Link],
        tickets: Sequence[Ticket],
        key: HostKey | None,
        game: Summary,
        role: Role,
    ) -> None:
        self.endpoint = endpoint
        super().__init__(links, endpoint.home.name, endpoint.own_server)
        self.tickets, self.host_key = dict(zip(links, tickets, strict=False)), key
        self.choices = endpoint.home.seat_choices(self.game, self.link.seat)
        self._summary, self._role, self._rematch = game, role, ""
        sent = [(ticket.commitment, ticket.nonce) for ticket in tickets] or [(game.commitment, b"")]
        self._books = [
            ReceiptBook(endpoint.home, game.game, link.session, *promise)
            for link, promise in zip(links, sent, strict=True)
        ]
        for link, book in zip(links, self._books, strict=True):
            book.update()
            link.listeners += [book.update, self._note_rematch]

    @property
    def resume_command(self) -> str:
        home = self.endpoint.home
        if not all(map(home.has_saved, self.tickets.values())):
            return ""
        return f'warlog resume --data "{home.folder}"' if home.is_spare else "warlog resume"

    @property
    def is_hosted_rematch(self) -> bool:
        return bool(self.own_server and self.host_key and self.host_key.is_rematch)

    def keep_choices(self, choices: SeatChoices) -> None:
        """Seats move up in a lobby, so the file is named by the one that is held now."""
        if choices != self.choices:
            self.choices = replace(choices, seat=self.link.seat)
            self.endpoint.home.keep(self.choices)

    def on_warning(self, tell: Callable[[str], object]) -> None:
        """Calls `tell` once, as soon as a write to the data folder has failed."""
        link, home = self.link, self.endpoint.home

        def check() -> None:
            if home.trouble:
                link.listeners.remove(check)
                if home.is_spare:
                    tell(f"{home.trouble} This game is kept in {home.folder} instead.")
                else:
                    tell(f"{home.trouble} You can play, but this game may not be saved there.")

        link.listeners.append(check)
        check()

    def forget_lost_seats(self) -> None:
        """Discards their tickets, so that the menu does not offer to resume them."""
        for link, ticket in self.tickets.items():
            is_called_off = link.is_over and not link.state.turns
            if link.seat is None or is_called_off or is_refused(link.failure, *_SEAT_GONE):
                self.endpoint.home.discard(ticket)

    def forget_person(self) -> Offer:
        """Once the server has forgotten whose device this is. Returns the game, to join as someone else."""
        home, ticket = self.endpoint.home, self.tickets[self.link]
        home.discard(ticket)
        if name_key(home.name) == name_key(ticket.name):
            home.forget_name()
        return Offer(self.endpoint, self._summary)

    def watch_instead(self, error: Exception) -> Seated | None:
        """For a host whose seat has gone to another device or window: leaving would stop the server."""
        if self.addresses and is_refused(error, "replaced", *_SEAT_GONE):
            return attend(self.endpoint, self._summary)
        return None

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
        for item in filter(None, (*self.tickets.values(), self.host_key, self.choices)):
            home.discard(item)
        return AuditedCopy(log, result, home.replay_of(self.game))

    def _note_rematch(self) -> None:
        """A guest may open it, and our server may stop before we sit down. It can then be resumed."""
        status = self.link.session.status
        if self.own_server and status and status.rematch and status.rematch != self._rematch:
            self._keep_host_key(status.rematch)
            for ticket in self.tickets.values():
                if ticket.person is not None:
                    held = replace(ticket, game=status.rematch, nonce=b"", commitment=b"")
                    self.endpoint.home.keep_first_nonce(held)

    def _keep_host_key(self, rematch: str) -> None:
        self._rematch = rematch
        if self.host_key:
            self.endpoint.home.keep(replace(self.host_key, game=rematch, is_rematch=True))

    async def rematch(self, *, waits_for_start: bool = False) -> Seated:
        """The same people at the same table. A spectator, or whoever was left out, can watch."""
        game = game_in(await self.link.ask(partial(m.Rematch, waits_for_start=waits_for_start), m.GameFound))
        self._keep_host_key(game.game)
        players = [link for link in self.links if link.plays_in_rematch]
        return self._sit_in_rematch(self.endpoint.pinned_to(self.link), game, players)

    @asynccontextmanager
    async def _sit_in_rematch(
        self, endpoint: Endpoint, game: Summary, players: Sequence[Link]
    ) -> AsyncIterator["JoinedGame"]:
        with ExitStack() as held:
            async with seating_at(endpoint, game, held) as seating:
                tickets = [await self._next_seat(link, seating) for link in players]
            async with attend(endpoint, game, tickets, self._role) as joined:
                yield joined

    async def _next_seat(self, link: Link, seating: Seating) -> Ticket:
        home, ticket = self.endpoint.home, self.tickets[link]
        if ticket.person is not None:
            return await seating.present(
                new_ticket(seating.endpoint, seating.game, ticket.name, ticket.person)
            )
        if link.state.parent and (self.addresses or not self.own_server):  # a fork's names are nobody's
            return await seating.sit_as(home.name, may_claim=False)
        return await seating.sit_with_token(link.state.name_of(link.seat or 0))


@asynccontextmanager
async def attend(
    endpoint: Endpoint, game: Summary, tickets: Sequence[Ticket] = (), role: Role = Role.PERSON
) -> AsyncIterator[JoinedGame]:
    """Follows a game in these seats, or as a spectator. It sends the host's token if it has one."""
    home = endpoint.home
    key = None if any(ticket.for_bot for ticket in tickets) else endpoint.host_key(game.game)
    spectator = Credentials(game.game, host_token=key.token if key else None)
    seats = [replace(spectator, token=ticket.token or None, person=ticket.person) for ticket in tickets]
    async with AsyncExitStack() as stack:
        links = [
            await stack.enter_async_context(endpoint.link(each, role=role)) for each in seats or [spectator]
        ]
        if key and key.identity != links[0].identity:
            home.keep(key := replace(key, identity=links[0].identity))
        tickets = [_as_followed(home, ticket, link) for ticket, link in zip(tickets, links, strict=False)]
        for ticket in tickets:
            stack.enter_context(home.using(ticket))
        joined = JoinedGame(endpoint.pinned_to(links[0]), links, tickets, key, game, role)
        try:
            yield joined
            if joined.link.is_over:
                await asyncio.wait([joined.verdict], timeout=LINGER_SECONDS)
        finally:
            joined.verdict.cancel()
            joined.forget_lost_seats()


def _as_followed(home: Home, ticket: Ticket, link: Link) -> Ticket:
    """Only now is it known whose seat a code was for, and whether a token's seat has become a person's."""
    known = ticket
    if not ticket.name and link.seat is not None:
        known = replace(known, name=link.state.name_of(link.seat))
    if ticket.token and link.session.person is not None:
        known = replace(known, token="", person=link.session.person)
    if known != ticket and home.keep(known) and not known.token:
        home.discard(ticket)
    return known


@asynccontextmanager
async def join(
    endpoint: Endpoint,
    game: Summary,
    name: str | None,
    dialogue: Dialogue = SILENT,
    *,
    for_bot: bool = False,
    returning: bool = False,
) -> AsyncIterator[JoinedGame]:
    """A name is remembered only once it has a seat, so that a refused guest leaves nothing changed."""
    async with AsyncExitStack() as stack:
        held = stack.enter_context(ExitStack())
        # This link stays until the next is in, so that the person is never away in between.
        async with seating_at(endpoint, game, held, dialogue, for_bot=for_bot) as seating:
            ticket = await seating.take_seat(name, returning=returning)
            if name and not (for_bot or game.is_fork) and name_key(name) == name_key(ticket.name):
                endpoint.home.remember_name(name)
            role = Role.PROGRAM if for_bot else Role.PERSON
            joined = await stack.enter_async_context(attend(seating.endpoint, game, [ticket], role))
        yield joined


@asynccontextmanager
async def join_by_code(endpoint: Endpoint, code: str) -> AsyncIterator[JoinedGame]:
    home = endpoint.home
    async with endpoint.link(role=Role.PERSON, code=code) as link:
        endpoint = endpoint.pinned_to(link)
        game, ticket = await redeem_code(endpoint, link, code)
    async with attend(endpoint, game, [ticket]) as joined:
        if not home.knows_name and joined.link.session.person is not None:
            home.remember_name(joined.tickets[joined.link].name)
        yield joined
