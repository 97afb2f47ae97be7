"""The requests that read stored games. Each connection gets only what its device may see."""

from functools import partial

from warlog.log.chain import read_chain
from warlog.log.codec import pack
from warlog.log.private_talk import without_private_talk
from warlog.protocol import limits, messages as m
from warlog.protocol.summary import Summary
from warlog.protocol.wire import exported_frame
from warlog.rules.errors import Refusal
from warlog.server.game.games import Games
from warlog.server.game.loading import damaged, is_finished
from warlog.server.game.runtime import Runtime
from warlog.server.sessions.members import Members
from warlog.server.sessions.peer import Peer
from warlog.server.storage.async_store import AsyncStore
from warlog.server.storage.store import Store
from warlog.workers.pool import LONG_LOG_BYTES, Lane

Page = list[tuple[bytes, bytes]]


class Archive:
    def __init__(self, runtime: Runtime, store: AsyncStore, games: Games, members: Members) -> None:
        self._runtime, self._store, self._games, self._members = runtime, store, games, members
        self._copy_without_talk: tuple[str, Page] = "", []  # the game last asked for, with its copy
        self._holds_talk: dict[str, bool] = {}  # by game. Finding out reads the whole log

    async def list_games(self, peer: Peer, request: m.ListGames) -> bytes:
        """A game that is private or removed is in no list, but whoever may see it finds it by its id."""
        members, found = self._members, await self._store.read(self._games.listing(request.prefix))

        def is_listed(game: Summary) -> bool:
            is_others = game.is_private and not members.is_own_game(peer, game.game)
            return bool(request.prefix) or not (is_others or game.game in members.group.removed_games)

        shown = tuple(game for game in found if members.may_see(peer, game) and is_listed(game))
        return await self._store.read(lambda _: pack(m.Games(request.id, shown)))

    async def export(self, peer: Peer, request: m.Export) -> bytes:
        members, game, visitor = self._members, request.game, peer.visitor
        was_there = visitor.is_owner or visitor.is_shared_screen or members.has_attended(peer, game)
        members.check_may_see(peer, await self._store.read(partial(_finished_summary, game)))
        if not was_there and game not in self._holds_talk:
            self._holds_talk[game] = await self._store.read(partial(Store.holds_private_talk, game=game))
        has_secrets = not was_there and self._holds_talk[game]
        if has_secrets and not request.or_without_talk:
            raise Refusal(
                "private_log",
                "That game's log holds private talk, so it goes only to those who played or watched it. "
                f"`warlog export {game} ADDR -o game.html` makes its replay without the talk.",
            )
        copy = await self._without_talk(game) if has_secrets else None

        def read(store: Store) -> tuple[bytes, bool]:
            start = request.start
            page = store.records(game, start, limits.PAGE_BYTES) if copy is None else _page_of(copy, start)
            return exported_frame(request.id, page), not page

        frame, is_past_the_end = await self._store.read(read)
        if peer.following:
            peer.following[1].has_copy = is_past_the_end
        return frame

    async def _without_talk(self, game: str) -> Page:
        kept, copy = self._copy_without_talk
        if kept != game:
            stored = await self._store.read(
                partial(Store.records, game=game, max_bytes=limits.MAX_COPY_BYTES)
            )
            lane = Lane.LONG if sum(len(body) for body, _ in stored) > LONG_LOG_BYTES else Lane.PAGE
            copy = await self._runtime.workers.submit(partial(_resealed, stored), lane, game)
            self._copy_without_talk = game, copy
        return copy


def _finished_summary(game: str, store: Store) -> Summary:
    if not is_finished(store, game):
        raise Refusal("not_finished", "That game is not over, and its log holds secrets until it is.")
    if (summary := store.summary(game)) is None:
        raise damaged()
    return summary


def _resealed(stored: Page) -> Page:
    if sum(len(body) for body, _ in stored) > limits.MAX_COPY_BYTES:
        limit = f"{limits.MAX_COPY_BYTES // 2**20} MiB"
        raise Refusal(
            "too_large", f"That log is over the limit of {limit} for a copy without its private talk."
        )
    if (log := read_chain(stored)).fault:
        raise damaged()
    return [(sealed.body, sealed.hash) for sealed in without_private_talk(log).records]


def _page_of(copy: Page, start: int) -> Page:
    end, room = start, limits.PAGE_BYTES
    while end < len(copy) and room >= 0:
        end, room = end + 1, room - len(copy[end][0])
    return copy[start:end]
