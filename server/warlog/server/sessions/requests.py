"""What each request does, and who is allowed to make it. A seat comes from a token, never a message."""

import hmac
from collections.abc import Callable
from functools import partial
from typing import assert_never

import structlog
from attrs import evolve as replace

from warlog.log.codec import pack
from warlog.log.features import features_of
from warlog.protocol import limits, messages as m, standings
from warlog.protocol.plan import Plan
from warlog.protocol.wire import exported_frame
from warlog.rules import commands as c
from warlog.rules.check import check_not_over
from warlog.rules.errors import Refusal
from warlog.rules.lobby import plan_seats, seat_at
from warlog.rules.state import Stage
from warlog.server.game.games import Games
from warlog.server.game.journal import command_key
from warlog.server.game.loading import is_finished
from warlog.server.game.rematch import check_name_is_free
from warlog.server.game.table import Table
from warlog.server.game.tokens import SeatCodes, token_hash
from warlog.server.job import Job
from warlog.server.sessions.pace import set_pace
from warlog.server.sessions.peer import Peer
from warlog.server.sessions.replies import answering, later
from warlog.server.storage.store import Store
from warlog.server.versions import check_can_read, summary_for
from warlog.server.world import Done, World

LISTED_PLAYERS = 200
Tally = Callable[[Done[standings.Table]], None]  # works the standings out, off the loop

logger = structlog.get_logger()


class Requests:
    def __init__(self, world: World, games: Games, tally: Tally | None) -> None:
        self._world, self._games, self._tally = world, games, tally
        self._codes = SeatCodes(world.entropy)

    def serve(self, peer: Peer, request: m.Request) -> None:
        """Reply now or later, or raise a `Refusal`."""
        if peer.waiting_commands + peer.suspended >= limits.MAX_WAITING_COMMANDS:
            raise Refusal(
                "too_many_waiting", f"At most {limits.MAX_WAITING_COMMANDS} requests may wait at once."
            )
        match request:
            case m.Submit():
                self._submit(peer, request)
            case m.ListGames():
                self._list(peer, request)
            case m.Export():
                self._export(peer, request)
            case m.GetStandings():
                if self._tally is None:
                    raise Refusal("no_standings", "This server keeps no standings.")
                later(peer, request, self._tally, partial(_send_standings, peer, request))
            case m.NewGame():
                check_can_read(peer.features, features_of(request))
                seats = plan_seats(request.people, request.bots)
                plan = Plan(request.board, request.settings, seats, request.starts_when_full)
                host = token_hash(request.host_token)
                later(
                    peer, request, partial(self._games.make, plan, host, host), partial(_found, peer, request)
                )
            case m.Rematch():
                self._rematch(peer, request)
            case m.DeclineRematch():
                _finished(peer).note_wish(peer, plays_again=False)
                _found(peer, request, _followed(peer))
            case m.JoinGame():
                self._at_table(peer, request, request.game, partial(self._join, peer, request))
            case m.AskForSeat():
                self._ask_for_seat(peer, request)
            case m.RedeemCode():
                token = token_hash(request.token)
                find = partial(self._world.read, partial(Store.game_with, token=token))
                later(peer, request, find, partial(self._redeem, peer, request, token))
            case m.IssueCode(_, seat):
                peer.send(m.Code(request.id, self._issue_code(peer, seat)))
            case m.Hurry() | m.SetPace():
                set_pace(_followed(peer), peer, request)
            case m.Follow():
                self._at_table(peer, request, request.game, partial(self._follow, peer, request))
            case _:
                assert_never(request)

    def _at_table(self, peer: Peer, request: m.Request, game: str, then: Callable[[Table], None]) -> None:
        def opened(table: Table) -> None:
            check_can_read(peer.features, table.journal.features)
            then(table)

        later(peer, request, partial(self._games.open, game), opened)

    def _list(self, peer: Peer, request: m.ListGames) -> None:
        listing = self._games.listing(request.prefix)

        def read(store: Store) -> bytes:
            return pack(
                m.Games(request.id, tuple(summary_for(peer.features, game) for game in listing(store)))
            )

        later(peer, request, partial(self._world.read, read), peer.send_packed)

    def _export(self, peer: Peer, request: m.Export) -> None:
        def read(store: Store) -> tuple[bytes, bool]:
            if not is_finished(store, request.game):
                raise Refusal("not_finished", "That game is not over, and its log holds secrets until it is.")
            check_can_read(peer.features, store.features(request.game))
            page = store.records(request.game, request.start, limits.PAGE_BYTES)
            frame = exported_frame(request.id, page)
            if len(frame) > limits.MAX_REPLY_BYTES and not peer.takes_parts:
                raise Refusal(
                    "upgrade_needed", "A record of that game is too large for your warlog. Upgrade it."
                )
            return frame, not page

        def send(result: tuple[bytes, bool]) -> None:
            frame, peer.has_copy = result
            peer.send_packed(frame)

        later(peer, request, partial(self._world.read, read), send)

    def _submit(self, peer: Peer, request: m.Submit) -> None:
        table, command = _followed(peer), request.command
        player = None
        if isinstance(command, c.SeatCommand):
            if (player := peer.player) is None:
                raise Refusal("no_seat", "Only a player with a seat can do that.")
        elif isinstance(command, c.HostCommand):
            _check_host(peer)
        elif peer.player is not None:
            raise Refusal("not_spectator", "Players cannot talk in the spectators' channel.")
        is_talk = not isinstance(command, c.Move)
        if is_talk and command_key(player, command, request.id) not in table.journal.done:
            _check_talk(table, peer)
        answer = answering(peer, request, lambda seq: m.Committed(request.id, seq))
        table.pipeline.enqueue(Job(command, answer, player, request.id, request.seen, features=peer.features))

    def _rematch(self, peer: Peer, request: m.Rematch) -> None:
        old = _finished(peer)
        if peer.player is None and not peer.is_host and not old.rematch:
            raise Refusal("no_seat", "Only a player can ask for a rematch.")
        for other in old.audience.seated.values():
            if other is peer or (other.is_host and peer.is_host):  # one asks for all at the host's keyboard
                old.note_wish(other, plays_again=True)

        def offer(new: Table) -> None:
            old.rematch = new.state.game
            old.audience.announce()
            _found(peer, request, new)

        later(peer, request, partial(self._games.rematch, old), offer)

    def _join(self, peer: Peer, request: m.JoinGame, table: Table) -> None:
        token = token_hash(request.token)
        if table.seat_with(token) is None and table.holds.ending([request.name]):
            check_name_is_free(self._games.before(table), request.name)
        _seat(peer, request, table, c.Join(request.name, request.nonce), None, token)

    def _ask_for_seat(self, peer: Peer, request: m.AskForSeat) -> None:
        table, token = _followed(peer), token_hash(request.token)
        if peer.player is not None:
            raise Refusal("not_spectator", "You have a seat in this game already.")
        _check_talk(table, peer)
        answer = answering(peer, request, lambda player: m.Committed(request.id, player))
        command = c.RequestSeat(request.name, request.seat)
        table.pipeline.enqueue(Job(command, answer, token=token, features=peer.features))

    def _redeem(self, peer: Peer, request: m.RedeemCode, token: bytes, seated_in: str | None) -> None:
        # A repeat must work after a restart too, when the code is forgotten and the seat has moved.
        if seated_in:
            return self._at_table(peer, request, seated_in, partial(_found, peer, request))
        game, player = self._codes.seat_of(request.code, token, self._world.now())

        def move_seat(table: Table) -> None:
            self._codes.spend(request.code, token)
            _seat(peer, request, table, None, player, token)

        return self._at_table(peer, request, game, move_seat)

    def _issue_code(self, peer: Peer, index: int) -> str:
        state = _followed(peer).state
        _check_host(peer)
        check_not_over(state)
        if (player := seat_at(state, index).player) is None:
            raise Refusal("no_player", "Only a person's seat can be moved.")
        return self._codes.issue(state.game, player, self._world.now())

    def _follow(self, peer: Peer, request: m.Follow, table: Table) -> None:
        if peer.closing:
            return
        player = None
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
        peer.unfollow()
        peer.player, peer.is_host = player, is_host
        peer.cursor = 0 if request.seq is None else request.seq + 1
        peer.send(m.Following(request.id, player))
        logger.info("following", game=request.game, address=peer.address, player=player)
        table.admit(peer)
        if player is not None and table.tokens.features_of(player) != peer.features:
            table.pipeline.enqueue(Job(None, lambda _: None, player, features=peer.features))


