"""A screen that nobody touches. It stays with a game, and then its result, until there is another."""

import asyncio
from collections.abc import Callable

from warlog.client.net.link import Link
from warlog.client.net.requests import list_games
from warlog.client.web.broadcast import Broadcast, Broadcasts
from warlog.client.web.game import Connect
from warlog.client.web.tab import Tab
from warlog.client.web.words import Json
from warlog.protocol.summary import Summary
from warlog.rules.state import Stage

LOOK_SECONDS = 1.0  # between two looks at the list of games
RESULT_SECONDS = 8.0  # the least for which the result is shown


async def television(
    tab: Tab, link: Link, broadcasts: Broadcasts, connect: Connect, invitation: Callable[[str], Json]
) -> None:
    tab.on_intent = lambda _: None
    while True:
        tab.front.show(page="idle")
        tab.show(tab.front, invitation=invitation(""))
        while not (games := going_on(await list_games(link))):
            await asyncio.sleep(LOOK_SECONDS)
        game: str | None = games[0].game
        while game:
            async with broadcasts.tuned_to(game, connect) as broadcast:
                tab.show(broadcast.front, invitation=invitation(game))
                game = await _game_after(game, broadcast, link)


async def _game_after(shown: str, broadcast: Broadcast, link: Link) -> str | None:
    while not (await asyncio.wait([broadcast.ended], timeout=LOOK_SECONDS))[0]:
        if broadcast.followed is None:
            continue
        watched, games = broadcast.followed.link, going_on(await list_games(link))
        last_played, status = watched.session.records[-1].time, watched.session.status
        if watched.state.parent and (lobby := open_lobby(games)) and watched.state.stage is Stage.PLAYING:
            return lobby  # someone's second try must not keep the table from its rematch
        newer = [game.game for game in games if game.host_present or game.updated >= last_played]
        if newer and shown not in (game.game for game in games):
            await asyncio.sleep(RESULT_SECONDS * watched.is_over)
            return (status and status.rematch) or newer[0]
    return None


def going_on(games: list[Summary]) -> list[Summary]:
    """Those whose host is there, if there are any: the others were left some other evening."""
    unfinished = [game for game in games if game.stage is not Stage.OVER and not game.damaged]
    return [game for game in unfinished if game.host_present] or unfinished


def open_lobby(games: list[Summary]) -> str | None:
    return next((game.game for game in games if game.host_present and game.stage is Stage.LOBBY), None)
