"""The one source of legal moves: validation, the screens and the bots all ask here."""

from collections.abc import Sequence
from functools import cached_property

from warlog.rules import commands as c
from warlog.rules.board import reachable
from warlog.rules.cards import HAND_LIMIT, sets_in_hand
from warlog.rules.combat import MAX_ATTACK_DICE
from warlog.rules.settings import FortifyMode
from warlog.rules.state import Phase, State, known


def fortify_targets(
    state: State, owners: Sequence[int | None], side: Sequence[int], source: int
) -> list[int]:
    """Where the owner of `source`, who is on this side, could move its armies."""
    neighbours, seat = state.board.neighbours, owners[source]
    if state.settings.fortify is FortifyMode.ADJACENT:
        return [t for t in neighbours[source] if owners[t] in side]
    reached = reachable(neighbours, source, lambda t: owners[t] == seat)
    if len(side) > 1:  # into a teammate's land, but not through it
        reached |= {t for own in reached for t in neighbours[own] if owners[t] in side}
    return sorted(reached - {source})


class Choices:
    """What one seat may do now. Out of turn, every answer is empty. A redacted state is enough."""

    def __init__(self, state: State, seat: int) -> None:
        self._state = state
        self._position = state.position
        self._seat = seat
        self._side = state.side_of(seat)
        is_to_move = state.to_move() == seat and not state.position.turn_is_hidden
        self.phase: Phase | None = state.position.phase if is_to_move else None

    @cached_property
    def claims(self) -> list[int]:
        return self._position.territories_of(self._position.nobody) if self.phase is Phase.CLAIM else []

    @cached_property
    def capitals(self) -> list[int]:
        return self._own if self.phase is Phase.CAPITAL else []

    @property
    def must_trade(self) -> bool:
        return self.phase is Phase.REINFORCE and len(self._position.hands[self._seat]) >= HAND_LIMIT

    @property
    def may_trade(self) -> bool:
        """Whether this is a moment for trading, with or without a set in hand."""
        return self.must_trade or (
            self.phase in (Phase.REINFORCE, Phase.ATTACK) and not self._position.attacked
        )

    @cached_property
    def sets(self) -> list[tuple[int, ...]]:
        """Sets that may be traded now, the best first."""
        return sets_in_hand(self._state, self._seat) if self.may_trade else []

    @property
    def to_place(self) -> int:
        placing = self.phase in (Phase.DEPLOY, Phase.REINFORCE) and not self.must_trade
        return known(self._position.to_place) if placing else 0

    @property
    def placements(self) -> list[int]:
        """The seat's own land, and then its teammates'."""
        if not self.to_place:
            return []
        mates = [seat for seat in self._side if seat != self._seat]
        return self._own + [t for mate in mates for t in self._position.territories_of(mate)]

    def spare(self, source: int) -> int:
        """The armies that may leave a territory: all but one, if it is the seat's own."""
        return self._position.armies_on(source) - 1 if self._position.owners[source] == self._seat else 0

    def most_dice(self, source: int) -> int:
        return min(MAX_ATTACK_DICE, self.spare(source))

    def targets(self, source: int) -> list[int]:
        if self.phase is not Phase.ATTACK or self.spare(source) < 1 or source in self._position.dug_in:
            return []
        return [t for t in self._state.board.neighbours[source] if self._position.owners[t] not in self._side]

    @cached_property
    def attacks(self) -> dict[int, list[int]]:
        """The targets of every territory that has any."""
        return {source: targets for source in self._own if (targets := self.targets(source))}

    @property
    def move_in(self) -> range:
        conquest = self._position.conquest
        if self.phase is not Phase.MOVE_IN or conquest is None:
            return range(0)
        return range(conquest.least, self._position.armies_on(conquest.source))

    def destinations(self, source: int) -> list[int]:
        """Where a territory may fortify to. Doing so in the attack phase ends the attacks."""
        if not self.may_end_turn or self.spare(source) < 1:
            return []
        return fortify_targets(self._state, self._position.owners, self._side, source)

    @cached_property
    def fortify_sources(self) -> list[int]:
        return [source for source in self._own if self.destinations(source)]

    @property
    def may_end_attacks(self) -> bool:
        return self.phase is Phase.ATTACK

    @property
    def may_end_turn(self) -> bool:
        return self.phase in (Phase.ATTACK, Phase.FORTIFY)

    @property
    def may_undo(self) -> bool:
        return self.phase is not None and bool(self._state.undo_points)

    def passive(self) -> c.Move:
        """The move that does the least toward ending the turn: what happens when the clock runs out."""
        if self.claims:
            return c.Claim(self.claims[0])
        if self.must_trade:
            return c.Trade(self.sets[0])
        if self.capitals:
            return c.ChooseCapital(max(self._own, key=self._position.armies_on))
        if self.to_place:
            return c.Place(max(self._own, key=self._exposure), self.to_place)
        return c.MoveIn(self.move_in[0]) if self.move_in else c.EndTurn()

    @cached_property
    def _own(self) -> list[int]:
        return self._position.territories_of(self._seat)

    def _exposure(self, territory: int) -> tuple[bool, int]:
        owners, armies = self._position.owners, self._position.armies_on
        threats = [armies(t) for t in self._state.board.approaches[territory] if owners[t] not in self._side]
        return bool(threats), sum(threats) - armies(territory)
