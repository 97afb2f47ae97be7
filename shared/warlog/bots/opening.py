"""Where to settle: the choice of a continent, and the moves before the first round."""

from warlog.bots.api import View, state_in
from warlog.evaluation.sides import Sides
from warlog.evaluation.tables import BoardTables
from warlog.rules import commands as c


def next_continent(view: View, tables: BoardTables) -> int | None:
    """The continent not yet held that pays most for the armies it would take to win and to guard."""
    owners, armies, seat, side = view.owners, view.armies, view.seat, view.team()
    merits = {}
    for index, members in enumerate(tables.members):
        wanted = [t for t in members if owners[t] not in side]
        near = {n for t in wanted for n in tables.approaches[t] if owners[n] == seat}
        if tables.bonus[index] > 0 and (near or any(owners[t] == view.nobody for t in wanted)):
            cost = sum(tables.conquest_cost(armies[t]) * (1 if armies[t] else 0.7) for t in wanted)
            effort = max(cost - 0.7 * sum(armies[t] - 1 for t in near), cost / 3) + 2 * len(
                tables.gates[index]
            )
            merits[index] = (tables.bonus[index] + 2) / (effort + 1) ** 1.5
    return max(merits, key=merits.__getitem__, default=None)


def wanted_land(view: View, tables: BoardTables, continent: int | None) -> list[int]:
    members = () if continent is None else tables.members[continent]
    return [t for t in members if view.owners[t] not in view.team()]


def attack_base(view: View, tables: BoardTables, wanted: list[int]) -> int:
    """The territory from which to go for this land: a strong one that is next to it, or nearest.

    It is a teammate's if they stand between this seat and that land.
    """
    owners, side = view.owners, view.team()
    ring = set(wanted) or {t for t, owner in enumerate(owners) if owner not in side}
    seen = set(ring)
    while not any(owners[n] in side for t in ring for n in tables.approaches[t]):
        ring = {n for t in ring for n in tables.approaches[t]} - seen
        seen |= ring
    bases = sorted({n for t in ring for n in tables.approaches[t] if owners[n] in side})
    bases = [base for base in bases if owners[base] == view.seat] or bases
    continents = {tables.continent[t] for t in wanted}

    def merit(base: int) -> float:
        inside = tables.continent[base] in continents
        return view.armies[base] + inside + min(2, len(ring.intersection(tables.neighbours[base]))) / 2

    return max(bases, key=merit)


def claim(view: View, tables: BoardTables) -> c.Claim:
    """Build toward a continent, but first deny a rival the last piece of one."""
    owners, seat = Sides(state_in(view), view.seat).side_ids(view.owners), view.seat
    home = next_continent(view, tables)
    urgency = []
    for index, members in enumerate(tables.members):
        present = [owners[t] for t in members]
        others = set(present) - {view.nobody, seat}
        denial = present.count(view.nobody) == len(others) == 1 and seat not in present
        share = present.count(seat) / len(members)
        urgency.append(20 * denial + 10 * (index == home) + 3 * share if tables.bonus[index] > 0 else 0)

    def merit(territory: int) -> float:
        friends = sum(owners[n] == seat for n in tables.neighbours[territory])
        return urgency[tables.continent[territory]] + friends / len(tables.neighbours[territory])

    return c.Claim(max(view.choices.claims, key=merit))


def choose_capital(view: View, tables: BoardTables) -> c.ChooseCapital:
    """Where the army is, and where few can get at it."""

    def safety(territory: int) -> float:
        return view.armies[territory] - len(tables.approaches[territory]) / 2

    return c.ChooseCapital(max(view.choices.capitals, key=safety))
