"""The requests by which people get a seat, return to it, move it, and keep it for a rematch."""

import hmac
from functools import partial

import structlog

from warlog.protocol import limits, messages as m
from warlog.rules import commands as c
from warlog.rules.check import check_not_over
from warlog.rules.errors import Refusal
from warlog.rules.lobby import seat_at
from warlog.rules.state import Stage
from warlog.server.game.audience import Follower
from warlog.server.game.games import Games
from warlog.server.game.runtime import Runtime
from warlog.server.game.submission import Submission
from warlog.server.game.table import Table
from warlog.server.game.tokens import SeatCodes, token_hash
from warlog.server.sessions.peer import Peer
from warlog.server.storage.async_store import AsyncStore
from warlog.server.storage.store import Store, Write

logger = structlog.get_logger()


class Seating:
    def __init__(self, runtime: Runtime, store: AsyncStore, games: Games) -> None:
        self._runtime, self._store, self._games = runtime, store, games
        self._codes = SeatCodes(runtime.entropy)

    async def join(self, peer: Peer, request: m.JoinGame) -> Table:
        table, token = await self._games.open(request.game), token_hash(request.token)
        is_held = any(name.casefold() == request.name.casefold() for _, name in table.state.held_seats)
        if is_held and table.seat_with(token) is None and (last_game := self._games.last_game_of(table)):
            last_game.wishes.check_name_is_free(request.name)
        await _seat(peer, table, c.Join(request.name, request.nonce), token)
        return table

    async def follow(self, peer: Peer, request: m.Follow) -> None:
        """It sends its own reply, which must come before a goodbye to a connection that is replaced."""
        table, player = await self._games.open(request.game), None
        if request.token is not None:
            player = table.tokens.player_with(token_hash(request.token))
            if table.state.seat_of(player) is None:
                raise Refusal("unknown_token", "You have no seat in this game: it was moved or removed.")
        # A game that was rebuilt from its log has no host any more, and its old one may still follow it.
        is_host = request.host_token is not None and bool(table.keys.host_hash)
        if is_host and not hmac.compare_digest(token_hash(request.host_token or ""), table.keys.host_hash):
            raise Refusal("not_host", "That is not this game's host token.")
        hashes = table.journal.hashes
        if request.seq is not None and (request.seq >= len(hashes) or hashes[request.seq] != request.hash):
            raise Refusal("diverged", "The server's log is not the one you were shown. Join again to see it.")
        if not peer.closing:  # it may have hung up while the game was loading
            logger.info("following", game=request.game, address=peer.address, player=player)
            peer.send(m.Following(request.id, player))
            peer.follow(table, player, is_host, cursor=0 if request.seq is None else request.seq + 1)

    async def ask_for_seat(self, peer: Peer, request: m.AskForSeat) -> int:
        """Returns the asker's number as a player."""
        (table, follower), token = peer.followed(), token_hash(request.token)
        if follower.player is not None:
            raise Refusal("not_spectator", "You have a seat in this game already.")
        if (asker := table.tokens.player_with(token)) is not None:  # a repeat, answered even with a full disk
            return asker
        return await _carry_out(peer, table, c.RequestSeat(request.name, request.seat), token)

    def issue_code(self, peer: Peer, seat: int) -> str:
        table, follower = peer.followed()
        check_host(follower)
        check_not_over(table.state)
        if (player := seat_at(table.state, seat).player) is None:
            raise Refusal("no_player", "Only a person's seat can be moved.")
        return self._codes.issue(table.state.game, player, self._runtime.now())

    async def redeem_code(self, peer: Peer, request: m.RedeemCode) -> Table:
        token = token_hash(request.token)
        # A repeat must work after a restart too, when the code is forgotten and the seat has moved.
        if seated_in := await self._store.read(partial(Store.game_with, token=token)):
            return await self._games.open(seated_in)
        game, player = self._codes.redeem(request.code, token, self._runtime.now())
        table = await self._games.open(game)
        if table.state.stage is not Stage.OVER:
            await _seat(peer, table, c.MoveSeat(player), token)
        elif table.seat_with(token) is None:  # its log is closed, but the seat still leads to the rematch
            await self._store.commit(Write(game, token=(player, token)))
            table.tokens.give(player, token)
            table.audience.unseat(player)
        return table

    async def rematch(self, peer: Peer) -> Table:
        old, asker = _finished(peer)
        if asker.player is None and not asker.is_host and not old.rematch:
            raise Refusal("no_seat", "Only a player can ask for a rematch.")
        for other in old.audience.seated.values():
            if other is asker or (other.is_host and asker.is_host):  # one asks for all at the host's keyboard
                old.wishes.note(other, plays_again=True)
        return await self._games.rematch(old)

    def decline_rematch(self, peer: Peer) -> Table:
        table, follower = _finished(peer)
        table.wishes.note(follower, plays_again=False)
        return table


def check_host(follower: Follower) -> None:
    if not follower.is_host:
        raise Refusal("not_host", "Only the host can do that.")


def check_talk_rate(table: Table, peer: Peer) -> None:
    """For every command that is not a move."""
    player = peer.following and peer.following[1].player
    if not table.may_talk(player or peer.address):
        raise Refusal("too_fast", f"Slow down: at most {limits.TALK_PER_SECOND} of those a second.")


async def _seat(peer: Peer, table: Table, command: c.Join | c.MoveSeat, token: bytes) -> None:
    if table.seat_with(token) is None:  # coming back needs no write, so it works with a full disk
        await _carry_out(peer, table, command, token)


async def _carry_out(peer: Peer, table: Table, command: c.Command, token: bytes) -> int:
    if table.saver.trouble:  # the connection would wait, unread, for as long as that lasts
        raise Refusal("storage_failed", table.saver.trouble)
    check_talk_rate(table, peer)
    return await table.carry_out(Submission(command, token=token))


def _finished(peer: Peer) -> tuple[Table, Follower]:
    table, follower = peer.followed()
    if table.state.stage is not Stage.OVER:
        raise Refusal("not_finished", "Finish this game first.")
    return table, follower
