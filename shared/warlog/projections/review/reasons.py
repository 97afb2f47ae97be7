"""Says what was wrong with a turn, given one change that recovers most of its loss.

A claim about why the change gains has a test of its own. Its figures are those of the real game.
"""

from functools import cached_property, partial
from typing import NamedTuple

from warlog.bots.hard.goals import Goal, Purpose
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
from warlog.projections.review.threats import Threat, main_threat
from warlog.rules import events as e
from warlog.rules.settings import CardMode
from warlog.rules.sight import sight_of
from warlog.rules.text import armies, count, listing

CLOSER_PLAYOUTS = 48
LIKELY = 0.5
SAFER_BY = 0.2  # how much less likely the loss of a border must become
_STEPS_AWAY = {1: " beside", 2: ", two steps from", 3: ", three steps from"}


class Fault(NamedTuple):
    reason: Reason
    words: str  # they follow a name


def fault_of(change: changes.Change, gain: float) -> Fault | None:
    """None if the change is more than one thing, or gains for another reason than the one that it stands for."""
    return _Inquiry(change, gain).fault()


class _Inquiry:
    def __init__(self, change: changes.Change, gain: float) -> None:
        self.change, self.gain, self.moment = change, gain, change.moment
        self.state, self.playouts, self.seat = self.moment.state, self.moment.playouts, self.moment.turn.seat
        self.simulator, self.tables = self.playouts.simulator, self.playouts.simulator.tables
        self.own, self.other = map(self.playouts.typical, (self.moment.own, change.plan))

    def fault(self) -> Fault | None:
        match self.change:
            case changes.Winning(chance=chance):
                return self._missed_win(chance)
            case changes.OtherGoal(goal=goal):
                return self._missed_goal(goal) or self._gift() or self._missed_card() or self._missed_attack()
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

    def _missed_win(self, chance: float) -> Fault | None:
        if not self._wins(self._truth.typical(self.change.plan)):
            return None
        if self.seat in self.moment.turn.end.winners or any(
            self._wins(self.playouts.typical(plan)) for plan in self.moment.credited
        ):
            return Fault(Reason.MISSED_WIN, "went for the win by a riskier way than was needed")
        if self.state.settings.has_fog:
            return Fault(Reason.MISSED_WIN, "passed up a chance to win")
        odds = "a sure win" if chance > 0.995 else f"a win at {min(chance, 0.99):.0%}"
        return Fault(Reason.MISSED_WIN, f"passed up {odds}")

    def _wins(self, turn: SimulatedTurn) -> bool:
        simulator, end = turn.simulator, turn.end()
        return simulator.is_over(end) and set(simulator.leaders(end)) <= set(simulator.sides.own)

    def _missed_goal(self, goal: Goal) -> Fault | None:
        """The same plan without the last conquest that the goal needs must lose most of its gain."""
        if goal.purpose not in (Purpose.ELIMINATE, Purpose.TAKE, Purpose.BREAK):
            return None
        is_met, plan = partial(self._meets, goal), self.change.plan
        played = [self.playouts.typical(each).owners for each in self.moment.credited]
        if any(map(is_met, [*played, self._real_end.owners, self._truth.start.owners])):
            return None
        if not is_met(self._truth.typical(plan).owners) or not is_met(self.other.owners):
            return None
        short = next(n for n in range(len(plan)) if is_met(self.playouts.typical(plan[: n + 1]).owners))
        if self._recovers_most(plan[:short] + plan[short + 1 :]):
            return None
        if goal.purpose is Purpose.ELIMINATE:
            cards = len(self.state.position.hands[goal.subject])
            prize = f", for {count(cards, 'card')}" if cards else ""
            return Fault(
                Reason.MISSED_KILL, f"could have eliminated {self.state.name_of(goal.subject)}{prize}"
            )
        continent = self.state.board.continents[goal.subject].name
        if goal.purpose is Purpose.TAKE:
            return Fault(Reason.MISSED_CONTINENT, f"could have completed {continent}")
        holder = self._real_end.owners[self.tables.members[goal.subject][0]]
        team = "'s team" if self.state.settings.teams else ""
        return Fault(Reason.MISSED_BREAK, f"let {self.state.name_of(holder)}{team} keep {continent}")

    def _meets(self, goal: Goal, owners: "list[int] | tuple[int, ...]") -> bool:
        if goal.purpose is Purpose.ELIMINATE:
            return goal.subject not in owners
        holder = self.tables.continent_owners(self.simulator.sides.side_ids(owners)).get(goal.subject)
        return holder == self.seat if goal.purpose is Purpose.TAKE else holder in (None, self.seat)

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
        """Only where going on is the one change, with every army where the player had it."""
        battles = battles_of(self.change.plan)
        if not battles or not all(isinstance(step, FortifyStep) for step in self.moment.own):
            return None
        source = battles[0].source
        stack = f"the {self.state.position.armies_on(source)} on {self._name(source)}"
        verb = "stopped too soon" if self.state.position.attacked else "made no attack"
        return Fault(Reason.MISSED_ATTACK, f"{verb} with {stack}")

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
