"""Why the bot does what it does, in words that fit on one line after the move."""

from warlog.bots.api import View, state_in
from warlog.bots.hard.goals import Goal, Purpose
from warlog.bots.hard.planner import AttackPlan
from warlog.bots.hard.routes import Raid, raids_of
from warlog.bots.siege import weakest_neighbour
from warlog.evaluation.sides import Sides
from warlog.evaluation.tables import tables_for
from warlog.rules.settings import CardMode, Mode
from warlog.rules.state import known
from warlog.rules.text import count

_LONGEST_NAME = 20


def for_trade(view: View, plan: AttackPlan) -> str:
    if not plan.steps:
        return "the armies are worth more now than later"
    return for_armies(view, plan, max(plan.extra, key=plan.extra.__getitem__))


def for_armies(view: View, plan: AttackPlan, territory: int) -> str:
    """The most important goal that the armies on a territory serve, and the chance of their raid."""
    for raid, chance in zip(raids_of(plan.steps), plan.chances, strict=True):
        if raid.root == territory:
            served = [goal for goal in plan.goals if _serves(raid, goal)]
            served += _eliminations(view, raid)
            goal = min(served or plan.goals, key=lambda goal: goal.purpose)
            if any(view.seen_armies[t] is None for t in raid.targets):
                return f"to {_purpose(view, goal)} (a guess: {min(0.9, round(chance, 1)):.0%})"
            return f"to {_purpose(view, goal)} ({min(0.99, chance):.0%} chance)"  # no battle is certain
    return for_defence(view, territory)


def for_defence(view: View, territory: int) -> str:
    if territory == view.capitals[view.seat]:
        return "to guard your capital"
    tables = tables_for(view.board, view.settings.combat)
    held = tables.continent_owners(Sides(state_in(view), view.seat).side_ids(view.owners))
    owner = view.owners[territory]
    to = "to" if owner == view.seat else f"to help {_short(view.name(owner))}"
    for near in (territory, *tables.neighbours[territory]):
        if held.get(continent := tables.continent[near]) == view.seat and tables.bonus[continent] > 0:
            return f"{to} guard {_continent(view, continent)}"
    if owner != view.seat:
        return f"{to} at the front"
    return f"to keep one strong army on {_territory(view, territory)}"


def for_siege(view: View) -> str:
    return f"to wear down {_short(view.name(known(weakest_neighbour(view))))}, your weakest neighbour"


def for_claim(view: View, territory: int) -> str:
    continent = view.board.territories[territory].continent
    sides = Sides(state_in(view), view.seat)
    others = [view.owners[t] for t in view.board.members[continent] if t != territory]
    if len(set(sides.side_ids(others))) == 1 and others[0] in sides.rivals:
        return f"to keep {_short(view.name(others[0]))} from {_continent(view, continent)}"
    return f"to gain ground in {_continent(view, continent)}"


def for_deployment(view: View, continent: int | None) -> str:
    return (
        "to start with one strong army" if continent is None else f"to go for {_continent(view, continent)}"
    )


def _serves(raid: Raid, goal: Goal) -> bool:
    return goal.purpose is Purpose.WIN_ON_LAND or not set(raid.targets).isdisjoint(goal.targets or goal.path)


def _eliminations(view: View, raid: Raid) -> list[Goal]:
    """The eliminations that a raid would cause on its way to another goal, if the whole board is seen."""
    if None in view.seen_owners:
        return []
    eliminated = (seat for seat in view.players if set(view.territories(seat)) <= set(raid.targets))
    return [Goal(Purpose.ELIMINATE, seat) for seat in eliminated]


def _purpose(view: View, goal: Goal) -> str:
    if view.round == view.settings.max_rounds and goal.purpose > Purpose.ELIMINATE:
        return "gain land before the game is scored"
    match goal.purpose:
        case Purpose.WIN_ON_LAND if view.mission:
            return "take the land that wins"
        case Purpose.WIN_ON_LAND:
            return f"reach the {view.land_needed} territories that win"
        case Purpose.ELIMINATE if None in view.seen_owners:
            return f"hunt down {_short(view.name(goal.subject))}"
        case Purpose.BREAK if any(view.seen_owners[t] is None for t in view.board.members[goal.subject]):
            return f"keep rivals from {_continent(view, goal.subject)}"
        case Purpose.TAKE if any(
            view.owners[t] in view.team() and view.owners[t] != view.seat
            for t in view.board.members[goal.subject]
        ):
            return f"give your team all of {_continent(view, goal.subject)}"
        case Purpose.WIN:
            return "finish your mission" if view.settings.mode is Mode.MISSION else "take every capital"
        case Purpose.ELIMINATE:
            cards = view.hand_sizes[goal.subject]
            prize = (
                f" for {count(cards, 'card')}"
                if cards and len(Sides(state_in(view), view.seat).rivals) > 1
                else ""
            )
            return f"eliminate {_short(view.name(goal.subject))}{prize}"
        case Purpose.TAKE:
            return f"take all of {_continent(view, goal.subject)}"
        case Purpose.BREAK:
            return f"break the hold on {_continent(view, goal.subject)}"
        case Purpose.CAPITAL:
            return f"take the capital in {_territory(view, goal.subject)}"
        case Purpose.SWEEP if goal.only_from is not None:
            return f"spread out from {_territory(view, goal.only_from)}"
        case Purpose.SWEEP:
            return f"sweep as far as {_territory(view, goal.subject)}"
        case Purpose.STRIKE:
            if not view.conquered and view.settings.cards is not CardMode.NONE:
                return f"earn a card in {_territory(view, goal.subject)}"
            return f"take {_territory(view, goal.subject)}"


def _continent(view: View, continent: int) -> str:
    return _short(view.board.continents[continent].name)


def _territory(view: View, territory: int) -> str:
    return _short(view.board.territories[territory].name)


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME + 1 else name[:_LONGEST_NAME] + "…"
