"""Says what was wrong with a turn, given one change that recovers most of its loss.

A claim about why the change gains has a test of its own. Its figures are those of the real game.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from warlog.bots.hard.goals import Purpose
from warlog.evaluation.simulator import FastPosition, SimulatedTurn
from warlog.projections.review import changes
from warlog.projections.review.findings import Reason
from warlog.projections.review.moments import DOUBTFUL
from warlog.projections.review.plans import (
    BattleStep,
    FortifyStep,
    PlaceStep,
    TradeStep,
    TurnPlan,
    battles_of,
)
from warlog.projections.review.playouts import Playouts, WhatIf
from warlog.projections.review.reach import attempts
from warlog.projections.review.threats import Threat, main_threat
from warlog.rules import events as e
from warlog.rules.settings import CardMode
from warlog.rules.sight import sight_of
from warlog.rules.state import known
from warlog.rules.text import armies, count, listing

CLOSER_PLAYOUTS = 36
LIKELY = 0.5
WORTH_NAMING = 0.3  # the chance of a win
MOST_GOALS = 3
STACK = 5  # armies
SAFER_BY = 0.2  # how much less likely the loss of a border must become
_STEPS_AWAY = {1: " beside", 2: ", two steps from", 3: ", three steps from"}


class Fault(NamedTuple):
    reason: Reason
    words: str  # they follow a name


def fault_of(change: changes.Change, gain: float) -> Fault | None:
    """None if the change is more than one thing, or if no claim about it passes its test."""
    return _Inquiry(change, gain).fault()


class _Inquiry:
    def __init__(self, change: changes.Change, gain: float) -> None:
        self.change, self.gain, self.moment = change, gain, change.moment
        self.state, self.playouts, self.seat = self.moment.state, self.moment.playouts, self.moment.turn.seat
        self.simulator, self.tables = self.playouts.simulator, self.playouts.simulator.tables
        self.own, self.other = map(self.playouts.typical, (self.moment.own, change.plan))

    def fault(self) -> Fault | None:
        match self.change:
            case changes.OtherGoal():
                missed = self._missed_win() or self._missed_goal() or self._gift() or self._missed_card()
                return missed or self._missed_attack()
            case changes.OtherTrade():
                return self._trade()
            case changes.FewerAttacks():
                sharper = self._long_shot() or self._gift() or self._wasted_stack() or self._open_border()
                return sharper or Fault(Reason.NEEDLESS_ATTACK, f"attacked {self._land(self._left_out)}")
            case changes.Rearranged(step=step):
                return self._gift() or self._open_border() or self._misplaced(step)
        return None

    # The tests

    def _recovers_most(self, plan: TurnPlan, what_if: WhatIf | None = None) -> bool:
        return self.moment.compare([plan], CLOSER_PLAYOUTS, what_if)[0].gain > self.gain / 2

    @cached_property
    def _truth(self) -> Playouts:
        """Under fog, a plan may not do on the real board what it seemed to."""
        return Playouts(self.state)

    @cached_property
    def _real_end(self) -> FastPosition:
        """The board as the turn really left it, with the cards as the player saw them."""
        position = self.moment.turn.end.position
        end = self.own.end()._replace(owners=position.owners, armies=position.armies)  # type: ignore[arg-type]
        return end._replace(players=self.simulator.next_players(end.owners))

    # What the player did not do

    def _missed_win(self) -> Fault | None:
        """It gives the odds only if they are those that the graph counts on."""
        plan, moment = self.change.plan, self.moment
        if not self._wins(self.other) or not self._wins(self._truth.typical(plan)):
            return None
        odds, own = (
            self.playouts.share(each, CLOSER_PLAYOUTS, self._wins) for each in (plan, moment.credited[-1])
        )
        if odds - own < max(WORTH_NAMING, self.gain / 2):
            return None
        if self.seat in moment.turn.end.winners or any(map(self._wins, self._played)):
            return Fault(Reason.MISSED_WIN, "went for the win by a riskier way than was needed")
        reachable = attempts(self.playouts.typical(moment.adviser.openings()[-1]))
        exact = max((attempt.chance_of_winning for attempt in reachable), default=0)
        win = "a sure win" if exact > 0.995 else f"a win at {min(exact, 0.99):.0%}"
        if self.state.settings.has_fog or abs(exact - odds) > 0.15:
            win = "a chance to win"
        return Fault(
            Reason.MISSED_WIN, f"{'stopped short of' if self.state.position.attacked else 'passed up'} {win}"
        )

    def _wins(self, turn: SimulatedTurn) -> bool:
        simulator, end = turn.simulator, turn.end()
        return simulator.is_over(end) and set(simulator.leaders(end)) <= set(simulator.sides.own)

    @cached_property
    def _played(self) -> list[SimulatedTurn]:
        return [self.playouts.typical(plan) for plan in self.moment.credited]

    def _missed_goal(self) -> Fault | None:
        """Without the one conquest that meets the goal, the plan must lose most of its gain."""
        plan, truth = self.change.plan, self._truth
        missed = self._goals(self.other.owners) & self._goals(truth.typical(plan).owners)
        for owners in (*(turn.owners for turn in self._played), self._real_end.owners, truth.start.owners):
            missed -= self._goals(owners)
        for goal in sorted(missed)[:MOST_GOALS]:
            last = next(
                n
                for n in range(len(plan))
                if goal in self._goals(self.playouts.typical(plan[: n + 1]).owners)
            )
            if not self._recovers_most(plan[:last] + plan[last + 1 :]):
                return self._goal_in_words(*goal)
        return None

    def _goals(self, owners: Sequence[int]) -> set[tuple[Purpose, int]]:
        """All that are met with these owners."""
        side_ids = self.simulator.sides.side_ids(owners)
        held = self.tables.continent_owners(side_ids)
        paying = [continent for continent, bonus in enumerate(self.tables.bonus) if bonus > 0]
        return {
            *((Purpose.ELIMINATE, rival) for rival in self.simulator.sides.rivals if rival not in owners),
            *((Purpose.TAKE, each) for each in paying if held.get(each) == self.seat),
            *((Purpose.BREAK, each) for each in paying if held.get(each) in (None, self.seat)),
            *(
                (Purpose.CAPITAL, each)
                for each in self.simulator.objective.capitals
                if side_ids[each] == self.seat
            ),
        }

    def _goal_in_words(self, purpose: Purpose, subject: int) -> Fault:
        state = self.state
        if purpose is Purpose.ELIMINATE:
            cards = len(state.position.hands[subject])
            prize = f", for {count(cards, 'card')}" if cards else ""
            return Fault(Reason.MISSED_KILL, f"could have eliminated {state.name_of(subject)}{prize}")
        if purpose is Purpose.CAPITAL:
            return Fault(Reason.MISSED_ATTACK, f"could have taken the capital in {self._name(subject)}")
        continent = state.board.continents[subject].name
        if purpose is Purpose.TAKE:
            return Fault(Reason.MISSED_CONTINENT, f"could have completed {continent}")
        holder = state.name_of(self._real_end.owners[self.tables.members[subject][0]])
        whole = f"{holder}'s team" if state.settings.teams else holder
        return Fault(Reason.MISSED_BREAK, f"let {whole} keep {continent}")

    def _missed_card(self) -> Fault | None:
        def without_card(turn: SimulatedTurn) -> None:
            turn.has_conquered = False

        has_no_card = not self.playouts.start.has_conquered and not battles_of(self.moment.own)
        if self.state.settings.cards is CardMode.NONE or not has_no_card or not self.other.has_conquered:
            return None
        if self._recovers_most(self.change.plan, without_card):
            return None
        return Fault(Reason.MISSED_CARD, "ended the turn without a card")

    def _missed_attack(self) -> Fault | None:
        """Without the attacks that the player did not make, the plan must lose most of its gain."""
        plan, position = self.change.plan, self.state.position
        made = {battle.target for each in self.moment.credited for battle in battles_of(each)}
        new = [battle for battle in battles_of(plan) if battle.target not in made]
        if not new or self._recovers_most(tuple(step for step in plan if step not in new)):
            return None
        stack = max(new, key=lambda battle: position.armies_on(battle.target))
        if len(new) == 1 or not self._recovers_most(plan[: plan.index(stack)]):
            if (size := position.armies_on(stack.target)) >= STACK:
                whose = f"{self.state.name_of(known(position.owners[stack.target]))}'s"
                return Fault(Reason.MISSED_ATTACK, f"let {whose} {size} on {self._name(stack.target)} stand")
        if position.attacked:
            source = new[0].source
            return Fault(
                Reason.MISSED_ATTACK,
                f"stopped too soon with the {position.armies_on(source)} on {self._name(source)}",
            )
        what = (
            f"a run from {self._name(new[0].source)}"
            if new[1:]
            else f"the attack on {self._name(new[0].target)}"
        )
        return Fault(Reason.MISSED_ATTACK, f"passed up {what}")

    def _trade(self) -> Fault:
        if isinstance(trade := self.change.plan[0] if self.change.plan else None, TradeStep):
            return Fault(Reason.TRADE, f"held back a set that was worth {armies(trade.armies)}")
        paid = next(step.armies for step in self.moment.own if isinstance(step, TradeStep))
        return Fault(Reason.TRADE, f"traded a set too early, for {armies(paid)}")

    # What the player should not have done

    @cached_property
    def _left_out(self) -> list[int]:
        """The targets of the real attacks that the change leaves out."""
        targets = dict.fromkeys(battle.target for battle in battles_of(self.moment.own))
        return [t for n, t in enumerate(targets) if not n or self.other.owners[t] != self.seat]

    def _long_shot(self) -> Fault | None:
        battle, held = battles_of(self.moment.own)[0], self.state.position.armies_on
        if battle.chance >= DOUBTFUL:
            return None
        odds = f"{held(battle.source) - 1} against {held(battle.target)}"
        chance = f"{battle.chance:.0%}" if battle.chance >= 0.01 else "under 1%"
        return Fault(Reason.LONG_SHOT, f"attacked {self._name(battle.target)} with {odds}, at {chance}")

    def _wasted_stack(self) -> Fault | None:
        """Giving back the armies that those attacks usually lose must recover most of the loss."""
        usual = round(self._army(self.other) - self._army(self.own))
        lost = sum(
            roll.attacker_losses
            for move in self.moment.moves
            if isinstance(attack := move.events[0], e.Attacked) and attack.target in self._left_out
            for roll in attack.rolls
        )

        def refund(turn: SimulatedTurn) -> None:
            turn.armies[self._largest(turn)] += max(0.0, self._army(self.other) - self._army(turn))

        if min(usual, lost) < max(3, usual / 2) or not self._recovers_most(self.moment.own, refund):
            return None
        return Fault(Reason.WASTED_STACK, f"spent {armies(lost)} on attacking {self._land(self._left_out)}")

    def _army(self, turn: SimulatedTurn) -> float:
        return sum(n for n, owner in zip(turn.armies, turn.owners, strict=True) if owner == self.seat)

    def _largest(self, turn: SimulatedTurn, other_than: int | None = None) -> int:
        own = (t for t, owner in enumerate(turn.owners) if owner == self.seat)
        return max(own, key=lambda t: 0 if t == other_than else turn.armies[t])

    def _open_border(self) -> Fault | None:
        """A rival must be likely to take it, and much less so after the change."""
        end, own, other = self.moment.turn.end, self.own, self.other
        guarded = [
            t
            for t, owner in enumerate(own.owners)
            if owner == other.owners[t] == end.position.owners[t] == self.seat
            and other.armies[t] >= max(own.armies[t], self._real_end.armies[t]) + 2
        ]
        if end.outcome or not guarded:
            return None
        border = max(guarded, key=lambda t: other.armies[t] - own.armies[t])
        real, usual, after = (self._threat(each, border) for each in (self._real_end, own.end(), other.end()))
        if not real or not usual or min(real.chance, usual.chance) < LIKELY:
            return None

        def guard(turn: SimulatedTurn) -> None:
            source = self._largest(turn, other_than=border)
            missing = other.armies[border] - turn.armies[border]
            turn.move(source, border, max(0.0, min(missing, turn.armies[source] - 1)))

        if after and after.chance > usual.chance - SAFER_BY:
            return None
        if isinstance(self.change, changes.FewerAttacks) and not self._recovers_most(self.moment.own, guard):
            return None
        return Fault(Reason.OPEN_BORDER, self._left_open(border, real))

    def _threat(self, position: FastPosition, border: int) -> Threat | None:
        sight = sight_of(self.moment.turn.end, self.seat)
        return main_threat(
            self.simulator, position, border, sight.territories if sight else range(len(position.owners))
        )

    def _left_open(self, border: int, threat: Threat) -> str:
        end, source = self._real_end, threat.source
        is_capital = border == self.state.position.capitals[self.seat]
        what = f"the capital, {self._name(border)}," if is_capital else self._name(border)
        stack = f"{self.state.name_of(end.owners[source])}'s {end.armies[source]} on {self._name(source)}"
        more = "" if threat.chance_alone >= LIKELY else ", with more to come"
        return (
            f"left {what} with {armies(round(end.armies[border]))}{_STEPS_AWAY[threat.steps]} {stack}{more}"
        )

    def _gift(self) -> Fault | None:
        """The next player's attempt must be likely, must matter, and must be spoiled by the change."""
        end, chance = self.own.end(), self.playouts.chance
        if self.moment.turn.end.outcome or self.simulator.is_over(end) or self.state.settings.has_fog:
            return None
        harm = chance.by_model([end])[0][self.seat] - chance.at_turn_start([end])[0][self.seat]
        usual, real, after = map(self._prizes, (end, self._real_end, self.other.end()))
        taker = self.state.name_of(self._real_end.players[0])
        for victim in sorted(usual, key=lambda each: (each is not None, each != self.seat, -usual[each])):
            is_spoiled = after.get(victim, 0) < usual[victim] / 2
            if harm > self.gain / 2 and is_spoiled and min(usual[victim], real.get(victim, 0)) >= LIKELY:
                if victim is None:
                    return Fault(Reason.GIFT, f"left {taker} a likely win")
                if victim == self.seat:
                    return Fault(Reason.GIFT, f"ended the turn weak enough for {taker} to eliminate")
                return Fault(
                    Reason.GIFT, f"left {self.state.name_of(victim)} weak enough for {taker} to eliminate"
                )
        return None

    def _prizes(self, position: FastPosition) -> dict[int | None, float]:
        """The next player's chance to eliminate each victim, and by None to win."""
        prizes: dict[int | None, float] = {}
        if position.players[0] not in self.simulator.sides.own:
            for share, found in self.playouts.chance.attempts_at(position):
                best = {each.victim: each.chance for each in sorted(found, key=lambda each: each.chance)}
                best[None] = max((each.chance_of_winning for each in found), default=0)
                for victim, chance in best.items():
                    prizes[victim] = prizes.get(victim, 0) + share * chance
        return prizes

    def _misplaced(self, step: PlaceStep | BattleStep | FortifyStep | None) -> Fault | None:
        own, held = self.moment.own, self.state.position.armies_on
        if isinstance(step, PlaceStep):
            wrong = [(t, n) for t, n in changes.placed(own).most_common() if t != step.territory]
            where = self._name(wrong[0][0]) if len(wrong) == 1 else f"{len(wrong)} other territories"
            words = f"placed {armies(sum(n for _, n in wrong))} on {where}"
        elif isinstance(step, BattleStep):
            real = next(each for each in battles_of(own) if each.seq == step.seq)
            if not real.go:
                return None
            words = f"moved {armies(real.go)} into {self._name(step.target)}"
        elif moves := [
            event for move in self.moment.moves for event in move.events if isinstance(event, e.Fortified)
        ]:
            words = f"moved {armies(moves[0].armies)} from {self._name(moves[0].source)} to {self._name(moves[0].target)}"
        elif step:
            is_idle = not self.tables.is_exposed(self.simulator.sides.side_ids(self.own.owners), step.source)
            words = (
                f"left {armies(held(step.source))} {'idle ' if is_idle else ''}on {self._name(step.source)}"
            )
        else:
            return None
        return Fault(Reason.MISPLACED_ARMIES, words)

    def _name(self, territory: int) -> str:
        return self.state.board.territories[territory].name

    def _land(self, territories: list[int]) -> str:
        if len(territories) <= 2:
            return listing([*map(self._name, territories)])
        return f"{self._name(territories[0])} and {len(territories) - 1} more territories"
