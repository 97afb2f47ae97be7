"""A turn as a plan that could be played again with other dice."""

from collections.abc import Iterable

from attrs import evolve as replace, field, frozen

from warlog.odds.tables import battle_table
from warlog.projections.review.turns import Played
from warlog.rules import events as e
from warlog.rules.moves import battle_between
from warlog.rules.state import State

NERVE = 0.35  # an attack that was made at better odds than these would be left out at worse


@frozen
class Trade:
    armies: int


@frozen
class Place:
    territory: int
    armies: int
    is_bonus: bool = False


@frozen
class Battle:
    """Rolls in a row between two territories, and the move in."""

    source: int
    target: int
    one_die: bool
    chance: float  # as it was
    before: State = field(eq=False)
    floor: int = 1
    was_won: bool = False
    stay: int | None = 1  # how many stay behind, or else
    go: int = 0  # how many move in

    @property
    def nerve(self) -> float:
        return min(NERVE, 0.9 * self.chance)


@frozen
class Fortify:
    source: int
    target: int
    stay: int


Step = Trade | Place | Battle | Fortify
Plan = tuple[Step, ...]


def plan_of(moves: Iterable[Played]) -> Plan:
    steps: list[Step] = []
    for before, events, after in moves:
        armies = before.position.armies_on
        for event in events:
            last = steps[-1] if steps else None
            match event:
                case e.CardsTraded():
                    steps.append(Trade(event.armies))
                case e.ArmiesPlaced() | e.CardBonusPlaced():
                    steps.append(Place(event.territory, event.armies, isinstance(event, e.CardBonusPlaced)))
                case e.Attacked(source=source, target=target):
                    if isinstance(last, Battle) and (last.source, last.target) == (source, target):
                        steps.pop()
                    else:
                        last = _battle(before, event)
                    was_won = after.position.owners[target] == event.seat
                    gave_up_at = min(
                        after.position.armies_on(source), last.before.position.armies_on(source) - 1
                    )
                    floor = (event.floor or 1) if was_won else gave_up_at
                    steps.append(replace(last, floor=floor, was_won=was_won))
                case e.MovedIn(_, source, _, moved) if isinstance(last, Battle) and not after.outcome:
                    stay = armies(source) - moved
                    steps[-1] = replace(last, stay=stay if moved >= stay else None, go=moved)
                case e.Fortified(_, source, target, moved):
                    steps.append(Fortify(source, target, armies(source) - moved))
    return tuple(steps)


def _battle(before: State, attack: e.Attacked) -> Battle:
    armies, one_die = (
        before.position.armies_on,
        battle_between(before, attack.seat, attack.defender).one_die_defence,
    )
    chance = battle_table(before.settings.combat, one_die).win(
        armies(attack.source) - 1, armies(attack.target)
    )
    return Battle(attack.source, attack.target, one_die, chance, before)
