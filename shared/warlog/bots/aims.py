"""What wins the game in each mode, as land still to take."""

from collections.abc import Sequence

from warlog.bots.api import View
from warlog.bots.ground import Ground
from warlog.rules import commands as c
from warlog.rules.settings import Mode


class Aim:
    """A seat's mission, or the capitals. It asks for nothing in a game for the whole world.

    Its `owners` are flags, so that a teammate's capital counts as taken.
    """

    def __init__(self, view: View, ground: Ground) -> None:
        self._ground, self._seat, self._mission = ground, view.seat, view.mission
        self._capitals = [capital for capital in view.capitals if capital is not None]
        self.exists = view.settings.mode is not Mode.WORLD
        for_land = self._mission if self._mission and self._mission.target is None else None
        self.territories = for_land.territories if for_land else 0
        self.garrison = for_land.armies if for_land and self.territories else 1
        with_continents = for_land and (for_land.continents or for_land.continent_count)
        self.any_land = 0 if with_continents else self.territories  # how much, if any land will do

    def targets(self, owners: Sequence[int], armies: Sequence[float]) -> list[int]:
        """The cheapest land to take that would meet the aim."""
        ground, seat, mission = self._ground, self._seat, self._mission
        if mission is None:
            return [capital for capital in self._capitals if owners[capital] != seat]
        if mission.target is not None:
            return [t for t, owner in enumerate(owners) if owner == mission.target]
        continents = list(mission.continents)
        if (more := mission.continent_count - len(continents)) > 0:
            tolls = {
                index: sum(ground.toll(armies[t]) for t in members if owners[t] != seat)
                for index, members in enumerate(ground.members)
                if index not in continents
            }
            continents += sorted(tolls, key=tolls.__getitem__)[:more]
        wanted = [t for index in continents for t in ground.members[index] if owners[t] != seat]
        if (short := mission.territories - owners.count(seat) - len(wanted)) > 0:
            others = [t for t, owner in enumerate(owners) if owner != seat and t not in wanted]
            others.sort(key=lambda t: armies[t] - any(owners[n] == seat for n in ground.approaches[t]))
            wanted += others[:short]
        return wanted

    def bare(self, owners: Sequence[int], armies: Sequence[float]) -> list[int]:
        """Own territories that need more armies before the mission can be met, the least needy first."""
        if self.garrison == 1:
            return []
        own = sorted((t for t, owner in enumerate(owners) if owner == self._seat), key=lambda t: -armies[t])
        return [t for t in own[: self.territories] if armies[t] < self.garrison]

    def fill_garrison(self, view: View) -> c.Place | None:
        """Once there is land enough, all that is left to do is to man it."""
        bare = self.bare(view.owners, view.armies)
        if not bare or view.owners.count(self._seat) < self.territories:
            return None
        return c.Place(bare[0], min(view.choices.to_place, self.garrison - view.armies[bare[0]]))

    def keep_garrisons(self, view: View, moving: int) -> c.MoveIn:
        """A move in that, if it can, leaves both ends with the armies that the mission asks for."""
        allowed = view.choices.move_in
        moving = min(max(moving, self.garrison), allowed[-1] + 1 - self.garrison)
        return c.MoveIn(max(moving, allowed[0]))
