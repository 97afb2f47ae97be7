"""Someone at a device, doing what a screen would offer: getting in, sitting down, playing and answering."""

import asyncio
from contextlib import suppress

from tests.rules.tables import any_move
from tests.simulation.devices import Closed
from warlog.client.net.session import Credentials
from warlog.protocol import messages as m
from warlog.rules import commands as c
from warlog.rules.latecomers import seats_on_offer
from warlog.rules.settings import BotLevel
from warlog.rules.state import Stage

LOBBY_SECONDS = 12  # for which a host waits for the others
ATTENTION_SECONDS = 15  # after which someone looks whether there is another game to go to


def token_for(code):
    return f"the token for the code {code}"


class Visit:
    """It goes on until `stop`. Whenever its tab is refused, it starts again at the door."""

    def __init__(self, evening, name, device, code=""):
        self.evening, self.rng, self.name, self.device = evening, evening.rng, name, device
        self.front = self.table = None  # its tabs: one for the group, and one for a game
        self.person = None
        self._code, self._finished = code, set()
        self._task = evening.spawn(self._run())
        evening.visits.append(self)

    def stop(self):
        if self in self.evening.visits:
            self.evening.visits.remove(self)
            self._task.cancel()

    @property
    def state(self):
        """Of the game at which it is now, if it has caught up."""
        return self.table.session.state if self.table and self.table.session.status else None

    @property
    def seat(self):
        return self.state and self.state.seat_of(self.table.session.player)

    @property
    def is_playing(self):
        return self.seat is not None and self.state.stage is Stage.PLAYING

    @property
    def is_host(self):
        return self.seat is not None and self.table.session.status.is_host

    async def _run(self):
        while True:
            with suppress(Closed), self.device.open() as self.front:
                await self._say_who()
                while self._is_known():
                    await self._go_to_a_game()
            await asyncio.sleep(self.rng.uniform(2, 8))
            if self.evening.is_calm:
                await self.evening.show_invitation(self.device)

    def _is_known(self):
        self.front.check_open()
        return any(each.person == self.person for each in self.front.session.group.people)

    def _taps(self):
        is_double = self.rng.random() < 0.3
        self.evening.happened["double tap"] += is_double
        return 1 + is_double

    async def _say_who(self):
        front = self.front
        if self._code:
            await front.ask(m.RedeemCode, self._code, token_for(self._code), taps=self._taps())
            self._code = self.device.hello["code"] = ""
        reply = await front.ask(m.Introduce, self.name, taps=self._taps())
        while not isinstance(reply, m.Introduced):
            reply = await front.ask(m.ClaimName, self.name, taps=self._taps())
            if isinstance(reply, m.Refused):
                raise Closed(reply.code)
            if isinstance(reply, m.Asked):
                self.device.words = words = reply.words
                await front.until(lambda words=words: front.session.group.own_request != words)
                await asyncio.sleep(self.rng.uniform(0.1, 1))
        self.person = reply.person
        self.evening.people[self.name] = reply.person

    def _next_game(self):
        """With whether they have a seat in it."""
        group = self.front.session.group
        seats = [
            seat for seat in group.seats if seat.person == self.person and seat.game not in self._finished
        ]
        if seats:
            seat = self.rng.choice(seats)
            return seat.game, not seat.is_held
        is_wanted = group.tonight not in self._finished and not self.evening.is_calm
        return group.tonight if is_wanted else None, False

    async def _go_to_a_game(self):
        await self._answer_questions()
        game, has_seat = self._next_game()
        if game is not None:
            self.evening.games[game] = None
            has_seat = has_seat or await self.sit_down(game)
            own = Credentials(
                game, None, self.device.host_tokens.get(game), self.person if has_seat else None
            )
            try:
                with self.device.open(own) as self.table:
                    await self._stay()
            except Closed as closed:
                if closed.args == ("replaced",):  # they have gone over to that tab for a while
                    await self._idle(self.rng.randint(4, 12))
        await asyncio.sleep(1)

    async def sit_down(self, game):
        nonce = self.rng.randbytes(8)
        reply = await self.front.ask(m.JoinGame, game, "", self.name, nonce, self.person, taps=self._taps())
        return isinstance(reply, m.GameFound)

    async def _idle(self, seconds):
        for _ in range(seconds):
            await asyncio.sleep(1)
            await self._answer_questions()

    async def _answer_questions(self):
        evening, front = self.evening, self.front
        for request in front.session.group.requests:
            if (agree := evening.answer_to(request.words)) is not None and self.rng.random() < 0.7:
                await front.ask(m.AnswerRequest, request.words, request.asking, agree)
        for new in front.session.group.new_devices:
            await front.ask(m.AnswerNewDevice, new.number, new.name not in evening.impersonated)

    async def _stay(self):
        table, now = self.table, self.evening.universe.now
        came = now()
        while True:
            await self._answer_questions()
            await table.until(lambda: self.state)
            if self.state.stage is Stage.OVER:
                return await self._read_the_result()
            stays = self.evening.is_calm and self.seat is not None
            if self.seat is None and self.state.player_of(self.person):
                return None
            if now() - came > ATTENTION_SECONDS and not stays and self._next_game()[0] != self.state.game:
                return None
            if self.seat is None:
                await self._watch()
            elif command := self._command(now() - came):
                await table.submit(command)
                if not isinstance(command, c.Move):
                    await asyncio.sleep(0.5)
                continue
            await asyncio.sleep(self.rng.uniform(0.5, 1.5))

    async def _watch(self):
        state = self.state
        is_asking = any(request.person == self.person for request in state.seat_requests)
        if (offered := seats_on_offer(state)) and not is_asking and not self.evening.is_calm:
            await self.table.ask(m.AskForSeat, "", self.name, offered[0], self.person, taps=self._taps())

    async def _read_the_result(self):
        game, has_played = self.state.game, self.seat is not None
        await self.table.ask(m.Export, game)
        if has_played and not self.evening.is_calm:
            reply = await self.table.ask(m.Rematch, taps=self._taps())
            if isinstance(reply, m.GameFound):
                self.evening.happened["rematch"] += 1
                await self.sit_down(reply.game.game)
        self._finished.add(game)

    def _command(self, seconds_here):
        state, status, luck = self.state, self.table.session.status, self.rng.random()
        if status.host_vacancy and not status.is_host:
            return c.TakeHost(standing_in=status.host_vacancy is m.HostVacancy.STAND_IN)
        if status.is_host and (command := self._as_host(seconds_here)):
            return command
        if state.stage is Stage.LOBBY:
            return None
        if state.is_unattended:
            return c.Pause(False)
        if self.evening.is_calm:
            return any_move(state, self.rng) if state.to_move() == self.seat and not state.paused else None
        if luck < 0.12:
            other = (self.seat + self.rng.randrange(1, len(state.seats))) % len(state.seats)
            is_for_team = state.settings.teams and luck < 0.04
            return c.SayToTeam(f"go {luck}") if is_for_team else c.Whisper(other, f"psst {luck}")
        is_to_move = state.to_move() == self.seat and not state.paused
        return any_move(state, self.rng) if is_to_move and luck < 0.6 else None

    def _as_host(self, seconds_here):
        state, connected = self.state, self.table.session.status.connected
        if self.evening.is_calm:
            return self._to_end_the_game()
        if state.stage is Stage.LOBBY and seconds_here > LOBBY_SECONDS:
            free = [index for index, seat in enumerate(state.seats) if seat.is_open]
            if free and state.seats[free[0]].held:
                return c.ClearSeat(free[0])
            return c.AddBot(BotLevel.RANDOM) if free else None
        if state.seat_requests:
            return c.AnswerSeatRequest(state.seat_requests[0].player, True)
        if state.stage is Stage.PLAYING and self.rng.random() < 0.2:
            mover = state.position.turn
            if state.paused or self.rng.random() < 0.05:
                return c.Pause(not state.paused)
            if mover not in connected and not state.seats[mover].bot:
                return c.HandToBot(mover, BotLevel.RANDOM)
        return None

    def _to_end_the_game(self):
        """A stand-in, who may not abandon it, has it played out."""
        state, connected = self.state, self.table.session.status.connected
        if not state.acting_host or state.stage is Stage.LOBBY:
            return c.Abandon()
        if state.paused:
            return c.Pause(False)
        if state.final_round is None:
            return c.CallLastRound() if self.rng.random() < 0.7 else c.Abandon()
        away = [seat for seat in state.active_seats() if seat not in connected and not state.seats[seat].bot]
        return c.HandToBot(away[0], BotLevel.RANDOM) if away else None
