"""A seat's mission, or the capitals, as land that is still to be taken."""

from collections.abc import Sequence

from warlog.evaluation.tables import tables_for
from warlog.rules.goals import current_mission
from warlog.rules.state import State


class Objective:
    """It does not exist in a game for the whole world, nor while the mission or the capitals are hidden.

    The methods take `owners` as side ids, so that a teammate's capital counts as taken.
    """

    def __init__(self, state: State, seat: int) -> None:
        position = state.position
        self._tables, self._seat = tables_for(state.board, state.settings.combat), seat
        self._mission = current_mission(position, seat)
        self.capitals = [t for t in position.capitals if t is not None] if position.capitals_revealed else []
        self.exists = self._mission is not None or position.capitals_revealed
        for_land = self._mission if self._mission and self._mission.target is None else None
        self.territories = for_land.territories if for_land else 0
        self.garrison = for_land.armies if for_land and self.territories else 1
        with_continents = for_land and (for_land.continents or for_land.continent_count)
        self.any_land = 0 if with_continents else self.territories  # how much, if any land will do

    def targets(self, owners: Sequence[int], armies: Sequence[float]) -> list[int]:
        """The cheapest land to take that would meet the objective."""
        tables, seat, mission = self._tables, self._seat, self._mission
        if mission is None:
            return [capital for capital in self.capitals if owners[capital] != seat]
        if mission.target is not None:
            return [t for t, owner in enumerate(owners) if owner == mission.target]
        continents = list(mission.continents)
        if (more := mission.continent_count - len(continents)) > 0:
            costs = {
                index: sum(tables.conquest_cost(armies[t]) for t in members if owners[t] != seat)
                for index, members in enumerate(tables.members)
                if index not in continents
            }
            continents += sorted(costs, key=costs.__getitem__)[:more]
        wanted = [t for index in continents for t in tables.members[index] if owners[t] != seat]
        if (short := mission.territories - owners.count(seat) - len(wanted)) > 0:
            others = [t for t, owner in enumerate(owners) if owner != seat and t not in wanted]
            others.sort(key=lambda t: armies[t] - any(owners[n] == seat for n in tables.approaches[t]))
            wanted += others[:short]
        return wanted

    def below_garrison(self, owners: Sequence[int], armies: Sequence[float]) -> list[int]:
        """Own territories with fewer armies than the mission asks for, the strongest first."""
        if self.garrison == 1:
            return []
        own = sorted((t for t, owner in enumerate(owners) if owner == self._seat), key=lambda t: -armies[t])
        return [t for t in own[: self.territories] if armies[t] < self.garrison]

    def cost(self, owners: Sequence[int], armies: Sequence[float], extra: float) -> float:
        """The armies still needed, counting `extra` more for each conquest. It is 0 once all is done."""
        taking = sum(self._tables.conquest_cost(armies[t]) + extra for t in self.targets(owners, armies))
        return taking + sum(self.garrison - armies[t] for t in self.below_garrison(owners, armies))
