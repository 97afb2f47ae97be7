"""Returning by a ticket to a seat on someone else's server, which may have moved."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress

from attrs import evolve as replace

from warlog.client.data.folder import Home, Ticket
from warlog.client.joining.dialogue import SILENT, Dialogue
from warlog.client.joining.endpoint import Endpoint
from warlog.client.joining.finding import Offer, Wish, enter_and_find, offers_at
from warlog.client.joining.game import JoinedGame, join
from warlog.client.joining.lan import endpoint_of, search_as
from warlog.client.net.address import is_this_machine
from warlog.client.net.discovery import CannotSearch
from warlog.client.net.link import Unreachable
from warlog.rules.errors import InputError, Refusal, is_refused


class GameMissing(Unreachable):
    """The server at which this machine has a seat cannot be found, or no longer has the game."""


@asynccontextmanager
async def rejoin(
    home: Home, game: str, password: str = "", dialogue: Dialogue = SILENT
) -> AsyncIterator[JoinedGame]:
    ticket = next((ticket for ticket in home.tickets(game) if not ticket.for_bot), None)
    if ticket is None:
        raise InputError(f"This machine has no seat in game {game}. `warlog resume` lists those it has.")
    address = replace(ticket.address, password=password)
    endpoint = Endpoint(home, address, patience=0, is_pinned=bool(address.identity))
    offer = await (
        _at_known_server(endpoint, ticket, dialogue) if address.identity else _at_any(endpoint, ticket)
    )
    if offer is None:
        raise GameMissing(
            f"The game is not at {address} now. Ask its host to resume it, "
            f"or give it up with `warlog resume {game} --forget`."
        )
    async with join(offer.endpoint, offer.game, None, dialogue, returning=True) as joined:
        yield joined


async def _at_known_server(endpoint: Endpoint, ticket: Ticket, dialogue: Dialogue) -> Offer | None:
    wish = Wish(ticket.game, ticket.name or None)
    with suppress(Unreachable, InputError):
        return (await enter_and_find(endpoint, wish, dialogue))[0]
    if endpoint.may_move and (moved := await endpoint.look_for_server()):
        there = replace(endpoint, address=replace(moved, password=endpoint.address.password))
        with suppress(InputError):
            return (await enter_and_find(there, wish, dialogue))[0]
    return None


async def _at_any(endpoint: Endpoint, ticket: Ticket) -> Offer | None:
    """A ticket from 1.1 names no certificate. Its server is the one that takes its proof and has its game."""
    refusal = None
    try:
        if endpoint.tickets((offer := (await offers_at(endpoint, ticket.game, watching=False))[0]).game):
            return offer
    except (Unreachable, InputError):
        pass
    except Refusal as error:
        refusal = error
    if not is_this_machine(endpoint.address):
        with suppress(CannotSearch):
            async with aclosing(search_as(endpoint.home)) as servers:
                async for found in servers:
                    there = endpoint_of(found, endpoint.home)
                    if game := next((game for game in found.games if ticket in there.tickets(game)), None):
                        return Offer(there, game)
    if refusal and not is_refused(refusal, "not_let_in"):
        raise refusal
    return None
