"""Finished games made to order."""

from attrs import evolve as replace

from tests.client.scenes import LAND, people, scene
from warlog.bots import View
from warlog.bots.expert.bot import ExpertBot
from warlog.log.record import Head
from warlog.log.timeline import Timeline
from warlog.maps import classic
from warlog.protocol.plan import Plan
from warlog.rules import commands as c
from warlog.rules.choices import Choices
from warlog.rules.dice import commit, secret_from_seed
from warlog.rules.lobby import plan_seats
from warlog.rules.settings import Mode, Settings, Setup
from warlog.rules.update import updated


class Game:
    def __init__(self, plan, names, seed=1, time=0):
        self.head, self.records, self.time = Head(secret_from_seed(seed)), [], time
        self.do(None, plan.command(f"game{seed}", commit(self.head.secret)))
        self.do(None, *(c.Join(name, b"") for name in names), c.Start())

    @classmethod
    def from_scene(cls, plan, seed=1):
        return cls(replace(plan, seed=seed), people(plan), seed)

    @property
    def state(self):
        return self.head.state

    def do(self, seat, *commands):
        for command in commands:
            sealed, self.head = self.head.append(seat, command, f"id{len(self.records)}", self.time)
            self.records.append(sealed)
        return self

    def play_turn(self):
        """As `expert` would."""
        seat, turn, bot = self.state.position.turn, self.state.turns, ExpertBot()
        while self.state.turns == turn and not self.state.outcome:
            self.do(seat, bot.choose(View(self.state, seat, None)))
        return self

    def pass_round(self):
        """Nobody attacks in the rest of it."""
        round_ = self.state.position.round
        while self.state.position.round == round_:
            self.do(self.state.position.turn, Choices(self.state, self.state.position.turn).passive())
        return self

    def ended(self, winner=1):
        for seat in self.state.active_seats():
            if seat not in self.state.side_of(winner) and not self.state.outcome:
                self.do(seat, c.Resign())
        return self.records

    def timeline(self):
        return Timeline(sealed.record for sealed in self.ended())


def with_position(plan, **changes):
    return replace(plan, position=updated(plan.position, **changes))


def blundered(name):
    """Seat 0 has 30 armies beside the one army on the last capital that it lacks, and sits still."""
    plan = scene(
        {"NAF": 30, "EAF": 2, "CON": 1}, {"SEU": 40, "EGY": 25}, names=(name, None), mode=Mode.CAPITAL
    )
    capitals = (LAND["CON"], LAND["BRA"], *[None] * 5)
    game = Game.from_scene(with_position(plan, capitals=capitals, capitals_revealed=True))
    return game.do(0, c.Place(LAND["EAF"], 3), c.EndTurn()).ended()


def unseeded(number, names, winner, bots=(), time=None, **options):
    """A game that counts. After one round, the others resign in the order of their seats."""
    plan = Plan(classic(), Settings(setup=Setup.AUTO, **options), plan_seats(len(names), bots))
    game = Game(plan, names, number, 1_000 * number if time is None else time)
    return game.play_turn().pass_round().ended(winner)
