"""Hands each request to the part that serves it."""

from collections.abc import Awaitable, Callable
from typing import assert_never

from attrs import evolve as replace, frozen

from warlog.protocol import messages as m
from warlog.protocol.plan import Plan
from warlog.protocol.standings import Table
from warlog.rules.errors import InputError, Refusal
from warlog.rules.lobby import plan_seats
from warlog.server.group import commands as g
from warlog.server.sessions.archive import Archive
from warlog.server.sessions.code_requests import CodeRequests
from warlog.server.sessions.commands import set_pace, submit
from warlog.server.sessions.entry_requests import EntryRequests
from warlog.server.sessions.making import Making
from warlog.server.sessions.map_requests import MapRequests
from warlog.server.sessions.members import Members
from warlog.server.sessions.owner import OwnerRequests
from warlog.server.sessions.peer import Peer
from warlog.server.sessions.people import People
from warlog.server.sessions.seating import Seating

LISTED_PLAYERS = 200

GetStandings = Callable[[], Awaitable[Table]]


@frozen
class Requests:
    members: Members
    entry_requests: EntryRequests
    people: People
    codes: CodeRequests
    seating: Seating
    making: Making
    archive: Archive
    owner: OwnerRequests
    maps: MapRequests
    standings: GetStandings | None

    async def serve(self, peer: Peer, request: m.Request) -> m.Reply | bytes | None:
        """Returns the reply, which may be packed already, or raises a `Refusal`. None: it sends its own."""
        if peer.visitor.has_only_code and not isinstance(request, m.RedeemCode):
            raise Refusal("not_let_in", "This device is let in once it has redeemed its code.")
        match request:
            case m.Submit():
                submit(peer, request, self.members)
                return None
            case m.Follow():
                await self.seating.follow(peer, request)
                return None
            case m.ListGames():
                return await self.archive.list_games(peer, request)
            case m.Export():
                return await self.archive.export(peer, request)
            case m.GetStandings():
                return m.Standings(request.id, await self._standings(peer))
            case m.ListMaps() | m.GetMap():
                return await self.maps.serve(request)
            case m.Hurry() | m.SetPace():
                set_pace(peer, request)
                return m.Paced(request.id)
            case m.AskForSeat():
                return m.Committed(request.id, await self.seating.ask_for_seat(peer, request))
            case m.WithdrawSeatRequest():
                await self.seating.withdraw_request(peer, request)
                return m.Done(request.id)
            case m.IssueCode():
                return m.Code(request.id, self.codes.issue_code(peer, request.seat))
            case m.Introduce():
                return await self.people.introduce(peer, request)
            case m.ClaimName():
                return await self.people.claim(peer, request)
            case m.AnswerRequest() | m.AnswerNewDevice() | m.ForgetPerson():
                await self._answer(peer, request)
                return m.Done(request.id)
            case m.SetAnswering():
                peer.can_answer = request.can_answer
                return m.Done(request.id)
            case m.ListGroup() | m.RemoveMember() | m.RemoveGame():
                return await self.owner.serve(peer, request)
            case m.NewGame():
                seats = plan_seats(request.people, request.bots)
                plan = Plan(request.board, request.settings, seats, request.starts_when_full)
                table = await self.making.new_game(peer, plan, request.host_token)
            case m.JoinGame():
                return await self.seating.join(peer, request)
            case m.Spectate():
                table = await self.seating.spectate(peer, request.game)
            case m.RedeemCode():
                table = await self.codes.redeem_code(peer, request)
            case m.Rematch():
                table = await self.making.rematch(peer, waits_for_start=request.waits_for_start)
            case m.DeclineRematch():
                table = self.making.decline_rematch(peer)
            case _:
                assert_never(request)
        return m.GameFound(request.id, table.summary())

    async def _answer(
        self, peer: Peer, request: m.AnswerRequest | m.AnswerNewDevice | m.ForgetPerson
    ) -> None:
        device, log = peer.visitor.device, self.members.log
        if isinstance(request, m.AnswerRequest):
            self.entry_requests.answer(peer, request.words, request.asking, request.agree)
        elif device and self.members.people_of(peer):  # otherwise there is nothing to answer for
            await log.carry_out(
                g.Unbind(device, request.person)
                if isinstance(request, m.ForgetPerson)
                else g.AnswerNewDevice(device, request.number, request.was_me)
            )

    async def _standings(self, peer: Peer) -> Table:
        if self.standings is None:
            raise Refusal("no_standings", "This server keeps no standings.")
        if peer.visitor.is_guest:
            raise Refusal("no_standings", "The standings are for the group's members. Scan the invitation.")
        try:
            ranked = await self.standings()
        except InputError:  # its text names a file of the host's
            advice = "`warlog standings` on the host's computer says why."
            raise Refusal("no_standings", f"The standings cannot be added up. {advice}") from None
        return replace(ranked, players=ranked.players[:LISTED_PLAYERS])
