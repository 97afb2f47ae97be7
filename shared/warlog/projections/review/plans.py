"""A turn as a plan that could be played again with other dice."""

from collections.abc import Iterable

from attrs import evolve as replace, frozen

from warlog.odds.tables import battle_table
from warlog.projections.review.turns import Played
from warlog.rules import events as e
from warlog.rules.moves import battle_between
from warlog.rules.state import State

LEAST_CHANCE = 0.35  # a playout skips a battle below this chance, unless the real one was as unlikely


@frozen
class TradeStep:
    armies: int


@frozen
class PlaceStep:
    territory: int
    armies: int
    is_bonus: bool = False


@frozen
class BattleStep:
    """Rolls in a row between two territories, and the move in."""

    source: int
    target: int
    one_die: bool
    chance: float  # of winning, when it was really fought
    seq: int = 0  # the record after which it really began
    floor: int = 1
    was_won: bool = False
    stay: int | None = 1  # how many stay behind after a win
    go: int = 0  # how many move in, if `stay` is None

    @property
    def least_chance(self) -> float:
        return min(LEAST_CHANCE, 0.9 * self.chance)


@frozen
class FortifyStep:
    source: int
    target: int
    stay: int


PlanStep = TradeStep | PlaceStep | BattleStep | FortifyStep
TurnPlan = tuple[PlanStep, ...]


def battles_of(plan: TurnPlan) -> list[BattleStep]:
    return [step for step in plan if isinstance(step, BattleStep)]


def plan_of(moves: Iterable[Played]) -> TurnPlan:
    steps, began_with = list[PlanStep](), 0
    for before, events, after in moves:
        armies = before.position.armies_on
        for event in events:
            last = steps[-1] if steps else None
            match event:
                case e.CardsTraded():
                    steps.append(TradeStep(event.armies))
                case e.ArmiesPlaced() | e.CardBonusPlaced():
                    steps.append(
                        PlaceStep(event.territory, event.armies, isinstance(event, e.CardBonusPlaced))
                    )
                case e.Attacked(source=source, target=target):
                    if isinstance(last, BattleStep) and (last.source, last.target) == (source, target):
                        steps.pop()
                    else:
                        last, began_with = _battle(before, event), armies(source)
                    was_won = after.position.owners[target] == event.seat
                    gave_up_at = min(after.position.armies_on(source), began_with - 1)
                    floor = (event.floor or 1) if was_won else gave_up_at
                    steps.append(replace(last, floor=floor, was_won=was_won))
                case e.MovedIn(_, source, _, moved) if isinstance(last, BattleStep) and not after.outcome:
                    stay = armies(source) - moved
                    steps[-1] = replace(last, stay=stay if moved >= stay else None, go=moved)
                case e.Fortified(_, source, target, moved):
                    steps.append(FortifyStep(source, target, armies(source) - moved))
    return tuple(steps)


def _battle(before: State, attack: e.Attacked) -> BattleStep:
    armies = before.position.armies_on
    one_die = battle_between(before, attack.seat, attack.defender).one_die_defence
    chance = battle_table(before.settings.combat, one_die).win(
        armies(attack.source) - 1, armies(attack.target)
    )
    return BattleStep(attack.source, attack.target, one_die, chance, before.seq)
