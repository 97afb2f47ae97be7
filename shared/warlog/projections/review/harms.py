"""Claims about what a player should not have done, each with its test."""

from warlog.evaluation.simulator import FastPosition, SimulatedTurn
from warlog.projections.review import changes
from warlog.projections.review.findings import Reason
from warlog.projections.review.inquiry import Fault, Inquiry
from warlog.projections.review.moments import DOUBTFUL
from warlog.projections.review.plans import BattleStep, PlaceStep, battles_of
from warlog.projections.review.threats import Threat, main_threat
from warlog.rules import events as e
from warlog.rules.sight import sight_of
from warlog.rules.text import armies, listing

LIKELY = 0.5
SAFER_BY = 0.2  # how much less likely the loss of a border must become
LEAST_WASTE = 3  # armies
_STEPS_AWAY = {1: " beside", 2: ", two steps from", 3: ", three steps from"}


def long_shot(case: Inquiry) -> Fault | None:
    battle, held = battles_of(case.moment.own)[0], case.state.position.armies_on
    if battle.chance >= DOUBTFUL:
        return None
    odds = f"{held(battle.source) - 1} against {held(battle.target)}"
    chance = f"{battle.chance:.0%}" if battle.chance >= 0.01 else "under 1%"
    return Fault(Reason.LONG_SHOT, f"attacked {case.name(battle.target)} with {odds}, at {chance}")


def wasted_stack(case: Inquiry) -> Fault | None:
    """Giving back the armies that those attacks lose must recover most of the loss."""
    targets, kept = _left_out(case), _army(case.other)
    attacks = [move.events[0] for move in case.moment.moves if isinstance(move.events[0], e.Attacked)]
    lost = sum(
        roll.attacker_losses for attack in attacks if attack.target in targets for roll in attack.rolls
    )

    def refund(turn: SimulatedTurn) -> None:
        turn.armies[_largest(turn)] += max(0.0, kept - _army(turn))

    usual = kept - _army(case.own)
    if min(usual, lost) < max(LEAST_WASTE, usual / 2) or not case.recovers_most(case.moment.own, refund):
        return None
    return Fault(Reason.WASTED_STACK, f"spent {armies(lost)} on attacking {_land(case, targets)}")


def needless_attack(case: Inquiry) -> Fault:
    """Leaving it out is the change itself, so this needs no further test."""
    how = "went too far, attacking" if case.state.position.conquered else "should not have attacked"
    return Fault(Reason.NEEDLESS_ATTACK, f"{how} {_land(case, _left_out(case))}")


def _left_out(case: Inquiry) -> list[int]:
    """The targets of the real attacks that the change leaves out."""
    first, *later = dict.fromkeys(battle.target for battle in battles_of(case.moment.own))
    return [first, *(target for target in later if case.other.owners[target] != case.seat)]


def _land(case: Inquiry, territories: list[int]) -> str:
    if len(territories) <= 2:
        return listing([*map(case.name, territories)])
    return f"{case.name(territories[0])} and {len(territories) - 1} more territories"


def _army(turn: SimulatedTurn) -> float:
    return sum(number for number, owner in zip(turn.armies, turn.owners, strict=True) if owner == turn.seat)


def _largest(turn: SimulatedTurn, other_than: int | None = None) -> int:
    own = (territory for territory, owner in enumerate(turn.owners) if owner == turn.seat)
    return max(own, key=lambda territory: 0 if territory == other_than else turn.armies[territory])


