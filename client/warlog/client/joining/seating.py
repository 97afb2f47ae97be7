"""Which game someone means, and getting them a seat in it: their old one if they have one."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import ExitStack

from attrs import evolve as replace

from warlog.client.data.folder import Home, Ticket, new_token
from warlog.client.net.link import Link
from warlog.client.net.requests import game_in
from warlog.protocol import messages as m
from warlog.protocol.summary import Summary
from warlog.rules.errors import InputError, Refusal, WarlogError
from warlog.rules.state import Stage
from warlog.rules.text import listing


def by_prefix(ids: Sequence[str], typed: str, if_missing: str) -> str:
    found = sorted({game for game in ids if typed and game.startswith(typed.lower())})
    if typed in found or len(found) == 1:
        return typed if typed in found else found[0]
    if found:
        raise InputError(f'"{typed}" could be {listing(found[:5], "or")}. Type more of the id.')
    raise InputError(if_missing)


def likely_games(games: Sequence[Summary], home: Home, *, watching: bool) -> list[Summary]:
    """The games that the user most likely means. If only one is left, there is no need to ask."""
    likely = [game for game in games if game.stage is not Stage.OVER and not game.damaged]
    preferences: list[Callable[[Summary], object]] = [lambda game: game.host_present]
    if not watching:
        preferences.insert(0, lambda game: game.open_seats or home.tickets(game.game))
        preferences.append(lambda game: home.tickets(game.game))
    for prefer in preferences:
        likely = [game for game in likely if prefer(game)] or likely
    # Someone who comes just too late still gets to see how it ended.
    return likely or [game for game in games if watching or home.tickets(game.game)][:1]


async def take_seat(
    link: Link,
    game: Summary,
    home: Home,
    held: ExitStack,
    name: str | None,
    *,
    for_bot: bool = False,
    returning: bool = False,
) -> Ticket:
    """The ticket stays locked until `held` is closed. `returning` prefers an old seat to an open one."""
    tickets = [ticket for ticket in home.tickets(game.game) if ticket.for_bot == for_bot]
    has_room = bool(game.open_seats) and not returning
    while ticket := _own_ticket(tickets, home, held, name, has_room):
        if seated := await _return_to(link, ticket, home):
            return seated
        tickets.remove(ticket)
    return await new_seat(link, game, home, held, name or home.name, for_bot=for_bot)


def _own_ticket(
    tickets: Sequence[Ticket], home: Home, held: ExitStack, name: str | None, has_room: bool
) -> Ticket | None:
    """Several people may share a data folder, and none must be given, or thrown out of, another's seat."""

    def claim(ticket: Ticket) -> bool | None:
        return held.enter_context(home.using(ticket))

    if name is None:
        if ticket := _unnamed_ticket(tickets, home, has_room):
            claim(ticket)
        return ticket
    if named := _called(name, tickets):
        # A person takes their seat over from another window. A second bot of one name is a second player.
        taken_over = None if named[0].for_bot else named[0]
        return next((ticket for ticket in named if claim(ticket) is not False), taken_over)
    # At a full table, this folder's one seat is its owner's under any name, unless they are sitting in it.
    return tickets[0] if len(tickets) == 1 and not has_room and claim(tickets[0]) else None


def _unnamed_ticket(tickets: Sequence[Ticket], home: Home, has_room: bool) -> Ticket | None:
    """Prefers a seat that no other process is using, and then the remembered name."""
    idle = []
    for ticket in tickets:
        with home.using(ticket) as is_free:
            if is_free is not False:
                idle.append(ticket)
    possible = idle or ([] if has_room else tickets)
    possible = _called(home.name, possible)[:1] or possible
    if len(possible) > 1:
        names = listing([ticket.name for ticket in possible])
        raise InputError(
            f"This computer has the seats of {names}. Take yours with `warlog join --name NAME`."
        )
    return possible[0] if possible else None


def _called(name: str, tickets: Sequence[Ticket]) -> list[Ticket]:
    return [ticket for ticket in tickets if ticket.name.casefold() == name.casefold()]


async def new_seat(
    link: Link,
    game: Summary,
    home: Home,
    held: ExitStack,
    name: str,
    *,
    for_bot: bool = False,
    at_own_server: bool = False,
    seeded: bool = False,
) -> Ticket:
    nonce = b"" if seeded else secrets.token_bytes(16)
    ticket = Ticket(
        game.game, new_token(), name, nonce, game.commitment, link.address, for_bot, at_own_server
    )
    held.enter_context(home.using(ticket))
    home.keep(ticket)
    await _present(link, ticket, home)
    return ticket


async def redeem_code(link: Link, home: Home, held: ExitStack, code: str) -> tuple[Summary, Ticket]:
    """A code is good once, so it is sent only when the token that will own the seat is on the disk."""
    sent = home.token_for(code)
    if not home.keep(sent):
        raise WarlogError(f"{home.trouble} The code is still good: free some space, or use --data.")
    try:
        game = game_in(await link.ask(lambda id_: m.RedeemCode(id_, code, sent.token), m.GameFound))
    except Refusal as refusal:
        if refusal.code == "bad_code":
            home.discard(sent)
        raise
    ticket = Ticket(game.game, sent.token, home.name, b"", game.commitment, link.address)
    held.enter_context(home.using(ticket))
    if home.keep(ticket):
        home.discard(sent)
    return game, ticket


async def _return_to(link: Link, ticket: Ticket, home: Home) -> Ticket | None:
    ticket = replace(ticket, address=link.address)
    home.keep(ticket)
    try:
        await _present(link, ticket, home)
    except Refusal as refusal:
        if refusal.code not in _NO_SEAT:
            raise
        return None
    return ticket


_NO_SEAT = ("removed", "game_full", "game_over", "bad_name")


async def _present(link: Link, ticket: Ticket, home: Home) -> None:
    try:
        await link.ask(
            lambda id_: m.JoinGame(id_, ticket.game, ticket.token, ticket.name, ticket.nonce), m.GameFound
        )
    except Refusal as refusal:
        if refusal.code in _NO_SEAT:
            home.discard(ticket)
        raise
