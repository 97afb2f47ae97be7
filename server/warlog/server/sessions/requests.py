"""What each request does. Those that are about seats are in `seating.py`."""

from collections.abc import Awaitable, Callable
from typing import assert_never

from attrs import evolve as replace

from warlog.log.codec import pack
from warlog.protocol import limits, messages as m, standings
from warlog.protocol.plan import Plan
from warlog.protocol.wire import exported_frame
from warlog.rules import commands as c
from warlog.rules.check import check_not_over
from warlog.rules.errors import Refusal
from warlog.rules.lobby import plan_seats
from warlog.rules.settings import OPTIONS
from warlog.server.game.games import Games
from warlog.server.game.journal import command_key
from warlog.server.game.loading import is_finished
from warlog.server.game.runtime import Runtime
from warlog.server.game.submission import Submission
from warlog.server.game.tokens import token_hash
from warlog.server.sessions.peer import Peer
from warlog.server.sessions.seating import Seating, check_host, check_talk_rate
from warlog.server.storage.async_store import AsyncStore
from warlog.server.storage.store import Store

LISTED_PLAYERS = 200

GetStandings = Callable[[], Awaitable[standings.Table]]


class Requests:
    def __init__(
        self, runtime: Runtime, store: AsyncStore, games: Games, standings: GetStandings | None
    ) -> None:
        self._store, self._games, self._standings = store, games, standings
        self._seating = Seating(runtime, store, games)

    async def serve(self, peer: Peer, request: m.Request) -> m.Reply | bytes | None:
        """Returns the reply, which may be packed already, or raises a `Refusal`. None: it sends its own."""
        seating = self._seating
        match request:
            case m.Submit():
                _submit(peer, request)
                return None
            case m.Follow():
                await seating.follow(peer, request)
                return None
            case m.ListGames():
                listing = self._games.listing(request.prefix)
                return await self._store.read(lambda store: pack(m.Games(request.id, tuple(listing(store)))))
            case m.Export():
                return await self._export(peer, request)
            case m.GetStandings():
                if self._standings is None:
                    raise Refusal("no_standings", "This server keeps no standings.")
                ranked = await self._standings()
                return m.Standings(request.id, replace(ranked, players=ranked.players[:LISTED_PLAYERS]))
            case m.Hurry() | m.SetPace():
                _set_pace(peer, request)
                return m.Paced(request.id)
            case m.AskForSeat():
                return m.Committed(request.id, await seating.ask_for_seat(peer, request))
            case m.IssueCode():
                return m.Code(request.id, seating.issue_code(peer, request.seat))
            case m.NewGame():
                seats = plan_seats(request.people, request.bots)
                plan = Plan(request.board, request.settings, seats, request.starts_when_full)
                table = await self._games.make(plan, token_hash(request.host_token))
            case m.JoinGame():
                table = await seating.join(peer, request)
            case m.RedeemCode():
                table = await seating.redeem_code(peer, request)
            case m.Rematch():
                table = await seating.rematch(peer)
            case m.DeclineRematch():
                table = seating.decline_rematch(peer)
            case _:
                assert_never(request)
        return m.GameFound(request.id, table.summary())

    async def _export(self, peer: Peer, request: m.Export) -> bytes:
        def read(store: Store) -> tuple[bytes, bool]:
            if not is_finished(store, request.game):
                raise Refusal("not_finished", "That game is not over, and its log holds secrets until it is.")
            page = store.records(request.game, request.start, limits.PAGE_BYTES)
            return exported_frame(request.id, page), not page

        frame, is_past_the_end = await self._store.read(read)
        if peer.following:
            peer.following[1].has_copy = is_past_the_end
        return frame


def _submit(peer: Peer, request: m.Submit) -> None:
    """The seat comes from the connection's token, never from the message."""
    (table, follower), command = peer.followed(), request.command
    if peer.waiting_commands >= limits.MAX_WAITING_COMMANDS:
        raise Refusal("too_many_waiting", f"At most {limits.MAX_WAITING_COMMANDS} commands may wait at once.")
    player = None
    if isinstance(command, c.SeatCommand):
        if (player := follower.player) is None:
            raise Refusal("no_seat", "Only a player with a seat can do that.")
    elif isinstance(command, c.HostCommand):
        check_host(follower)
    elif follower.player is not None:
        raise Refusal("not_spectator", "Players cannot talk in the spectators' channel.")
    is_talk = not isinstance(command, c.Move)
    if is_talk and command_key(player, command, request.id) not in table.journal.answered:
        check_talk_rate(table, peer)

    def answer(result: int | Refusal) -> None:
        peer.waiting_commands -= 1
        if isinstance(result, Refusal):
            peer.send(m.Refused(request.id, result.code, result.message))
        else:
            peer.send(m.Committed(request.id, result))

    peer.waiting_commands += 1
    table.commands.submit(Submission(command, player, request.id, request.seen), answer)


def _set_pace(peer: Peer, request: m.Hurry | m.SetPace) -> None:
    table, follower = peer.followed()
    state, bots = table.state, table.referee.bots
    check_not_over(state)
    people = {seat for seat in state.active_seats() if not state.seats[seat].bot}
    is_alone = follower.seat is not None and state.turns and people <= {follower.seat}
    if not (follower.is_host or is_alone):
        raise Refusal("not_host", "Only the host, or the only person in the game, sets the bots' pace.")
    if isinstance(request, m.Hurry):
        bots.hurried = True
    elif fault := OPTIONS["bot_delay_ms"].fault(request.delay_ms):
        raise Refusal("bad_settings", fault)
    else:
        bots.delay_ms, bots.hurried = request.delay_ms, False
    table.commands.wake()
