"""From the ADDR, --password and --game of a command line to a server and a game on it."""

import sys

from warlog.cli.options import checked_password
from warlog.client.data.folder import Home
from warlog.client.joining.finding import Offer, offers_at, offers_on_lan, only_one
from warlog.client.joining.game import Venue


def venue_at(home: Home, addr: str, password: str) -> Venue:
    return Venue.typed(home, addr, checked_password(password))


def venue_if_given(home: Home, addr: str | None, password: str) -> Venue | None:
    checked_password(password)
    return None if addr is None else venue_at(home, addr, password)


async def find_offer(
    home: Home, venue: Venue | None, password: str, game: str | None, *, watching: bool
) -> Offer:
    """With no venue, it searches the LAN."""
    if venue:
        return only_one(await offers_at(venue, game, watching=watching))
    offers = await offers_on_lan(home, password, game, watching=watching)
    for offer in offers:
        print(f"Found game {offer.game.game}. {offer}", file=sys.stderr)
    return only_one(offers)
