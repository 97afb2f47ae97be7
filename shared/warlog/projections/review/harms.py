"""Claims about what a player should not have done, each with its test."""

from bisect import bisect_left
from functools import partial

from warlog.bots.hard.goals import Purpose
from warlog.evaluation.simulator import FastPosition, SimulatedTurn
from warlog.projections.review import changes
from warlog.projections.review.achievements import achievements
from warlog.projections.review.choice_points import DOUBTFUL
from warlog.projections.review.findings import Reason
from warlog.projections.review.inquiry import LIKELY, Cause, Inquiry
from warlog.projections.review.plans import BattleStep, FortifyStep, PlaceStep, battles_of
from warlog.projections.review.threats import Threat, main_threat
from warlog.rules import events as e
from warlog.rules.sight import sight_of
from warlog.rules.state import known
from warlog.rules.text import armies, listing

SAFE = 0.3
SAFER_BY = 0.2  # how much less likely the loss of a border must become
LEAST_WASTE = 3  # armies
THINNED = 0.6  # the part of a stack that is left together
_STEPS_AWAY = {1: " beside", 2: ", two steps from", 3: ", three steps from"}


def long_shot(case: Inquiry) -> Cause | None:
    battle, held = battles_of(case.moment.own)[0], case.state.position.armies_on
    if battle.chance >= DOUBTFUL:
        return None
    odds = f"{held(battle.source) - 1} against {held(battle.target)}"
    chance = f"{battle.chance:.0%}" if battle.chance >= 0.01 else "under 1%"
    return Cause(Reason.LONG_SHOT, f"attacked {case.name(battle.target)} with {odds}, at {chance}")


def wasted_stack(case: Inquiry) -> Cause | None:
    """Giving back the armies that those attacks lose must recover most of the loss."""
    targets, kept = _left_out(case), _army(case.other)
    attacks = [move.events[0] for move in case.moment.moves if isinstance(move.events[0], e.Attacked)]
    lost = sum(attack.attacker_losses for attack in attacks if attack.target in targets)

    def refund(turn: SimulatedTurn) -> None:
        turn.armies[_largest(turn)] += max(0.0, kept - _army(turn))

    usual = kept - _army(case.own)
    if min(usual, lost) < max(LEAST_WASTE, usual / 2) or not case.recovers_most(case.moment.own, refund):
        return None
    return Cause(Reason.WASTED_STACK, f"spent {armies(lost)} on attacking {_land(case, targets)}")


def thinned_stack(case: Inquiry) -> Cause | None:
    """Giving the stack back what it lost and what it left behind must recover most of the loss."""
    targets, own = _left_out(case), case.own
    if not targets:
        return None
    first = next(battle for battle in battles_of(case.moment.own) if battle.target == targets[0])
    way = [first.source]
    for battle in battles_of(case.moment.own):
        if battle.source in way and battle.seq >= first.seq:
            way.append(battle.target)
    before = next(move.before for move in case.moment.moves if move.before.seq == first.seq).position
    attacking = [move for move in case.moment.moves if isinstance(move.events[0], e.Attacked | e.MovedIn)]
    last = attacking[-1].after.position
    size = before.armies_on(first.source)
    left, usual = (
        max(known(each.armies[t]) for t in way if each.owners[t] == case.seat) for each in (last, own)
    )

    def refund(turn: SimulatedTurn) -> None:
        stack = max(
            (t for t in way if turn.owners[t] == case.seat), key=turn.armies.__getitem__, default=None
        )
        if stack is not None:
            turn.armies[stack] = max(turn.armies[stack], size)

    is_thinned = max(left, usual) <= min(size * THINNED, size - LEAST_WASTE - 1)
    if not is_thinned or not case.recovers_most(case.moment.own, refund):
        return None
    stack = f"the {size} on {case.name(first.source)} down to {left:.0f}"
    return Cause(Reason.WASTED_STACK, f"ran {stack} by attacking {_land(case, list(dict.fromkeys(way[1:])))}")


def needless_attack(case: Inquiry) -> Cause | None:
    """Leaving it out is the change itself. An attack that won a continent or the card was not needless."""
    own, other = (achievements(case.simulator, each.owners) for each in (case.own, case.other))
    if any(each.purpose is Purpose.TAKE for each in own - other) or not case.other.has_conquered:
        return None
    how = "went too far, attacking" if case.state.position.conquered else "should not have attacked"
    return Cause(Reason.NEEDLESS_ATTACK, f"{how} {_land(case, _left_out(case))}")


def _left_out(case: Inquiry) -> list[int]:
    """The targets of the real attacks that the change leaves out."""
    targets = list(dict.fromkeys(battle.target for battle in battles_of(case.moment.own)))
    skipped = targets[:1] if isinstance(case.change, changes.FewerAttacks) else []
    return [target for target in targets if target in skipped or case.other.owners[target] != case.seat]


