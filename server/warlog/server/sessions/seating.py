"""The requests by which people get a seat and return to it, and by which others watch."""

import hmac
from contextlib import suppress
from functools import partial

import structlog

from warlog.protocol import limits, messages as m
from warlog.protocol.group import Role
from warlog.rules import commands as c
from warlog.rules.errors import Refusal
from warlog.rules.names import free_name, name_key
from warlog.rules.state import Stage, State
from warlog.server.game.audience import Follower
from warlog.server.game.games import Games
from warlog.server.game.submission import Submission
from warlog.server.game.table import Table
from warlog.server.game.tokens import device_token, token_hash
from warlog.server.sessions.code_requests import CodeRequests
from warlog.server.sessions.members import Members
from warlog.server.sessions.peer import Peer
from warlog.server.sessions.people import People

logger = structlog.get_logger()


class Seating:
    def __init__(self, games: Games, members: Members, people: People, codes: CodeRequests) -> None:
        self._games, self._members, self._people, self._codes = games, members, people, codes

    async def join(self, peer: Peer, request: m.JoinGame) -> m.GameFound:
        table = await self._games.open(request.game)
        player = await self._seat(peer, table, request)
        index = table.state.seat_of(player)
        has_other_nonce = index is not None and table.state.seats[index].nonce != request.nonce
        return m.GameFound(request.id, table.summary(), has_other_nonce)

    async def _seat(self, peer: Peer, table: Table, request: m.JoinGame) -> int:
        """Returns their number as a player."""
        person = request.person
        self._members.check_serves(peer, person)
        token = token_hash(request.token) if person is None else None
        if (player := self._player_of(peer, table, request.token, person)) is not None:
            return player  # coming back needs no write, so it works with a full disk
        self._members.check_may_see(peer, table.state)
        name = self._name_at(table.state, peer, request.name, person)
        held = [table.state.seats[index] for index, _ in table.state.held_seats]
        is_held = any(seat.person is None and seat.name.casefold() == name.casefold() for seat in held)
        if is_held and (last_game := self._games.last_game_of(table)):
            last_game.wishes.check_name_is_free(name)
        if table.is_own and peer.visitor.is_owner:  # before the game can start, so that a seeded one repeats
            await self._name_host(table, person)
        check_talk_rate(table, peer)
        return await table.carry_out(Submission(c.Join(name, request.nonce, person), token=token))

    async def ask_for_seat(self, peer: Peer, request: m.AskForSeat) -> int:
        """Returns the asker's number as a player."""
        (table, follower), person = peer.followed(), request.person
        self._members.check_serves(peer, person)
        token = token_hash(request.token) if person is None else None
        if follower.player is not None:
            raise Refusal("not_spectator", "You have a seat in this game already.")
        if token and (asker := table.tokens.player_with(token)) is not None:
            return asker  # a repeat, answered even with a full disk
        check_talk_rate(table, peer)
        name = self._name_at(table.state, peer, request.name, person)
        return await table.carry_out(Submission(c.RequestSeat(name, request.seat, person), token=token))

    async def withdraw_request(self, peer: Peer, request: m.WithdrawSeatRequest) -> None:
        self._members.check_serves(peer, request.person)
        table = await self._games.open(request.game)
        self._members.check_may_see(peer, table.state)
        await table.carry_out(Submission(c.WithdrawRequest(request.person)))

    def _name_at(self, state: State, peer: Peer, typed: str, person: int | None) -> str:
        """A fork's seats keep the names that they had, whoever plays them."""
        if state.parent and any(s.is_open and s.name.casefold() == typed.casefold() for s in state.seats):
            return typed
        if person is None:
            return self._members.name_for(peer, typed, state.seats)
        seated = {name_key(seat.name) for seat in state.seats if not seat.is_open}
        return free_name(self._members.group.people[person], lambda name: name_key(name) in seated)

    async def follow(self, peer: Peer, request: m.Follow) -> None:
        """It sends its own reply, which must come before a goodbye to a connection that is replaced."""
        table, members = await self._games.open(request.game), self._members
        is_television = peer.visitor.role is Role.TELEVISION
        has_host_token = _has_host_token(table, request.host_token) and not is_television
        player = None
        if request.token is not None or request.person is not None:
            player = await self._return_to_seat(peer, table, request, has_host_token)
        elif not has_host_token:
            members.check_may_see(peer, table.state)
        _check_same_log(table, request)
        if peer.closing:  # it may have hung up while the game was loading
            return
        has_token = request.token is not None and table.seat_with(token_hash(request.token)) is not None
        person = self._person_in(peer, table, player)
        if has_token or table.state.stage is not Stage.OVER:
            members.attend(peer, request.game, person)
        logger.info("following", game=request.game, address=peer.address, player=player)
        peer.send(m.Following(request.id, player, person))
        follower = Follower(
            player,
            cursor=0 if request.seq is None else request.seq + 1,
            opened_at=peer.opened_at,
            wake=peer.wake,
            close=peer.close,
            can_rematch=partial(self._can_rematch, table),
            is_left_out=partial(self._is_left_out, table, player, members.people_of(peer)),
            has_host_token=has_host_token,
            is_owner=peer.visitor.is_owner and not is_television,
            is_television=is_television and player is None,
            is_shared_screen=peer.visitor.is_shared_screen,
            people=members.people_of(peer),
            person=person,
            talk_from=self._first_talk(peer, table, player, person),
        )
        peer.follow(table, follower)

    async def spectate(self, peer: Peer, game: str) -> Table:
        table = await self._games.open(game)
        self._members.check_may_see(peer, table.state)
        if table.state.stage is not Stage.OVER:
            self._members.attend(peer, game)
        if not peer.closing:
            peer.look_on(table)
        return table

    async def _return_to_seat(self, peer: Peer, table: Table, request: m.Follow, has_host_token: bool) -> int:
        """Returns the player, once the log and the tokens say who has come."""
        player = self._claimed_player(peer, table, request)
        await self._people.adopt_seat(peer, table, player)
        if self._player_with_token(peer, table, request.token) is None:  # so it came by its person
            await self._codes.void_token(table, player)
        if has_host_token:
            await self._name_host(table, self._person_in(peer, table, player))
        return self._claimed_player(peer, table, request)  # the seat may have gone during those writes

    def _claimed_player(self, peer: Peer, table: Table, request: m.Follow) -> int:
        if (player := self._player_of(peer, table, request.token, request.person)) is None:
            raise Refusal("unknown_token", "You have no seat in this game: it was moved or removed.")
        return player

    def _player_of(self, peer: Peer, table: Table, token: str | None, person: int | None) -> int | None:
        """By the device's person, or else by the token."""
        if person in self._members.people_of(peer) and (player := table.state.player_of(person)) is not None:
            return player
        return self._player_with_token(peer, table, token)

    def _player_with_token(self, peer: Peer, table: Table, token: str | None) -> int | None:
        """The token of someone who was removed is void."""
        state, own = table.state, self._members.people_of(peer)
        if token is None or (own and len(token) < limits.MIN_TOKEN_LENGTH):
            return None
        hashed = token_hash(token)
        if (index := table.seat_with(hashed)) is not None:
            seat = state.seats[index]
            return seat.player if seat.person is None or seat.person in self._members.group.people else None
        index = table.seat_with(device_token(hashed, peer.visitor.device))
        return state.seats[index].player if index is not None and state.seats[index].person in own else None

    def _person_in(self, peer: Peer, table: Table, player: int | None) -> int | None:
        """Whose seat that is, if the device serves them."""
        index = table.state.seat_of(player)
        person = None if index is None else table.state.seats[index].person
        return person if person in self._members.people_of(peer) else None

    def _first_talk(self, peer: Peer, table: Table, player: int | None, person: int | None) -> int:
        """A device that got the seat without its player's own consent reads no earlier private talk."""
        game, past, device = table.state.game, table.journal.milestones, self._members.device_of(peer)
        if table.state.stage is Stage.OVER and not self._members.has_attended(peer, game):
            return table.state.seq + 1
        if device and (binding := device.binding(person)):
            return max(binding.first_talk_in(game), past.moved_unbound_at.get(player, 0))
        return past.moved_at.get(player, 0)

    def _can_rematch(self, table: Table) -> bool:
        if table.rematch is None:
            return table.state.game not in self._members.group.removed_games
        rematch = self._games.tables.get(table.rematch)
        return rematch is not None and rematch.state.stage is not Stage.OVER

    def _is_left_out(self, table: Table, player: int | None, people: frozenset[int]) -> bool:
        """A seat that was no person's, as in a fork, is followed by its name or by the device's `people`."""
        rematch, index = self._games.tables.get(table.rematch or ""), table.state.seat_of(player)
        if rematch is None or index is None or rematch.state.stage is not Stage.PLAYING:
            return False
        old = table.state.seats[index]
        if old.person is not None:
            return rematch.state.player_of(old.person) is None
        return not any(seat.name == old.name or seat.person in people for seat in rematch.state.seats)

    async def _name_host(self, table: Table, person: int | None) -> None:
        if person is not None and table.state.host is None and table.state.stage is not Stage.OVER:
            with suppress(Refusal):
                await table.carry_out(Submission(c.NameHost(person, self._members.group.people[person])))


def _check_same_log(table: Table, request: m.Follow) -> None:
    hashes = table.journal.hashes
    if request.seq is not None and (request.seq >= len(hashes) or hashes[request.seq] != request.hash):
        raise Refusal("diverged", "The server's log is not the one you were shown. Join again to see it.")


def _has_host_token(table: Table, token: str | None) -> bool:
    """A game that was rebuilt from its log has no host's token any more, and its old host may follow it."""
    if token is None or not table.keys.host_hash:
        return False
    if not hmac.compare_digest(token_hash(token), table.keys.host_hash):
        raise Refusal("not_host", "That is not this game's host token.")
    return True


def check_talk_rate(table: Table, peer: Peer) -> None:
    """For every command that is not a move."""
    player = peer.following and peer.following[1].player
    if not table.may_talk(player or peer.address):
        raise Refusal("too_fast", f"Slow down: at most {limits.TALK_PER_SECOND} of those a second.")
