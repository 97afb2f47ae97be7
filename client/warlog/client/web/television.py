"""The /tv page. The players can see it, so it has a link and a screen of its own, and not the spectators'."""

import asyncio
from contextlib import suppress

from warlog.client.net.link import Link
from warlog.client.net.session import Credentials
from warlog.client.presentation.core.front_end import Exit
from warlog.client.presentation.text.standings import tonights_score
from warlog.client.web.front_end import BrowserFrontEnd
from warlog.client.web.game import BrowserGame, present
from warlog.client.web.visit import Visit, first_of
from warlog.log.chain import Log
from warlog.rules.errors import WarlogError
from warlog.rules.state import Stage

RESULT_SECONDS = 8.0  # a result that was seen to come stays for at least this long
RETRY_SECONDS = 3.0


class _TelevisedGame(BrowserGame):
    """A television may not have a log with private talk, but it shows the audit's verdict."""

    def __init__(self, link: Link, visit: Visit) -> None:
        super().__init__([link], "")
        self._screens = visit.common.shared_screens

    async def _download(self, link: Link) -> Log:
        return await self._screens.whole_log(self.game)


async def television(visit: Visit) -> None:
    visit.tab.on_intent = lambda _: None
    visit.front.show(page="idle")
    while True:
        if game := visit.group.tonight:
            await first_of(_show(visit, game), _until_next_game(visit, game))
        else:
            visit.tab.show(visit.front)
            await visit.link.until(lambda: visit.group.tonight)


async def _show(visit: Visit, game: str) -> None:
    front = BrowserFrontEnd()
    visit.tab.show(front)
    with suppress(WarlogError):  # the lobby was called off, or the game removed
        async with visit.device.link(Credentials(game)) as link, _TelevisedGame(link, visit) as followed:
            await first_of(present(front, followed, visit.common.pictures), _keep_score(front, followed))
    visit.tab.show(visit.front)
    await asyncio.sleep(RETRY_SECONDS)


async def _keep_score(front: BrowserFrontEnd, followed: BrowserGame) -> Exit:
    front.show(tonight=await tonights_score(followed.link))
    await asyncio.wait([followed.verdict])
    front.show(tonight=await tonights_score(followed.link))
    return await asyncio.Future[Exit]()


async def _until_next_game(visit: Visit, game: str) -> None:
    await visit.link.until(lambda: visit.group.tonight != game)
    with suppress(WarlogError):
        shown = await visit.summary(game)
        if shown.stage is Stage.OVER and shown.round:
            await asyncio.sleep(RESULT_SECONDS)
