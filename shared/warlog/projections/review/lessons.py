"""Puts an error into words: what was wrong, and what would have been better."""

from collections import Counter
from statistics import fmean

from warlog.evaluation.simulator import SimulatedTurn
from warlog.projections.review.engine import as_seen
from warlog.projections.review.error import CLOSER_PLAYOUTS, DOUBTFUL, Comparison
from warlog.projections.review.findings import Lesson, Verdict
from warlog.projections.review.plans import BattleStep, FortifyStep, PlaceStep, TradeStep, TurnPlan, plan_of
from warlog.projections.review.turns import Turn
from warlog.rules.settings import CardMode
from warlog.rules.state import NEUTRAL
from warlog.rules.text import armies, count, listing

_VERDICTS = ((0.15, Verdict.BLUNDER), (0.10, Verdict.MISTAKE), (0.05, Verdict.INACCURACY))
_NAMED_TARGETS = 3


def lesson_of(turn: Turn, found: Comparison) -> Lesson | None:
    verdict = next((verdict for least, verdict in _VERDICTS if found.error >= least), None)
    if verdict is None or not found.is_clear:
        return None
    explanation = _Explanation(turn, found)
    return Lesson(
        verdict,
        found.choice.playouts.state.seq,
        explanation.fault(),
        explanation.better(),
        explanation.route(),
    )


