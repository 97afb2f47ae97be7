"""Who plays with whom. Without teams, each seat is a side of its own."""

from collections.abc import Sequence

from warlog.bots.api import View
from warlog.bots.simple import fortify_toward_border
from warlog.rules import commands as c
from warlog.rules.state import NEUTRAL, NOBODY


class Sides:
    """Each side flies the flag of one of its members, and this seat's side flies this seat's."""

    def __init__(self, view: View) -> None:
        self.seat, self.own = view.seat, view.team()
        self.has_teams = len(self.own) > 1
        self.flag = list(range(NOBODY + 1))  # by owner
        for owner in range(NEUTRAL if self.has_teams else 0):
            self.flag[owner] = self.seat if owner in self.own else view.team(owner)[0]
        self.rivals = [player for player in view.players if player not in self.own]
        self.rival_flags = list(dict.fromkeys(self.flag[rival] for rival in self.rivals))

    def flags(self, owners: Sequence[int]) -> Sequence[int]:
        """The board by side, on which a teammate's land looks like this seat's own."""
        return [self.flag[owner] for owner in owners] if self.has_teams else owners


def fortify_toward_front(view: View) -> c.Move:
    """Move the largest idle army up. If a teammate's land is in the way, hand it over to them."""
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
