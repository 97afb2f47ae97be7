"""A game that the gateway follows for a browser, through the hub and its protocol like any other client."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from functools import lru_cache
from typing import TypeVar

import msgspec

from warlog.client.joining.followed import FollowedGame, Verdict
from warlog.client.net.link import Link
from warlog.client.net.session import Credentials
from warlog.client.presentation.actions import Action
from warlog.client.presentation.lobby.lobby import Lobby
from warlog.client.presentation.presenter import Exit
from warlog.client.presentation.turn.playing import Playing
from warlog.client.presentation.turn.resuming import has_said, unmade
from warlog.client.presentation.turn.watching import Watching
from warlog.client.web.front import Front
from warlog.client.web.intents import Answer, Fetch, Resume, Say, Wish, read_intent
from warlog.log.audit import audit
from warlog.log.chain import Log
from warlog.rules.board import Board
from warlog.rules.errors import WarlogError
from warlog.rules.state import Stage

Connect = Callable[[Credentials | None], Link]
A = TypeVar("A")
T = TypeVar("T")

# One thread, so that work which several browsers ask for at once is done once, and then found in its cache.
_worker = ThreadPoolExecutor(1, "warlog-web")


async def off_the_loop(work: Callable[[A], T], given: A) -> T:
    return await asyncio.get_running_loop().run_in_executor(_worker, work, given)


class BrowserGame(FollowedGame):
    def audit_note(self, verdict: Verdict) -> str:
        return "The host's computer ran it."

    async def _judge(self, log: Log) -> Verdict:
        return Verdict(log, await off_the_loop(audit, log), None)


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
    front: Front,
    followed: FollowedGame,
    resume: Resume | None = None,
    first: Sequence[Wish] = (),
) -> Exit:
    """The lobby if it is still open, and then the board."""
    link = followed.link
    if link.state.stage is Stage.LOBBY:
        if way_out := await front.present(Lobby(front, followed), first):
            return way_out
        first = ()
    if not link.state.turns:
        return WarlogError("The host called the game off.")
    await followed.started()
    front.show(picture=await off_the_loop(picture_of, link.state.board))
    if link.seat is None:
        return await front.present(Watching(front, followed), first)
    playing = Playing(front, followed)
    return await front.present(playing, _unmade(playing, resume) if resume else ())


def _unmade(playing: Playing, resume: Resume) -> list[Action | Say]:
    intents = list(map(read_intent, resume.intents))
    actions = [intent for intent in intents if not isinstance(intent, Say | Answer | Fetch)]
    unsaid = [
        each for each in intents if isinstance(each, Say) and not has_said(playing, each.text, resume.at)
    ]
    return [*unmade(playing, resume.at, resume.picks, actions), *unsaid]


@lru_cache(maxsize=8)
def picture_of(board: Board) -> msgspec.Raw:
    from warlog.client.drawing.outlines import outline

    return msgspec.Raw(msgspec.json.encode(outline(board)))
