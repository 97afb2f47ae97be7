"""Getting someone a seat in a game: their old one if they have one."""

import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager
from functools import partial

from attrs import evolve as replace, frozen

from warlog.client.data.folder import Home, Ticket, new_token
from warlog.client.joining.dialogue import SILENT, Dialogue
from warlog.client.joining.endpoint import Endpoint
from warlog.client.joining.naming import (
    NAME_QUESTION,
    ask_name,
    confirm_name,
    full_table,
    has_room,
    has_seat_in,
    is_among,
    person_for,
)
from warlog.client.net.link import Link
from warlog.client.net.requests import game_in, list_games
from warlog.protocol import messages as m
from warlog.protocol.group import Role
from warlog.protocol.summary import Summary
from warlog.rules.errors import InputError, Refusal, WarlogError
from warlog.rules.names import free_name, name_key
from warlog.rules.state import Stage
from warlog.rules.text import listing

_NO_SEAT = ("removed", "game_full", "game_over", "bad_name", "unknown_person")


def by_prefix(ids: Sequence[str], typed: str, if_missing: str) -> str:
    found = sorted({game for game in ids if typed and game.startswith(typed.lower())})
    if typed in found or len(found) == 1:
        return typed if typed in found else found[0]
    if found:
        raise InputError(f'"{typed}" could be {listing(found[:5], "or")}. Type more of the id.')
    raise InputError(if_missing)


@frozen
class Seating:
    """One visit to a game's server, to sit down. The tickets stay locked until `held` is closed."""

    endpoint: Endpoint
    link: Link
    game: Summary
    held: ExitStack
    dialogue: Dialogue
    for_bot: bool = False
    seeded: bool = False  # the game is repeatable, so it takes no nonce

    async def take_seat(self, name: str | None, *, returning: bool = False) -> Ticket:
        """`returning` prefers an old seat to an open one."""
        home, is_open = self.endpoint.home, has_room(self.game) and not returning
        tickets = self._own_tickets(name or home.name, for_anyone=name is None and not is_open)
        while ticket := self._own_ticket(tickets, name, is_open):
            if seated := await self.return_to(ticket):
                return seated
            tickets.remove(ticket)
        if returning and not has_room(self.game) and self.game.stage is not Stage.OVER:
            raise Refusal("removed", "That seat is not this device's any more. `warlog join` asks for one.")
        if self.for_bot or self.game.is_fork:
            return await self.sit_with_token(name or home.name)
        if name is None and not home.knows_name:
            return await self._sit_beside_others()
        if name is None and (in_use := _called(home.name, tickets)):
            return await self._sit_again(in_use[0])
        return await self.sit_as(name or home.name, may_claim=name is not None or self.dialogue.can_ask)

    async def sit_as(self, name: str, *, may_claim: bool) -> Ticket:
        ticket = await self._ticket_for(name, may_claim=may_claim)
        if ticket.name != name:  # that one was taken, so the user has typed another
            self.endpoint.home.remember_name(ticket.name)
        self._lock(ticket)
        return await self.present(ticket)

    async def sit_with_token(self, name: str) -> Ticket:
        """A program's seat, or a fork's, whose name is no person's."""
        ticket = replace(self._new_ticket(name), token=new_token(), nonce=self._nonce(), for_bot=self.for_bot)
        self._lock(ticket)
        return await self.present(ticket)

    async def return_to(self, ticket: Ticket) -> Ticket | None:
        """None if that seat is gone."""
        try:
            return await self.present(ticket)
        except Refusal as refusal:
            if refusal.code not in _NO_SEAT:
                raise
            return None

    async def _sit_again(self, in_use: Ticket) -> Ticket:
        """The remembered name is seated in another window. A script never takes the seat of the host's."""
        if not self.dialogue.can_ask:
            return await (self._sit_beside_others() if in_use.at_own_server else self.present(in_use))
        if await confirm_name(self.dialogue, in_use.name, f"{in_use.name} is seated in another window."):
            return await self.present(in_use)
        return await self.sit_as(await ask_name(self.dialogue, NAME_QUESTION), may_claim=True)

    async def _sit_beside_others(self) -> Ticket:
        """Under a name that nobody typed, which is numbered until it is no other window's."""
        name, in_use = self.endpoint.home.name, set[str]()
        while True:
            in_use.add(option := free_name(name, in_use.__contains__))
            ticket = replace(await self._ticket_for(option, may_claim=False), name=name)
            if self._lock(ticket) is not False:
                return await self.present(ticket)

    async def _ticket_for(self, name: str, *, may_claim: bool) -> Ticket:
        """Nobody is made a person for a table at which they could not sit."""
        game = self.game
        is_held_by_name = game.held_seats and not game.away  # for players who had only tokens
        if not (has_room(game) or is_held_by_name or (may_claim and has_seat_in(game, name))):
            raise full_table(game)
        person, given = await person_for(self.link, name, game, self.dialogue, may_claim=may_claim)
        return self._new_ticket(given, person.person)

    def _own_tickets(self, name: str, *, for_anyone: bool) -> list[Ticket]:
        """The folder's, and one for each seat that this device's people took elsewhere."""
        tickets = [ticket for ticket in self.endpoint.tickets(self.game) if ticket.for_bot == self.for_bot]
        if group := self.link.session.group:
            seated = {seat.person for seat in group.seats if seat.game == self.game.game}
            tickets += [
                self._new_ticket(each.name, each.person)
                for each in group.people
                if each.person in seated - {ticket.person for ticket in tickets}
                if for_anyone or name_key(each.name) == name_key(name)
            ]
        return tickets

    def _own_ticket(self, tickets: Sequence[Ticket], name: str | None, is_open: bool) -> Ticket | None:
        """People may share a data folder, and none must be given, or thrown out of, another's seat."""
        if name is None:
            if ticket := _unnamed_ticket(tickets, self.endpoint.home, is_open):
                self._lock(ticket)
            return ticket
        if named := _called(name, tickets):
            # A person takes their seat over from another window. A second bot of one name is a second player.
            taken_over = None if self.for_bot else named[0]
            return next((ticket for ticket in named if self._lock(ticket) is not False), taken_over)
        # At a full table, this folder's one seat is its owner's under any other name, unless they sit in it.
        is_only_one = len(tickets) == 1 and not is_open and not is_among(name, self.game.away)
        return tickets[0] if is_only_one and self._lock(tickets[0]) else None

    async def present(self, ticket: Ticket) -> Ticket:
        """The ticket that it returns has a nonce only if the server must have put that in the dice."""
        home, at_own_server = self.endpoint.home, ticket.at_own_server or bool(self.endpoint.own_server)
        ticket = replace(ticket, address=self.endpoint.address_to_save(), at_own_server=at_own_server)
        ticket = replace(ticket, commitment=ticket.commitment or self.game.commitment)
        if ticket.person is None:
            home.keep(ticket)
        elif self._is_seated(ticket.person):  # the receipts of the run that sat down have its nonce
            ticket = replace(home.keep_first_nonce(ticket), nonce=b"")
        else:
            ticket = home.keep_first_nonce(
                replace(ticket, nonce=self._nonce(), commitment=self.game.commitment)
            )
        request = partial(
            m.JoinGame, game=ticket.game, token=ticket.token, name=ticket.name, nonce=ticket.nonce
        )
        try:
            found = await self.link.ask(partial(request, person=ticket.person), m.GameFound)
        except Refusal as refusal:
            if refusal.code in _NO_SEAT:
                home.discard(ticket)
            raise
        if ticket.person is not None and found.has_other_nonce:  # another device of theirs was quicker
            return replace(ticket, nonce=b"")
        return ticket

    def _is_seated(self, person: int) -> bool:
        group = self.link.session.group
        taken = [(seat.game, seat.person) for seat in group.seats if not seat.is_held] if group else []
        return self.game.stage is not Stage.LOBBY or (self.game.game, person) in taken

    def _new_ticket(self, name: str, person: int | None = None) -> Ticket:
        return new_ticket(self.endpoint, self.game, name, person)

    def _nonce(self) -> bytes:
        return b"" if self.seeded else secrets.token_bytes(16)

    def _lock(self, ticket: Ticket) -> bool | None:
        return self.held.enter_context(self.endpoint.home.using(ticket))


