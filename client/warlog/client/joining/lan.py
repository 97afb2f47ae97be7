"""Finds the servers on the LAN, and picks the one that someone means."""

from collections.abc import AsyncGenerator, Sequence
from functools import partial

from attrs import evolve as replace

from warlog.client.data.folder import Home
from warlog.client.joining.dialogue import Dialogue
from warlog.client.joining.endpoint import Endpoint, device_hello
from warlog.client.joining.finding import Offer, Wish, choose_number, enter_and_find, likely_games
from warlog.client.net.discovery import NOTHING_FOUND, CannotSearch, Found, search
from warlog.client.net.link import Link, Unreachable
from warlog.protocol.messages import PASSWORD_REFUSALS
from warlog.rules.errors import InputError, WarlogError, is_refused
from warlog.rules.text import listing

_GIVE_ADDRESS = "Give the address that the host's screen shows."


def search_as(home: Home) -> AsyncGenerator[Found, None]:
    """Each server is shown what the folder has saved for it. None is asked to let us in."""
    return search(greeting=partial(device_hello, home))


async def servers_on_lan(home: Home) -> list[Found]:
    try:
        return [found async for found in search_as(home)]
    except CannotSearch as error:
        raise Unreachable(f"{error} {_GIVE_ADDRESS}") from error


def is_locked(found: Found) -> bool:
    return is_refused(found.obstacle, *PASSWORD_REFUSALS)


def is_shut(found: Found) -> bool:
    """Whether it has not let this device in yet, so that only its machine's name is known."""
    return is_locked(found) or is_refused(found.obstacle, "not_let_in")


def server_text(found: Found) -> str:
    why = "needs a password" if is_locked(found) else "ask to be let in" if is_shut(found) else found.obstacle
    return f"{found.name} ({found.address}): {why}" if why else f"{found.name} ({found.address})"


def endpoint_of(found: Found, home: Home, password: str = "") -> Endpoint:
    """The password is sent to this server, so pass one only for a server that the user chose."""
    return Endpoint(home, replace(found.address, password=password), server_name=found.name)


def offers_in(found: Found, home: Home, wish: Wish) -> list[Offer]:
    endpoint = endpoint_of(found, home)
    games = [game for game in found.games if game.game.startswith((wish.game or "").lower())]
    return [Offer(endpoint, game) for game in (games if wish.game else likely_games(games, endpoint, wish))]


async def offers_among(
    servers: Sequence[Found], home: Home, password: str, wish: Wish, dialogue: Dialogue
) -> list[Offer]:
    """Only the server that the user picks, or the only one, is asked to let us in or sent the password."""
    offers = [offer for found in servers for offer in offers_in(found, home, wish)]
    if password and any(map(is_locked, servers)) and not (wish.game and offers):
        protected = [found for found in servers if await _has_password(found)]
        chosen = await choose_server(protected, "want a password", dialogue)
    elif offers:
        return offers
    elif shut := list(filter(is_shut, servers)):
        chosen = await choose_server(shut, "have not let this computer in", dialogue)
    else:
        raise nothing_found(servers)
    return await enter_and_find(endpoint_of(chosen, home, password), wish, dialogue)


async def _has_password(found: Found) -> bool:
    """A server that knows this device does not ask for it, but may still be the one that it is meant for."""
    if found.obstacle:
        return is_locked(found)
    try:
        async with Link(found.address):
            return False
    except WarlogError as error:
        return not is_refused(error, "not_let_in")


async def choose_server(servers: Sequence[Found], in_common: str, dialogue: Dialogue) -> Found:
    if len(servers) == 1:
        return servers[0]
    if not dialogue.can_ask:
        places = listing([f"{found.name} ({found.address})" for found in servers[:5]])
        raise InputError(f"Several servers {in_common}: {places}. Give the address of yours.")
    return servers[await choose_number("Which server?", list(map(server_text, servers)), dialogue)]


def nothing_found(servers: Sequence[Found]) -> WarlogError:
    obstacle = next((found.obstacle for found in servers if found.obstacle), None)
    return obstacle or Unreachable(f"{NOTHING_FOUND} {_GIVE_ADDRESS}")
