"""From what someone typed, or did not, to one game on one server."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from ipaddress import ip_address

from attrs import evolve, frozen

from warlog.client.home import Home
from warlog.client.narrate import summary_status
from warlog.client.net.address import Address
from warlog.client.net.discovery import NOTHING_FOUND, Found, find_game, search
from warlog.client.net.errands import list_games
from warlog.client.net.link import Unreachable
from warlog.client.seating import by_prefix, likely_games
from warlog.client.sitting import Sitting, Venue, join
from warlog.protocol.summary import Summary
from warlog.rules.errors import InputError, WarlogError


@frozen
class Offer:
    venue: Venue
    game: Summary
    server_name: str = ""

    def __str__(self) -> str:
        game = self.game
        place = f"{self.server_name} ({self.venue.address})" if self.server_name else self.venue.address
        return f"{', '.join(game.players) or 'Nobody yet'}: {summary_status(game)}, on {place}"


async def offers_at(venue: Venue, wanted: str | None, *, watching: bool) -> list[Offer]:
    """At least one."""
    async with venue.link() as link:
        games = await list_games(link, (wanted or "").lower())
    if wanted is not None:
        nowhere = f'{venue.address} has no game "{wanted}". `warlog games {venue.address}` lists them.'
        chosen = by_prefix([game.game for game in games], wanted, nowhere)
        return [Offer(venue, game) for game in games if game.game == chosen]
    if likely := likely_games(games, venue.home, watching=watching):
        return [Offer(venue, game) for game in likely]
    raise WarlogError(f"{venue.address} has no game going on. Start one there with `warlog new`.")


def offers_in(found: Found, home: Home, wanted: str | None, *, watching: bool) -> list[Offer]:
    games = [game for game in found.games if game.game.startswith((wanted or "").lower())]
    venue = Venue(home, found.address, searched=True)
    likely = games if wanted else likely_games(games, home, watching=watching)
    return [Offer(venue, game, found.name) for game in likely]


async def offers_on_lan(home: Home, password: str, wanted: str | None, *, watching: bool) -> list[Offer]:
    servers = [found async for found in search(password)]
    offers = [offer for found in servers for offer in offers_in(found, home, wanted, watching=watching)]
    obstacle = next((found.obstacle for found in servers if found.obstacle), None)
    if not offers:
        raise obstacle or Unreachable(f"{NOTHING_FOUND} Give the address that the host's screen shows.")
    return offers


def only_one(offers: Sequence[Offer]) -> Offer:
    if len(offers) > 1:
        ids = ", ".join(offer.game.game for offer in offers[:8])
        raise InputError(f"There are {len(offers)} games to choose from ({ids}). Pick one with --game.")
    return offers[0]


@asynccontextmanager
async def rejoin(home: Home, game: str, password: str = "") -> AsyncIterator[Sitting]:
    """Back to a seat on someone else's server, wherever that server is now."""
    ticket = next((ticket for ticket in home.tickets(game) if not ticket.for_bot), None)
    if ticket is None:
        raise InputError(f"This machine has no seat in game {game}. `warlog resume` lists those it has.")
    address = evolve(ticket.address, password=password or ticket.address.password)
    venue = Venue(home, address, searched=not _is_this_machine(address), patience=0)
    try:
        offers = await offers_at(venue, game, watching=False)
    except (Unreachable, InputError):
        moved = await find_game(game, address.password) if venue.searched else None
        if moved is None:
            raise Unreachable(f"The game is not at {address} now. Ask its host to resume it first.") from None
        offers = await offers_at(evolve(venue, address=moved), game, watching=False)
    async with join(offers[0].venue, offers[0].game, ticket.name) as sitting:
        yield sitting


def _is_this_machine(address: Address) -> bool:
    try:
        return ip_address(address.host).is_loopback
    except ValueError:
        return address.host == "localhost"
