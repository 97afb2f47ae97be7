"""Finds the game that someone means, at an address or on the LAN."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from attrs import evolve as replace, frozen

from warlog.client.data.folder import Home
from warlog.client.joining.game import Endpoint, JoinedGame, join
from warlog.client.joining.listing import summary_status
from warlog.client.joining.seating import by_prefix, likely_games
from warlog.client.net.address import is_this_machine
from warlog.client.net.discovery import NOTHING_FOUND, CannotSearch, Found, search
from warlog.client.net.link import Unreachable
from warlog.client.net.passwords import is_locked, unlock
from warlog.client.net.requests import list_games
from warlog.protocol.summary import Summary
from warlog.rules.errors import InputError, WarlogError
from warlog.rules.text import listing

_GIVE_ADDRESS = "Give the address that the host's screen shows."


class GameMissing(Unreachable):
    """The server at which this machine has a seat cannot be found, or no longer has the game."""


@frozen
class Offer:
    """A game that was found, and its server."""

    endpoint: Endpoint
    game: Summary

    def __str__(self) -> str:
        game, endpoint = self.game, self.endpoint
        place = f"{endpoint.server_name} ({endpoint.address})" if endpoint.server_name else endpoint.address
        return f"{', '.join(game.players) or 'Nobody yet'}: {summary_status(game)}, on {place}"


async def offers_at(endpoint: Endpoint, wanted: str | None, *, watching: bool) -> list[Offer]:
    """The games that may be meant. It raises an error if there is none."""
    wanted = endpoint.linked_game if wanted is None else wanted
    async with endpoint.link() as link:
        games = await list_games(link, (wanted or "").lower())
    if wanted is not None:
        nowhere = f'{endpoint.address} has no game "{wanted}". `warlog games {endpoint.address}` lists them.'
        chosen = by_prefix([game.game for game in games], wanted, nowhere)
        return [Offer(endpoint, game) for game in games if game.game == chosen]
    if likely := likely_games(games, endpoint.home, watching=watching):
        return [Offer(endpoint, game) for game in likely]
    raise WarlogError(f"{endpoint.address} has no game going on. Start one there with `warlog new`.")


def endpoint_of(found: Found, home: Home, password: str = "") -> Endpoint:
    """The password is sent to this server, so pass one only for a server that the user chose."""
    address = replace(found.address, password=password or found.address.password)
    return Endpoint(home, home.with_known_password(address), searched=True, server_name=found.name)


def offers_in(found: Found, home: Home, wanted: str | None, *, watching: bool) -> list[Offer]:
    games = [game for game in found.games if game.game.startswith((wanted or "").lower())]
    likely = games if wanted else likely_games(games, home, watching=watching)
    return [Offer(endpoint_of(found, home), game) for game in likely]


async def offers_on_lan(home: Home, password: str, wanted: str | None, *, watching: bool) -> list[Offer]:
    """Like `offers_at`. The password is sent only if just one server asks for a password."""

    def offers_of(servers: list[Found]) -> list[Offer]:
        return [offer for found in servers for offer in offers_in(found, home, wanted, watching=watching)]

    try:
        servers = [found async for found in search()]
    except CannotSearch as error:
        raise Unreachable(f"{error} {_GIVE_ADDRESS}") from error
    locked = [found for found in servers if is_locked(found)]
    if password and locked and not (wanted and offers_of(servers)):
        if len(locked) > 1:
            places = listing([f"{found.name} ({found.address})" for found in locked[:5]])
            raise InputError(f"Several servers want a password: {places}. Give the address of yours.")
        servers = [await unlock(locked[0], password)]
    if offers := offers_of(servers):
        return offers
    obstacle = next((found.obstacle for found in servers if found.obstacle), None)
    raise obstacle or Unreachable(f"{NOTHING_FOUND} {_GIVE_ADDRESS}")


def only_one(offers: Sequence[Offer]) -> Offer:
    if len(offers) > 1:
        ids = ", ".join(offer.game.game for offer in offers[:8])
        raise InputError(f"There are {len(offers)} games to choose from ({ids}). Pick one with --game.")
    return offers[0]


@asynccontextmanager
async def rejoin(home: Home, game: str, password: str = "") -> AsyncIterator[JoinedGame]:
    """Returns to a seat on someone else's server, and searches the LAN if that server has moved."""
    ticket = next((ticket for ticket in home.tickets(game) if not ticket.for_bot), None)
    if ticket is None:
        raise InputError(f"This machine has no seat in game {game}. `warlog resume` lists those it has.")
    address = replace(ticket.address, password=password or ticket.address.password)
    endpoint = Endpoint(
        home, address, searched=not is_this_machine(address), patience=0, server_name=ticket.server_name
    )
    try:
        offers = await offers_at(endpoint, game, watching=False)
    except (Unreachable, InputError):
        moved = await endpoint.look_for(game) if endpoint.searched else None
        if moved is None:
            raise GameMissing(
                f"The game is not at {address} now. Ask its host to resume it, "
                f"or give it up with `warlog resume {game} --forget`."
            ) from None
        offers = await offers_at(replace(endpoint, address=moved), game, watching=False)
    async with join(offers[0].endpoint, offers[0].game, None, returning=True) as joined:
        yield joined
