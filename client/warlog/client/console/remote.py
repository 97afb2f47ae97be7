"""Joining and watching games on another process's server, without the full screen."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from attrs import evolve as replace, frozen

from warlog.client.console.asking import LineDialogue
from warlog.client.console.printing import print_json, warn
from warlog.client.data.folder import Home
from warlog.client.joining.dialogue import Dialogue
from warlog.client.joining.endpoint import Endpoint, checked_password
from warlog.client.joining.finding import Offer, Wish, choose_offer, enter_and_find
from warlog.client.joining.forking import seat_named
from warlog.client.joining.game import JoinedGame, attend, exit_status, join_by_code, verdict_text
from warlog.client.joining.lan import (
    choose_server,
    endpoint_of,
    is_shut,
    nothing_found,
    offers_among,
    server_text,
    servers_on_lan,
)
from warlog.client.joining.late import join_late, public_state
from warlog.client.plain import game as plain_game
from warlog.client.presentation.lobby.arrival import arrive
from warlog.log.codec import plain as plain_data
from warlog.protocol.group import Role
from warlog.rules.errors import InputError, Refusal, WarlogError
from warlog.rules.state import Stage
from warlog.rules.text import listing


@frozen
class GameSearch:
    """The address, password, game and name that a command line gives."""

    home: Home
    endpoint: Endpoint | None  # None searches the LAN
    password: str
    wish: Wish

    @classmethod
    def typed(cls, home: Home, address: str | None, password: str, wish: Wish) -> "GameSearch":
        endpoint = None if address is None else Endpoint.typed(home, address, password)
        return cls(home, endpoint, checked_password(password), wish)

    async def find(self, dialogue: Dialogue, *, watching: bool) -> Offer:
        wish = replace(self.wish, watching=watching, can_choose=dialogue.can_ask)
        if self.endpoint:
            return await choose_offer(await enter_and_find(self.endpoint, wish, dialogue), dialogue)
        servers = await servers_on_lan(self.home)
        for found in filter(is_shut, servers):
            print(f"Found {server_text(found)}.", file=sys.stderr)
        offers = await offers_among(servers, self.home, self.password, wish, dialogue)
        for offer in offers:
            print(f"Found game {offer.game.game}. {offer}", file=sys.stderr)
        return await choose_offer(offers, dialogue)

    async def server_for_code(self, dialogue: Dialogue) -> Endpoint:
        """The code lets this device in and names the game. It is sent to one server only."""
        if self.endpoint:
            return self.endpoint
        servers, prefix = await servers_on_lan(self.home), (self.wish.game or "").lower()
        with_game = [
            found
            for found in servers
            if any(game.stage is not Stage.OVER and game.game.startswith(prefix) for game in found.games)
        ]
        possible = with_game if prefix and with_game else [*with_game, *filter(is_shut, servers)]
        if not possible:
            raise nothing_found(servers)
        return endpoint_of(await choose_server(possible, "were found", dialogue), self.home, self.password)


async def join_and_play(search: GameSearch, code: str | None) -> int:
    dialogue = LineDialogue()
    if code:
        async with join_by_code(await search.server_for_code(dialogue), code) as joined:
            return await plain_game.play(joined)
    offer = await search.find(dialogue, watching=False)
    try:
        async with arrive(offer, search.wish.name, dialogue) as joined:
            return await plain_game.play(joined)
    except Refusal as refusal:
        if refusal.code == "game_full":
            if away := list(offer.game.away):
                warn(f"If you are {listing(away, 'or')}, give that name with --name.")
            warn("If a bot plays in it, --take-over NAME asks the host for its seat.")
        raise


@asynccontextmanager
async def take_over_seat(search: GameSearch, bot: str, dialogue: Dialogue) -> AsyncIterator[JoinedGame]:
    offer = await search.find(dialogue, watching=True)
    state = await public_state(offer.endpoint, offer.game)
    if state.stage is not Stage.PLAYING:
        raise InputError("--take-over is for a game that is being played. Join this one without it.")
    seat = seat_named(state, bot)
    async with join_late(offer.endpoint, offer.game, search.wish.name, seat, dialogue) as joined:
        yield joined


async def watch_game(search: GameSearch, as_json: bool) -> int:
    offer = await search.find(LineDialogue(prints_json=as_json), watching=True)
    async with attend(offer.endpoint, offer.game, role=Role.PROGRAM if as_json else Role.PERSON) as joined:
        return await (_print_records(joined) if as_json else plain_game.play(joined))


async def _print_records(joined: JoinedGame) -> int:
    link, printed = joined.link, 0
    joined.on_warning(warn)
    while True:
        for shown in link.session.records[printed:]:
            print_json(plain_data(shown, bytes.hex))
        sys.stdout.flush()
        printed = len(link.session.records)
        if link.is_over:
            break
        await link.changed()
    if exit_status(verdict := await joined.verdict):
        raise WarlogError(verdict_text(verdict))
    return 0
