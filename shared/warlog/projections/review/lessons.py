"""Puts an error into words: what was wrong, and what would have been better."""

from collections import Counter
from statistics import fmean

from warlog.projections.review.engine import as_seen
from warlog.projections.review.error import CLOSER_TRIES, DOUBTFUL, Comparison
from warlog.projections.review.findings import Lesson, Verdict
from warlog.projections.review.plans import Battle, Fortify, Place, Plan, Trade, plan_of
from warlog.projections.review.sketch import Sketch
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
    words = _Words(turn, found)
    return Lesson(verdict, found.choice.start.state.seq, words.fault(), words.better(), words.route())


class _Words:
    def __init__(self, turn: Turn, found: Comparison) -> None:
        self.turn, self.found, self.choice = turn, found, found.choice
        self.start, self.state = found.choice.start, found.choice.start.state
        self.ground, self.sides = self.start.measure.ground, self.start.measure.sides
        self.own, self.other = self.start.typical(self.choice.own[0]), self.start.typical(self.choice.other)
        self.battles = _battles(self.choice.other)

    def name(self, territory: int) -> str:
        return self.state.board.territories[territory].name

    def fault(self) -> str:
        """The first that explains the difference between the two plans."""
        tried = [self.choice.battle] if self.choice.battle else _battles(self.choice.own[0])
        if self.other.has_won() and not self.own.has_won():
            wins = fmean(each == 1 for each in self.start.tries(self.choice.other, CLOSER_TRIES))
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
        for prey in self._victims(self.other):
            if prey not in self._victims(self.own):
                cards = self.start.spot.cards[prey]
                return f"let {self.state.name_of(prey)} off" + f", who held {count(cards, 'card')}" * bool(
                    cards
                )
        for prey in self._victims(self.own):
            if prey not in self._victims(self.other):
                return f"spent too much on hunting {self.state.name_of(prey)}"
        if weak := self._weak_spot():
            return weak
        has_cards = self.state.settings.cards is not CardMode.NONE
        if has_cards and self.other.has_conquered and not self.own.has_conquered:
            return "ended the turn without a card"
        return self._worn_down(tried[0].source) if tried and not self.battles else ""

    def _worn_down(self, source: int) -> str:
        taken = [t for t, owner in enumerate(self.start.spot.owners) if owner != self.own.owners[t]]
        before, after = self.start.spot.armies[source], max(self.own.armies[t] for t in (source, *taken))
        gain = self.name(taken[0]) if len(taken) == 1 else count(len(taken), "territory", "territories")
        if after < before * 0.7:
            return f"spent the {before} on {self.name(source)} to take {gain}"
        return f"stretched out to take {gain}"

    def _victims(self, sketch: Sketch) -> list[int]:
        return [player for player in self.start.spot.players if player not in sketch.owners]

    def _weak_spot(self) -> str:
        """Land that matters, which was really left open, and which the better plan guards."""
        if self.turn.end.outcome:
            return ""
        end, seat = as_seen(self.turn.moves[-1].before).position, self.turn.seat
        left, owners = self.turn.end.position.armies_on, [NEUTRAL if o is None else o for o in end.owners]
        flags, capital = self.sides.flags(owners), end.capitals[seat]
        guards, found = self.ground.guards(flags, self.sides.flag[seat]), []
        for post in (t for t, owner in enumerate(owners) if owner == seat and t in (capital, *guards)):
            rivals = [
                t for t in self.ground.approaches[post] if flags[t] != flags[post] and owners[t] < NEUTRAL
            ]
            if (threat := max(rivals, key=left, default=None)) is None or left(threat) <= left(post):
                continue
            if self.other.owners[threat] == seat or self.other.armies[post] >= left(post) + 2:
                what = f"the capital, {self.name(post)}," if post == capital else self.name(post)
                beside = f"{self.state.name_of(owners[threat])}'s {left(threat)}"
                text = f"left {what} with {armies(left(post))} beside {beside}"
                found.append((post == capital, left(threat) - left(post), text))
        return max(found)[2] if found else ""

    def better(self) -> str:
        fogged = ", by what was in sight" * self.state.settings.has_fog
        figures = f"{self.found.other:.0%}, not {self.found.own:.0%}{fogged}"
        if (battle := self.choice.battle) and self.choice.other:
            return f"Leaving {self.name(battle.target)} alone would have kept {figures}."
        if battle:
            last = self._last_conquest()
            stop = "Not attacking" if last is None else f"Stopping after {self.name(last)}"
            return f"{stop} would have kept {figures}."
        *first, final = self._deeds() or ["staying put"]
        deeds = f"{', '.join(first)}, then {final}" if first else final
        end = self._purpose() or "," * bool(first)
        return f"{deeds[0].upper()}{deeds[1:]}{end} would have given {figures}."

    def _last_conquest(self) -> int | None:
        earlier = _battles(plan_of(move for move in self.turn.moves if move.after.seq <= self.state.seq))
        return next((battle.target for battle in reversed(earlier) if battle.was_won), None)

    def _deeds(self) -> list[str]:
        plan, targets = self.choice.other, [self.name(battle.target) for battle in self.battles]
        opening = plan[: plan.index(self.battles[0])] if targets else plan
        deeds, traded = [], any(isinstance(step, Trade) for step in self.choice.own[0])
        if any(isinstance(step, Trade) for step in opening) != traded and not self.state.position.attacked:
            deeds.append("keeping the cards" if traded else "trading a set")
        placed = Counter[int]()
        for step in opening:
            if isinstance(step, Place):
                placed[step.territory] += step.armies
        if placed:
            deeds.append("placing " + listing([f"{n} on {self.name(t)}" for t, n in placed.most_common(2)]))
        if targets[_NAMED_TARGETS:]:
            route = self.route()
            reach = f"as far as {self.name(route[-1])}" if route[4:] else f"starting with {targets[0]}"
            deeds.append(f"taking {len(targets)} territories {reach}")
        elif targets:
            deeds.append(f"taking {listing(targets)}")
        elif isinstance(last := plan[-1] if plan else None, Fortify):
            deeds.append(f"moving {self.name(last.source)}'s spare armies to {self.name(last.target)}")
        elif _battles(self.choice.own[0]):
            deeds.append("staying put")
        return deeds

    def _purpose(self) -> str:
        if self.other.has_won():
            return ""
        if victims := self._victims(self.other):
            return f", to eliminate {listing(list(map(self.state.name_of, victims)))},"
        before, after = (
            self.ground.held(self.sides.flags(o)) for o in (self.start.spot.owners, self.other.owners)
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
        moves = [(step.source, step.target) for step in self.choice.other if isinstance(step, Fortify)]
        places = [(step.territory,) for step in self.choice.other if isinstance(step, Place)]
        return max([*lines.values()] or moves or places, key=len, default=())


def _battles(plan: Plan) -> list[Battle]:
    return [step for step in plan if isinstance(step, Battle)]
