"""Checks what a caller asks for and turns it into the steps of a campaign."""

from collections.abc import Iterable, Sequence
from itertools import islice
from numbers import Integral
from typing import Any

from attrs import frozen

from warlog.rules.combat import COMBATS, Battle, Combat
from warlog.rules.errors import InputError
from warlog.rules.text import listing

MAX_ARMIES = 10_000
MAX_STEPS = 100


@frozen
class PlannedBattle:
    battle: Battle
    defenders: int
    floor: int
    left_behind: int  # survivors of the previous battle who do not fight this one


def whole(number: object, what: str, least: int, most: int) -> int:
    if isinstance(number, bool) or not isinstance(number, Integral) or not least <= int(number) <= most:
        raise InputError(f"{what} must be a whole number from {least:,} to {most:,}.")
    return int(number)


def combat_named(name: str) -> Combat:
    if not isinstance(name, str) or name not in COMBATS:
        raise InputError(f"The combat must be {listing(list(COMBATS), 'or')}.")
    return COMBATS[name]


def battle_rules(combat: str, one_die: bool) -> Battle:
    """Day, night and corruption are left at their defaults, since they do not change the odds."""
    system = combat_named(combat)
    return Battle(system, one_die_defence=bool(one_die) and system.allows_one_die_defence)


def plan(
    defenders: int | Sequence[int],
    combat: str,
    floor: int,
    garrisons: int | Sequence[int] | None,
    one_die: bool | Sequence[bool],
) -> list[PlannedBattle]:
    path = [
        whole(armies, "Each territory's defenders", 1, MAX_ARMIES) for armies in _per_territory(defenders, 1)
    ]
    if not 1 <= len(path) <= MAX_STEPS:
        raise InputError(f"A path must have from 1 to {MAX_STEPS} territories.")
    floor = whole(floor, "The floor", 1, MAX_ARMIES)
    given = _per_territory(1 if garrisons is None else garrisons, len(path))
    kept = [whole(armies, "A garrison", 1, MAX_ARMIES) for armies in given]
    if len(kept) not in (len(path) - 1, len(path)):
        raise InputError(f"Give a garrison for each territory before the last: {len(path) - 1} here.")
    orders = _per_territory(one_die, len(path))
    if len(orders) != len(path):
        raise InputError(f"Say for each territory whether it defends with one die: {len(path)} here.")
    # A garrison stands on the source of the next attack, so it counts toward the floor there.
    return [
        PlannedBattle(battle_rules(combat, order), armies, max(1, floor - max(behind - 1, 0)), behind)
        for armies, order, behind in zip(path, orders, [0, *kept], strict=False)
    ]


def _per_territory(given: object, times: int) -> list[Any]:
    """A sequence as it is, or one value for every territory."""
    return list(islice(given, MAX_STEPS + 1)) if isinstance(given, Iterable) else [given] * times
