"""Serves finished games to browsers: the replay, and its files to keep."""

import asyncio
import secrets
from base64 import b64encode
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from warlog.client.joining.forking import retry_plan
from warlog.client.net.link import Link
from warlog.client.net.requests import download, list_games
from warlog.client.web.intents import Fetch, Wish
from warlog.client.web.recording import Recording
from warlog.client.web.shared_page import shared_page
from warlog.client.web.tab import Tab
from warlog.client.web.television import LOOK_SECONDS, open_lobby
from warlog.log.replay_file import replay_bytes
from warlog.protocol.plan import Plan
from warlog.rules.errors import Refusal

KEPT_RECORDINGS, KEPT_FETCHES = 4, 8
MOST_BYTES = 8 * 2**20  # of a log: about 25,000 moves. More would weigh on the games that are being played.

T = TypeVar("T")

_worker = ThreadPoolExecutor(1, "warlog-replays")  # of its own, so that no live game waits behind it


async def _off_the_loop(work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_worker, work)


class Replays:
    def __init__(self, cache: Path | None) -> None:
        self._cache = cache
        self._kept: dict[str, Recording] = {}  # the one last used comes last
        self._opening = asyncio.Lock()

    async def show(self, tab: Tab, link: Link, game: str) -> None:
        """Only for a browser that the hub has let in."""
        wanted: asyncio.Queue[Fetch] = asyncio.Queue(8)

        def take(wish: Wish) -> None:
            if isinstance(wish, Fetch):
                with suppress(asyncio.QueueFull):
                    wanted.put_nowait(wish)

        tab.on_intent = take
        tab.front.show(page="replay", replayOf=game, visit=secrets.token_hex(4))
        recording, fetched = await self._recording(link, game), dict[str, str]()
        tab.front.show(outline=await _off_the_loop(lambda: recording.outline))
        loop = asyncio.get_running_loop()

        def progress(share: float) -> None:
            loop.call_soon_threadsafe(partial(tab.front.show, reviewed=round(100 * share)))

        while True:
            try:
                fetch = await asyncio.wait_for(wanted.get(), 2 * LOOK_SECONDS)
            except TimeoutError:  # whoever is reading the review must not miss the rematch
                tab.front.show(nextGame=open_lobby(await list_games(link)))
                continue
            found = await _off_the_loop(partial(_fetched, recording, fetch, progress))
            fetched = dict([*fetched.items(), (f"{fetch.what} {fetch.number}", found)][-KEPT_FETCHES:])
            tab.front.show(fetched=fetched)

    async def retry_plan(self, link: Link, game: str, seq: int) -> Plan:
        return (await _off_the_loop(partial(retry_plan, (await self._recording(link, game)).log, seq)))[0]

    async def _recording(self, link: Link, game: str) -> Recording:
        async with self._opening:
            if (recording := self._kept.pop(game, None)) is None:
                try:
                    log = await download(link, game, MOST_BYTES)
                except Refusal as refusal:
                    if refusal.code != "too_large":
                        raise
                    advice = f"`warlog export {game} -o game.html` makes a page of it."
                    raise Refusal("too_large", f"That game is too long to replay here. {advice}") from None
                recording = await _off_the_loop(lambda: Recording(log, self._cache))
            self._kept = dict([*self._kept.items(), (game, recording)][-KEPT_RECORDINGS:])
            return recording


def _fetched(recording: Recording, fetch: Fetch, progress: Callable[[float], None]) -> str:
    match fetch.what:
        case "frames":
            return recording.frames(fetch.number % len(recording.viewers))
        case "hint":
            return recording.hint(fetch.number)
        case "review":
            return recording.review(progress)
        case "html":
            return b64encode(shared_page(recording)).decode()
    return b64encode(b"".join(replay_bytes(recording.log.records))).decode()
