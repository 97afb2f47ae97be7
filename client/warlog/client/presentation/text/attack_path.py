"""A chain of attacks, as the territories along it: where it can go, and what its odds depend on."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from attrs import frozen

from warlog.client.presentation.text import trench
from warlog.rules.errors import InputError
from warlog.rules.moves import battle_between
from warlog.rules.state import State, known

if TYPE_CHECKING:
    from warlog.odds import Odds


@frozen
class OddsQuery:
    """All that the odds of a path depend on, so that it can key a cache."""

    attackers: int
    defenders: tuple[int, ...]
    combat: str
    floor: int
    one_die: tuple[bool, ...]

    def solve(self) -> "Odds":
        from warlog.odds.limited import limited_campaign

        return limited_campaign(
            self.attackers, self.defenders, combat=self.combat, floor=self.floor, one_die=self.one_die
        )


def floor_for(state: State, source: int, limit: int | None) -> int:
    """Where a blitz stops if it may lose only `limit` armies."""
    return 1 if limit is None else max(1, state.position.armies_on(source) - limit)


def odds_query(state: State, path: Sequence[int], limit: int | None = None) -> OddsQuery:
    """`path` starts with the source, and is all in sight. `limit` is for the losses of the whole path."""
    owners, armies = [known(state.position.owners[t]) for t in path], state.position.armies_on
    battles = [battle_between(state, owners[0], defender) for defender in owners[1:]]
    return OddsQuery(
        armies(path[0]) - 1,
        tuple(map(armies, path[1:])),
        state.settings.combat.value,
        floor_for(state, path[0], limit),
        tuple(battle.one_die_defence for battle in battles),
    )


def next_steps(state: State, path: Sequence[int]) -> list[int]:
    """No path leads into the fog, where there are no odds to give."""
    owners, armies = state.position.owners, state.position.armies
    side = () if (owner := owners[path[0]]) is None else state.side_of(owner)
    in_sight = (t for t in state.board.neighbours[path[-1]] if armies[t] is not None)
    return [t for t in in_sight if owners[t] not in side and t not in path]


def check_path(state: State, path: Sequence[int]) -> None:
    names = [state.board.territories[territory].name for territory in path]
    for name, territory in zip(names, path, strict=True):
        if state.position.armies[territory] is None:
            raise InputError(f"{name} is in the fog, so its armies are not known.")
    if state.position.armies_on(path[0]) < 2:
        raise InputError(f"{names[0]} has too few armies to attack.")
    if path[0] in state.position.dug_in:
        raise InputError(trench.dug_in_text(state, path[:1]))
    if state.settings.trench and path[2:]:
        raise InputError(trench.NO_PATHS)
    for step in range(1, len(path)):
        if path[step] not in state.board.neighbours[path[step - 1]]:
            raise InputError(f"{names[step - 1]} does not border {names[step]}.")
        if path[step] not in next_steps(state, path[:step]):
            raise InputError(f"{names[step]} is on the attacker's side by then.")
        if not state.position.armies[path[step]]:
            raise InputError(f"{names[step]} has no armies on it yet.")
