"""What is needed to test a claim about why a change to a turn gains."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, cast

from warlog.bots.hard.goals import Purpose
from warlog.evaluation.simulator import FastPosition, SimulatedTurn
from warlog.projections.review.achievements import Achievement, achievements
from warlog.projections.review.changes import Change
from warlog.projections.review.choice_points import CLOSER_PLAYOUTS
from warlog.projections.review.findings import Reason
from warlog.projections.review.plans import TurnPlan
from warlog.projections.review.playouts import Playouts, WhatIf
from warlog.rules.sight import sight_of

LIKELY = 0.5


class Cause(NamedTuple):
    reason: Reason
    words: str  # they follow a name, and their figures are those of the real game


class Inquiry:
    """`own` and `other` are how the turn typically ends: as it was played, and with the change."""

    def __init__(self, change: Change, gain: float) -> None:
        self.change, self.plan, self.gain, self.moment = change, change.plan, gain, change.moment
        self.state, self.playouts, self.seat = self.moment.state, self.moment.playouts, self.moment.turn.seat
        self.simulator, self.tables = self.playouts.simulator, self.playouts.simulator.tables
        self.own, self.other = map(self.playouts.typical, (self.moment.own, change.plan))

    def recovers_most(self, plan: TurnPlan, what_if: WhatIf | None = None) -> bool:
        return self.moment.compare([plan], CLOSER_PLAYOUTS, what_if)[0].gain > self.gain / 2

    @cached_property
    def credited(self) -> list[SimulatedTurn]:
        return [self.playouts.typical(plan) for plan in self.moment.credited]

    @cached_property
    def truth(self) -> Playouts:
        """Under fog, a plan may not do on the real board what it seemed to."""
        return Playouts(self.state)

    @cached_property
    def real_end(self) -> FastPosition:
        """The board as the turn really left it, with the cards as the player saw them."""
        position = self.moment.turn.end.position
        owners, armies = cast(Sequence[int], position.owners), cast(Sequence[int], position.armies)
        return self.own.end()._replace(
            owners=owners, armies=armies, players=self.simulator.next_players(owners)
        )

    @cached_property
    def missed(self) -> list[Achievement]:
        """What only the change achieves, of what the player could know about. The most important is first."""
        simulator, truth = self.simulator, self.truth
        new = achievements(simulator, self.other.owners) & achievements(
            simulator, truth.typical(self.plan).owners
        )
        for owners in (*(turn.owners for turn in self.credited), self.real_end.owners, truth.start.owners):
            new -= achievements(simulator, owners)
        land: dict[Purpose, Sequence[int]] = {
            Purpose.ELIMINATE: range(len(self.own.owners)),
            Purpose.CAPITAL: (),
        }
        return sorted(
            each
            for each in new
            if self.sees_owners(
                land[each.purpose] if each.purpose in land else self.tables.members[each.subject]
            )
        )

    def sees_owners(self, territories: Iterable[int]) -> bool:
        sight = sight_of(self.state, self.seat)
        return sight is None or sight.every_owner or sight.territories.issuperset(territories)

    def name(self, territory: int) -> str:
        return self.state.board.territories[territory].name
