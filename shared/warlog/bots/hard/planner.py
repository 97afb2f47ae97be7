"""Chooses the rest of a turn: which goals to go for, by which routes, and where the reserve goes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from heapq import nlargest
from math import prod, sqrt

from attrs import frozen

from warlog.bots.hard.evaluator import Evaluator
from warlog.bots.hard.goals import Goal, GoalFinder, Purpose
from warlog.bots.hard.routes import (
    STRANDED_AT_A_FORK,
    AttackStep,
    PlanningPosition,
    Raid,
    Route,
    in_attack_order,
    raids_of,
)
from warlog.evaluation.tables import PathOdds

LONG_SHOT = 0.15  # plans less likely than this are not looked at
SURE_CARD = 0.9  # no turn ends without a card that is this likely
GOALS_COMBINED = 3  # tries at adding a goal to a plan; each success earns another
CHAIN_DEPTH = 2  # eliminations to look beyond the first, when captured cards pay for them
GARRISON = 6  # what a raid is assumed to leave on a border that it passes


@frozen
class AttackPlan:
    goals: tuple[Goal, ...]
    steps: list[AttackStep]
    extra: Mapping[int, int]  # the reserve, by territory
    chances: list[float]  # by raid
    value: float

    @property
    def chance(self) -> float:
        return prod(self.chances)


def raid_odds(position: PlanningPosition, raid: Raid, armies: int) -> PathOdds:
    """With this many on its root. A tree of attacks counts as one path that drops armies at each fork."""
    defenders = tuple([position.armies[t] for t in raid.targets])
    return position.tables.path_odds(armies - 1 - raid.stranded, defenders)


def garrisoned_raid_odds(
    position: PlanningPosition, raid: Raid, extra: Mapping[int, int], garrison: int
) -> PathOdds:
    """With `extra` armies placed first, and `garrison` armies staying on each territory along the way."""
    on_root = position.armies[raid.root] + extra.get(raid.root, 0)
    return raid_odds(position, raid, max(1, on_root - (garrison - 1) * (1 + len(raid.targets))))


def defenders_after_failure(defenders: float, chance: float) -> float:
    """Roughly how many are left on the territory at which a raid with this chance has failed."""
    return min(defenders, 0.3 + sqrt(defenders) * (1.7 - chance))


def split_reserve(position: PlanningPosition, raids: list[Raid], reserve: int) -> Counter[int]:
    """Hand out armies so that the raids come to be about equally safe."""
    costs = {
        raid.root: raid.stranded + position.cost(*raid.targets)
        for raid in raids
        if raid.root in position.placements
    }
    if len(costs) < 2:
        return Counter(dict.fromkeys(costs, reserve))
    given: Counter[int] = Counter()
    while reserve:
        root = min(costs, key=lambda t: (position.armies[t] + given[t] - 2 - costs[t]) / sqrt(costs[t]))
        share = max(1, reserve // (3 * len(costs)))
        given[root] += share
        reserve -= share
    return given


class Planner:
    """The work is bounded by the number of goals that `GoalFinder` offers, never by the clock."""

    SURE = 0.995  # the failure of a raid this likely is not evaluated
    THINNING = 1  # see `GoalFinder`

    def __init__(
        self, position: PlanningPosition, evaluator: Evaluator, cards: int, conquered: bool, depth: int = 0
    ) -> None:
        self.position, self.evaluator, self.tables = position, evaluator, position.tables
        self.cards, self.conquered, self.depth = cards, conquered, depth

    def best(self) -> AttackPlan:
        """The best single goal, with whichever others add to it, and the best use of the armies left."""
        start, no_attack = Route(self.position), self.no_attack()
        tried = [
            (plan, route)
            for goal in GoalFinder(self.position, self.evaluator, self.THINNING).all()
            if (route := goal.added_to(start)) and (plan := self._appraise_with_reserve((goal,), route.steps))
        ]
        if not tried:
            return self.with_defence(no_attack)
        tried.sort(key=lambda pair: -pair[0].value)
        gainful = [pair for pair in tried if pair[0].value > no_attack.value] or tried[:1]
        plans = [self._combined(gainful)]
        # One large goal can use up armies that several small ones would put to better use.
        by_yield = sorted(gainful, key=lambda pair: (no_attack.value - pair[0].value) / pair[1].cost())
        if by_yield[0] is not gainful[0]:
            plans.append(self._combined(by_yield))
        attacking = max(plans, key=lambda plan: plan.value)
        attacking, no_attack = self.with_defence(attacking), self.with_defence(no_attack)
        if attacking.value > no_attack.value:
            return attacking
        if self.evaluator.has_cards and not self.conquered:
            # A nearly certain card is worth an attack, even if the evaluator prefers none.
            return next((plan for plan, _ in tried if plan.chance >= SURE_CARD), no_attack)
        return no_attack

    def _combined(self, ranked: list[tuple[AttackPlan, Route]]) -> AttackPlan:
        plan, route = ranked[0]
        tries = 0
        for other, _ in ranked[1:]:
            if plan.goals[-1].purpose <= Purpose.WIN_ON_LAND:
                break
            if tries < GOALS_COMBINED + len(plan.goals) and (longer := other.goals[0].added_to(route)):
                tries += 1
                joint = self._appraise_with_reserve(
                    plan.goals + other.goals, longer.steps, to_beat=plan.value
                )
                if joint and joint.value > plan.value:
                    plan, route = joint, longer
        return plan

    def no_attack(self) -> AttackPlan:
        """No more attacks, and the reserve with the largest army."""
        position = self.position
        extra = {self._places_to_defend()[0]: position.reserve} if position.reserve else {}
        plan = self.appraise((), [], extra)
        assert plan is not None
        return plan

    def following(self, goals: tuple[Goal, ...], steps: Sequence[AttackStep]) -> AttackPlan | None:
        plan = self._appraise_with_reserve(goals, steps)
        return plan and self.with_defence(plan)

    def with_defence(self, plan: AttackPlan) -> AttackPlan:
        """Move part of the reserve from the attack to places worth defending, if that gains value."""
        kept: Counter[int] = Counter()
        places = self._places_to_defend(plan.steps) if self.position.reserve else []
        for defended in places:
            free, best_share = self.position.reserve - kept.total(), 0
            for share in sorted({(free + 3) // 4, (free + 1) // 2, free - free // 4, free} - {0}):
                trial = kept + Counter({defended: share})
                rest = (
                    self._split_reserve(plan.steps, free - share)
                    if plan.steps
                    else Counter({places[0]: free - share})
                )
                if (extra := trial + rest) == plan.extra:
                    continue
                other = self.appraise(plan.goals, plan.steps, extra, to_beat=plan.value)
                if other and other.value > plan.value * (1 + 1e-9):
                    plan, best_share = other, share
                elif best_share or not other or other.chance < plan.chance - 0.1:
                    break
            kept[defended] += best_share
        return plan

    def appraise(
        self, goals: tuple[Goal, ...], steps: list[AttackStep], extra: Mapping[int, int], to_beat: float = 0.0
    ) -> AttackPlan | None:
        """Weigh the position after success against those in which a raid fails."""
        position = self.position
        owners, armies = list(position.owners), list[float](position.armies)
        for territory, added in extra.items():
            armies[territory] += added
        raids = raids_of(steps)
        odds = [raid_odds(position, raid, int(armies[raid.root])) for raid in raids]
        chances = [outcome.chance for outcome in odds]
        if prod(chances) < LONG_SHOT:
            return None
        for raid in raids:
            for territory in (raid.root, *raid.targets):
                owners[territory], armies[territory] = position.seat, 1
        side_ids = position.sides.side_ids(owners)
        borders = self.tables.continent_borders(side_ids, position.seat) if raids else []
        for raid, outcome in zip(raids, odds, strict=True):
            self._spread_survivors(raid, outcome.survivors - 1 + raid.stranded, side_ids, armies, borders)
        value = self._value(owners, armies, bool(steps), look_further=True)
        if value <= to_beat:
            return None
        kept = 1.0
        for raid, outcome in zip(raids, odds, strict=True):
            failed = (
                0.99 * value
                if outcome.chance > self.SURE
                else self._failure(raid, outcome, owners, armies, len(raids))
            )
            kept *= outcome.chance + (1 - outcome.chance) * failed / value
        return AttackPlan(goals, steps, extra, chances, value * kept)

    def _failure(
        self, raid: Raid, outcome: PathOdds, owners: list[int], armies: list[float], raids: int
    ) -> float:
        """The value of the position after success, except that this raid fails partway."""
        position, owners, armies = self.position, owners.copy(), armies.copy()
        for territory in (raid.root, *raid.targets[: outcome.stop]):
            armies[territory] = 1
        for territory in raid.targets[outcome.stop :]:
            owners[territory], armies[territory] = position.owners[territory], position.armies[territory]
        stop = raid.targets[outcome.stop]
        armies[stop] = defenders_after_failure(armies[stop], outcome.chance)
        return self._value(owners, armies, attacked=raids > 1 or outcome.stop > 0, look_further=False)

    def _appraise_with_reserve(
        self, goals: tuple[Goal, ...], steps: Sequence[AttackStep], to_beat: float = 0.0
    ) -> AttackPlan | None:
        ordered = in_attack_order(steps)
        return self.appraise(goals, ordered, self._split_reserve(ordered, self.position.reserve), to_beat)

    def _split_reserve(self, steps: list[AttackStep], reserve: int) -> Counter[int]:
        if not reserve:
            return Counter()
        shares = split_reserve(self.position, raids_of(steps), reserve)
        return shares or Counter({self._places_to_defend()[0]: reserve})

    def _places_to_defend(self, steps: Sequence[AttackStep] = ()) -> list[int]:
        """Where armies that do not attack might go: the largest army at the front, then weak borders."""
        position, tables = self.position, self.tables
        owners = list(position.side_ids)
        for _, target in steps:
            owners[target] = position.seat

        def pressure(territory: int) -> int:
            threats = (position.armies[t] for t in tables.approaches[territory] if owners[t] != position.seat)
            return max(threats, default=0) - position.armies[territory]

        def front_then_size(territory: int) -> tuple[bool, int]:
            is_front = any(owners[t] != position.seat for t in tables.neighbours[territory])
            return is_front, position.armies[territory]

        if len(position.placements) <= 2:
            return sorted(position.placements, key=front_then_size, reverse=True)
        borders = [t for t in tables.continent_borders(owners, position.seat) if t in position.placements]
        capital = [t for t in (self.evaluator.capital,) if t is not None and t in position.placements]
        largest_by_owner = {position.owners[t]: t for t in sorted(position.placements, key=front_then_size)}
        own_first = sorted(
            largest_by_owner.values(),
            key=lambda t: (not front_then_size(t)[0], position.owners[t] != position.seat),
        )
        return list(dict.fromkeys([*own_first, *capital, *nlargest(3, borders, key=pressure)]))

    def _spread_survivors(
        self, raid: Raid, spare: float, side_ids: Sequence[int], armies: list[float], borders: list[int]
    ) -> None:
        """Put a raid's survivors where the moves in would leave them: on borders, and most at the end."""
        trail = [raid.root, *raid.targets]
        for territory in trail:
            kept = min(spare, self.evaluator.objective.garrison - 1)
            armies[territory], spare = 1 + kept, spare - kept
        for territory in raid.ends:
            moved = min(spare, STRANDED_AT_A_FORK)
            armies[territory], spare = armies[territory] + moved, spare - moved
        fronts = [t for t in trail if self.tables.is_exposed(side_ids, t)] or trail
        places = [t for t in trail if t in borders or t == self.evaluator.capital]
        for index, defended in enumerate(places):
            share = min(spare / (len(places) - index), max(GARRISON, spare / 4))
            armies[defended] += share
            spare -= share
        armies[fronts[-1]] += spare

    def _value(self, owners: list[int], armies: list[float], attacked: bool, look_further: bool) -> float:
        """With the turn's card and any forced trades. `look_further` tries the eliminations they pay for."""
        evaluator, simulator, seat = self.evaluator, self.evaluator.simulator, self.position.seat
        captured = simulator.cards_captured(self.position.owners, owners) if attacked else 0
        cards = self.cards + captured
        drawn = self.conquered or attacked
        reserve, sets = simulator.forced_trades(cards, simulator.sets_traded) if captured else (0, 0)
        if not sets:
            return evaluator.value(owners, armies, cards + drawn)
        own = [t for t, owner in enumerate(owners) if owner == seat]
        richer = armies.copy()
        richer[max(own, key=armies.__getitem__)] += reserve * (1 + evaluator.weights.captured_armies)
        value = evaluator.value(owners, richer, cards - 3 * sets + drawn)
        if look_further and self.depth < CHAIN_DEPTH and value < 1:
            position = PlanningPosition(
                simulator, owners.copy(), [round(n) for n in armies], reserve, set(own)
            )
            onward = Planner(position, evaluator, cards - 3 * sets, True, self.depth + 1)
            for goal in GoalFinder(position, evaluator).decisive():
                if (route := goal.added_to(Route(position))) and (
                    plan := onward._appraise_with_reserve((), route.steps, value)
                ):
                    value = max(value, plan.value)
        return value
