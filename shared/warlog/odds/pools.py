"""What a pool of dice does in one roll, in exact fractions, from the faces as the rules define them."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations_with_replacement
from math import comb, factorial, prod

from attrs import frozen

from warlog.odds.plan import combat_named, whole
from warlog.rules.combat import ARMELLO, FACES, MAX_ATTACK_DICE, Combat, Side

MAX_DICE = 30

# An exploding die is a run of explosions, each a hit, and then one face that ends it.
_LAST_FACES = [face for face in FACES if not ARMELLO.explodes(face, Side())]
EXPLODES = 1 - Fraction(len(_LAST_FACES), len(FACES))
ENDS_IN_HIT = Fraction(sum(ARMELLO.hits(face, Side()) for face in _LAST_FACES), len(_LAST_FACES))
ENDS_IN_SHIELD = Fraction(sum(map(ARMELLO.shields, _LAST_FACES)), len(_LAST_FACES))


def explodes(combat: Combat) -> bool:
    return any(combat.explodes(face, Side()) for face in FACES)


def binomial(trials: int, successes: int, chance: Fraction) -> Fraction:
    return comb(trials, successes) * chance**successes * (1 - chance) ** (trials - successes)


def explosions(dice: int, number: int) -> Fraction:
    """The chance of this many explosions in a pool: a negative binomial."""
    return comb(number + dice - 1, number) * EXPLODES**number * (1 - EXPLODES) ** dice


@lru_cache(maxsize=1024)
def _hits(dice: int, number: int) -> Fraction:
    last_hits = range(min(dice, number) + 1)
    return Fraction(sum(binomial(dice, n, ENDS_IN_HIT) * explosions(dice, number - n) for n in last_hits))


@cache
def plain_outcomes(combat: Combat, attack_dice: int, defence_dice: int) -> dict[tuple[int, int], Fraction]:
    """For dice that never explode: the chance of each damage to (attacker, defender), over every throw."""
    ways: Counter[tuple[int, int]] = Counter()
    side, defences = Side(), list(_throws(defence_dice))
    for attack, attack_orders in _throws(attack_dice):
        for defence, defence_orders in defences:
            ways[combat.damage(attack, defence, side, side)] += attack_orders * defence_orders
    return {outcome: Fraction(number, ways.total()) for outcome, number in ways.items()}


def _throws(dice: int) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each set of faces, and in how many orders it can fall."""
    for faces in combinations_with_replacement(FACES, dice):
        yield faces, factorial(dice) // prod(factorial(faces.count(face)) for face in set(faces))


@frozen
class Damage:
    """The damage that the attacker's dice deal in one roll, before it is capped by the armies there."""

    attack_dice: int
    defence_dice: int
    combat: str

    @property
    def mean(self) -> Fraction:
        if not explodes(combat_named(self.combat)):
            return Fraction(sum(dealt * self.chance(dealt) for dealt in range(self.attack_dice + 1)))
        # max(hits - shields, 0) = hits - shields + unused shields, and the last is a finite sum.
        hits = self.attack_dice * (ENDS_IN_HIT + EXPLODES / (1 - EXPLODES))
        unused = sum(
            chance * _hits(self.attack_dice, number) * (shields - number)
            for shields, chance in self._shields()
            for number in range(shields)
        )
        return hits - self.defence_dice * ENDS_IN_SHIELD + unused

    def chance(self, dealt: int) -> Fraction:
        """The chance of exactly this much damage."""
        combat = combat_named(self.combat)
        if not explodes(combat):
            outcomes = plain_outcomes(combat, self.attack_dice, self.defence_dice)
            return Fraction(sum(chance for (_, theirs), chance in outcomes.items() if theirs == dealt))
        return Fraction(
            sum(
                chance * _hits(self.attack_dice, number)
                for shields, chance in self._shields()
                for number in range(shields + dealt + 1)
                if max(number - shields, 0) == dealt
            )
        )

    def at_least(self, dealt: int) -> Fraction:
        return 1 - Fraction(sum(map(self.chance, range(dealt))))

    def _shields(self) -> list[tuple[int, Fraction]]:
        return [(n, binomial(self.defence_dice, n, ENDS_IN_SHIELD)) for n in range(self.defence_dice + 1)]


def damage(attack_dice: int, defence_dice: int, *, combat: str = "armello") -> Damage:
    """The damage dealt by one pool of dice against another."""
    system = combat_named(combat)
    if explodes(system):
        most_attack, most_defence = MAX_DICE, MAX_DICE
    else:
        most_attack, most_defence = MAX_ATTACK_DICE, system.defence_dice(MAX_DICE, False)
    return Damage(
        whole(attack_dice, "The attacker's dice", 1, most_attack),
        whole(defence_dice, "The defender's dice", 0 if explodes(system) else 1, most_defence),
        combat,
    )
