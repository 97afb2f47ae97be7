"""Serves finished games to browsers: the replay and its downloads."""

import asyncio
import secrets
from contextlib import suppress
from functools import partial
from pathlib import Path

from warlog.client.net.link import Link
from warlog.client.net.requests import download_undecoded
from warlog.client.web import replay_jobs
from warlog.client.web.intents import Fetch, PageAction
from warlog.client.web.pictures import Pictures, picture_path
from warlog.client.web.replay_jobs import Opening, StoredLog
from warlog.client.web.tab import Tab
from warlog.protocol.limits import MAP_BYTES_PER_LOG
from warlog.protocol.plan import Plan
from warlog.rules.errors import Refusal
from warlog.workers.pool import LARGE_MAP, LONG_LOG_BYTES, Lane
from warlog.workers.results import SharedResults

CACHED_BYTES = 16 * 2**20
FETCHES_ON_SCREEN = 8
MAX_LOG_BYTES = 8 * 2**20 + MAP_BYTES_PER_LOG  # at least 25,000 moves


class Replays:
    """Every visit downloads the log with its own link, so the server decides which copy it may have."""

    def __init__(self, pictures: Pictures, cache: Path | None) -> None:
        self._workers, self._pictures, self._cache = pictures.workers, pictures, cache
        self._openings = SharedResults[Opening](CACHED_BYTES // 16, lambda opening: len(opening.outline))
        self._parts = SharedResults[str](CACHED_BYTES, len)
        self._waiting_for_review: dict[Tab, bytes] = {}  # with the last hash of its log

    async def show(self, tab: Tab, link: Link, game: str) -> None:
        requests: asyncio.Queue[Fetch] = asyncio.Queue(8)

        def take(action: PageAction) -> None:
            if isinstance(action, Fetch):
                with suppress(asyncio.QueueFull):
                    requests.put_nowait(action)

        tab.on_intent = take
        tab.front.show(page="replay", replayOf=game, visit=secrets.token_hex(4))
        log, fetched = await _download(link, game), dict[str, str]()
        open_it = partial(replay_jobs.opening, log, self._cache)
        opening = await self._openings.get(
            log.last_hash, partial(self._workers.submit, open_it, _lane_for(log), game)
        )
        picture = await self._pictures.of(opening.board, game)
        tab.front.show(
            outline=opening.outline, picture=picture_path(picture), privateTalk=opening.private_talk
        )
        while True:
            fetch = await requests.get()
            found = await self._part(tab, log, opening, fetch)
            fetched = dict([*fetched.items(), (f"{fetch.what} {fetch.number}", found)][-FETCHES_ON_SCREEN:])
            tab.front.show(fetched=fetched)

    async def retry_plan(self, link: Link, game: str, seq: int) -> Plan:
        log = await _download(link, game)
        plan_it = partial(replay_jobs.second_try, log, self._cache, seq)
        return await self._workers.submit(plan_it, _lane_for(log), game)

    async def _part(self, tab: Tab, log: StoredLog, opening: Opening, asked: Fetch) -> str:
        if asked.what == "warlog" and opening.private_talk == "withheld":
            raise Refusal(
                "private_log", "That log holds private talk, so it is only for those who were there."
            )
        numbers = {
            "frames": asked.number % opening.viewers,
            "hint": asked.number,
            "html": min(asked.number, 1),
        }
        fetch = Fetch(asked.what, numbers.get(asked.what, 0))
        lane = Lane.LONG if len(opening.board.territories) > LARGE_MAP else _lane_for(log)
        if fetch.what in ("review", "html") and not opening.is_reviewed:
            lane = Lane.REVIEW
            self._waiting_for_review[tab] = log.last_hash
        # Readers share one review. It starts with the seat of whoever asked first.
        job = partial(replay_jobs.part, log, self._cache, asked if asked.what == "review" else fetch)
        on_progress = partial(self._show_progress, log.last_hash)
        make = partial(self._workers.submit, job, lane, log.game, on_progress=on_progress)
        try:
            return await self._parts.get((log.last_hash, fetch), make)
        finally:
            self._waiting_for_review.pop(tab, None)

    def _show_progress(self, last_hash: bytes, progress: tuple[str, int]) -> None:
        """Each report has the whole review so far, so a reader who comes late misses nothing."""
        so_far, percent = progress
        for tab, awaited in self._waiting_for_review.items():
            if awaited == last_hash:
                tab.front.show(reviewSoFar=so_far, reviewed=percent)


async def _download(link: Link, game: str) -> StoredLog:
    try:
        records = await download_undecoded(link, game, MAX_LOG_BYTES)
    except Refusal as refusal:
        if refusal.code != "too_large":
            raise
        advice = f"`warlog export {game} -o game.html` makes a page of it."
        raise Refusal("too_large", f"That game is too long to replay here. {advice}") from None
    return StoredLog(game, records[-1][1] if records else b"", records, sum(len(body) for body, _ in records))


def _lane_for(log: StoredLog) -> Lane:
    return Lane.LONG if log.size > LONG_LOG_BYTES else Lane.PAGE
