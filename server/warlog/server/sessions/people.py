"""The requests by which a device becomes someone's: a new name, and "I am Ann"."""

import asyncio
from contextlib import suppress
from functools import partial

from attrs import evolve as replace

from warlog.protocol import messages as m
from warlog.protocol.group import Role, WayIn
from warlog.rules import commands as c
from warlog.rules.errors import Refusal
from warlog.rules.names import free_name, visible_name
from warlog.server.game.games import Games
from warlog.server.game.runtime import Runtime
from warlog.server.game.submission import Submission
from warlog.server.game.table import Table
from warlog.server.group import commands as g
from warlog.server.group.decide import check_room_on, name_taken
from warlog.server.sessions.consent import Approver, Consent
from warlog.server.sessions.entry_requests import EntryRequests
from warlog.server.sessions.members import Members
from warlog.server.sessions.peer import Peer


class People:
    def __init__(
        self,
        runtime: Runtime,
        games: Games,
        members: Members,
        consent: Consent,
        requests: EntryRequests,
    ) -> None:
        self._runtime, self._games, self._members = runtime, games, members
        self._consent, self._requests = consent, requests
        self._moving = asyncio.Lock()  # so that a double tap is one move
        self._naming = asyncio.Lock()  # so that two who are numbered at once get two numbers

    async def introduce(self, peer: Peer, request: m.Introduce) -> m.Introduced:
        await self._games.started()
        name, is_anothers = visible_name(request.name), partial(self._is_anothers, peer)
        async with self._naming:
            if request.numbered:
                name = free_name(name, is_anothers)
            elif is_anothers(name):
                known = self._members.group.person_called(name)
                raise name_taken(name if known is None else self._members.group.people[known])
            person = await self._person_for(peer, name)
        for table, player in self._consent.old_seats_of(name):
            await self._take_old_seat(peer, table, player, person)
        return m.Introduced(request.id, person, self._members.group.people[person])

    async def _take_old_seat(self, peer: Peer, table: Table, player: int, person: int) -> None:
        """Without its ticket, that is a move for all to see, and it waits while someone sits there."""
        if table.tokens.old_token_of(player) not in peer.visitor.tickets:
            if table.state.seat_of(player) in table.audience.seated:
                return
            await _unless_gone(table, c.MoveSeat(player))
        await _bind_seat(table, player, person)

    def _is_anothers(self, peer: Peer, name: str) -> bool:
        """An old seat of that name is the device's own if it has shown the ticket."""
        if (person := self._members.group.person_called(name)) is not None:
            return person not in self._members.people_of(peer)
        tokens = [table.tokens.old_token_of(player) for table, player in self._consent.old_seats_of(name)]
        return not peer.visitor.tickets.issuperset(tokens)

    async def _person_for(self, peer: Peer, name: str) -> int:
        """The device's own person of that name, or a new one."""
        members = self._members
        _check_is_person(peer)
        if members.group.person_called(name) not in members.people_of(peer):
            members.note_new_name(peer)
            await members.log.carry_out(g.Introduce(members.arrival_of(peer), name))
        if (person := members.group.person_called(name)) is None:
            raise Refusal("unknown_person", "That person has been removed from the group.")
        return person

    async def adopt_seat(self, peer: Peer, table: Table, player: int) -> None:
        """A person who comes with only a token makes the seat theirs, unless its name is another's."""
        state = table.state
        seat = state.seats[state.seat_of(player) or 0]
        if (
            seat.person is None
            and peer.visitor.role is Role.PERSON
            and not (state.parent or state.is_private)
        ):
            with suppress(Refusal):
                await _bind_seat(table, player, await self._person_for(peer, visible_name(seat.name)))

    async def claim(self, peer: Peer, request: m.ClaimName) -> m.Introduced | m.Asked:
        await self._games.started()
        _check_is_person(peer)
        name, consent = visible_name(request.name), self._consent
        if self._is_anothers(peer, name):
            approver = self._requests.agreement(peer, name)
            if approver is None or not consent.may_agree(name)(approver):
                if not consent.needs_nobody(peer, name):
                    if request.only_at_once:
                        raise name_taken(name)
                    return m.Asked(request.id, self._requests.ask(peer, name), consent.is_connected(name))
                approver = replace(consent.approver_at(peer), device=None)
            self._requests.withdraw(peer)
            await self.move(peer, name, approver, WayIn.ASKING)
            self._requests.use_up(peer, name)
        return await self.introduce(peer, m.Introduce(request.id, name))

    async def move(self, peer: Peer, name: str, approver: Approver, way_in: WayIn) -> None:
        """Makes the device that person's. It goes on if the connection is lost."""
        await self._runtime.see_through(self._move_in_turn(peer, name, approver, way_in))

    async def _move_in_turn(self, peer: Peer, name: str, approver: Approver, way_in: WayIn) -> None:
        """Each game is told first. So a crash may leave a note of a move, but never a move with no note."""
        members = self._members
        async with self._moving:
            if (person := members.group.person_called(name)) in members.people_of(peer):
                return
            arrival, seats = members.arrival_of(peer), self._consent.seats_of(name)
            check_room_on(members.group, arrival.device)
            is_own = self._consent.is_own(approver, name)
            moves = []
            for table, player in seats:
                move = c.MoveSeat(player, approver.name, by_own_choice=is_own)
                if (seq := await _unless_gone(table, move)) is not None:
                    moves.append((table.state.game, seq))
            arrival = members.promote(peer, way_in) if approver.is_member else arrival
            if person is None:
                person = await self._person_for(peer, name)
            else:
                bind = g.Bind(arrival, person, approver.device, approver.name, tuple(moves))
                await members.log.carry_out(bind)
            for table, player in seats:
                await _bind_seat(table, player, person)


def _check_is_person(peer: Peer) -> None:
    if peer.visitor.role is not Role.PERSON:
        raise Refusal("no_person", "That takes a hello with the role `person`.")


async def _bind_seat(table: Table, player: int, person: int) -> None:
    if table.state.player_of(person) is None:
        await _unless_gone(table, c.BindSeat(player, person))


async def _unless_gone(table: Table, command: c.MoveSeat | c.BindSeat) -> int | None:
    """None if the game has ended meanwhile, or the seat is no longer what it was."""
    try:
        return await table.carry_out(Submission(command))
    except Refusal as refusal:
        if refusal.code not in ("game_over", "removed", "no_change", "already_seated"):
            raise
    return None
