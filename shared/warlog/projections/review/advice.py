"""The better plan, as a sentence and as a route for the board."""

from warlog.bots.hard.goals import Purpose
from warlog.projections.review import changes
from warlog.projections.review.achievements import wins
from warlog.projections.review.changes import Change
from warlog.projections.review.findings import Reason, Route
from warlog.projections.review.inquiry import Inquiry
from warlog.projections.review.plans import BattleStep, FortifyStep, PlaceStep, TradeStep, battles_of, plan_of
from warlog.rules.text import listing

NAMED_TARGETS = NAMED_PLACES = 3
LONGEST_LIST = 70  # letters; up to this, more targets are named too


def advice_for(change: Change, reason: Reason | None, fault: str) -> str:
    *first, last = _actions(change) or ["end the turn there"]
    steps = f"{', '.join(first)}, then {last}" if first else last
    is_vague = reason in (None, Reason.MISSED_ATTACK, Reason.MISSED_BREAK) and battles_of(change.plan)
    return f"Better: {steps}{_prize(Inquiry(change, 0), fault) if is_vague else ''}."


def _prize(case: Inquiry, fault: str) -> str:
    """The most that the plan could achieve beyond the fault's subject. It is a fact, and not the cause."""
    if not case.state.settings.has_fog and wins(case.other) and not any(map(wins, case.credited)):
        return ", which could win"
    for purpose, _, subject in case.missed:
        if purpose is Purpose.ELIMINATE:
            return f", which could eliminate {case.state.name_of(subject)}"
        if (
            purpose is not Purpose.CAPITAL
            and (name := case.state.board.continents[subject].name) not in fault
        ):
            return f", which could {'complete' if purpose is Purpose.TAKE else 'break'} {name}"
    return ""


def _actions(change: Change) -> list[str]:
    moment, plan = change.moment, change.plan

    def name(territory: int) -> str:
        return moment.state.board.territories[territory].name

    def fortify(step: FortifyStep) -> str:
        moved = round(moment.playouts.typical(plan[: plan.index(step)]).armies[step.source]) - step.stay
        return f"move {moved} from {name(step.source)} to {name(step.target)}"

    match change:
        case changes.FewerAttacks() if plan:
            return [f"leave {name(battles_of(moment.own)[0].target)} alone"]
        case changes.FewerAttacks():
            earlier = battles_of(
                plan_of(move for move in moment.turn.moves if move.after.seq <= moment.state.seq)
            )
            if earlier and earlier[-1].was_won:
                return [f"stop after taking {name(earlier[-1].target)}"]
            return ["stop attacking" if earlier else "make no attack"]
        case changes.OtherTrade():
            return ["trade it at once" if plan and isinstance(plan[0], TradeStep) else "keep it for later"]
        case changes.Rearranged(step=PlaceStep(territory, armies)):
            return [f"place {armies} on {name(territory)}"]
        case changes.Rearranged(step=BattleStep(source, target, stay=stay)):
            if stay == 1:
                return [f"move all that can go into {name(target)}"]
            return [f"keep {stay} on {name(source)} after taking {name(target)}"]
        case changes.Rearranged(step=None):
            moved = next(step for step in moment.own if isinstance(step, FortifyStep))
            return [f"keep the armies on {name(moved.source)}"]
        case changes.Rearranged(step=FortifyStep() as step) if moment.own:
            return [f"{fortify(step)} instead"]
    actions, battles = [], battles_of(plan)
    if plan and isinstance(plan[0], TradeStep):
        actions.append("trade")
    elif any(isinstance(step, TradeStep) for step in changes.opening_of(moment.own)):
        actions.append("keep the cards")
    if placed := changes.placed(plan).most_common():
        places = [f"{armies} on {name(territory)}" for territory, armies in placed[:NAMED_PLACES]]
        actions.append(
            f"place {listing([*places, 'the rest as needed'] if placed[NAMED_PLACES:] else places)}"
        )
    if battles:
        actions.append(_taking(change))
    elif battles_of(moment.own):
        actions.append("make no attack")
    if len(actions) < 2 and plan and isinstance(plan[-1], FortifyStep):
        actions.append(fortify(plan[-1]))
    return actions


def _taking(change: Change) -> str:
    battles, own = _battles_to_name(change), battles_of(change.moment.own)
    names = [change.moment.state.board.territories[battle.target].name for battle in battles]
    land = listing(names)
    if len(names) > NAMED_TARGETS and len(land) > LONGEST_LIST:
        land = f"{len(names)} territories, first {names[0]} and last {names[-1]}"
    if len(battles) < len(battles_of(change.plan)):
        return f"repeat {'the attacks' if own[1:] else 'the attack'} and also take {land}"
    is_fewer = {battle.target for battle in battles} < {battle.target for battle in own}
    return f"take only {land}" if is_fewer else f"take {land}"


def _battles_to_name(change: Change) -> list[BattleStep]:
    """If a long plan has all of the player's own attacks, only the others."""
    battles, made = battles_of(change.plan), {battle.target for battle in battles_of(change.moment.own)}
    new = [battle for battle in battles if battle.target not in made]
    return new if new and len(battles) == len(made) + len(new) > NAMED_TARGETS else battles


def route_of(change: Change) -> Route:
    """The attacks that the advice names, or else the move of armies, or the place to stop or to build."""
    match change:
        case changes.FewerAttacks():
            source = battles_of(change.moment.own)[0].source
            return ((source, source),)
        case changes.Rearranged(step=BattleStep(source, target)):
            return ((source, target),)
        case changes.Rearranged(step=PlaceStep(territory)):
            return ((territory, territory),)
        case changes.Rearranged(step=None):
            return tuple(
                (step.source, step.source) for step in change.moment.own if isinstance(step, FortifyStep)
            )[:1]
    attacks = [(battle.source, battle.target) for battle in _battles_to_name(change)]
    moves = [(step.source, step.target) for step in change.plan if isinstance(step, FortifyStep)]
    places = [(territory, territory) for territory, _ in changes.placed(change.plan).most_common(1)]
    if isinstance(change, changes.OtherTrade):
        return tuple(places)
    return tuple(attacks or moves or places)
