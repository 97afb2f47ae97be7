"""Which game someone means, and getting them a seat in it: their old one if they have one."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress

from attrs import evolve as replace

from warlog.client.data.folder import Home, Ticket, new_token
from warlog.client.net.link import Link
from warlog.client.net.requests import game_in
from warlog.protocol import messages as m
from warlog.protocol.summary import Summary
from warlog.rules.errors import InputError, Refusal
from warlog.rules.state import Stage
from warlog.rules.text import listing


def by_prefix(ids: Sequence[str], typed: str, nowhere: str) -> str:
    found = sorted({game for game in ids if typed and game.startswith(typed.lower())})
    if typed in found or len(found) == 1:
        return typed if typed in found else found[0]
    if found:
        raise InputError(f'"{typed}" could be {listing(found[:5], "or")}. Type more of the id.')
    raise InputError(nowhere)


def likely_games(games: Sequence[Summary], home: Home, *, watching: bool) -> list[Summary]:
    """Narrow the games down as far as common sense goes. With one left, there is no need to ask."""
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
    link: Link, game: Summary, home: Home, held: ExitStack, name: str | None, *, for_bot: bool = False
) -> Ticket:
    """The ticket stays marked as in use until `held` is closed."""
    tickets = [ticket for ticket in home.tickets(game.game) if ticket.for_bot == for_bot]
    named = [ticket for ticket in tickets if name and ticket.name.casefold() == name.casefold()]
    # Another name at a table with room means another person at the same computer.
    own = named or ([] if name and game.open_seats else tickets)
    for ticket in own:
        if held.enter_context(home.using(ticket)) and (seated := await _return_to(link, ticket, home)):
            return seated
    # A seat that another window has is taken over only when no other reading makes sense.
    if not for_bot and (named or not game.open_seats):
        for ticket in own:
            if seated := await _return_to(link, ticket, home):
                return seated
    return await new_seat(link, game, home, held, name or home.name, for_bot=for_bot)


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
    token = new_token()
    game = game_in(await link.ask(lambda id_: m.RedeemCode(id_, code, token), m.GameFound))
    ticket = Ticket(game.game, token, home.name, b"", game.commitment, link.address)
    held.enter_context(home.using(ticket))
    home.keep(ticket)
    return game, ticket


async def _return_to(link: Link, ticket: Ticket, home: Home) -> Ticket | None:
    ticket = replace(ticket, address=link.address)
    with suppress(OSError):  # a full disk must not keep anyone from their seat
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
