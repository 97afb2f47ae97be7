"""A game that the gateway follows for a browser, through the hub and its protocol like any other client."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager

from warlog.client.drawing.outlines import outline
from warlog.client.joining.followed import AuditedCopy, FollowedGame
from warlog.client.net.link import Link
from warlog.client.net.session import Credentials
from warlog.client.presentation.core.actions import Action
from warlog.client.presentation.core.front_end import Exit
from warlog.client.presentation.lobby.lobby import Lobby
from warlog.client.presentation.turn.live import LivePresenter
from warlog.client.presentation.turn.player import Player
from warlog.client.presentation.turn.resuming import has_said, unmade
from warlog.client.web.front_end import BrowserFrontEnd
from warlog.client.web.intents import Answer, Fetch, PageAction, Resume, Say, read_intent
from warlog.log.audit import audit
from warlog.log.chain import Log
from warlog.rules.errors import WarlogError
from warlog.rules.state import Stage

Connect = Callable[[Credentials | None], Link]

# One thread, so that an outline that several browsers need is made once and then found in its cache.
_worker = ThreadPoolExecutor(1, "warlog-web")


class BrowserGame(FollowedGame):
    def audit_note(self, verdict: AuditedCopy) -> str:
        return "The host's computer ran it."

    async def _judge(self, log: Log) -> AuditedCopy:
        return AuditedCopy(log, await asyncio.wrap_future(_worker.submit(audit, log)), None)


@asynccontextmanager
async def follow(
    connect: Connect, game: str, name: str, tokens: Sequence[str | None] = (None,), host: str | None = None
) -> AsyncIterator[BrowserGame]:
    async with AsyncExitStack() as stack:
        links = [await stack.enter_async_context(connect(Credentials(game, token, host))) for token in tokens]
        followed = BrowserGame(links, name)
        stack.callback(followed.verdict.cancel)
        yield followed


async def present(
    front: BrowserFrontEnd,
    followed: FollowedGame,
    resume: Resume | None = None,
    first: Sequence[PageAction] = (),
) -> Exit:
    """Show the lobby if it is still open, and then the board."""
    link = followed.link
    if link.state.stage is Stage.LOBBY:
        if result := await front.present(Lobby(front, followed), first):
            return result
        first = ()
    if not link.state.turns:
        return WarlogError("The host called the game off.")
    await followed.started()
    front.show(picture=await asyncio.wrap_future(_worker.submit(outline, link.state.board)))
    live = LivePresenter(front, followed)
    if live.player:
        first = _still_to_do(live.player, resume) if resume else ()
    return await front.present(live, first)


def _still_to_do(player: Player, resume: Resume) -> list[Action | Say]:
    """The resent intents that did not reach the log before the connection was lost."""
    intents = list(map(read_intent, resume.intents))
    actions = [intent for intent in intents if not isinstance(intent, Say | Answer | Fetch)]
    unsent = [
        each for each in intents if isinstance(each, Say) and not has_said(player, each.text, resume.at)
    ]
    return [*unmade(player, resume.at, resume.picks, actions), *unsent]
