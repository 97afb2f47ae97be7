"""Chooses the rest of a turn: which goals to go for, by which routes, and where the reserve goes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from heapq import nlargest
from math import prod, sqrt

from attrs import frozen

from warlog.bots.ground import Sweep
from warlog.bots.hard.goals import Goal, Purpose, Scout
from warlog.bots.hard.judge import Judge
from warlog.bots.hard.routes import FORK, Field, Raid, Route, Step, in_marching_order, raids_of

LONG_SHOT = 0.15  # plans less likely than this are not looked at
SURE = 0.995
SURE_CARD = 0.9
GOALS_COMBINED = 3  # tries at adding a goal to a plan; each success earns another
CHAIN_DEPTH = 2  # eliminations to look beyond the first, when captured cards pay for them
GARRISON = 6  # what a raid is assumed to leave on a border that it passes


@frozen
class Plan:
    goals: tuple[Goal, ...]
    steps: list[Step]
    extra: Mapping[int, int]  # the reserve, by territory
    chances: list[float]  # by raid
    value: float

    @property
    def chance(self) -> float:
        return prod(self.chances)


def raid_odds(field: Field, raid: Raid, armies: int) -> Sweep:
    """With this many on its root. A tree of attacks counts as one path that drops armies at each fork."""
    return field.ground.sweep(armies - 1 - raid.stranded, tuple(field.armies[t] for t in raid.targets))


def shares(field: Field, raids: list[Raid], reserve: int) -> Counter[int]:
    """Hand out armies so that the raids come to be about equally safe."""
    costs = {
        raid.root: raid.stranded + sum(field.ground.toll(field.armies[t]) for t in raid.targets)
        for raid in raids
        if raid.root in field.spots
    }
    if len(costs) < 2:
        return Counter(dict.fromkeys(costs, reserve))
    given: Counter[int] = Counter()
    while reserve:
        root = min(costs, key=lambda t: (field.armies[t] + given[t] - 2 - costs[t]) / sqrt(costs[t]))
        share = max(1, reserve // (3 * len(costs)))
        given[root] += share
        reserve -= share
    return given


class Planner:
    """The work is bounded by the number of goals that the scout offers, never by the clock."""

    def __init__(self, field: Field, judge: Judge, cards: int, conquered: bool, depth: int = 0) -> None:
        self.field, self.judge, self.ground = field, judge, field.ground
        self.cards, self.conquered, self.depth = cards, conquered, depth

    def best(self) -> Plan:
        return self.shortlist()[0]

    def shortlist(self) -> list[Plan]:
        """First the best single goal, with whichever others add to it and the best use of what is left."""
        start, resting = Route(self.field), self.resting()
        tried = [
            (plan, route)
            for goal in Scout(self.field, self.judge).all()
            if (route := goal.added_to(start)) and (plan := self._funded((goal,), route.steps))
        ]
        if not tried:
            return [self.with_defence(resting)]
        tried.sort(key=lambda pair: -pair[0].value)
        gainful = [pair for pair in tried if pair[0].value > resting.value] or tried[:1]
        plans = [self._combined(gainful)]
        # One grand goal can use up armies that several small ones would put to better use.
        thrifty = sorted(gainful, key=lambda pair: (resting.value - pair[0].value) / pair[1].toll())
        if thrifty[0] is not gainful[0]:
            plans.append(self._combined(thrifty))
        attacking = max(plans, key=lambda plan: plan.value)
        attacking, resting = self.with_defence(attacking), self.with_defence(resting)
        singles = [plan for plan, _ in tried]
        if attacking.value > resting.value:
            return [attacking, resting, *singles]
        if self.judge.has_cards and not self.conquered:
            # A card that is all but sure is worth having, whatever the judge makes of the rest.
            return [plan for plan in singles if plan.chance >= SURE_CARD] or [resting, attacking, *singles]
        return [resting, attacking, *singles]

    def _combined(self, ranked: list[tuple[Plan, Route]]) -> Plan:
        plan, route = ranked[0]
        looks = 0
        for other, _ in ranked[1:]:
            if plan.goals[-1].purpose <= Purpose.WIN_ON_LAND:
                break
            if looks < GOALS_COMBINED + len(plan.goals) and (longer := other.goals[0].added_to(route)):
                looks += 1
                joint = self._funded(plan.goals + other.goals, longer.steps, to_beat=plan.value)
                if joint and joint.value > plan.value:
                    plan, route = joint, longer
        return plan

    def resting(self) -> Plan:
        """No more attacks, and the reserve with the largest army."""
        field = self.field
        extra = {self._posts()[0]: field.reserve} if field.reserve else {}
        plan = self.appraise((), [], extra)
        assert plan is not None
        return plan

    def following(self, goals: tuple[Goal, ...], steps: Sequence[Step]) -> Plan | None:
        plan = self._funded(goals, steps)
        return plan and self.with_defence(plan)

    def with_defence(self, plan: Plan) -> Plan:
        """Take from the attack whatever part of the reserve does more good standing still."""
        kept: Counter[int] = Counter()
        posts = self._posts(plan.steps) if self.field.reserve else []
        for post in posts:
            free, best_share = self.field.reserve - kept.total(), 0
            for share in sorted({(free + 3) // 4, (free + 1) // 2, free - free // 4, free} - {0}):
                trial = kept + Counter({post: share})
                rest = (
                    self._shares(plan.steps, free - share)
                    if plan.steps
                    else Counter({posts[0]: free - share})
                )
                if (extra := trial + rest) == plan.extra:
                    continue
                other = self.appraise(plan.goals, plan.steps, extra, to_beat=plan.value)
                if other and other.value > plan.value * (1 + 1e-9):
                    plan, best_share = other, share
                elif best_share or not other or other.chance < plan.chance - 0.1:
                    break
            kept[post] += best_share
        return plan

    def appraise(
        self, goals: tuple[Goal, ...], steps: list[Step], extra: Mapping[int, int], to_beat: float = 0.0
    ) -> Plan | None:
        """Weigh the position after success against those in which a raid fails."""
        field = self.field
        owners, armies = list(field.owners), list[float](field.armies)
        for territory, added in extra.items():
            armies[territory] += added
        raids = raids_of(steps)
        odds = [raid_odds(field, raid, int(armies[raid.root])) for raid in raids]
        chances = [sweep.chance for sweep in odds]
        if prod(chances) < LONG_SHOT:
            return None
        for raid in raids:
            for territory in (raid.root, *raid.targets):
                owners[territory], armies[territory] = field.seat, 1
        flags = field.sides.flags(owners)
        guards = self.ground.guards(flags, field.seat) if raids else []
        for raid, sweep in zip(raids, odds, strict=True):
            self._settle(raid, sweep.survivors - 1 + raid.stranded, flags, armies, guards)
        value = self._value(owners, armies, bool(steps), look_on=True)
        if value <= to_beat:
            return None
        kept = 1.0
        for raid, sweep in zip(raids, odds, strict=True):
            failed = (
                0.99 * value
                if sweep.chance > SURE
                else self._failure(raid, sweep, owners, armies, len(raids))
            )
            kept *= sweep.chance + (1 - sweep.chance) * failed / value
        return Plan(goals, steps, extra, chances, value * kept)

    def _failure(self, raid: Raid, sweep: Sweep, owners: list[int], armies: list[float], raids: int) -> float:
        """The value of the position after success, but with this raid spent on its way."""
        field, owners, armies = self.field, owners.copy(), armies.copy()
        for territory in (raid.root, *raid.targets[: sweep.stop]):
            armies[territory] = 1
        for territory in raid.targets[sweep.stop :]:
            owners[territory], armies[territory] = field.owners[territory], field.armies[territory]
        stop = raid.targets[sweep.stop]
        armies[stop] = min(armies[stop], 0.3 + sqrt(armies[stop]) * (1.7 - sweep.chance))
        return self._value(owners, armies, attacked=raids > 1 or sweep.stop > 0, look_on=False)

    def _funded(self, goals: tuple[Goal, ...], steps: Sequence[Step], to_beat: float = 0.0) -> Plan | None:
        ordered = in_marching_order(steps)
        return self.appraise(goals, ordered, self._shares(ordered, self.field.reserve), to_beat)

    def _shares(self, steps: list[Step], reserve: int) -> Counter[int]:
        if not reserve:
            return Counter()
        return shares(self.field, raids_of(steps), reserve) or Counter({self._posts()[0]: reserve})

    def _posts(self, steps: Sequence[Step] = ()) -> list[int]:
        """Where armies that do not attack might go: the largest army at the front, then weak borders."""
        field, ground = self.field, self.ground
        owners = list(field.flags)
        for _, target in steps:
            owners[target] = field.seat

        def pressure(territory: int) -> int:
            threats = (field.armies[t] for t in ground.approaches[territory] if owners[t] != field.seat)
            return max(threats, default=0) - field.armies[territory]

        def might(territory: int) -> tuple[bool, int]:
            return any(owners[t] != field.seat for t in ground.neighbours[territory]), field.armies[territory]

        if len(field.spots) <= 2:
            return sorted(field.spots, key=might, reverse=True)
        guards = [t for t in ground.guards(owners, field.seat) if t in field.spots]
        capital = [t for t in (self.judge.capital,) if t is not None and t in field.spots]
        fists = {field.owners[t]: t for t in sorted(field.spots, key=might)}  # of each member of the side
        own_first = sorted(fists.values(), key=lambda t: (not might(t)[0], field.owners[t] != field.seat))
        return list(dict.fromkeys([*own_first, *capital, *nlargest(3, guards, key=pressure)]))

    def _settle(
        self, raid: Raid, spare: float, flags: Sequence[int], armies: list[float], guards: list[int]
    ) -> None:
        """Put a raid's survivors where the moves in would leave them: on borders, and most at the end."""
        trail = [raid.root, *raid.targets]
        for territory in trail:
            kept = min(spare, self.judge.aim.garrison - 1)
            armies[territory], spare = 1 + kept, spare - kept
        for territory in raid.ends:
            moved = min(spare, FORK)
            armies[territory], spare = armies[territory] + moved, spare - moved
        fronts = [t for t in trail if self.ground.is_exposed(flags, t)] or trail
        posts = [t for t in trail if t in guards or t == self.judge.capital]
        for index, post in enumerate(posts):
            share = min(spare / (len(posts) - index), max(GARRISON, spare / 4))
            armies[post] += share
            spare -= share
        armies[fronts[-1]] += spare

    def _value(self, owners: list[int], armies: list[float], attacked: bool, look_on: bool) -> float:
        judge, seat = self.judge, self.field.seat
        captured = judge.cards_captured(self.field.owners, owners) if attacked else 0
        cards = self.cards + captured
        drawn = self.conquered or attacked
        reserve, sets = judge.forced_trades(cards) if captured else (0, 0)
        if not sets:
            return judge.value(owners, armies, cards + drawn)
        own = [t for t, owner in enumerate(owners) if owner == seat]
        richer = armies.copy()
        richer[max(own, key=armies.__getitem__)] += reserve * (1 + judge.weights.spoils)
        value = judge.value(owners, richer, cards - 3 * sets + drawn)
        if look_on and self.depth < CHAIN_DEPTH and value < 1:
            field = Field(
                self.ground, judge.sides, owners.copy(), [round(n) for n in armies], reserve, set(own)
            )
            onward = Planner(field, judge, cards - 3 * sets, True, self.depth + 1)
            for goal in Scout(field, judge).decisive():
                if (route := goal.added_to(Route(field))) and (
                    plan := onward._funded((), route.steps, value)
                ):
                    value = max(value, plan.value)
        return value
