"""The last round before a round limit is a race for land, which the network judges badly."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from warlog.evaluation.simulator import FastPosition, Simulator
from warlog.odds.rolls import Floats

SPARE_ARMY = 0.5  # what an attack keeps in hand beyond its expected cost
BEATEN_ODDS = 0.01  # the most that a beaten side has, against the sides that are not


class RaceConstants(NamedTuple):
    """`tests/training/last_round.py` fits them."""

    gain: float  # the part of the race's conquests that is counted on
    armies: float  # in territories, for having all the armies, which attack better and break a tie
    spread: float  # in territories, with no conquest left to make
    spread_per_root: float  # and more for the square root of their number
    network: float  # the weight of the network's own answer


FITTED = RaceConstants(gain=1.04, armies=6.375, spread=2.179, spread_per_root=0.696, network=0.731)


class Race(NamedTuple):
    """By side."""

    land: Floats
    change: Floats  # if everyone who has yet to move takes the cheapest land that they can
    armies: Floats  # as a share of all
    conquests: int
    is_beaten: NDArray[np.bool_]  # it has no turn left, and the others' attacks cannot put it ahead


def race_for_land(simulator: Simulator, position: FastPosition, sides: Sequence[int]) -> Race:
    side_id, order = simulator.sides.side_id, simulator.state.position.order
    before = simulator.sides.side_ids(position.owners)
    owners = list(position.owners)
    armies = list(position.armies)
    reinforcements = simulator.reinforcements(position)
    movers = [player for player in order[order.index(position.players[0]) :] if player in position.players]
    conquests = sum(_take_cheapest(simulator, owners, armies, each, reinforcements[each]) for each in movers)
    land, after = (
        np.bincount(each, minlength=len(side_id))[[*sides]]
        for each in (before, simulator.sides.side_ids(owners))
    )
    held = np.bincount(before, position.armies, len(side_id))[[*sides]]
    moving, most_lost = {side_id[player] for player in movers}, 2 * conquests + 2  # with very good dice
    is_beaten = np.array([side not in moving for side in sides]) & (land < land.max() - most_lost)
    return Race(land.astype(float), (after - land).astype(float), held / held.sum(), conquests, is_beaten)


def _take_cheapest(
    simulator: Simulator, owners: list[int], armies: list[float], player: int, reserve: float
) -> int:
    """Plays one turn with average dice, and gives the number of its conquests."""
    tables, side_id = simulator.tables, simulator.sides.side_id
    own = [territory for territory, owner in enumerate(owners) if owner == player]

    def enemies(territory: int) -> list[int]:
        return [other for other in tables.neighbours[territory] if side_id[owners[other]] != side_id[player]]

    conquests = 0
    while True:
        attacks = []
        for source in own:
            for target in enemies(source) if reserve or armies[source] > 1 else ():
                cost = tables.conquest_cost(armies[target])
                if (needed := max(0.0, cost + SPARE_ARMY + 1 - armies[source])) <= reserve:
                    attacks.append((needed + cost / 2, source, target, cost, needed))
        if not attacks:
            return conquests
        _, source, target, cost, needed = min(attacks)
        owners[target], left, reserve = player, armies[source] + needed - cost, reserve - needed
        goes_on = bool(enemies(target)) and not simulator.has_trench
        armies[source], armies[target] = (1, left) if goes_on else (left, 1)
        conquests += 1
        if goes_on:
            own.append(target)


def last_round_chances(race: Race, by_network: Floats, constants: RaceConstants = FITTED) -> Floats:
    lead = race.land + constants.gain * race.change + constants.armies * race.armies
    spread = constants.spread + constants.spread_per_root * sqrt(race.conquests)
    scores = lead / spread + constants.network * np.log(by_network + 1e-4)
    odds = np.exp(scores - scores.max())
    odds[race.is_beaten] = np.minimum(odds[race.is_beaten], BEATEN_ODDS * odds[~race.is_beaten].sum())
    chances: Floats = odds / odds.sum()
    return chances
