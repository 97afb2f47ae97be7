"""New games and rematches, within each device's share."""

import asyncio
from contextlib import suppress
from functools import partial

from warlog.protocol import limits
from warlog.protocol.plan import Plan
from warlog.rules.commands import WaitForStart
from warlog.rules.errors import Refusal
from warlog.rules.state import Stage
from warlog.server.game.audience import Follower
from warlog.server.game.games import Games
from warlog.server.game.runtime import Runtime
from warlog.server.game.submission import Submission
from warlog.server.game.table import Table
from warlog.server.game.tokens import token_hash
from warlog.server.group.commands import OpenGame
from warlog.server.group.tonight import Tonight
from warlog.server.sessions.members import Members
from warlog.server.sessions.peer import Peer
from warlog.server.storage.async_store import AsyncStore
from warlog.server.storage.store import Store


class Making:
    def __init__(
        self, runtime: Runtime, store: AsyncStore, games: Games, members: Members, tonight: Tonight
    ) -> None:
        self._runtime, self._store, self._games = runtime, store, games
        self._members, self._tonight = members, tonight
        self._counting = asyncio.Lock()  # or many connections at once would each find room

    async def new_game(self, peer: Peer, plan: Plan, host_token: str) -> Table:
        return await self._runtime.see_through(self._new_game(peer, plan, token_hash(host_token)))

    async def _new_game(self, peer: Peer, plan: Plan, host_hash: bytes) -> Table:
        if peer.has_no_limits and not plan.is_private:
            return await self._games.make(plan, host_hash)
        async with self._counting:
            if await self._store.read(partial(Store.made_by, origin=host_hash)) is None:
                self._check_share(peer, is_rematch=False)
            table = await self._games.make(plan, host_hash)
            await self._note_maker(peer, table)
        return table

    async def rematch(self, peer: Peer, *, waits_for_start: bool) -> Table:
        old, asker = _finished(peer)
        is_host = old.host.is_held_by(asker)
        if asker.player is None and not is_host and not old.rematch:
            raise Refusal("no_seat", "Only a player can ask for a rematch.")
        if waits_for_start and not is_host:
            raise Refusal("not_host", "Only the host can make the rematch wait.")
        if is_new := not old.rematch:
            if old.state.game in self._members.group.removed_games:
                raise Refusal(
                    "unknown_game", "The server's owner has removed this game, so it has no rematch."
                )
            self._check_share(peer, is_rematch=True)
        for other in old.audience.seated.values():
            if other is asker or (other.has_host_token and asker.has_host_token):  # they share a keyboard
                old.wishes.note(other, plays_again=True)
        new = await self._runtime.see_through(self._rematch(peer, old, is_new))
        if waits_for_start:
            with suppress(Refusal):  # it waits already, or has started
                await new.carry_out(Submission(WaitForStart()))
        return new

    async def _rematch(self, peer: Peer, old: Table, is_new: bool) -> Table:
        new = await self._games.rematch(old)
        if is_new:
            self._tonight.note_rematch(old.state.game, new.state.game)
            if new.state.is_private or not peer.has_no_limits:
                await self._note_maker(peer, new)
        return new

    def decline_rematch(self, peer: Peer) -> Table:
        table, follower = _finished(peer)
        table.wishes.note(follower, plays_again=False)
        return table

    def _check_share(self, peer: Peer, *, is_rematch: bool) -> None:
        """Anyone can make up a key, so an address has the same share for all of its guests and programs."""
        if peer.has_no_limits:
            return
        device, by_address = peer.visitor.device, peer.visitor.is_guest or not self._members.device_of(peer)
        made = {
            game: opening.time
            for game, opening in self._members.group.openings.items()
            if opening.device == device or (by_address and opening.address == peer.address)
        }
        if (
            sum(self._runtime.unix_ms() - time < 3_600_000 for time in made.values())
            >= limits.NEW_GAMES_PER_HOUR
        ):
            limit = f"{limits.NEW_GAMES_PER_HOUR} new games an hour"
            raise Refusal("too_many_games", f"This device has had its share of {limit}. Try again later.")
        unfinished = sum(table.state.game in made for table in self._games.unfinished())
        if unfinished >= limits.OPEN_GAMES_PER_DEVICE and not is_rematch:
            limit = f"{limits.OPEN_GAMES_PER_DEVICE} open games"
            raise Refusal("too_many_games", f"This device has its share of {limit}. Finish or end one first.")

    async def _note_maker(self, peer: Peer, table: Table) -> None:
        await self._members.log.submit(OpenGame(peer.visitor.device or b"", peer.address, table.state.game))


def _finished(peer: Peer) -> tuple[Table, Follower]:
    table, follower = peer.followed()
    if table.state.stage is not Stage.OVER:
        raise Refusal("not_finished", "Finish this game first.")
    return table, follower
