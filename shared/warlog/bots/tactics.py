"""Single moves that `normal`, `hard` and `expert` choose in the same way."""

from warlog.bots.api import View
from warlog.bots.simple import fortify_toward_border
from warlog.evaluation.objectives import Objective
from warlog.rules import commands as c


def fill_garrison(view: View, objective: Objective) -> c.Place | None:
    """Once the seat has land enough for its mission, place the armies that each territory must have."""
    short = objective.below_garrison(view.owners, view.armies)
    if not short or view.owners.count(view.seat) < objective.territories:
        return None
    return c.Place(short[0], min(view.choices.to_place, objective.garrison - view.armies[short[0]]))


def move_in_keeping_garrisons(view: View, objective: Objective, moving: int) -> c.MoveIn:
    """If it can, it leaves both territories with the armies that the mission asks for."""
    allowed = view.choices.move_in
    moving = min(max(moving, objective.garrison), allowed[-1] + 1 - objective.garrison)
    return c.MoveIn(max(moving, allowed[0]))


def fortify_toward_front(view: View) -> c.Move:
    """Move the largest idle army toward an enemy, or onto a teammate's land if that is in the way."""
    move, side = fortify_toward_border(view), view.team()
    idle = [t for t in view.territories() if view.armies[t] > 1 and not view.enemies(t)]
    if isinstance(move, c.Fortify) or len(side) == 1 or not idle:
        return move
    source = max(idle, key=view.armies.__getitem__)
    nearest_first = [t for t, owner in enumerate(view.owners) if owner not in side]
    seen, within_reach = set(nearest_first), set(view.choices.destinations(source))
    for territory in nearest_first:
        if territory == source:
            break
        if territory in within_reach:
            return c.Fortify(source, territory, view.choices.spare(source))
        nearest_first += [t for t in view.board.approaches[territory] if t not in seen]
        seen.update(view.board.approaches[territory])
    return move
