"""Requests that need no seat."""

import asyncio
from collections.abc import Iterable
from functools import partial

from warlog.client.net.link import Link
from warlog.client.net.session import RETRYABLE_CODES
from warlog.log.chain import Log, read_chain
from warlog.log.replay_file import MAX_FILE_BYTES
from warlog.protocol import messages as m
from warlog.protocol.limits import MAX_RECORDS
from warlog.protocol.maps import ListedMap
from warlog.protocol.plan import Plan
from warlog.protocol.standings import Table
from warlog.protocol.summary import Summary
from warlog.rules.board import Board, board_fault
from warlog.rules.errors import Refusal, WarlogError
from warlog.rules.text import clean, count

RETRY_PAUSES = (0.25, 0.5, 1.0, 2.0)  # seconds
_FRAMING_BYTES = 36  # a record's length and hash, in a replay file


async def list_games(link: Link, prefix: str = "") -> list[Summary]:
    listed = await link.ask(partial(m.ListGames, prefix=clean(prefix)), m.Games)
    return [game for game in listed.games if game.is_sound]


async def standings_at(link: Link) -> Table:
    return (await link.ask(m.GetStandings, m.Standings)).table


async def list_added_maps(link: Link) -> tuple[ListedMap, ...]:
    return (await link.ask(m.ListMaps, m.Maps)).maps


async def added_board(link: Link, name: str) -> Board:
    board = (await link.ask(partial(m.GetMap, name=name), m.MapFound)).board
    if fault := await asyncio.to_thread(board_fault, board):
        raise Refusal("bad_server", f"The server sent a map that cannot be played: {clean(fault)}.")
    return board


async def make_game(link: Link, plan: Plan, host_token: str) -> Summary:
    people = sum(seat.is_open for seat in plan.seats)
    bots = tuple(seat.bot for seat in plan.seats if seat.bot)
    found = await link.ask(
        lambda id_: m.NewGame(
            id_, host_token, plan.board, plan.settings, people, bots, plan.starts_when_full
        ),
        m.GameFound,
    )
    return game_in(found)


def game_in(found: m.GameFound) -> Summary:
    if not found.game.is_sound:
        raise Refusal("bad_server", "The server described a game in a way that warlog never does.")
    return found.game


async def download(
    link: Link, game: str, most_bytes: int = MAX_FILE_BYTES, *, or_without_talk: bool = False
) -> Log:
    """A finished game's whole log, secrets and salts included. It may be damaged, but never just stops.

    With `or_without_talk`, a device that may not read the game's private talk gets a copy without it.
    """
    stored: list[tuple[bytes, bytes]] = []
    export = partial(m.Export, game=game, or_without_talk=or_without_talk)
    for pause in (*RETRY_PAUSES, None):
        try:
            await _add_pages(link, export, stored, most_bytes)
        except Refusal as refusal:
            if refusal.code not in RETRYABLE_CODES or refusal is link.failure:
                raise
            failure = refusal.message
        else:
            log = await asyncio.to_thread(read_chain, stored)
            if log.finished or log.fault:
                return log
            sent = f"only {count(len(stored), 'record')}, without the end" if stored else "nothing"
            failure = f"The server sent {sent}."
        if pause:
            await asyncio.sleep(pause)
    raise WarlogError(
        f"The log of game {game} could not be fetched in {len(RETRY_PAUSES) + 1} tries. {failure}"
    )


async def download_undecoded(link: Link, game: str, most_bytes: int) -> list[tuple[bytes, bytes]]:
    """The stored records and their hashes, without the private talk if this device may not read it."""
    stored: list[tuple[bytes, bytes]] = []
    await _add_pages(link, partial(m.Export, game=game, or_without_talk=True), stored, most_bytes)
    return stored


async def _add_pages(
    link: Link, export: partial[m.Export], stored: list[tuple[bytes, bytes]], most_bytes: int
) -> None:
    size = _size_in_file(stored)
    while page := (await link.ask(partial(export, start=len(stored)), m.Exported)).records:
        stored += page
        if (size := size + _size_in_file(page)) > most_bytes:
            raise Refusal("too_large", f"That log is over the limit of {most_bytes // 2**20} MiB.")
        if len(stored) > MAX_RECORDS:
            raise Refusal("too_large", f"That log is over the limit of {MAX_RECORDS:,} records.")


def _size_in_file(records: Iterable[tuple[bytes, bytes]]) -> int:
    return sum(len(body) + _FRAMING_BYTES for body, _ in records)
