"""Where to settle: the choice of a continent, and the moves before the first round."""

from warlog.bots.api import View
from warlog.bots.ground import Ground
from warlog.bots.sides import Sides
from warlog.rules import commands as c
from warlog.rules.state import NOBODY


def next_continent(view: View, ground: Ground) -> int | None:
    """The continent not yet held that pays most for the armies it would take to win and to guard."""
    owners, armies, seat, side = view.owners, view.armies, view.seat, view.team()
    merits = {}
    for index, members in enumerate(ground.members):
        wanted = [t for t in members if owners[t] not in side]
        near = {n for t in wanted for n in ground.approaches[t] if owners[n] == seat}
        if ground.bonus[index] > 0 and (near or any(owners[t] == NOBODY for t in wanted)):
            toll = sum(ground.toll(armies[t]) * (1 if armies[t] else 0.7) for t in wanted)
            cost = max(toll - 0.7 * sum(armies[t] - 1 for t in near), toll / 3) + 2 * len(ground.gates[index])
            merits[index] = (ground.bonus[index] + 2) / (cost + 1) ** 1.5
    return max(merits, key=merits.__getitem__, default=None)


def wanted_land(view: View, ground: Ground, continent: int | None) -> list[int]:
    members = () if continent is None else ground.members[continent]
    return [t for t in members if view.owners[t] not in view.team()]


def staging_post(view: View, ground: Ground, wanted: list[int]) -> int:
    """The territory from which to go for this land: a strong one that is next to it, or nearest.

    It is a teammate's if they stand between this seat and that land.
    """
    owners, side = view.owners, view.team()
    ring = set(wanted) or {t for t, owner in enumerate(owners) if owner not in side}
    seen = set(ring)
    while not any(owners[n] in side for t in ring for n in ground.approaches[t]):
        ring = {n for t in ring for n in ground.approaches[t]} - seen
        seen |= ring
    posts = sorted({n for t in ring for n in ground.approaches[t] if owners[n] in side})
    posts = [post for post in posts if owners[post] == view.seat] or posts
    continents = {ground.continent[t] for t in wanted}

    def merit(post: int) -> float:
        inside = ground.continent[post] in continents
        return view.armies[post] + inside + min(2, len(ring.intersection(ground.neighbours[post]))) / 2

    return max(posts, key=merit)


def claim(view: View, ground: Ground) -> c.Claim:
    """Build toward a continent, but first deny a rival the last piece of one."""
    owners, seat = Sides(view).flags(view.owners), view.seat
    home = next_continent(view, ground)
    urgency = []
    for index, members in enumerate(ground.members):
        present = [owners[t] for t in members]
        others = set(present) - {NOBODY, seat}
        denial = present.count(NOBODY) == len(others) == 1 and seat not in present
        share = present.count(seat) / len(members)
        urgency.append(20 * denial + 10 * (index == home) + 3 * share if ground.bonus[index] > 0 else 0)

    def merit(territory: int) -> float:
        friends = sum(owners[n] == seat for n in ground.neighbours[territory])
        return urgency[ground.continent[territory]] + friends / len(ground.neighbours[territory])

    return c.Claim(max(view.choices.claims, key=merit))


def choose_capital(view: View, ground: Ground) -> c.ChooseCapital:
    """Where the army is, and where few can get at it."""

    def safety(territory: int) -> float:
        return view.armies[territory] - len(ground.approaches[territory]) / 2

    return c.ChooseCapital(max(view.choices.capitals, key=safety))
