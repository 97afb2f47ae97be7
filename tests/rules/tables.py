"""Games for tests: a real table that writes a log, and a player that tries everything."""

from contextlib import suppress
from functools import reduce
from random import Random

from warlog.log.chain import Log
from warlog.log.record import Head
from warlog.rules import commands as c
from warlog.rules.board import Board, Card, Continent, Mission, Symbol, Territory
from warlog.rules.choices import Choices
from warlog.rules.dice import commit, secret_from_seed
from warlog.rules.errors import Refusal
from warlog.rules.fold import apply
from warlog.rules.lobby import plan_seats
from warlog.rules.settings import BotLevel, Deal, Settings
from warlog.rules.state import Stage

NAMES = ("Ann", "Bob", "Cy", "Di", "Eve", "Flo", "Gus", "Hal")


def ring(size=12):
    """A small map on which games end soon. Its last border, across the middle, is one-way."""
    territories = tuple(
        Territory(
            f"Land {t}",
            f"L{t}",
            3 * t // size,
            ((t - 1) % size, (t + 1) % size) + ((size // 2,) if t == 0 else ()),
        )
        for t in range(size)
    )
    cards = (*(Card(list(Symbol)[t % 3], t) for t in range(size)), Card(Symbol.WILD), Card(Symbol.WILD))
    missions = (
        Mission((0, 1)),
        Mission((2,), continent_count=2),
        Mission(territories=size * 2 // 3, armies=2),
        *(Mission(territories=size * 3 // 4, target=seat) for seat in range(8)),
    )
    continents = (Continent("North", 2), Continent("South", 0), Continent("Swamp", -2))
    return Board("Ring", continents, territories, cards, missions)


RING = ring()


def house_rules(rng):
    return {"deal": rng.choice(list(Deal)), "card_cap": rng.choice([None, 5]), "trench": rng.random() < 0.4}


def nonce_of(name):
    return f"nonce of {name}".encode()


class Table:
    """A game in its lobby. `states[n]` is the state after record n."""

    def __init__(self, people=3, bots=0, board=RING, secret=0, fork=None, seed=None, **settings):
        self.head = Head(secret_from_seed(secret))
        self.records, self.states = [], []
        commitment = commit(self.head.secret)
        if fork:
            parts = fork.board, fork.settings, fork.seats
            create = c.Create("fork", *parts, commitment, parent=fork.parent, position=fork.position)
        else:
            seats = plan_seats(people, [BotLevel.EASY] * bots)
            create = c.Create("game", board, Settings(**settings), seats, commitment, seed=seed)
        self.do(None, create)

    @property
    def state(self):
        return self.head.state

    @property
    def log(self):
        return Log(tuple(self.records))

    def do(self, seat, command):
        seq = len(self.records)
        sealed, self.head = self.head.append(seat, command, f"id-{seq}", time=1_700_000_000_000 + seq)
        self.records.append(sealed)
        self.states.append(self.state)
        return sealed.record.events

    def shown(self, viewer):
        """The records as this viewer is sent them."""
        moments = zip(self.records, [None, *self.states], self.states, strict=False)
        return tuple(sealed.redacted_for(viewer, before, after) for sealed, before, after in moments)

    def join(self, name):
        return self.do(None, c.Join(name, nonce_of(name)))

    def start(self):
        for index, seat in enumerate(self.state.seats):
            if seat.is_open:
                self.join(NAMES[index])
        self.do(None, c.Start())
        return self

    def play(self, seed=0, records=600, mischief=0.0, interrupt=None):
        """Play at random to the end, abandoning a game that outlasts `records`."""
        rng = Random(seed)
        while self.state.stage is not Stage.OVER:
            if len(self.records) >= records:
                self.do(None, c.Abandon())
            elif rng.random() < mischief or self.state.paused:
                with suppress(Refusal):
                    self.do(*(interrupt or interruption)(self.state, rng))
            else:
                self.do(self.state.position.turn, any_move(self.state, rng))
        return self


def any_move(state, rng):
    """One of the moves that `Choices` offers. Attacks are the likeliest, so that games get somewhere."""
    choices = Choices(state, state.position.turn)
    moves = []
    if choices.claims:
        moves += [c.Claim(rng.choice(choices.claims))]
    if choices.capitals:
        moves += [c.ChooseCapital(rng.choice(choices.capitals))]
    if choices.sets:
        moves += [c.Trade(rng.choice(choices.sets))] * 5
    if choices.placements:
        territory = rng.choice(choices.placements)
        moves += [c.Place(territory, rng.randint(1, choices.to_place)), choices.passive()] * 3
    if choices.move_in:
        moves += [c.MoveIn(rng.choice(choices.move_in)), c.MoveIn(choices.move_in[-1])] * 3
    if choices.attacks:
        source = max(choices.attacks, key=lambda source: choices.spare(source) * rng.random())
        target = rng.choice(choices.attacks[source])
        moves += [c.Blitz(source, target)] * 9
        moves += [c.Blitz(source, target, rng.randint(1, choices.spare(source)))] * 2
        moves += [c.Attack(source, target, rng.randint(1, choices.most_dice(source)))] * 2
    if choices.fortify_sources:
        source = rng.choice(choices.fortify_sources)
        target = rng.choice(choices.destinations(source))
        moves += [c.Fortify(source, target, rng.randint(1, choices.spare(source)))]
    if choices.may_end_attacks:
        moves += [c.EndAttacks()]
    if choices.may_end_turn:
        moves += [c.EndTurn()]
    assert moves, "the player to move has no way forward"
    return rng.choice([*moves, c.Undo()] if choices.may_undo else moves)


def interruption(state, rng):
    """Something other than a move, as (seat, command). The rules may refuse it."""
    seat = rng.randrange(len(state.seats))
    if rng.random() < 0.04:
        return rng.choice([seat, state.position.turn]), c.Resign()
    if state.rewind_votes and rng.random() < 0.7:
        return seat, c.AnswerRewind(rng.random() < 0.9)
    return rng.choice(
        [
            *[(state.position.turn, c.AskRewind())] * 3,
            (seat, c.Say("Good luck")),
            (seat, c.SetDefence(rng.random() < 0.5)),
            (None, c.SpectatorSay("Sam", "Look at that")),
            (None, c.Pause(not state.paused)),
            (None, c.HandToBot(seat, BotLevel.EASY)),
            (None, c.HandToBot(seat, BotLevel.EASY)),
            (None, c.TakeBack(seat)),
            (None, c.TimeOut()),
        ]
    )


def fold(records):
    """The state after a whole log, given as the events of each record."""
    return reduce(apply, records, None)


def later_interruption(state, rng):
    """The same, or a whisper, team chat, a last round or a request for a seat."""
    seat, other = rng.randrange(len(state.seats)), rng.randrange(len(state.seats))
    if state.seat_requests and rng.random() < 0.4:
        return None, c.AnswerSeatRequest(rng.choice(state.seat_requests).player, rng.random() < 0.7)
    if rng.random() < 0.015:
        return None, c.CallLastRound()
    return rng.choice(
        [
            *[interruption(state, rng)] * 4,
            (seat, c.Whisper(other, "A truce?")),
            (seat, c.SayToTeam("Go north")),
            (None, c.RequestSeat("Zoe", other)),
            (None, c.GiveHints(seat, not state.seats[seat].hints)),
        ]
    )
