"""The two combat systems behind one interface, and battles fought with either.

A die is a number from 1 to 6 in both systems; each system gives the faces their meaning.
"Attackers" never include the army that stays behind.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from enum import IntEnum
from operator import gt
from typing import Protocol

from attrs import frozen

FACES = (1, 2, 3, 4, 5, 6)
MAX_ATTACK_DICE = 3

Die = Callable[[], int]


@frozen
class Side:
    """What may change the meaning of one side's faces."""

    day: bool = True
    corrupted: bool = False


@frozen
class Roll:
    """One throw by both sides. Exploding dice make the faces outnumber the dice."""

    attack_dice: int
    defence_dice: int
    attack: tuple[int, ...]
    defence: tuple[int, ...]
    attacker_losses: int
    defender_losses: int


class Combat(Hashable, Protocol):
    allows_one_die_defence: bool
    has_day_and_corruption: bool

    def defence_dice(self, defenders: int, one_die: bool) -> int: ...

    def blitz_dice(self, attackers: int, expendable: int, defence_dice: int) -> int:
        """How many dice a blitz throws when it may lose only `expendable` more armies."""

    def explodes(self, face: int, side: Side) -> bool:
        """Whether this face earns its side one more die."""

    def damage(
        self, attack: Sequence[int], defence: Sequence[int], attacker: Side, defender: Side
    ) -> tuple[int, int]:
        """The damage taken by the attacker and by the defender."""


class Classic:
    allows_one_die_defence = True
    has_day_and_corruption = False

    def defence_dice(self, defenders: int, one_die: bool) -> int:
        return 1 if one_die else min(2, defenders)

    def blitz_dice(self, attackers: int, expendable: int, defence_dice: int) -> int:
        most = min(MAX_ATTACK_DICE, attackers)
        return most if min(most, defence_dice) <= expendable else expendable

    def explodes(self, face: int, side: Side) -> bool:
        return False

    def damage(
        self, attack: Sequence[int], defence: Sequence[int], attacker: Side, defender: Side
    ) -> tuple[int, int]:
        won = sum(map(gt, sorted(attack, reverse=True), sorted(defence, reverse=True)))
        return min(len(attack), len(defence)) - won, won


class Face(IntEnum):
    SWORD = 1
    SHIELD = 2
    SUN = 3
    MOON = 4
    WYLD = 5
    ROT = 6


class Armello:
    allows_one_die_defence = False
    has_day_and_corruption = True

    def defence_dice(self, defenders: int, one_die: bool) -> int:
        return min(3, defenders)

    def blitz_dice(self, attackers: int, expendable: int, defence_dice: int) -> int:
        return min(MAX_ATTACK_DICE, attackers)

    def explodes(self, face: int, side: Side) -> bool:
        return face == (Face.ROT if side.corrupted else Face.WYLD)

    def hits(self, face: int, side: Side) -> bool:
        return face in (Face.SWORD, Face.SUN if side.day else Face.MOON) or self.explodes(face, side)

    def shields(self, face: int) -> bool:
        return face == Face.SHIELD

    def dealt(self, faces: Sequence[int], side: Side, against: Sequence[int]) -> int:
        return max(sum(self.hits(face, side) for face in faces) - sum(map(self.shields, against)), 0)

    def damage(
        self, attack: Sequence[int], defence: Sequence[int], attacker: Side, defender: Side
    ) -> tuple[int, int]:
        return self.dealt(defence, defender, attack), self.dealt(attack, attacker, defence)


CLASSIC = Classic()
ARMELLO = Armello()
COMBATS: Mapping[str, Combat] = {"classic": CLASSIC, "armello": ARMELLO}


def losses(attackers: int, defenders: int, damage: tuple[int, int]) -> tuple[int, int]:
    """Damage as armies lost. When both sides would be wiped out, one defender holds."""
    attacker_losses = min(damage[0], attackers)
    return attacker_losses, min(damage[1], defenders - (attacker_losses == attackers))


@frozen
class Battle:
    """The conditions that hold for every roll between two territories."""

    combat: Combat
    attacker: Side = Side()
    defender: Side = Side()
    one_die_defence: bool = False

    def roll(self, attackers: int, defenders: int, dice: int, die: Die) -> Roll:
        defence_dice = self.combat.defence_dice(defenders, self.one_die_defence)
        attack = self._throw(dice, self.attacker, die)
        defence = self._throw(defence_dice, self.defender, die)
        damage = self.combat.damage(attack, defence, self.attacker, self.defender)
        return Roll(dice, defence_dice, attack, defence, *losses(attackers, defenders, damage))

    def blitz(self, attackers: int, defenders: int, die: Die, floor: int = 1) -> Iterator[Roll]:
        """Roll until the territory falls or the source is down to `floor`, the army behind included."""
        while defenders > 0 and (expendable := attackers + 1 - floor) > 0:
            defence_dice = self.combat.defence_dice(defenders, self.one_die_defence)
            dice = self.combat.blitz_dice(attackers, expendable, defence_dice)
            roll = self.roll(attackers, defenders, dice, die)
            attackers -= roll.attacker_losses
            defenders -= roll.defender_losses
            yield roll

    def _throw(self, dice: int, side: Side, die: Die) -> tuple[int, ...]:
        faces: list[int] = []
        while dice:
            faces.append(die())
            if not self.combat.explodes(faces[-1], side):
                dice -= 1
        return tuple(faces)
