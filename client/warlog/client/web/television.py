"""The /tv page. It shows a game, and then its result until another game starts."""

import asyncio
from collections.abc import Callable

from warlog.client.net.link import Link
from warlog.client.net.requests import list_games
from warlog.client.web import schema
from warlog.client.web.game import Connect
from warlog.client.web.spectators import SharedScreen, SharedScreens
from warlog.client.web.tab import Tab
from warlog.protocol.summary import Summary
from warlog.rules.state import Stage

POLL_SECONDS = 1.0  # how often the list of games is read
RESULT_SECONDS = 8.0  # the result is shown for at least this long


async def television(
    tab: Tab,
    link: Link,
    shared_screens: SharedScreens,
    connect: Connect,
    invitation: Callable[[str], schema.Invitation],
) -> None:
    tab.on_intent = lambda _: None
    while True:
        tab.front.show(page="idle")
        tab.show(tab.front, invitation=invitation(""))
        while not (games := current_games(await list_games(link))):
            await asyncio.sleep(POLL_SECONDS)
        game: str | None = games[0].game
        while game:
            async with shared_screens.subscribe(game, connect) as shared:
                tab.show(shared.front, invitation=invitation(game))
                game = await _next_game(game, shared, link)


async def _next_game(shown: str, shared: SharedScreen, link: Link) -> str | None:
    while not (await asyncio.wait([shared.ended], timeout=POLL_SECONDS))[0]:
        if shared.followed is None:
            continue
        watched, games = shared.followed.link, current_games(await list_games(link))
        last_played, status = watched.session.records[-1].time, watched.session.status
        if watched.state.parent and (lobby := open_lobby(games)) and watched.state.stage is Stage.PLAYING:
            return lobby  # a new lobby matters more than someone's retry of an old game
        newer = [game.game for game in games if game.host_present or game.updated >= last_played]
        if newer and shown not in (game.game for game in games):
            await asyncio.sleep(RESULT_SECONDS if watched.is_over else 0)
            return (status and status.rematch) or newer[0]
    return None


def current_games(games: list[Summary]) -> list[Summary]:
    """The unfinished games whose host is connected. If there are none, all unfinished games."""
    unfinished = [game for game in games if game.stage is not Stage.OVER and not game.damaged]
    return [game for game in unfinished if game.host_present] or unfinished


def open_lobby(games: list[Summary]) -> str | None:
    return next((game.game for game in games if game.host_present and game.stage is Stage.LOBBY), None)
