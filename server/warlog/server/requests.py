"""What each request does, and who is allowed to make it. A seat comes from a token, never a message."""

import hmac
import sqlite3
from collections.abc import Callable
from functools import partial
from typing import TypeVar, assert_never

import structlog

from warlog.log.features import features_of
from warlog.protocol import limits, messages as m
from warlog.protocol.plan import Plan
from warlog.rules import commands as c
from warlog.rules.check import check_not_over
from warlog.rules.errors import Refusal
from warlog.rules.lobby import plan_seats, seat_at
from warlog.server.games import Games, Made, cannot_save
from warlog.server.job import Job, OnResult
from warlog.server.journal import command_key
from warlog.server.pace import set_pace
from warlog.server.peer import Peer
from warlog.server.table import Table
from warlog.server.tokens import SeatCodes, token_hash
from warlog.server.versions import check_can_read, summary_for
from warlog.server.world import World

T = TypeVar("T")

logger = structlog.get_logger()


class Requests:
    def __init__(self, world: World, games: Games) -> None:
        self._world, self._games = world, games
        self._codes = SeatCodes(world.entropy)

    def serve(self, peer: Peer, request: m.Request) -> None:
        """Reply now or later, or raise a `Refusal`."""
        if peer.waiting_commands >= limits.MAX_WAITING_COMMANDS:
            raise Refusal(
                "too_many_waiting", f"At most {limits.MAX_WAITING_COMMANDS} requests may wait at once."
            )
        match request:
            case m.Submit():
                self._submit(peer, request)
            case m.ListGames():
                games = self._games.summaries(request.prefix)
                peer.send(m.Games(request.id, tuple(summary_for(peer.features, game) for game in games)))
            case m.Export(_, game, start):
                page = self._games.export(game, start, peer.features)
                peer.has_copy = not page
                peer.send(m.Exported(request.id, page))
            case m.NewGame():
                check_can_read(peer.features, features_of(request))
                seats = plan_seats(request.people, request.bots)
                plan = Plan(request.board, request.settings, seats, request.starts_when_full)
                host = token_hash(request.host_token)
                self._make(peer, request, lambda made: self._games.make(plan, host, host, made))
            case m.Rematch():
                table = _followed(peer)
                if peer.player is None and not peer.is_host and not table.rematch:
                    raise Refusal("no_seat", "Only a player can ask for a rematch.")
                self._make(peer, request, lambda made: self._games.rematch(table, made))
            case m.JoinGame(_, game, token, name, nonce):
                self._seat(
                    peer, request, self._table(peer, game), c.Join(name, nonce), None, token_hash(token)
                )
            case m.AskForSeat():
                self._ask_for_seat(peer, request)
            case m.RedeemCode(_, code, token):
                self._redeem(peer, request, code, token_hash(token))
            case m.IssueCode(_, seat):
                peer.send(m.Code(request.id, self._issue_code(peer, seat)))
            case m.Hurry() | m.SetPace():
                set_pace(_followed(peer), peer, request)
            case m.Follow():
                self._follow(peer, request)
            case _:
                assert_never(request)

    def _table(self, peer: Peer, game: str) -> Table:
        table = self._games.table(game)
        check_can_read(peer.features, table.journal.features)
        return table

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
        answer: OnResult = _answering(peer, request, lambda seq: m.Committed(request.id, seq))
        table.pipeline.enqueue(Job(command, answer, player, request.id, request.seen, features=peer.features))

    def _seat(
        self,
        peer: Peer,
        request: m.Request,
        table: Table,
        join: c.Join | None,
        player: int | None,
        token: bytes,
    ) -> None:
        if table.seat_with(token) is not None:  # coming back needs no write, so nothing can hold it up
            peer.send(_found(peer, request, table))
            return
        if table.saver.trouble:
            raise Refusal("storage_failed", table.saver.trouble)
        _check_talk(table, peer)
        answer = _answering(peer, request, lambda _: _found(peer, request, table))
        table.pipeline.enqueue(Job(join, answer, player, token=token, features=peer.features))

    def _ask_for_seat(self, peer: Peer, request: m.AskForSeat) -> None:
        table, token = _followed(peer), token_hash(request.token)
        if peer.player is not None:
            raise Refusal("not_spectator", "You have a seat in this game already.")
        _check_talk(table, peer)
        answer: OnResult = _answering(peer, request, lambda player: m.Committed(request.id, player))
        command = c.RequestSeat(request.name, request.seat)
        table.pipeline.enqueue(Job(command, answer, token=token, features=peer.features))

    def _redeem(self, peer: Peer, request: m.Request, code: str, token: bytes) -> None:
        # A repeat must work after a restart too, when the code is forgotten and the seat has moved.
        if table := self._games.seating(token):
            peer.send(_found(peer, request, table))
        else:
            game, player = self._codes.redeem(code, token, self._world.now(), partial(self._table, peer))
            self._seat(peer, request, self._games.table(game), None, player, token)

    def _make(self, peer: Peer, request: m.Request, make: Callable[[Made], None]) -> None:
        answer: Made = _answering(peer, request, lambda table: _found(peer, request, table))
        try:
            make(answer)
        except Refusal as refusal:
            answer(refusal)
        except sqlite3.Error as error:
            answer(cannot_save(str(error)))

    def _issue_code(self, peer: Peer, index: int) -> str:
        state = _followed(peer).state
        _check_host(peer)
        check_not_over(state)
        if (player := seat_at(state, index).player) is None:
            raise Refusal("no_player", "Only a person's seat can be moved.")
        return self._codes.issue(state.game, player, self._world.now())

    def _follow(self, peer: Peer, request: m.Follow) -> None:
        table, player = self._table(peer, request.game), None
        if request.token is not None:
            player = table.tokens.player_with(token_hash(request.token))
            if table.state.seat_of(player) is None:
                raise Refusal("unknown_token", "You have no seat in this game: it was moved or removed.")
        is_host = request.host_token is not None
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


def _answering(
    peer: Peer, request: m.Request, reply: Callable[[T], m.Reply]
) -> Callable[[T | Refusal], None]:
    """Counts the request as waiting until the returned function is given its result."""
    peer.waiting_commands += 1

    def answer(result: T | Refusal) -> None:
        peer.waiting_commands -= 1
        peer.send(
            m.Refused(request.id, result.code, result.message)
            if isinstance(result, Refusal)
            else reply(result)
        )

    return answer


def _found(peer: Peer, request: m.Request, table: Table) -> m.GameFound:
    return m.GameFound(request.id, summary_for(peer.features, table.summary()))


def _followed(peer: Peer) -> Table:
    if not isinstance(peer.followed, Table):
        raise Refusal("not_following", "Follow a game first.")
    return peer.followed


def _check_host(peer: Peer) -> None:
    if not peer.is_host:
        raise Refusal("not_host", "Only the host can do that.")


def _check_talk(table: Table, peer: Peer) -> None:
    if not table.may_talk(peer.player or peer.address):
        raise Refusal("too_fast", f"Slow down: at most {limits.TALK_PER_SECOND} of those a second.")
