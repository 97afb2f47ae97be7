"""Requests that need no seat."""

from functools import partial

from warlog.client.net.link import Link
from warlog.log.chain import Log, read_chain
from warlog.log.replay_file import MAX_FILE_BYTES
from warlog.protocol import messages as m
from warlog.protocol.plan import Plan
from warlog.protocol.summary import Summary
from warlog.rules.errors import Refusal
from warlog.rules.text import clean


async def list_games(link: Link, prefix: str = "") -> list[Summary]:
    listed = await link.ask(partial(m.ListGames, prefix=clean(prefix)), m.Games)
    return [game for game in listed.games if game.is_sound]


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


async def download(link: Link, game: str) -> Log:
    """A finished game's whole log, secrets and salts included."""
    stored: list[tuple[bytes, bytes]] = []
    size = 0
    while page := (await link.ask(partial(m.Export, game=game, start=len(stored)), m.Exported)).records:
        stored += page
        if (size := size + sum(len(body) + 36 for body, _ in page)) > MAX_FILE_BYTES:
            raise Refusal("too_large", f"That log is over the limit of {MAX_FILE_BYTES // 2**20} MiB.")
    return read_chain(stored).unless_too_new()
