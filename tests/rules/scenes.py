"""Given a position on the classic board, when a command comes, then these events or this refusal."""

import pytest
from attrs import evolve as replace

from tests.rules.tables import NAMES
from warlog.maps import classic
from warlog.rules import events as e
from warlog.rules.board import Symbol
from warlog.rules.decide import decide
from warlog.rules.dice import Purpose
from warlog.rules.errors import Refusal
from warlog.rules.fold import apply_untrusted
from warlog.rules.settings import Settings
from warlog.rules.state import Parent, Phase, Position, Seat, places_by_seat

BOARD = classic()
AT = {territory.name: index for index, territory in enumerate(BOARD.territories)}
ANN, BOB, CY, DI = range(4)
PERU, BRAZIL, VENEZUELA, ARGENTINA = AT["Peru"], AT["Brazil"], AT["Venezuela"], AT["Argentina"]
EGYPT, NORTH_AFRICA, JAPAN, ICELAND = AT["Egypt"], AT["North Africa"], AT["Japan"], AT["Iceland"]
HOMES = (JAPAN, ICELAND, AT["Madagascar"], AT["Alaska"], AT["Siam"], AT["Yakutsk"])
SECRET = b"the secret"

# Cards by symbol. None of them shows a territory that Ann holds in the usual scenes.
_ELSEWHERE = set(range(len(AT))) - {PERU, BRAZIL, VENEZUELA, ARGENTINA, NORTH_AFRICA, EGYPT}
INF, CAV, ART, WILD = (
    [
        n
        for n, card in enumerate(BOARD.cards)
        if card.symbol is symbol and card.territory in {*_ELSEWHERE, None}
    ]
    for symbol in Symbol
)


def card_of(territory):
    return next(n for n, card in enumerate(BOARD.cards) if card.territory == territory)


def continent(name):
    return next(n for n, found in enumerate(BOARD.continents) if found.name == name)


def holding(seat, *continents, armies=1):
    return {t: (seat, armies) for name in continents for t in BOARD.members[continent(name)]}


def by_seat(values, otherwise, players=3):
    return tuple(values.get(seat, otherwise) for seat in range(places_by_seat(players)))


class LoadedDice:
    """Rolls the given faces, and draws the first of anything else."""

    def __init__(self, faces=()):
        self.faces = list(faces)
        self.counters = []

    def draw(self, purpose, counter, sides):
        self.counters.append(counter)
        return self.faces.pop(0) - 1 if purpose is Purpose.ROLL else 0

    def reveal(self):
        return SECRET


class given:
    """Ann is to move. `land` gives (owner, armies); those from Cy on have their `HOMES`, and Bob the rest."""

    def __init__(self, land, *, players=3, hands=None, missions=None, board=BOARD, rules=None, **fields):
        homes = {home: (seat, 1) for seat, home in zip(range(CY, players), HOMES, strict=False)}
        land = homes | land
        owners, armies = zip(*(land.get(t, (BOB, 1)) for t in range(len(AT))), strict=True)
        to_place = fields.get("to_place", 0)
        defaults = {"round": 1, "phase": Phase.REINFORCE if to_place else Phase.ATTACK}
        defaults |= dict.fromkeys(("eliminated_by", "capitals"), by_seat({}, None, players))
        position = Position(
            owners,
            armies,
            order=tuple(range(players)),
            reserves=by_seat({fields.get("turn", ANN): to_place}, 0, players),
            hands=tuple(map(tuple, by_seat(hands or {}, (), players))),
            missions=by_seat(missions or {}, None, players),
            raised=sum(armies) + to_place,
            **defaults | fields,
        )
        settings, parent = Settings(**rules or {}), Parent("parent", bytes(32), 0)
        teams = [settings.teams and seat % settings.teams for seat in range(players)]
        seats = tuple(Seat(NAMES[seat], seat, player=100 + seat, team=teams[seat]) for seat in range(players))
        created = e.GameCreated("game", board, settings, seats, bytes(32), True, None, parent, position)
        self.state = apply_untrusted(apply_untrusted(None, [created]), [e.GameStarted(position.order)])

    @property
    def position(self):
        return self.state.position

    def when(self, command, by=ANN, dice=()):
        """The events, which must use up the dice and keep every invariant."""
        self.dice = LoadedDice(dice)
        events = decide(self.state, by, command, self.dice)
        assert not self.dice.faces, "some dice were not rolled"
        self.state = apply_untrusted(self.state, events)
        return list(events)

    def refusal(self, command, by=ANN):
        with pytest.raises(Refusal) as caught:
            decide(self.state, by, command, LoadedDice())
        return caught.value

    def refuses(self, command, by=ANN):
        return self.refusal(command, by).code

    def outcome(self):
        return self.state.outcome and (self.state.outcome.winner, self.state.outcome.ending)


def with_bonus(name, bonus):
    continents = tuple(replace(c, bonus=bonus) if c.name == name else c for c in BOARD.continents)
    return replace(BOARD, continents=continents)


def only(kind, events):
    [event] = [event for event in events if isinstance(event, kind)]
    return event


def kinds(events):
    return [type(event) for event in events]
