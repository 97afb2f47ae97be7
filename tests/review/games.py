"""Finished games made to order."""

from functools import cache
from pathlib import Path

from attrs import evolve as replace

from tests.client.scenes import LAND, by_seat, people, scene
from warlog.bots import View
from warlog.bots.expert.bot import ExpertBot
from warlog.bots.match import play_match
from warlog.bots.roster import builtin
from warlog.log.record import Head
from warlog.log.replay_file import read_replay
from warlog.log.timeline import Timeline, playable
from warlog.maps import classic
from warlog.projections.review.game import review_game
from warlog.projections.review.turns import turns_of
from warlog.protocol.plan import Plan
from warlog.rules import commands as c
from warlog.rules.choices import Choices
from warlog.rules.dice import commit, secret_from_seed
from warlog.rules.lobby import plan_seats
from warlog.rules.settings import Mode, Settings, Setup
from warlog.rules.update import updated

REPLAYS = Path(__file__).parents[2] / "replays"
# Ann holds Africa, Bob South America and Cy Australia. The rest is mixed.
_EVEN = (
    "NAF 6 EGY 6 EAF 6 CON 1 SAF 1 MAD 1 SEU 2 WEU 2 MID 2 JPN 2 NWT 2 AFG 1 ALA 1 KAM 1",
    "BRA 6 VEN 6 PER 1 ARG 1 CAM 2 EUS 2 WUS 2 QUE 2 ONT 2 ALB 2 GRE 2 NEU 3 SCA 3 GBR 3",
    "INO 6 NGU 1 WAU 1 EAU 1 SIA 6 IND 3 CHI 2 MON 2 IRK 2 YAK 2 SIB 2 URA 2 UKR 3 ICE 3",
)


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

    def follow(self, script):
        """Seat 0 plays a turn such as "trade, place NAF, take NAF BRA, move CON NAF 5"."""
        for step in script.split(","):
            match step.split():
                case ["trade"]:
                    self.do(0, c.Trade(Choices(self.state, 0).sets[0]))
                case ["place", code]:
                    self.do(0, c.Place(LAND[code], self.state.position.to_place))
                case ["take", source, target]:
                    self.do(0, c.Blitz(LAND[source], LAND[target]))
                    if not self.state.outcome and (allowed := Choices(self.state, 0).move_in):
                        self.do(0, c.MoveIn(allowed[-1]))
                case ["move", source, target, armies]:
                    self.do(0, c.Fortify(LAND[source], LAND[target], int(armies)))
        return self.do(0, c.EndTurn()) if self.state.to_move() == 0 else self

    def first_turn(self):
        return next(turns_of(timeline_of(self.records)))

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
        return timeline_of(self.ended())


def with_position(plan, **changes):
    return replace(plan, position=updated(plan.position, **changes))


def staged(ann="", bob="", cy="", *, hands=(0, 0, 0), capitals="", sets_traded=0, **options):
    """Ann is to place in an even game of three, changed by the likes of `bob="EGY 12 NAF 1"`."""
    held = {}
    for seat, text in [*enumerate(_EVEN), *enumerate((ann, bob, cy))]:
        words = text.split()
        held |= {LAND[code]: (seat, int(n)) for code, n in zip(words[::2], words[1::2], strict=True)}
    owners, armies = zip(*(held[territory] for territory in range(len(LAND))), strict=True)
    plan = scene({}, names=("Ann", "Bob", "Cy"), **options)
    alike = [n for n, card in enumerate(plan.board.cards) if card.symbol is plan.board.cards[0].symbol]
    deck = iter(reversed(alike))  # so that any three are a set
    return with_position(
        plan,
        owners=owners,
        armies=armies,
        round=4,
        raised=sum(armies) + plan.position.to_place,
        hands=by_seat([tuple(next(deck) for _ in range(size)) for size in hands], ()),
        sets_traded=sets_traded,
        capitals=by_seat([LAND[code] for code in capitals.split()], None),
        capitals_revealed=bool(capitals),
    )


def in_last_turn(plan):
    """Seat 0's turn is the last of the game."""
    return with_position(replace(plan, settings=replace(plan.settings, max_rounds=4)), order=(1, 2, 0))


def blundered(name):
    """Seat 0 has 30 armies beside the one army on the last capital that it lacks, and sits still."""
    plan = scene(
        {"NAF": 30, "EAF": 2, "CON": 1}, {"SEU": 40, "EGY": 25}, names=(name, None), mode=Mode.CAPITAL
    )
    capitals = (LAND["CON"], LAND["BRA"], *[None] * 5)
    game = Game.from_scene(with_position(plan, capitals=capitals, capitals_revealed=True))
    return game.do(0, c.Place(LAND["EAF"], 3), c.EndTurn()).ended()


@cache
def match(seed, *levels, **options):
    played = play_match(
        classic(), Settings(setup=Setup.AUTO, **options), [*map(builtin, levels)], seed, record=True
    )
    return timeline_of(played.records)


@cache
def reviewed(name):
    """The timeline and the review of a bundled replay."""
    timeline = playable(read_replay(REPLAYS / f"{name}.warlog"))[1]
    return timeline, review_game(timeline)


def timeline_of(records):
    return Timeline(sealed.record for sealed in records)


def unseeded(number, names, winner, bots=(), time=None, **options):
    """A game that counts. After one round, the others resign in the order of their seats."""
    plan = Plan(classic(), Settings(setup=Setup.AUTO, **options), plan_seats(len(names), bots))
    game = Game(plan, names, number, 1_000 * number if time is None else time)
    return game.play_turn().pass_round().ended(winner)