def _seat(
    peer: Peer, request: m.Request, table: Table, join: c.Join | None, player: int | None, token: bytes
) -> None:
    if table.seat_with(token) is not None:  # coming back needs no write, so nothing can hold it up
        return _found(peer, request, table)
    if table.saver.trouble:
        raise Refusal("storage_failed", table.saver.trouble)
    _check_talk(table, peer)
    answer = answering(peer, request, lambda _: _game_found(peer, request, table))
    return table.pipeline.enqueue(Job(join, answer, player, token=token, features=peer.features))


def _send_standings(peer: Peer, request: m.Request, table: standings.Table) -> None:
    peer.send(m.Standings(request.id, replace(table, players=table.players[:LISTED_PLAYERS])))


def _found(peer: Peer, request: m.Request, table: Table) -> None:
    peer.send(_game_found(peer, request, table))


def _game_found(peer: Peer, request: m.Request, table: Table) -> m.GameFound:
    return m.GameFound(request.id, summary_for(peer.features, table.summary()))


def _followed(peer: Peer) -> Table:
    if not isinstance(peer.followed, Table):
        raise Refusal("not_following", "Follow a game first.")
    return peer.followed


def _finished(peer: Peer) -> Table:
    if (table := _followed(peer)).state.stage is not Stage.OVER:
        raise Refusal("not_finished", "Finish this game first.")
    return table


def _check_host(peer: Peer) -> None:
    if not peer.is_host:
        raise Refusal("not_host", "Only the host can do that.")


def _check_talk(table: Table, peer: Peer) -> None:
    if not table.may_talk(peer.player or peer.address):
        raise Refusal("too_fast", f"Slow down: at most {limits.TALK_PER_SECOND} of those a second.")
