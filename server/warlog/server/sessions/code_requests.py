"""The requests that issue and redeem a seat code."""

import sqlite3
from contextlib import suppress
from functools import partial

from warlog.protocol import messages as m
from warlog.protocol.group import Role, WayIn
from warlog.rules import commands as c
from warlog.rules.check import check_not_over
from warlog.rules.errors import Refusal
from warlog.rules.lobby import seat_at
from warlog.rules.state import Stage
from warlog.rules.table_commands import seat_of_player
from warlog.server.game.games import Games
from warlog.server.game.submission import Submission
from warlog.server.game.table import Table
from warlog.server.game.tokens import NO_TOKEN, device_token, token_hash
from warlog.server.group import commands as g
from warlog.server.sessions.consent import Consent
from warlog.server.sessions.members import Members
from warlog.server.sessions.peer import Peer
from warlog.server.sessions.people import People
from warlog.server.sessions.seat_codes import SeatCode, SeatCodes
from warlog.server.storage.async_store import AsyncStore, cannot_save
from warlog.server.storage.store import Store, Write


class CodeRequests:
    def __init__(
        self,
        store: AsyncStore,
        games: Games,
        members: Members,
        consent: Consent,
        people: People,
        codes: SeatCodes,
    ) -> None:
        self._store, self._games, self._members = store, games, members
        self._consent, self._people, self._codes = consent, people, codes

    def issue_code(self, peer: Peer, index: int) -> str:
        table, follower = peer.followed()
        if index != follower.seat:
            table.host.check(follower)
        check_not_over(table.state)
        seat = seat_at(table.state, index)
        if (player := seat.player) is None:
            raise Refusal("no_player", "Only a person's seat can be moved.")
        if seat.person not in (None, *self._members.group.people):
            raise Refusal("no_player", f"{seat.name} has been removed from the group.")
        if peer.visitor.is_guest and seat.person not in (None, *follower.people):
            raise Refusal("not_member", "A guest cannot move another person's seat. Ask a member to agree.")
        approver = self._consent.approver_at(peer)
        is_own = index == follower.seat and (follower.person is not None or follower.talk_from == 0)
        return self._codes.issue(table.state.game, player, approver, is_own=is_own)

    async def redeem_code(self, peer: Peer, request: m.RedeemCode) -> Table:
        token, device = token_hash(request.token), peer.visitor.device
        redeemer = device_token(token, device)
        # A repeat must work after a restart too, when the code is forgotten and the seat has moved.
        for known in (token, redeemer):
            if seated_in := await self._store.read(partial(Store.game_with, token=known)):
                return await self._games.open(seated_in)
        await self._games.started()
        table = await self._games.open(self._codes.for_token(request.code, redeemer).game)
        code = self._codes.for_token(request.code, redeemer)  # again, since another may have been quicker
        index = seat_of_player(table.state, code.player)
        person = table.state.seats[index].person
        name = None if person is None else self._members.group.people.get(person)
        if person not in self._members.people_of(peer) and table.seat_with(token) is None:
            self._check_movable(code, table, index, name)
        code.redeemed_by = redeemer
        if name is not None and peer.visitor.role is Role.PERSON and device:
            await self._people.move(peer, name, code.approver, WayIn.SEAT_CODE)
            await self._give_token(table, code.player, redeemer)
        elif table.seat_with(token) is None:
            await self._move_token(table, code, token)
            if device and peer.visitor.is_guest and code.approver.is_member:
                await self._members.log.carry_out(g.Admit(self._members.promote(peer, WayIn.SEAT_CODE)))
        peer.visitor.has_only_code = False
        return table

    def _check_movable(self, code: SeatCode, table: Table, index: int, name: str | None) -> None:
        """`name` is that of the seat's person, if it has one."""
        consent = self._consent
        is_own = code.is_own or (name is not None and consent.is_own(code.approver, name))
        is_connected = index in table.audience.seated or (name is not None and consent.is_connected(name))
        if is_connected and not is_own:
            player = table.state.name_of(index)
            raise Refusal("seat_present", f"{player} is connected, so only {player} can move that seat.")

    async def _move_token(self, table: Table, code: SeatCode, token: bytes) -> None:
        if table.state.stage is Stage.OVER:  # its log is closed, but the seat still leads to the rematch
            await self._give_token(table, code.player, token)
            table.audience.unseat(code.player)
        else:
            # A token cannot be told from its device, so it never gets talk that some device may not read.
            is_own = code.is_own and code.player not in table.journal.milestones.moved_at
            await table.carry_out(
                Submission(c.MoveSeat(code.player, code.approver.name, is_own), token=token)
            )

    async def void_token(self, table: Table, player: int) -> None:
        """The seat's person is back, so whoever got a token for it by a code cannot take it again unseen."""
        if table.tokens.has_new_token(player):
            with suppress(Refusal):
                await self._give_token(table, player, NO_TOKEN)

    async def _give_token(self, table: Table, player: int, token: bytes) -> None:
        table.tokens.give(player, token)  # first, since a commit may land and yet seem to fail
        try:
            await self._store.commit(Write(table.state.game, token=(player, token)))
        except sqlite3.Error as error:
            raise cannot_save(error) from error