class _Explanation:
    def __init__(self, turn: Turn, found: Comparison) -> None:
        self.turn, self.found, self.choice = turn, found, found.choice
        self.playouts, self.state = self.choice.playouts, self.choice.playouts.state
        simulator = self.playouts.simulator
        self.tables, self.sides, self.start = simulator.tables, simulator.sides, simulator.start
        self.own, self.other = (
            self.playouts.typical(self.choice.own[0]),
            self.playouts.typical(self.choice.other),
        )
        self.battles = _battles(self.choice.other)

    def name(self, territory: int) -> str:
        return self.state.board.territories[territory].name

    def fault(self) -> str:
        """The first of these faults that explains the difference between the two plans."""
        tried = [self.choice.battle] if self.choice.battle else _battles(self.choice.own[0])
        if self.other.has_won() and not self.own.has_won():
            wins = fmean(each == 1 for each in self.playouts.values(self.choice.other, CLOSER_PLAYOUTS))
            if wins >= 0.45:
                return (
                    "passed up a sure win"
                    if wins > 0.95
                    else f"passed up a win at about {round(wins, 1):.0%}"
                )
        if (
            long_shot := min(tried, key=lambda battle: battle.chance, default=None)
        ) and long_shot.chance < DOUBTFUL:
            held = long_shot.before.position.armies_on
            odds = f"{held(long_shot.source) - 1} against {held(long_shot.target)}"
            return f"attacked {self.name(long_shot.target)} with {odds}, at {max(0.01, long_shot.chance):.0%}"
        for victim in self._victims(self.other):
            if victim not in self._victims(self.own):
                cards = self.start.cards[victim]
                with_cards = f", who held {count(cards, 'card')}" if cards else ""
                return f"let {self.state.name_of(victim)} off{with_cards}"
        for victim in self._victims(self.own):
            if victim not in self._victims(self.other):
                return f"spent too much on hunting {self.state.name_of(victim)}"
        if weak := self._open_border():
            return weak
        has_cards = self.state.settings.cards is not CardMode.NONE
        if has_cards and self.other.has_conquered and not self.own.has_conquered:
            return "ended the turn without a card"
        return self._overextension(tried[0].source) if tried and not self.battles else ""

    def _overextension(self, source: int) -> str:
        taken = [t for t, owner in enumerate(self.start.owners) if owner != self.own.owners[t]]
        before, after = self.start.armies[source], max(self.own.armies[t] for t in (source, *taken))
        gain = self.name(taken[0]) if len(taken) == 1 else count(len(taken), "territory", "territories")
        if after < before * 0.7:
            return f"spent the {before} on {self.name(source)} to take {gain}"
        return f"stretched out to take {gain}"

    def _victims(self, simulated: SimulatedTurn) -> list[int]:
        return [player for player in self.start.players if player not in simulated.owners]

    def _open_border(self) -> str:
        """A capital or continent border that the turn left weak, and that the better plan guards."""
        if self.turn.end.outcome:
            return ""
        end, seat = as_seen(self.turn.moves[-1].before).position, self.turn.seat
        left, owners = self.turn.end.position.armies_on, [NEUTRAL if o is None else o for o in end.owners]
        side_ids, capital = self.sides.side_ids(owners), end.capitals[seat]
        borders, found = self.tables.continent_borders(side_ids, self.sides.side_id[seat]), []
        for border in (t for t, owner in enumerate(owners) if owner == seat and t in (capital, *borders)):
            rivals = [
                t
                for t in self.tables.approaches[border]
                if side_ids[t] != side_ids[border] and owners[t] < NEUTRAL
            ]
            if (threat := max(rivals, key=left, default=None)) is None or left(threat) <= left(border):
                continue
            if self.other.owners[threat] == seat or self.other.armies[border] >= left(border) + 2:
                what = f"the capital, {self.name(border)}," if border == capital else self.name(border)
                beside = f"{self.state.name_of(owners[threat])}'s {left(threat)}"
                text = f"left {what} with {armies(left(border))} beside {beside}"
                found.append((border == capital, left(threat) - left(border), text))
        return max(found)[2] if found else ""

    def better(self) -> str:
        fogged = ", by what was in sight" if self.state.settings.has_fog else ""
        figures = f"{self.found.other:.0%}, not {self.found.own:.0%}{fogged}"
        if (battle := self.choice.battle) and self.choice.other:
            return f"Leaving {self.name(battle.target)} alone would have kept {figures}."
        if battle:
            last = self._last_conquest()
            stop = "Not attacking" if last is None else f"Stopping after {self.name(last)}"
            return f"{stop} would have kept {figures}."
        *first, final = self._actions() or ["staying put"]
        actions = f"{', '.join(first)}, then {final}" if first else final
        end = self._purpose() or ("," if first else "")
        return f"{actions[0].upper()}{actions[1:]}{end} would have given {figures}."

    def _last_conquest(self) -> int | None:
        earlier = _battles(plan_of(move for move in self.turn.moves if move.after.seq <= self.state.seq))
        return next((battle.target for battle in reversed(earlier) if battle.was_won), None)

    def _actions(self) -> list[str]:
        plan, targets = self.choice.other, [self.name(battle.target) for battle in self.battles]
        opening = plan[: plan.index(self.battles[0])] if targets else plan
        actions, traded = [], any(isinstance(step, TradeStep) for step in self.choice.own[0])
        if (
            any(isinstance(step, TradeStep) for step in opening) != traded
            and not self.state.position.attacked
        ):
            actions.append("keeping the cards" if traded else "trading a set")
        placed = Counter[int]()
        for step in opening:
            if isinstance(step, PlaceStep):
                placed[step.territory] += step.armies
        if placed:
            actions.append("placing " + listing([f"{n} on {self.name(t)}" for t, n in placed.most_common(2)]))
        if targets[_NAMED_TARGETS:]:
            route = self.route()
            reach = f"as far as {self.name(route[-1])}" if route[4:] else f"starting with {targets[0]}"
            actions.append(f"taking {len(targets)} territories {reach}")
        elif targets:
            actions.append(f"taking {listing(targets)}")
        elif isinstance(last := plan[-1] if plan else None, FortifyStep):
            actions.append(f"moving {self.name(last.source)}'s spare armies to {self.name(last.target)}")
        elif _battles(self.choice.own[0]):
            actions.append("staying put")
        return actions

    def _purpose(self) -> str:
        if self.other.has_won():
            return ""
        if victims := self._victims(self.other):
            return f", to eliminate {listing(list(map(self.state.name_of, victims)))},"
        before, after = (
            self.tables.continent_owners(self.sides.side_ids(o))
            for o in (self.start.owners, self.other.owners)
        )
        names = self.state.board.continents
        if gained := [continent for continent in after if continent not in before]:
            return f", to hold {listing([names[continent].name for continent in gained])},"
        if broken := [continent for continent in before if continent not in after]:
            return f", to break {listing([names[continent].name for continent in broken])},"
        return ""

    def route(self) -> tuple[int, ...]:
        """The longest line of attacks, or else the move of armies, or else the place to stop or build."""
        if battle := self.choice.battle:
            return (battle.source,)
        lines: dict[int, tuple[int, ...]] = {}
        for each in self.battles:
            lines[each.target] = (*lines.get(each.source, (each.source,)), each.target)
        moves = [(step.source, step.target) for step in self.choice.other if isinstance(step, FortifyStep)]
        places = [(step.territory,) for step in self.choice.other if isinstance(step, PlaceStep)]
        return max([*lines.values()] or moves or places, key=len, default=())


def _battles(plan: TurnPlan) -> list[BattleStep]:
    return [step for step in plan if isinstance(step, BattleStep)]
