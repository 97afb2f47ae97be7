"""Reference values, and a slow, plain solver to compare the engine with."""

import json
from collections import Counter
from functools import cache
from itertools import product
from pathlib import Path

from warlog.rules.combat import COMBATS, FACES, Side, losses

EXPECTED = json.loads((Path(__file__).parent / "expected.json").read_text(encoding="utf-8"))


@cache
def throws(combat, dice, longest=17):
    """Each throw as sorted faces, with its chance. A run of explosions is followed to `longest` faces."""
    system, done, going = COMBATS[combat], Counter(), Counter({((), dice): 1.0})
    for _ in range(longest):
        before, going = going, Counter()
        for ((faces, left), chance), face in product(before.items(), FACES):
            more = left - (not system.explodes(face, Side()))
            thrown = tuple(sorted((*faces, face)))
            if more:
                going[thrown, more] += chance / 6
            else:
                done[thrown] += chance / 6
    if combat == "classic":
        return done
    # One throw stands for all with as many hits and shields.
    alike, merged = {}, Counter()
    for faces, chance in done.items():
        score = sum(system.hits(face, Side()) for face in faces), sum(map(system.shields, faces))
        merged[alike.setdefault(score, faces)] += chance
    return merged


@cache
def damages(combat, attack_dice, defence_dice):
    found = Counter()
    for (attack, ours), (defence, theirs) in product(
        throws(combat, attack_dice).items(), throws(combat, defence_dice).items()
    ):
        found[COMBATS[combat].damage(attack, defence, Side(), Side())] += ours * theirs
    return found


@cache
def endings(combat, attackers, defenders, floor, one_die):
    """The chance of each (attackers, defenders) at which a blitz stops."""
    if not defenders or attackers < floor:
        return {(attackers, defenders): 1.0}
    system = COMBATS[combat]
    defence_dice = system.defence_dice(defenders, one_die)
    attack_dice = system.blitz_dice(attackers, attackers + 1 - floor, defence_dice)
    rolls = Counter()
    for dealt, chance in damages(combat, attack_dice, defence_dice).items():
        rolls[losses(attackers, defenders, dealt)] += chance
    repeat, found = rolls.pop((0, 0), 0), Counter()
    for (ours, theirs), chance in rolls.items():
        for end, onward in endings(combat, attackers - ours, defenders - theirs, floor, one_die).items():
            found[end] += chance * onward / (1 - repeat)
    return found


def solve(combat, attackers, path, floor, garrisons, one_die):
    """The survivors, the defenders left and the reach of a campaign."""
    going, left, reach = {attackers: 1.0}, [0.0] * (sum(path) + 1), []
    for step, defenders in enumerate(path):
        behind = garrisons[step - 1] if step else 0
        least = max(1, floor - behind + 1) if step else floor
        before, going = going, Counter()
        for armies, chance in before.items():
            ends = endings(combat, max(0, armies - behind), defenders, least, one_die[step])
            for (ours, theirs), onward in ends.items():
                if theirs:
                    left[theirs + sum(path[step + 1 :])] += chance * onward
                else:
                    going[ours] += chance * onward
        reach.append(sum(going.values()))
    return [sum(left), *(going[k] for k in range(1, attackers + 1))], [reach[-1], *left[1:]], reach
