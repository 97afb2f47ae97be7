"""A chain of attacks: its odds, and carrying it out as ordinary commands."""

from collections.abc import Awaitable, Callable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from attrs import frozen

from warlog.client.net.link import Link
from warlog.rules import commands as c
from warlog.rules.choices import Choices
from warlog.rules.errors import InputError
from warlog.rules.moves import battle_between
from warlog.rules.state import Phase, State, known

if TYPE_CHECKING:
    from warlog.odds import Odds


@frozen
class Question:
    """All that the odds of a path depend on, so that it can key a cache."""

    attackers: int
    defenders: tuple[int, ...]
    combat: str
    floor: int
    one_die: tuple[bool, ...]

    def answer(self) -> "Odds":
        from warlog.odds import campaign

        return campaign(
            self.attackers, self.defenders, combat=self.combat, floor=self.floor, one_die=self.one_die
        )


def question(state: State, path: Sequence[int], floor: int = 1) -> Question:
    """`path` starts with the source, and is all in sight."""
    owners, armies = [known(state.position.owners[t]) for t in path], state.position.armies_on
    battles = [battle_between(state, owners[0], defender) for defender in owners[1:]]
    return Question(
        armies(path[0]) - 1,
        tuple(map(armies, path[1:])),
        state.settings.combat.value,
        floor,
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
    for step in range(1, len(path)):
        if path[step] not in state.board.neighbours[path[step - 1]]:
            raise InputError(f"{names[step - 1]} does not border {names[step]}.")
        if path[step] not in next_steps(state, path[:step]):
            raise InputError(f"{names[step]} is on the attacker's side by then.")


async def launch(link: Link, path: Sequence[int], go_on: Callable[[], Awaitable[bool]]) -> str:
    """Blitz along the path, moving everything in, and say how it ended. The last move-in is left open."""
    seat = link.seat
    assert seat is not None
    for source, target in pairwise(path):
        here, there = (link.state.board.territories[t].name for t in (source, target))
        choices = Choices(link.state, seat)
        if choices.must_trade:
            return f"The campaign stopped in {here}: you must trade cards."
        if source != path[0] and (choices.phase is not Phase.ATTACK or not choices.spare(source)):
            return f"The campaign ran out in {here}."
        await link.submit(c.Blitz(source, target))
        if link.state.position.owners[target] != seat:
            return f"The campaign failed at {there}."
        if target == path[-1] or link.is_over:
            break
        if not await go_on() or not (allowed := Choices(link.state, seat).move_in):
            return f"The campaign stopped in {there}."
        await link.submit(c.MoveIn(allowed[-1]))
    return "The campaign succeeded."
