"""The battles whose results were the least likely."""

import heapq
from collections.abc import Sequence

from attrs import frozen

from warlog.odds import campaign, percent
from warlog.odds.tables import TABLE_ARMIES, battle_table
from warlog.rules.events import Attacked
from warlog.rules.moves import battle_between
from warlog.rules.state import State

UPSET_CHANCE = 0.15
MAX_UPSETS = 5
_MAX_SOLVED_ARMIES = 5 * TABLE_ARMIES  # the odds of a greater battle are estimated from the table


@frozen
class FoughtBattle:
    """Rolls in a row between two territories in one turn, whether thrown singly or as a blitz."""

    seq: int  # of the last roll
    round: int
    turn: int
    attacker: int
    defender: int
    source: int
    target: int
    names: tuple[str, str, str]  # of the attacker, the defender and the target
    combat: str
    one_die: bool
    attackers: int
    defenders: int
    attackers_left: int
    defenders_left: int

    @property
    def victor(self) -> int:
        return self.defender if self.defenders_left else self.attacker

    def continues(self, earlier: "FoughtBattle") -> bool:
        here = (self.turn, self.source, self.target, self.attackers, self.defenders)
        there = (earlier.turn, earlier.source, earlier.target, earlier.attackers_left, earlier.defenders_left)
        return here == there

    def rough_chance(self) -> float:
        table = battle_table(self.combat, self.one_die)
        if self.defenders_left:
            return 1 - table.win(self.attackers - self.attackers_left, self.defenders)
        return table.win(self.attackers, self.defenders)

    def chance(self) -> float:
        """The chance of the conquest or, if the territory held, of losing this many attackers at it."""
        if max(self.attackers, self.defenders) > _MAX_SOLVED_ARMIES:
            return self.rough_chance()
        floor = self.attackers_left + 1 if self.defenders_left else 1
        odds = campaign(self.attackers, self.defenders, combat=self.combat, floor=floor, one_die=self.one_die)
        return odds.survivors[0] if self.defenders_left else odds.win

    def sentence(self, chance: float) -> str:
        attacker, defender, target = self.names
        if not self.defenders_left:
            deed = f"{attacker} took {target} with {self.attackers:,} against {defender}'s {self.defenders:,}"
        else:
            deed = f"{defender} held {target} with {self.defenders:,} against {attacker}'s {self.attackers:,}"
            if self.attackers_left:
                deed += f", killing {self.attackers - self.attackers_left:,}"
        return f"{deed} (chance {percent(chance)})."


def battle_of(before: State, attack: Attacked, after: State) -> FoughtBattle:
    source, target = attack.source, attack.target
    return FoughtBattle(
        seq=after.seq,
        round=before.position.round,
        turn=before.turns,
        attacker=attack.seat,
        defender=attack.defender,
        source=source,
        target=target,
        names=(
            before.name_of(attack.seat),
            before.name_of(attack.defender),
            before.board.territories[target].name,
        ),
        combat=before.settings.combat,
        one_die=battle_between(before, attack.seat, attack.defender).one_die_defence,
        attackers=before.position.armies_on(source) - 1,
        defenders=before.position.armies_on(target),
        # Not read from `after`: the record that wins a game also moves the armies in.
        attackers_left=before.position.armies_on(source) - 1 - attack.attacker_losses,
        defenders_left=before.position.armies_on(target) - attack.defender_losses,
    )


def least_likely(battles: Sequence[FoughtBattle]) -> list[tuple[FoughtBattle, float]]:
    """Estimates from the table pick a shortlist, and only that is solved exactly."""
    # Nothing has checked a forged log's battles against the rules.
    possible = (s for s in battles if s.attackers >= s.attackers_left >= 0 and s.defenders > 0)
    shortlist = heapq.nsmallest(3 * MAX_UPSETS, possible, key=FoughtBattle.rough_chance)
    solved = sorted(((battle, battle.chance()) for battle in shortlist), key=lambda pair: pair[1])
    return [(battle, chance) for battle, chance in solved[:MAX_UPSETS] if chance < UPSET_CHANCE]
