"""What the rivals can do to the board that a turn leaves."""

from collections.abc import Container
from typing import NamedTuple

from warlog.evaluation.simulator import FastPosition, SimulatedTurn, Simulator
from warlog.evaluation.survey import CARRY_OVER, Survey

MOST_STEPS = 3


class Threat(NamedTuple):
    strength: float  # the armies that it would have left, a failure counting as none
    chance: float  # of taking the territory, with its player's reinforcements
    chance_alone: float  # without them
    source: int
    steps: int


def main_threat(
    simulator: Simulator, position: FastPosition, territory: int, in_sight: Container[int]
) -> Threat | None:
    """The rival army that would take a territory with the most to spare, from up to `MOST_STEPS` away."""
    tables, side_id, owners = simulator.tables, simulator.sides.side_id, position.owners
    armies, coming, threats = [round(n) for n in position.armies], simulator.reinforcements(position), []
    paths: list[tuple[int, ...]] = [(territory,)]
    for steps in range(1, (1 if simulator.has_trench else MOST_STEPS) + 1):
        paths = [(t, *path) for path in paths for t in tables.approaches[path[0]] if t not in path]
        for source, *way in paths:
            owner, defenders = owners[source], tuple(armies[t] for t in way)
            is_rival = owner in coming and side_id[owner] != side_id[owners[territory]]
            if is_rival and source in in_sight and all(side_id[owners[t]] != side_id[owner] for t in way):
                chance, left, _ = tables.path_odds(armies[source] - 1 + round(coming[owner]), defenders)
                alone = tables.path_odds(armies[source] - 1, defenders).chance
                threats.append(Threat(chance * left, chance, alone, source, steps))
    return max(threats, default=None)


def places_to_guard(turn: SimulatedTurn, most: int) -> list[int]:
    """The mover's capital and continent borders that are in most danger, then their front armies."""
    simulator, end, seat = turn.simulator, turn.end(), turn.seat
    survey = Survey(simulator, end.owners, end.armies)
    danger = survey.outlook(simulator.reinforcements(end), CARRY_OVER, seat).loss_chances
    capital = simulator.state.position.capitals[seat]
    borders = simulator.tables.continent_borders(survey.side_ids, seat)
    weak = [t for t, owner in enumerate(end.owners) if owner == seat and t in (capital, *borders)]
    weak = sorted((t for t in weak if danger[t] > 0.3), key=lambda t: (t != capital, -danger[t]))
    front = sorted((t for t in survey.front if end.owners[t] == seat), key=lambda t: -end.armies[t])
    return list(dict.fromkeys([*weak[: most - 1], *front]))[:most]
