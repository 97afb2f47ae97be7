"""What only the owner may ask: to see the group, and to remove people, devices and games."""

from contextlib import suppress

from warlog.protocol import messages as m
from warlog.protocol.summary import is_game_id
from warlog.rules import commands as c
from warlog.rules.errors import Refusal
from warlog.rules.names import name_key
from warlog.rules.state import Stage
from warlog.rules.text import listing
from warlog.server.game.games import Games
from warlog.server.game.submission import Submission
from warlog.server.group import commands as g
from warlog.server.group.keys import Invitations
from warlog.server.group.listing import device_id, list_group, other_devices
from warlog.server.sessions.members import Members
from warlog.server.sessions.peer import Peer

OwnerRequest = m.ListGroup | m.RemoveMember | m.RemoveGame


class OwnerRequests:
    def __init__(self, games: Games, members: Members, invitations: Invitations) -> None:
        self._games, self._members, self._invitations = games, members, invitations

    async def serve(self, peer: Peer, request: OwnerRequest) -> m.Reply:
        if not peer.visitor.is_owner:
            raise Refusal("not_owner", "Only the server's owner can do that, on the server's computer.")
        if isinstance(request, m.ListGroup):
            return self._list(request.id)
        await self._games.started()
        if isinstance(request, m.RemoveGame):
            await self._remove_game(request)
        elif (person := self._members.group.person_called(request.name)) is not None:
            await self._members.log.carry_out(g.RemovePerson(person))
            await self._unseat(person)
        else:
            await self._members.log.carry_out(g.RemoveDevice(self._device_called(request.name)))
        return m.Done(request.id)

    def _list(self, request_id: str) -> m.GroupListed:
        group, connected = self._members.group, {peer.visitor.device for peer in self._members.peers}
        return m.GroupListed(
            request_id, *list_group(group, connected), self._invitations.current(group.invitation)
        )

    def _device_called(self, name: str) -> bytes:
        devices = self._members.group.devices
        found = [key for key in devices if device_id(key) == name.lower()] or [
            key
            for key in other_devices(self._members.group)
            if name_key(devices[key].label) == name_key(name)
        ]
        if not found:
            raise Refusal("unknown_person", "Nobody in the group is called that. `warlog group` lists them.")
        if len(found) > 1:
            ids = listing([device_id(key) for key in found[:5]], "or")
            raise Refusal("unknown_person", f"Several devices are called that. Give the id of one: {ids}.")
        return found[0]

    async def _unseat(self, person: int) -> None:
        """In a game that has started the seat stays, and its host can hand it to a bot."""
        for table in self._games.unfinished():
            with suppress(Refusal):
                if (host := table.state.host) and host.person == person and not host.has_left:
                    await table.carry_out(Submission(c.NoteHost(is_here=False)))
                for index, seat in enumerate(table.state.seats):
                    if seat.person == person and table.state.stage is Stage.LOBBY:
                        await table.carry_out(Submission(c.ClearSeat(index)))

    async def _remove_game(self, request: m.RemoveGame) -> None:
        """The id may be that of a game which the owner's computer keeps outside this store."""
        if not is_game_id(request.game):
            raise Refusal("unknown_game", "That is not the id of a game.")
        table = self._games.tables.get(request.game)
        if table and table.state.stage is not Stage.OVER and not request.restore:
            await table.carry_out(Submission(c.Abandon()))
        await self._members.log.carry_out(g.RemoveGame(request.game, request.restore))
        if table:
            table.audience.announce()  # whether it can have a rematch
