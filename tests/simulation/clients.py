"""People at real `Session`s. They reconnect, crash and start afresh, and note all that they are told."""

from itertools import count

from tests.rules.tables import any_move
from tests.simulation.world import Wire
from warlog.client.net.session import RETRYABLE_CODES, Credentials, Interrupted, Session
from warlog.protocol import messages as m
from warlog.rules import commands as c
from warlog.rules.errors import Refusal
from warlog.rules.settings import BotLevel
from warlog.rules.state import Stage
from warlog.rules.table_commands import awaited_voters


class Client:
    def __init__(self, universe, name, party):
        self.universe, self.rng, self.name, self.party = universe, universe.rng, name, party
        self.token = self.rng.randbytes(12).hex()
        self.connections = []
        self.submitted = {}
        self.acknowledged = {}
        self.gave_up = None
        self.wire = None
        self._runs = count()
        self._start(None)
        universe.after(self.rng.random(), self._beat)

    @property
    def sent_to_us(self):
        """Every frame that the server let out, whether or not it arrived."""
        sent = (each for connection in self.connections for each in connection.sent)
        return [frame for _, frame in sorted(sent, key=lambda each: each[0])]

    def errand(self, request_id):
        """The request that gets this client into the game, if it needs one."""

    def credentials(self):
        return Credentials(self.party.game)

    def choose(self, state):
        if self.rng.random() < 0.05:
            return c.SpectatorSay(self.name, f"for spectators only {self.rng.random()}")
        return None

    def hear(self, wire, frame):
        if wire is self.wire:
            self._guarded(lambda: self._receive(frame))

    def _receive(self, frame):
        if frame is None:
            raise Interrupted("The server hung up.")
        self.session.receive(frame, self.universe.now())
        if self.session.state and self.session.state.to_move() == self._seat() is not None:
            self._act()

    def _start(self, credentials):
        self._hang_up()
        self.session = Session(f"{self.name}{next(self._runs)}", credentials=credentials)
        self.waiting = 0

    def _hang_up(self):
        if self.wire:
            self.wire.to_server(None)
            self.session.closed()
        self.wire = None

    def _beat(self):
        universe = self.universe
        universe.after(self.rng.uniform(0.3, 0.9), self._beat)
        if self.gave_up:
            return
        if universe.befalls("client crash", 0.3):
            self._start(self.session.credentials)
        elif universe.befalls("cut connection"):
            self._hang_up()
        elif self.wire:
            self._guarded(lambda: (self.session.check(universe.now()), self._act()))
        elif universe.server:
            self.wire = Wire(universe, self, self.name, is_own_machine=True)
            self.connections.append(self.wire.connection)
            self._guarded(lambda: self.session.opened(universe.now()))

    def _guarded(self, step):
        try:
            step()
        except Interrupted:
            self._hang_up()
        except Refusal as refusal:
            self.gave_up = refusal
        for frame in self.session.take_outgoing() if self.wire else ():
            self.wire.to_server(frame)

    def _seat(self):
        return self.session.state.seat_of(self.session.player)

    def _act(self):
        session = self.session
        if session.credentials is None:
            self._get_in()
        elif session.state and (not self.waiting or self.rng.random() < 0.05):
            if self.party.has_extras and not self.party.calm and self.rng.random() < 0.05:
                self._pry()
            command = self.party.command_of(self, session.state)
            if command:
                self._submit(command)

    def _pry(self):
        def answered(_):
            self.waiting -= 1

        self.waiting += 1
        request = self.rng.choice([m.ListGames, lambda request_id: m.Export(request_id, self.party.game)])
        self.session.ask(request, answered, self.universe.now())

    def _get_in(self):
        if self.waiting or not (self.party.game or isinstance(self, Host)):
            return
        if self.errand("") is None:
            self._start(self.credentials())
            return

        def answered(reply):
            self.waiting -= 1
            if isinstance(reply, m.GameFound):
                self.party.game = reply.game.game
                self._start(self.credentials())
            elif reply.code not in RETRYABLE_CODES:
                self.gave_up = reply

        self.waiting += 1
        self.session.ask(self.errand, answered, self.universe.now())

    def _submit(self, command):
        def build(request_id):
            self.submitted[request_id] = m.Submit(request_id, self.session.state.seq, command)
            return self.submitted[request_id]

        def answered(reply):
            self.waiting -= 1
            if isinstance(reply, m.Committed):
                self.acknowledged[reply.id] = reply.seq

        self.waiting += 1
        self.session.ask(build, answered, self.universe.now())


class Player(Client):
    def errand(self, request_id):
        return m.JoinGame(request_id, self.party.game, self.token, self.name, self.name.encode())

    def credentials(self):
        return Credentials(self.party.game, self.token)

    def choose(self, state):
        luck, seat = self.rng.random(), self._seat()
        if seat is None or luck < 0.03:
            return c.Say(f"hello {luck}")
        if self.party.has_extras and luck < 0.1:
            other = self.rng.randrange(len(state.seats))
            return self.rng.choice([c.Whisper(other, f"psst {luck}"), c.SayToTeam(f"go {luck}")])
        if self.party.has_extras and luck < 0.2 and state.to_move() == seat:
            return c.Place(self.rng.randrange(len(state.position.owners)), 1)  # to hear whose it is
        if state.settings.teams and state.position.hands[seat] and luck > 0.9:
            return c.Resign()  # so that cards pass on
        if seat in awaited_voters(state):
            return c.AnswerRewind(luck < 0.8)
        if state.to_move() != seat:
            return None
        return c.AskRewind() if luck > 0.97 else c.Resign() if luck < 0.032 else any_move(state, self.rng)


class LateFriend(Client):
    """Watches, and asks for the first bot's seat. Once it is given, a `Player` with that token comes in."""

    player = None

    def choose(self, state):
        bots = [index for index, seat in enumerate(state.seats) if seat.bot and seat.player is None]
        if self.player is None and bots and state.turns > 1 and not self.waiting:
            self.waiting += 1
            self.session.ask(
                lambda id_: m.AskForSeat(id_, self.token, "Zoe", bots[0]), self._asked, self.universe.now()
            )
        elif state.seat_of(self.player) is not None and all(x.name != "Zoe" for x in self.party.clients):
            self.party.clients.append(zoe := Player(self.universe, "Zoe", self.party))
            zoe.token = self.token

    def _asked(self, reply):
        self.waiting -= 1
        self.player = reply.seq if isinstance(reply, m.Committed) else None


class Host(Client):
    def errand(self, request_id):
        party = self.party
        return m.NewGame(request_id, self.token, party.board, party.settings, party.people, party.bots)

    def credentials(self):
        return Credentials(self.party.game, None, self.token)

    def choose(self, state):
        luck = self.rng.random()
        if state.stage is not Stage.PLAYING:
            return None
        if state.paused or luck < 0.02:
            return c.Pause(not state.paused)
        if state.seat_requests:
            return c.AnswerSeatRequest(state.seat_requests[0].player, luck < 0.9)
        if self.party.has_extras and luck < 0.03:
            return c.CallLastRound()
        if self.party.has_extras and luck > 0.97:
            return c.GiveHints(0, not state.seats[0].hints)
        away = self.session.status and state.position.turn not in self.session.status.connected
        return c.HandToBot(state.position.turn, BotLevel.EASY) if away and luck < 0.3 else None
