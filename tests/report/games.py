"""Games for the report's tests: played by bots, or staged event by event."""

from functools import cache

from attrs import frozen

from tests.rules.tables import RING, Table
from warlog.bots.match import play_match
from warlog.bots.simple import EasyBot
from warlog.rules import events as e
from warlog.rules.combat import Roll
from warlog.rules.settings import CombatMode, Settings, Setup
from warlog.rules.state import Conquest, Phase, Position, Seat


@frozen
class Entry:
    seq: int
    events: tuple


def match(seed, board=RING, combat="classic", players=3, max_rounds=None, names=()):
    settings = Settings(setup=Setup.AUTO, combat=CombatMode(combat), max_rounds=max_rounds)
    bots = [EasyBot() for _ in range(players)]
    return play_match(board, settings, bots, seed, record=True, names=names).records


@cache
def unruly(seed, combat="classic", people=3):
    """With undos, rewinds, chat and resignations."""
    table = Table(people, secret=seed, setup=Setup.AUTO, combat=CombatMode(combat))
    return table.start().play(seed, records=300, mischief=0.2)


class Staged(list):
    """Ann's turn in round 1 on the ring. She holds 0 to 2, Bob 3 and the South (4 to 7), and Cy the rest."""

    def __init__(self, armies=(), combat="classic"):
        counts = tuple(dict(armies).get(territory, 1) for territory in range(12))
        position = Position((0,) * 3 + (1,) * 5 + (2,) * 4, counts, round=1, phase=Phase.ATTACK)
        seats = tuple(Seat(name, colour, colour) for colour, name in enumerate(("Ann", "Bob", "Cy")))
        settings = Settings(combat=CombatMode(combat))
        self.add(e.GameCreated("staged", RING, settings, seats, b"", False, None, None, position))
        self.add(e.GameStarted((0, 1, 2)))

    def add(self, *events):
        self.append(Entry(len(self), events))
        return self

    def attack(self, source, target, *rolls, defender=1, moves_in=0):
        """Each roll is (attack dice, defence dice, attacker's losses, defender's losses)."""
        thrown = tuple(Roll(a, d, (6,) * a, (1,) * d, ours, theirs) for a, d, ours, theirs in rolls)
        attacked = e.Attacked(0, defender, source, target, thrown, None)
        if not moves_in:
            return self.add(attacked)
        self.add(attacked, e.Conquered(0, Conquest(source, target, 1)))
        return self.add(e.MovedIn(0, source, target, moves_in))
