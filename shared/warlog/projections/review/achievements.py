"""What a turn has achieved, for the reasons and the advice to name."""

from collections.abc import Sequence
from typing import NamedTuple

from warlog.bots.hard.goals import Purpose
from warlog.evaluation.simulator import SimulatedTurn, Simulator


class Achievement(NamedTuple):
    """They sort with the most important first."""

    purpose: Purpose
    rank: int
    subject: int  # a rival, a continent or a capital


def achievements(simulator: Simulator, owners: Sequence[int]) -> set[Achievement]:
    """Rivals who have no land, continents that the mover's side holds or no rival does, and capitals held."""
    sides, side_ids = simulator.sides, simulator.sides.side_ids(owners)
    held, cards = simulator.tables.continent_owners(side_ids), simulator.start.cards
    found = {
        Achievement(Purpose.ELIMINATE, -cards[rival], rival) for rival in sides.rivals if rival not in owners
    }
    for continent, bonus in enumerate(simulator.tables.bonus):
        if bonus > 0 and held.get(continent) == sides.seat:
            found.add(Achievement(Purpose.TAKE, -bonus, continent))
        if bonus > 0 and held.get(continent) not in sides.rival_side_ids:
            found.add(Achievement(Purpose.BREAK, -bonus, continent))
    capitals = simulator.objective.capitals
    return found | {
        Achievement(Purpose.CAPITAL, 0, each) for each in capitals if side_ids[each] == sides.seat
    }


def wins(turn: SimulatedTurn) -> bool:
    """At once, or on points as the turn ends."""
    simulator, end = turn.simulator, turn.end()
    return simulator.is_over(end) and set(simulator.leaders(end)) <= set(simulator.sides.own)
