"""Servers that want a password. A search sends none, so that no stranger's server learns it."""

from attrs import evolve as replace

from warlog.client.net.discovery import Found
from warlog.client.net.link import Link
from warlog.client.net.requests import list_games
from warlog.rules.errors import Refusal, WarlogError


def is_locked(found: Found) -> bool:
    return isinstance(found.obstacle, Refusal) and found.obstacle.code == "password_needed"


async def unlock(found: Found, password: str) -> Found:
    """The same server with its games, or with the reason why they still cannot be listed."""
    address = replace(found.address, password=password)
    try:
        async with Link(address) as link:
            return Found(found.name, address, tuple(await list_games(link)))
    except WarlogError as error:
        return replace(found, obstacle=error)
