"""One roll of a battle as a table of chances."""

from functools import cache
from itertools import count

import numpy as np
from numpy.typing import NDArray

from warlog.odds import pools
from warlog.rules.combat import ARMELLO, MAX_ATTACK_DICE, Battle, Combat, Face, Side

Floats = NDArray[np.float64]

NEGLIGIBLE = 1e-18  # a hundredth of a float's precision near 1


def frozen_array(array: Floats) -> Floats:
    """Makes an array read-only, because cached arrays are shared between threads."""
    array.flags.writeable = False
    return array


@cache
def table_size(combat: Combat) -> int:
    """The side of a roll's table. Damage beyond the last index is counted at the last index."""
    if not pools.explodes(combat):
        return MAX_ATTACK_DICE
    rare = next(n for n in count() if pools.explosions(MAX_ATTACK_DICE, n) < NEGLIGIBLE)
    return rare + 1


@cache
def roll_table(combat: Combat, attack_dice: int, defence_dice: int) -> Floats:
    """`[i, j]` is the chance of i damage to the attacker and j to the defender."""
    size = table_size(combat)
    table = np.zeros((size, size))
    if not pools.explodes(combat):
        for outcome, chance in pools.plain_outcomes(combat, attack_dice, defence_dice).items():
            table[outcome] = chance
        return frozen_array(table)
    # Once both sides' shields are known, their hits are independent.
    for our_shields, our_hits in enumerate(_shields_and_hits(attack_dice)):
        for their_shields, their_hits in enumerate(_shields_and_hits(defence_dice)):
            taken = np.bincount(_dealt(our_shields), their_hits, size)
            given = np.bincount(_dealt(their_shields), our_hits, size)
            table += np.outer(taken, given)
    return frozen_array(table)


@cache
def _shields_and_hits(dice: int) -> Floats:
    """`[s, h]` is the chance that an Armello pool shows s shields and h hits."""
    size = table_size(ARMELLO) + MAX_ATTACK_DICE
    explosions = [float(pools.explosions(dice, number)) for number in range(size)]
    hit_if_no_shield = pools.ENDS_IN_HIT / (1 - pools.ENDS_IN_SHIELD)
    table = np.zeros((dice + 1, size))
    for shields in range(dice + 1):
        others = dice - shields
        last_hits = [float(pools.binomial(others, hits, hit_if_no_shield)) for hits in range(others + 1)]
        chance = float(pools.binomial(dice, shields, pools.ENDS_IN_SHIELD))
        table[shields] = chance * np.convolve(last_hits, explosions)[:size]
    return frozen_array(table)


@cache
def _dealt(shields: int) -> tuple[int, ...]:
    """For each number of hits, the damage that gets past these shields."""
    size, against = table_size(ARMELLO), [Face.SHIELD] * shields
    pools_of_swords = ([Face.SWORD] * hits for hits in range(size + MAX_ATTACK_DICE))
    return tuple(min(ARMELLO.dealt(swords, Side(), against), size - 1) for swords in pools_of_swords)


def blitz_table(battle: Battle, attackers: int, defenders: int, floor: int) -> Floats:
    """The table for the dice that a blitz throws here."""
    defence_dice = battle.combat.defence_dice(defenders, battle.one_die_defence)
    attack_dice = battle.combat.blitz_dice(attackers, attackers + 1 - floor, defence_dice)
    return roll_table(battle.combat, attack_dice, defence_dice)


def expected_rolls(battle: Battle, defenders: int) -> Floats:
    """`[i]` is the expected number of three-dice rolls made after losing i armies and killing none."""
    return _expected_rolls(battle.combat, battle.combat.defence_dice(defenders, battle.one_die_defence))


@cache
def _expected_rolls(combat: Combat, defence_dice: int) -> Floats:
    repeat, *falls = roll_table(combat, MAX_ATTACK_DICE, defence_dice)[:, 0].tolist()
    rolls = [1 / (1 - repeat)]
    while max(rolls[-len(falls) :]) > NEGLIGIBLE:
        earlier = zip(falls, reversed(rolls), strict=False)
        rolls.append(sum(chance * before for chance, before in earlier) / (1 - repeat))
    return frozen_array(np.array(rolls))