def _land(case: Inquiry, territories: list[int]) -> str:
    if len(territories) <= 2:
        return listing([*map(case.name, territories)])
    return f"{case.name(territories[0])} and {len(territories) - 1} more territories"


def _army(turn: SimulatedTurn) -> float:
    return sum(number for number, owner in zip(turn.armies, turn.owners, strict=True) if owner == turn.seat)


def _largest(turn: SimulatedTurn, other_than: int | None = None) -> int:
    own = (territory for territory, owner in enumerate(turn.owners) if owner == turn.seat)
    return max(own, key=lambda territory: 0 if territory == other_than else turn.armies[territory])


def open_border(case: Inquiry) -> Cause | None:
    """A rival must be likely to take it, and just enough armies to hold it must recover most of the loss."""
    end, own, other, real_end = case.moment.turn.end, case.own, case.other, case.real_end
    guarded = [
        t
        for t in _touched(case.change) or range(len(own.owners))
        if own.owners[t] == other.owners[t] == real_end.owners[t] == case.seat
        and other.armies[t] >= max(own.armies[t], real_end.armies[t]) + 2
    ]
    if end.outcome or not guarded:
        return None
    border, sight = max(guarded, key=lambda t: other.armies[t] - own.armies[t]), sight_of(end, case.seat)
    in_sight = sight.territories if sight else range(len(own.owners))

    def guard(garrison: float, turn: SimulatedTurn) -> SimulatedTurn:
        source = _largest(turn, other_than=border)
        turn.move(source, border, max(0.0, min(garrison - turn.armies[border], turn.armies[source] - 1)))
        return turn

    def danger(garrison: int) -> float:
        threat = main_threat(case.simulator, guard(garrison, own.copy()).end(), border, in_sight)
        return threat.chance if threat else 0.0

    real, most = main_threat(case.simulator, real_end, border, in_sight), round(other.armies[border])
    if not real or min(real.chance, danger(0)) < LIKELY or danger(most) > danger(0) - SAFER_BY:
        return None
    if real.chance_alone < LIKELY and border != case.state.position.capitals[case.seat]:
        return None  # reinforcements alone can come at any border
    enough = bisect_left(range(most), True, key=lambda garrison: danger(garrison) < SAFE)
    if not case.recovers_most(case.moment.own, partial(guard, enough)):
        return None
    return Cause(Reason.OPEN_BORDER, _left_open(case, border, real))


def _touched(change: changes.Change) -> tuple[int, ...]:
    """The territories that the advice names."""
    match change:
        case changes.Rearranged(step=PlaceStep(territory) | FortifyStep(_, territory)):
            return (territory,)
        case changes.Rearranged(step=BattleStep(source, target)):
            return source, target
    return ()


def _left_open(case: Inquiry, border: int, threat: Threat) -> str:
    end, source = case.real_end, threat.source
    is_capital = border == case.state.position.capitals[case.seat]
    what = f"the capital, {case.name(border)}," if is_capital else case.name(border)
    stack = f"{case.state.name_of(end.owners[source])}'s {end.armies[source]} on {case.name(source)}"
    more = "" if threat.chance_alone >= LIKELY else ", with more to come"
    return f"left {what} with {armies(round(end.armies[border]))}{_STEPS_AWAY[threat.steps]} {stack}{more}"


def gift(case: Inquiry) -> Cause | None:
    """The next player's attempt must be likely, be spoiled by the change, and cause most of the loss."""
    end, chance, state, seat = case.own.end(), case.playouts.chance, case.state, case.seat
    if case.moment.turn.end.outcome or case.simulator.is_over(end) or state.settings.has_fog:
        return None
    usual, real, after = (_prizes(case, each) for each in (end, case.real_end, case.other.end()))
    with_attempts, at_stake = (each[seat] for each in chance.at_turn_start([end, case.other.end()]))
    taker = state.name_of(case.real_end.players[0])
    for victim in sorted(usual, key=lambda each: (each is not None, each != seat, -usual[each])):
        averted = usual[victim] - after.get(victim, 0)
        is_fatal = victim is None or (victim == seat and not state.settings.teams)
        harm = averted * at_stake if is_fatal else chance.by_model([end])[0][seat] - with_attempts
        if min(usual[victim], real.get(victim, 0), 2 * averted) >= LIKELY and harm > case.gain / 2:
            if victim is None:
                return Cause(Reason.GIFT, f"left {taker} a likely win")
            whom = "ended the turn" if victim == seat else f"left {state.name_of(victim)}"
            return Cause(Reason.GIFT, f"{whom} weak enough for {taker} to eliminate")
    return None


def _prizes(case: Inquiry, position: FastPosition) -> dict[int | None, float]:
    return {} if position.players[0] in case.simulator.sides.own else case.playouts.chance.prizes_at(position)


def misplaced_armies(case: Inquiry) -> Cause | None:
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
    return Cause(Reason.MISPLACED_ARMIES, words) if words else None
