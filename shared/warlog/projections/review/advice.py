"""The better plan, as a sentence and as a route for the board."""

from warlog.bots.hard.goals import Purpose
from warlog.projections.review import changes
from warlog.projections.review.achievements import wins
from warlog.projections.review.changes import Change
from warlog.projections.review.findings import Reason
from warlog.projections.review.inquiry import Inquiry
from warlog.projections.review.plans import BattleStep, FortifyStep, PlaceStep, TradeStep, battles_of, plan_of
from warlog.projections.review.turns import lines_of
from warlog.rules.text import listing

NAMED_TARGETS = NAMED_PLACES = 3


def advice_for(change: Change, reason: Reason | None) -> str:
    *first, last = _actions(change) or ["end the turn there"]
    steps = f"{', '.join(first)}, then {last}" if first else last
    is_vague = reason in (None, Reason.MISSED_ATTACK, Reason.MISSED_BREAK) and battles_of(change.plan)
    return f"Better: {steps}{_prize(Inquiry(change, 0), reason) if is_vague else ''}."


def _prize(case: Inquiry, reason: Reason | None) -> str:
    """The most that the plan could achieve. It is a fact about the plan, and not the cause of the loss."""
    if not case.state.settings.has_fog and wins(case.other) and not any(map(wins, case.credited)):
        return ", which could win"
    for purpose, _, subject in case.missed:
        if purpose is Purpose.ELIMINATE:
            return f", which could eliminate {case.state.name_of(subject)}"
        if purpose is Purpose.TAKE or (purpose is Purpose.BREAK and reason is not Reason.MISSED_BREAK):
            verb = "complete" if purpose is Purpose.TAKE else "break"
            return f", which could {verb} {case.state.board.continents[subject].name}"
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
        actions.append(_taking(change, battles))
    elif battles_of(moment.own):
        actions.append("make no attack")
    if len(actions) < 2 and plan and isinstance(plan[-1], FortifyStep):
        actions.append(fortify(plan[-1]))
    return actions


def _taking(change: Change, battles: list[BattleStep]) -> str:
    """If the plan has all of the player's own attacks, it names only the others."""
    made = {battle.target for battle in battles_of(change.moment.own)}
    new, verb = [battle for battle in battles if battle.target not in made], "take"
    if made and new and len(battles) == len(made) + len(new):
        verb, battles = "also take", new
    elif not new and len(battles) < len(made):
        verb = "take only"
    names = [change.moment.state.board.territories[battle.target].name for battle in battles]
    if len(names) <= NAMED_TARGETS:
        return f"{verb} {listing(names)}"
    return f"{verb} {len(names)} territories, first {names[0]} and last {names[-1]}"


def route_of(change: Change) -> tuple[int, ...]:
    """The longest line of attacks, or else the move of armies, or else the place to stop or to build."""
    match change:
        case changes.FewerAttacks():
            return (battles_of(change.moment.own)[0].source,)
        case changes.Rearranged(step=BattleStep(source, target)):
            return source, target
        case changes.Rearranged(step=PlaceStep(territory)):
            return (territory,)
    plan = change.plan or change.moment.own
    lines = lines_of((battle.source, battle.target) for battle in battles_of(plan))
    moves = [(step.source, step.target) for step in plan if isinstance(step, FortifyStep)]
    places = [(territory,) for territory, _ in changes.placed(plan).most_common()]
    return max(lines or moves or places, key=len, default=())
