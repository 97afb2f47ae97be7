"""Claims about what a player failed to do, each with its test."""

from functools import partial

from warlog.bots.hard.goals import Purpose
from warlog.evaluation.simulator import SimulatedTurn
from warlog.projections.review.achievements import Achievement, achievements, wins
from warlog.projections.review.choice_points import CLOSER_PLAYOUTS, FIRST_PLAYOUTS
from warlog.projections.review.findings import Reason
from warlog.projections.review.inquiry import LIKELY, Cause, Inquiry
from warlog.projections.review.plans import BattleStep, TradeStep, battles_of
from warlog.projections.review.reach import attempts
from warlog.rules.settings import CardMode
from warlog.rules.state import known
from warlog.rules.text import armies, count

MOST_GOALS = 3  # of one plan that are tested
STACK = 5  # armies


def missed_win(case: Inquiry) -> Cause | None:
    """It gives the odds only if they are those that the graph counts on."""
    moment, playouts, state = case.moment, case.playouts, case.state
    if not wins(case.other) or not wins(case.truth.typical(case.plan)):
        return None
    if not case.simulator.objective.exists and not case.sees_owners(range(len(case.own.owners))):
        return None
    odds, own = (playouts.share(plan, CLOSER_PLAYOUTS, wins) for plan in (case.plan, moment.credited[-1]))
    last = max((n for n, step in enumerate(case.plan) if isinstance(step, BattleStep)), default=0)
    if odds - own < case.gain / 2 or (odds < LIKELY and not _is_the_point(case, last)):
        return None
    if case.seat in moment.turn.end.winners or any(map(wins, case.credited)):
        return Cause(Reason.MISSED_WIN, "went for the win by a riskier way than was needed")
    reachable = attempts(playouts.typical(moment.adviser.openings()[-1]))
    exact = max((attempt.chance_of_winning for attempt in reachable), default=0)
    win = "a sure win" if exact > 0.995 else "a nearly sure win" if exact > 0.9 else f"a win at {exact:.0%}"
    if state.settings.has_fog or not exact or abs(exact - odds) > 0.15:
        win = "a chance to win"
    return Cause(Reason.MISSED_WIN, f"{'stopped short of' if state.position.attacked else 'passed up'} {win}")


def missed_goal(case: Inquiry) -> Cause | None:
    """An elimination, a continent or a capital that the player did not get, nor set out for."""

    def is_met(goal: Achievement, turn: SimulatedTurn) -> bool:
        return goal in achievements(case.simulator, turn.owners)

    for goal in case.missed[:MOST_GOALS]:
        steps = range(len(case.plan))
        if _is_the_point(
            case, next(n for n in steps if is_met(goal, case.playouts.typical(case.plan[: n + 1])))
        ):
            odds = case.playouts.share(case.plan, FIRST_PLAYOUTS, partial(is_met, goal))
            return _goal_in_words(case, goal, is_likely=odds > LIKELY)
    return None


def _is_the_point(case: Inquiry, battle: int) -> bool:
    """Whether the plan recovers most of the loss if it stops after this step, and not if it stops before."""
    is_last = not battles_of(case.plan[battle + 1 :])
    if not is_last and not case.recovers_most(case.plan[: battle + 1]):
        return False
    return not case.recovers_most(case.plan[:battle] + (case.plan[battle + 1 :] if is_last else ()))


def _goal_in_words(case: Inquiry, goal: Achievement, *, is_likely: bool) -> Cause:
    state, (purpose, _, subject) = case.state, goal
    if purpose is Purpose.ELIMINATE:
        cards = len(state.position.hands[subject])
        prize = f", for {count(cards, 'card')}" if cards else ""
        verb = "eliminated" if is_likely else "tried to eliminate"
        return Cause(Reason.MISSED_KILL, f"could have {verb} {state.name_of(subject)}{prize}")
    if purpose is Purpose.CAPITAL:
        verb = "taken" if is_likely else "tried for"
        return Cause(Reason.MISSED_ATTACK, f"could have {verb} the capital in {case.name(subject)}")
    continent = state.board.continents[subject].name
    if purpose is Purpose.TAKE:
        return Cause(
            Reason.MISSED_CONTINENT, f"could have {'completed' if is_likely else 'tried for'} {continent}"
        )
    holder = state.name_of(case.real_end.owners[case.tables.members[subject][0]])
    side = f"{holder}'s team" if state.settings.teams else holder
    return Cause(Reason.MISSED_BREAK, f"let {side} keep {continent}")


def missed_card(case: Inquiry) -> Cause | None:
    """The same conquest without its card must lose most of the gain."""

    def without_card(turn: SimulatedTurn) -> None:
        turn.has_conquered = False

    has_no_card = not case.playouts.start.has_conquered and not battles_of(case.moment.own)
    if case.state.settings.cards is CardMode.NONE or not has_no_card or not case.other.has_conquered:
        return None
    if case.recovers_most(case.plan, without_card):
        return None
    return Cause(Reason.MISSED_CARD, "ended the turn without a card")


def missed_attack(case: Inquiry) -> Cause | None:
    """Without the attacks that the player did not make, the plan must lose most of its gain."""
    plan, position = case.plan, case.state.position
    made = {battle.target for each in case.moment.credited for battle in battles_of(each)}
    new = [battle for battle in battles_of(plan) if battle.target not in made]
    if not new or case.recovers_most(tuple(step for step in plan if step not in new)):
        return None
    dropped = [each for each in battles_of(case.moment.own) if case.other.owners[each.target] != case.seat]
    source, largest = new[0].source, max(new, key=lambda battle: position.armies_on(battle.target))
    if (size := position.armies_on(largest.target)) >= STACK and _is_the_point(case, plan.index(largest)):
        owner = case.state.name_of(known(position.owners[largest.target]))
        words = f"let {owner}'s {size} on {case.name(largest.target)} stand"
    elif dropped and (
        dropped[0].source == source or sum(position.armies_on(each.target) for each in dropped) >= STACK
    ):
        words = f"attacked {case.name(dropped[0].target)} rather than {case.name(new[0].target)}"
    elif position.attacked and position.owners[source] == case.seat and not position.to_place:
        words = f"stopped too soon with the {position.armies_on(source)} on {case.name(source)}"
    elif new[1:] and not case.state.settings.trench:
        words = f"passed up a run of attacks through {case.name(new[0].target)}"
    else:
        words = f"passed up the attack on {case.name(largest.target)}"
    return Cause(Reason.MISSED_ATTACK, words)


def wrong_trade(case: Inquiry) -> Cause:
    if case.plan and isinstance(trade := case.plan[0], TradeStep):
        return Cause(Reason.TRADE, f"held back a set that was worth {armies(trade.armies)}")
    paid = next(step.armies for step in case.moment.own if isinstance(step, TradeStep))
    return Cause(Reason.TRADE, f"traded a set too early, for {armies(paid)}")
