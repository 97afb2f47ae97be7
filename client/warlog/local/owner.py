"""What the owner asks of a data folder's server: the one that runs, or else one started for the moment."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path

from warlog.client.console.printing import warn
from warlog.client.data.folder import Home, new_token
from warlog.client.joining.dialogue import Dialogue
from warlog.client.joining.seating import by_prefix
from warlog.client.net.address import Address
from warlog.client.net.link import Link
from warlog.client.net.session import Credentials
from warlog.local.games import read_own_group, stored_games
from warlog.local.listening import Listening, find_server
from warlog.log.files import can_open_store_in
from warlog.protocol import messages as m
from warlog.protocol.group import GroupListing
from warlog.protocol.limits import PROTOCOL_VERSION
from warlog.protocol.summary import is_game_id
from warlog.protocol.wire import VERSION
from warlog.rules.errors import InputError, Refusal, WarlogError
from warlog.rules.state import Stage, known
from warlog.rules.text import listing
from warlog.server.group.keys import owner_key
from warlog.server.group.listing import list_group
from warlog.server.logs import log_to
from warlog.server.service import running
from warlog.server.storage.lock import StoreInUse


async def current_invitation(home: Home) -> tuple[Listening, str]:
    if (server := find_server(home)) is None:
        raise WarlogError(
            f"No server is running on the data folder {home.folder}. "
            "Start one with `warlog host` or `warlog serve`, or give its folder with --data."
        )
    async with _link_to(home, server) as link:
        return server, (await link.ask(m.ListGroup, m.GroupListed)).invitation


async def group_listing(home: Home) -> GroupListing:
    """It starts no server, so a store that is old, damaged or read-only stays as it is."""
    if (server := find_server(home)) is None:
        return list_group(read_own_group(home))
    async with _link_to(home, server) as link:
        listed = await link.ask(m.ListGroup, m.GroupListed)
    return GroupListing(listed.people, listed.other_devices)


async def remove_member(home: Home, name: str) -> None:
    if not home.server_store.exists():
        raise InputError(f"The data folder {home.folder} has no group, since it has never hosted a game.")
    async with _as_owner(home, home.server_store) as link:
        try:
            await link.ask(partial(m.RemoveMember, name=name), m.Done)
        except Refusal as refusal:
            raise InputError(refusal.message) if refusal.code == "unknown_person" else refusal from None


async def remove_game(home: Home, typed: str, dialogue: Dialogue, *, restore: bool) -> str:
    """Returns its whole id. The group's log notes it, wherever in the data folder the game is kept."""
    stored = stored_games(home, with_removed=True)
    copies = [path.stem for path in home.replays.glob("*.warlog") if is_game_id(path.stem)]
    game = by_prefix([*stored, *copies], typed, f'No game "{typed}" is stored here. See `warlog games`.')
    request = partial(m.RemoveGame, game=game, restore=restore)
    path, summary = stored.get(game, (home.server_store, None))
    ends_it = summary and summary.stage is not Stage.OVER and not restore
    if ends_it and path == home.server_store and dialogue.can_ask:
        await _ask_if_played(home, game, dialogue)
    if ends_it and path != home.server_store:
        try:  # a game of `play` has a store of its own, whose server must end it
            async with _as_owner(home, path) as link:
                await link.ask(request, m.Done)
        except StoreInUse:
            raise WarlogError(
                f"Game {game} is being played in another window. Leave it there first."
            ) from None
    async with _as_owner(home, home.server_store) as link:
        await link.ask(request, m.Done)
    if summary and not restore:
        home.forget_seats(game)  # or the menu would still offer them
    return game


async def _ask_if_played(home: Home, game: str, dialogue: Dialogue) -> None:
    if not (names := await _people_connected(home, game)):
        return
    why = f"{listing(names)} {'are' if names[1:] else 'is'} in it now, and it would end for good."
    if await dialogue.choose(f"Remove game {game}?", why, {"y": "Remove it", "n": "Keep it"}) == "n":
        raise WarlogError(f"Game {game} was not removed.")


async def _people_connected(home: Home, game: str) -> list[str]:
    if server := find_server(home):
        with suppress(Refusal):  # a damaged game has nobody in it
            async with _link_to(home, server, Credentials(game)) as link:
                seats = [link.state.seats[seat] for seat in known(link.session.status).connected]
                return [seat.name for seat in seats if seat.person is not None]
    return []


@asynccontextmanager
async def _as_owner(home: Home, store: Path) -> AsyncIterator[Link]:
    if store == home.server_store and (server := find_server(home)):
        async with _link_to(home, server) as link:
            yield link
        return
    if not can_open_store_in(store.parent if store.parent.exists() else home.folder):
        raise WarlogError(f"{home.folder} is full or read-only, so nothing in it can be changed.")
    log_to(home.server_log)
    async with running(store, "127.0.0.1", 0, new_token(), for_terminals=False) as service:
        if service.repaired:
            warn(service.repaired)
        address, greeting = Address(service.own_host, service.port), partial(_hello, service.owner_key)
        async with Link(address, dial=service.dial, greeting=greeting) as link:
            yield link


def _link_to(home: Home, server: Listening, credentials: Credentials | None = None) -> Link:
    """The address has the certificate's fingerprint, so no other server is sent the key."""
    greeting = partial(_hello, owner_key(home.server_store))
    return Link(server.own_address, credentials, patience=1.0, greeting=greeting)


def _hello(key: str, _identity: str) -> m.Hello:
    return m.Hello(PROTOCOL_VERSION, VERSION, owner_key=key)
