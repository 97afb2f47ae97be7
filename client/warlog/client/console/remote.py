"""Joining and watching games on another process's server, without the full screen."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from attrs import frozen

from warlog.client.console.printing import print_json, warn
from warlog.client.data.folder import Home
from warlog.client.joining.finding import Offer, offers_at, offers_on_lan, only_one
from warlog.client.joining.forking import seat_named
from warlog.client.joining.game import (
    Endpoint,
    JoinedGame,
    attend,
    checked_password,
    exit_status,
    join,
    join_by_code,
    verdict_text,
)
from warlog.client.joining.late import join_late, late_ticket, public_state
from warlog.client.plain import game as plain_game
from warlog.log.codec import plain as plain_data
from warlog.rules.errors import InputError, Refusal, WarlogError
from warlog.rules.state import Stage


@frozen
class GameSearch:
    """The address, password and game that a command line gives."""

    home: Home
    endpoint: Endpoint | None  # None searches the LAN
    password: str
    game: str | None  # the start of its id

    @classmethod
    def typed(cls, home: Home, address: str | None, password: str, game: str | None) -> "GameSearch":
        endpoint = None if address is None else Endpoint.typed(home, address, password)
        return cls(home, endpoint, checked_password(password), game)

    async def find(self, *, watching: bool) -> Offer:
        if self.endpoint:
            return only_one(await offers_at(self.endpoint, self.game, watching=watching))
        offers = await offers_on_lan(self.home, self.password, self.game, watching=watching)
        for offer in offers:
            print(f"Found game {offer.game.game}. {offer}", file=sys.stderr)
        return only_one(offers)


async def join_and_play(search: GameSearch, name: str | None, code: str | None) -> int:
    if code:
        seated = join_by_code(search.endpoint or (await search.find(watching=True)).endpoint, code)
    else:
        offer = await search.find(watching=False)
        seated = join(offer.endpoint, offer.game, name)
    try:
        async with seated as joined:
            return await plain_game.play(joined)
    except Refusal as refusal:
        if refusal.code == "game_full":
            warn("If a bot plays in it, --take-over NAME asks the host for its seat.")
        raise


@asynccontextmanager
async def take_over_seat(search: GameSearch, name: str | None, bot: str) -> AsyncIterator[JoinedGame]:
    offer = await search.find(watching=True)
    state = await public_state(offer.endpoint, offer.game)
    if state.stage is not Stage.PLAYING:
        raise InputError("--take-over is for a game that is being played. Join this one without it.")
    seat = seat_named(state, bot)
    print("Waiting for the host's answer...", flush=True)
    ticket = await late_ticket(offer.endpoint, offer.game, name or search.home.name, seat)
    async with join_late(offer.endpoint, offer.game, ticket) as joined:
        yield joined


async def watch_game(search: GameSearch, as_json: bool) -> int:
    offer = await search.find(watching=True)
    async with attend(offer.endpoint, offer.game) as joined:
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