def open_border(case: Inquiry) -> Fault | None:
    """A rival must be likely to take it, and much less so after the change."""
    end, own, other, real_end = case.moment.turn.end, case.own, case.other, case.real_end
    guarded = [
        t
        for t, owner in enumerate(own.owners)
        if owner == other.owners[t] == real_end.owners[t] == case.seat
        and other.armies[t] >= max(own.armies[t], real_end.armies[t]) + 2
    ]
    if end.outcome or not guarded:
        return None
    border, sight = max(guarded, key=lambda t: other.armies[t] - own.armies[t]), sight_of(end, case.seat)
    in_sight = sight.territories if sight else range(len(own.owners))
    real, usual, after = (
        main_threat(case.simulator, each, border, in_sight) for each in (real_end, own.end(), other.end())
    )
    if not real or not usual or min(real.chance, usual.chance) < LIKELY or real_end.armies[real.source] < 2:
        return None
    if after and after.chance > usual.chance - SAFER_BY:
        return None

    def guard(turn: SimulatedTurn) -> None:
        source = _largest(turn, other_than=border)
        turn.move(
            source, border, max(0.0, min(other.armies[border] - turn.armies[border], turn.armies[source] - 1))
        )

    # Leaving attacks out changes much else, so the garrison is tried on its own.
    if isinstance(case.change, changes.FewerAttacks) and not case.recovers_most(case.moment.own, guard):
        return None
    return Fault(Reason.OPEN_BORDER, _left_open(case, border, real))


def _left_open(case: Inquiry, border: int, threat: Threat) -> str:
    end, source = case.real_end, threat.source
    is_capital = border == case.state.position.capitals[case.seat]
    what = f"the capital, {case.name(border)}," if is_capital else case.name(border)
    stack = f"{case.state.name_of(end.owners[source])}'s {end.armies[source]} on {case.name(source)}"
    more = "" if threat.chance_alone >= LIKELY else ", with more to come"
    return f"left {what} with {armies(round(end.armies[border]))}{_STEPS_AWAY[threat.steps]} {stack}{more}"


def gift(case: Inquiry) -> Fault | None:
    """The next player's attempt must be likely, must cause most of the loss, and must be spoiled by the change."""
    end, chance, state = case.own.end(), case.playouts.chance, case.state
    if case.moment.turn.end.outcome or case.simulator.is_over(end) or state.settings.has_fog:
        return None
    if chance.by_model([end])[0][case.seat] - chance.at_turn_start([end])[0][case.seat] <= case.gain / 2:
        return None
    usual, real, after = (_prizes(case, each) for each in (end, case.real_end, case.other.end()))
    taker = state.name_of(case.real_end.players[0])
    for victim in sorted(usual, key=lambda each: (each is not None, each != case.seat, -usual[each])):
        if min(usual[victim], real.get(victim, 0)) >= LIKELY and after.get(victim, 0) < usual[victim] / 2:
            if victim is None:
                return Fault(Reason.GIFT, f"left {taker} a likely win")
            whom = "ended the turn" if victim == case.seat else f"left {state.name_of(victim)}"
            return Fault(Reason.GIFT, f"{whom} weak enough for {taker} to eliminate")
    return None


def _prizes(case: Inquiry, position: FastPosition) -> dict[int | None, float]:
    return {} if position.players[0] in case.simulator.sides.own else case.playouts.chance.prizes_at(position)


def misplaced_armies(case: Inquiry) -> Fault | None:
    """Putting them elsewhere is the change itself, so this needs no further test."""
    assert isinstance(case.change, changes.Rearranged)
    own, step, name = case.moment.own, case.change.step, case.name
    moves = [event for move in case.moment.moves for event in move.events if isinstance(event, e.Fortified)]
    if isinstance(step, PlaceStep):
        wrong = {
            territory: number
            for territory, number in changes.placed(own).items()
            if territory != step.territory
        }
        where = listing([*map(name, wrong)]) if len(wrong) <= 2 else f"{len(wrong)} other territories"
        words = f"placed {armies(sum(wrong.values()))} on {where}"
    elif isinstance(step, BattleStep):
        moved = next(battle.go for battle in battles_of(own) if battle.seq == step.seq)
        words = f"moved {armies(moved)} into {name(step.target)}" if moved else ""
    elif moves:
        words = f"moved {armies(moves[0].armies)} from {name(moves[0].source)} to {name(moves[0].target)}"
    elif step:
        is_idle = not case.tables.is_exposed(case.simulator.sides.side_ids(case.real_end.owners), step.source)
        stack = armies(case.state.position.armies_on(step.source))
        words = f"left {stack} {'idle on' if is_idle else 'on'} {name(step.source)}"
    else:
        words = ""
    return Fault(Reason.MISPLACED_ARMIES, words) if words else None
