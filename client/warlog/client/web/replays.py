"""Serves finished games to browsers: the replay and its downloads."""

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
from warlog.client.web.intents import Fetch, PageAction
from warlog.client.web.offline_page import offline_page
from warlog.client.web.recording import Recording
from warlog.client.web.tab import Tab
from warlog.client.web.television import POLL_SECONDS, open_lobby
from warlog.log.replay_file import replay_bytes
from warlog.protocol.plan import Plan
from warlog.rules.errors import Refusal

CACHED_RECORDINGS, CACHED_FETCHES = 4, 8
MAX_LOG_BYTES = 8 * 2**20  # about 25,000 moves; a longer replay would slow down the live games

T = TypeVar("T")

_worker = ThreadPoolExecutor(1, "warlog-replays")  # separate, so that no live game waits for a replay


async def _in_worker(work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_worker, work)


class Replays:
    def __init__(self, cache: Path | None) -> None:
        self._cache = cache
        self._recordings: dict[str, Recording] = {}  # the most recently used comes last
        self._loading = asyncio.Lock()

    async def show(self, tab: Tab, link: Link, game: str) -> None:
        """This checks no password: call it only for a browser that the server has accepted."""
        requests: asyncio.Queue[Fetch] = asyncio.Queue(8)

        def take(action: PageAction) -> None:
            if isinstance(action, Fetch):
                with suppress(asyncio.QueueFull):
                    requests.put_nowait(action)

        tab.on_intent = take
        tab.front.show(page="replay", replayOf=game, visit=secrets.token_hex(4))
        recording, fetched = await self._recording(link, game), dict[str, str]()
        tab.front.show(outline=await _in_worker(lambda: recording.outline))
        loop = asyncio.get_running_loop()

        def progress(share: float) -> None:
            loop.call_soon_threadsafe(partial(tab.front.show, reviewed=round(100 * share)))

        while True:
            try:
                fetch = await asyncio.wait_for(requests.get(), 2 * POLL_SECONDS)
            except TimeoutError:  # whoever is reading the review must not miss the rematch
                tab.front.show(nextGame=open_lobby(await list_games(link)))
                continue
            found = await _in_worker(partial(_fetched, recording, fetch, progress))
            fetched = dict([*fetched.items(), (f"{fetch.what} {fetch.number}", found)][-CACHED_FETCHES:])
            tab.front.show(fetched=fetched)

    async def retry_plan(self, link: Link, game: str, seq: int) -> Plan:
        return (await _in_worker(partial(retry_plan, (await self._recording(link, game)).log, seq)))[0]

    async def _recording(self, link: Link, game: str) -> Recording:
        async with self._loading:
            if (recording := self._recordings.pop(game, None)) is None:
                try:
                    log = await download(link, game, MAX_LOG_BYTES)
                except Refusal as refusal:
                    if refusal.code != "too_large":
                        raise
                    advice = f"`warlog export {game} -o game.html` makes a page of it."
                    raise Refusal("too_large", f"That game is too long to replay here. {advice}") from None
                recording = await _in_worker(lambda: Recording(log, self._cache))
            self._recordings = dict([*self._recordings.items(), (game, recording)][-CACHED_RECORDINGS:])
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
            return b64encode(offline_page(recording)).decode()
    return b64encode(b"".join(replay_bytes(recording.log.records))).decode()
