"""People's devices on the bench. They come from other machines, so they meet the door."""

from tests.rules.tables import NAMES, RING
from tests.server.bench import Caller, Game, token_of
from tests.server.virtual import OWNER_KEY
from warlog.protocol import messages as m
from warlog.protocol.group import Role
from warlog.protocol.limits import PROTOCOL_VERSION
from warlog.rules import events as e
from warlog.rules.settings import BotLevel, Settings, Setup


class Screen(Caller):
    @property
    def group(self):
        self.bench.wait(0.3)
        return self.all(m.GroupStatus)[-1]

    @property
    def is_in(self):
        return bool(self.all(m.Welcome)) and not self.goodbye

    @property
    def whispers(self):
        return [x.text for shown in self.records for x in shown.events if isinstance(x, e.Whispered)]

    def answer(self, agree=True):
        (request,) = self.group.requests
        return self.ask(m.AnswerRequest, request.words, request.asking, agree)

    def listed(self, prefix=""):
        return [game.game for game in self.ask(m.ListGames, prefix).games]


class Device:
    def __init__(self, bench, label, **hello):
        self.bench, self.label, self.hello = bench, label, {"key": f"the key of {label:_<8}", **hello}
        self.person, self.screens = None, []

    def connect(self, role=Role.PERSON, address=None, **hello):
        screen = Screen(self.bench, address or self.label, is_own_machine=False)
        screen.send(m.Hello(PROTOCOL_VERSION, role=role, **self.hello | hello))
        self.screens.append(screen)
        return screen

    def scan(self, **hello):
        return self.connect(invitation=self.bench.hub.invitation(), **hello)

    def go_away(self):
        while self.screens:
            self.screens.pop().hang_up()

    def introduce(self, name):
        screen = self.scan()
        self.person = screen.ask(m.Introduce, name).person
        screen.hang_up()
        return self

    def claim(self, name, agreed_by=None):
        screen = self.scan()
        if agreed_by:
            assert isinstance(screen.ask(m.ClaimName, name), m.Asked)
            assert isinstance(agreed_by.answer(), m.Done)
        self.person = screen.ask(m.ClaimName, name).person
        screen.hang_up()
        return self

    def make_game(self, people=2, bots=0, starts_when_full=True, **settings):
        screen, token = self.connect(), token_of(next(self.bench.ids))
        settings = Settings(**{"setup": Setup.AUTO, "bot_delay_ms": 0} | settings)
        reply = screen.ask(
            m.NewGame, token, RING, settings, people, (BotLevel.EASY,) * bots, starts_when_full
        )
        screen.hang_up()
        return reply, token

    def join(self, game):
        screen = self.connect()
        reply = screen.ask(m.JoinGame, game, "", "", b"nonce", self.person)
        screen.hang_up()
        return reply

    def follow(self, game, host_token=None, *, seated=True, token=None, role=Role.PERSON):
        screen = self.connect(role)
        screen.reply = screen.ask(
            m.Follow, game, token, host_token, None, b"", self.person if seated else None
        )
        return screen

    def sit(self, game, host_token=None):
        assert isinstance(reply := self.join(game), m.GameFound), reply
        return self.follow(game, host_token)


def owner(bench):
    return Device(bench, "the owner", owner_key=OWNER_KEY)


class Evening(Game):
    """A game that Ann made on her phone. `players` are the screens, and `phones` the devices."""

    def __init__(self, bench, people=2, seated=None, names=NAMES, **options):
        self.bench = bench
        self.phones = [Device(bench, name).introduce(name) for name in names[: seated or people]]
        made, token = self.phones[0].make_game(people, **options)
        self.id = made.game.game
        self.players = [
            phone.sit(self.id, None if index else token) for index, phone in enumerate(self.phones)
        ]

    def reconnect(self):
        self.players = [phone.follow(self.id) for phone in self.phones]