@asynccontextmanager
async def seating_at(
    endpoint: Endpoint,
    game: Summary,
    held: ExitStack,
    dialogue: Dialogue = SILENT,
    *,
    for_bot: bool = False,
    seeded: bool = False,
) -> AsyncIterator[Seating]:
    """The game is looked up again, since it may have been chosen a while ago."""
    async with endpoint.link(role=Role.PROGRAM if for_bot else Role.PERSON) as link:
        game = next((now for now in await list_games(link, game.game) if now.game == game.game), game)
        yield Seating(endpoint.pinned_to(link), link, game, held, dialogue, for_bot, seeded)


def new_ticket(endpoint: Endpoint, game: Summary, name: str, person: int | None = None) -> Ticket:
    return Ticket(game.game, "", name, b"", game.commitment, endpoint.address_to_save(), person=person)


def _unnamed_ticket(tickets: Sequence[Ticket], home: Home, is_open: bool) -> Ticket | None:
    """Prefers a seat that no other process is using, and then the remembered name."""
    idle = []
    for ticket in tickets:
        with home.using(ticket) as is_free:
            if is_free is not False:
                idle.append(ticket)
    possible = idle or ([] if is_open else tickets)
    possible = _called(home.name, possible)[:1] or possible
    if len(possible) > 1:
        names = listing([ticket.name for ticket in possible])
        raise InputError(
            f"This computer has the seats of {names}. Take yours with `warlog join --name NAME`."
        )
    return possible[0] if possible else None


def _called(name: str, tickets: Sequence[Ticket]) -> list[Ticket]:
    return [ticket for ticket in tickets if name_key(ticket.name) == name_key(name)]


async def redeem_code(endpoint: Endpoint, link: Link, code: str) -> tuple[Summary, Ticket]:
    """A code is good once, so it is sent only when the token that will own the seat is on the disk."""
    home = endpoint.home
    sent = home.token_for(code)
    if not home.keep(sent):
        raise WarlogError(f"{home.trouble} The code is still good: free some space, or use --data.")
    try:
        game = game_in(await link.ask(lambda id_: m.RedeemCode(id_, code, sent.token), m.GameFound))
    except Refusal as refusal:
        if refusal.code == "bad_code":
            home.discard(sent)
        raise
    ticket = replace(new_ticket(endpoint, game, ""), token=sent.token)
    if home.keep(ticket):
        home.discard(sent)
    return game, ticket
