"""A fast form of the rules, with which the bots and the review look ahead to the end of a turn.

It makes no events and checks no move. Armies may be averages, and a hand is only a number of cards.
`tests/evaluation/test_simulator.py` compares it with `decide` and `evolve` over whole games.
"""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import NamedTuple, cast

from warlog.evaluation.objectives import Objective
from warlog.evaluation.sides import Sides
from warlog.evaluation.tables import tables_for
from warlog.rules.cards import (
    CAPTURE_LIMIT,
    HAND_LIMIT,
    capped,
    next_set_value,
    set_value,
    sets_in_hand,
    sets_owed,
)
from warlog.rules.goals import income_of, land_needed
from warlog.rules.settings import CardMode
from warlog.rules.state import MAX_OWNERS, Phase, Position, State, known, with_item
from warlog.rules.teams import heir_of
from warlog.rules.update import updated

AVERAGE_FIXED_SET = 8
_SETS_AHEAD, _LARGE_SET = 10, 40  # with escalating cards, the set after ten others pays 40
_CHANCE_OF_A_SET = (0.0, 0.0, 0.0, 0.42, 0.82)  # by cards in hand


class FastPosition(NamedTuple):
    """A real or imagined position."""

    owners: Sequence[int]
    armies: Sequence[float]
    cards: Sequence[int]  # by seat
    sets: Sequence[float]  # by seat: see `set_in_hand`
    sets_traded: int
    round: int
    players: Sequence[int]  # those still playing, starting with the one to move


def chance_of_a_set(cards: int) -> float:
    return _CHANCE_OF_A_SET[cards] if cards < HAND_LIMIT else 1.0


def set_in_hand(state: State, seat: int) -> float:
    """1 with a set, 0 without, and the chance of one in a hidden hand. A fixed set counts by its value."""
    if None in (hand := state.position.hands[seat]):
        return chance_of_a_set(len(hand))
    if len(hand) < 3 or not (sets := sets_in_hand(state, seat)):
        return 0.0
    if state.settings.cards is CardMode.FIXED:
        return set_value(state, sets[0]) / capped(state.settings, AVERAGE_FIXED_SET)
    return 1.0


def fast_position(state: State) -> FastPosition:
    """The whole board must be known, or guessed."""
    position, players = state.position, state.active_seats()
    first = players.index(position.turn) if position.turn in players else 0
    return FastPosition(
        cast(Sequence[int], position.owners),
        cast(Sequence[int], position.armies),
        tuple(map(len, position.hands)),
        tuple(set_in_hand(state, seat) for seat in range(len(position.hands))),
        position.sets_traded,
        position.round,
        (*players[first:], *players[:first]),
    )


class Simulator:
    """What the rules would say of positions that the seat to move could reach from one state.

    The whole board must be known, or guessed. It uses only the secrets that the state holds.
    """

    def __init__(self, state: State) -> None:
        self.state, self.seat, self.sets_traded = state, state.position.turn, state.position.sets_traded
        self.tables = tables_for(state.board, state.settings.combat)
        self.sides, self.objective = Sides(state, self.seat), Objective(state, self.seat)
        self.land_needed = land_needed(state.settings, state.board) or 0
        players = state.active_seats()
        after = players.index(self.seat) + 1 if self.seat in players else 0
        self._players = players[after:] + players[:after]  # in the order that they move after this turn
        self.has_trench = state.settings.trench
        self._incomes: dict[tuple[int, ...], list[int]] = {}

    @cached_property
    def start(self) -> FastPosition:
        return fast_position(self.state)

    def moved_on(self, position: FastPosition) -> "Simulator":
        """The simulator for the turn that starts at this position. Hands that have changed are hidden."""
        before, mover = self.state.position, position.players[0]
        hands = tuple(
            hand if len(hand) == size else (None,) * size
            for hand, size in zip(before.hands, position.cards, strict=True)
        )
        after = updated(
            self._with_owners(tuple(position.owners)),
            hands=hands,
            sets_traded=position.sets_traded,
            round=position.round,
            turn=mover,
            phase=Phase.REINFORCE,
            to_place=self.incomes(position.owners)[mover],
            attacked=False,
            conquered=False,
            conquest=None,
            dug_in=(),
        )
        simulator = Simulator(updated(self.state, position=after))
        simulator.start = position
        return simulator

    def _with_owners(self, owners: tuple[int, ...]) -> Position:
        eliminated_by = self.state.position.eliminated_by
        for player in self._players:
            if player not in owners:
                eliminated_by = with_item(eliminated_by, player, self.seat)
        return updated(self.state.position, owners=owners, eliminated_by=eliminated_by)

    def may_attack_from(self, territory: int) -> bool:
        """For land that the mover holds at any imagined moment of this turn."""
        position = self.state.position
        return not self.has_trench or (
            position.owners[territory] == self.seat and territory not in position.dug_in
        )

    def best_set(self) -> tuple[float, int]:
        """The chance that the mover holds a set, and what it pays."""
        state, hand = self.state, self.state.position.hands[self.seat]
        if None in hand:
            return chance_of_a_set(len(hand)), self.set_value(self.sets_traded)
        sets = sets_in_hand(state, self.seat) if len(hand) >= 3 else ()
        return (1.0, set_value(state, sets[0])) if sets else (0.0, 0)

    def incomes(self, owners: Sequence[int]) -> list[int]:
        """By seat, as the real rules give them for the starting state with these owners."""
        owners = tuple(owners)
        if owners not in self._incomes:
            state, incomes = updated(self.state, position=self._with_owners(owners)), [0] * MAX_OWNERS
            for player in self._players:
                incomes[player] = known(income_of(state, player))
            self._incomes[owners] = incomes
        return self._incomes[owners]

    def reinforcements(self, position: FastPosition) -> dict[int, float]:
        """What each player can expect to place: their income, and the next set if they hold one."""
        incomes, paid = self.incomes(position.owners), self.set_value(position.sets_traded)
        return {player: incomes[player] + position.sets[player] * paid for player in position.players}

    def set_value(self, sets_traded: int) -> int:
        """What a set pays after this many others. For fixed sets it is the average."""
        settings = self.state.settings
        if settings.cards is CardMode.FIXED:
            return capped(settings, AVERAGE_FIXED_SET)
        return next_set_value(settings, sets_traded) or 0

    @cached_property
    def escalation(self) -> float:
        """How far cards will come to outweigh income: 1 if they escalate, 0 if they are fixed or none."""
        later = self.set_value(self.sets_traded + _SETS_AHEAD)
        return min(1.0, max(0.0, (later - AVERAGE_FIXED_SET) / (_LARGE_SET - AVERAGE_FIXED_SET)))

    def cards_captured(self, before: Sequence[int], after: Sequence[int]) -> int:
        """The cards of everyone who is among the owners before and not after."""
        hands = enumerate(self.state.position.hands)
        return sum(len(hand) for seat, hand in hands if hand and seat not in after and seat in before)

    def forced_trades(self, cards: int, sets_traded: int, limit: int = CAPTURE_LIMIT) -> tuple[int, int]:
        """The armies gained and the sets spent with this many cards, by default after an elimination."""
        sets = sets_owed(cards) if cards >= limit else 0
        return sum(self.set_value(sets_traded + earlier) for earlier in range(sets)), sets

    def passed_on(self, position: FastPosition) -> FastPosition:
        """With the land and cards of those who have resigned in this turn in the hands of their heirs."""
        for seat, heir in self._heirs:
            if seat in position.owners:
                cards, hand = tuple(position.cards), position.cards[seat] + position.cards[heir]
                position = position._replace(
                    owners=tuple(heir if owner == seat else owner for owner in position.owners),
                    cards=with_item(with_item(cards, heir, hand), seat, 0),
                    sets=with_item(
                        tuple(position.sets), heir, max(position.sets[heir], chance_of_a_set(hand))
                    ),
                )
        return position

    @cached_property
    def _heirs(self) -> list[tuple[int, int]]:
        heirs = ((seat, heir_of(self.state, seat)) for seat in self.state.position.order)
        return [(seat, heir) for seat, heir in heirs if heir is not None]

    def has_won_by_conquest(self, owners: Sequence[int]) -> bool:
        """Whether the mover's side has the land that wins at once, or no rival is left."""
        if self.land_needed and self.sides.side_ids(owners).count(self.seat) >= self.land_needed:
            return True
        return not any(map(owners.__contains__, self.sides.rivals))

    def next_players(self, owners: Sequence[int]) -> tuple[int, ...]:
        """Those who still have land, in the order in which they move after this turn."""
        return tuple([player for player in self._players if player in owners])

    def is_past_last_round(self, position: FastPosition) -> bool:
        return self.state.final_round is not None and position.round > self.state.final_round

    def is_last_turn(self, owners: Sequence[int]) -> bool:
        """Whether the game is scored once this turn has ended with these owners."""
        return self.start.round == self.state.final_round and self.ends_a_round(self.next_players(owners))

    def ends_a_round(self, next_players: Sequence[int]) -> bool:
        order = self.state.position.order
        return order.index(next_players[0]) <= order.index(self.seat)

    def is_over(self, position: FastPosition) -> bool:
        side_id = self.sides.side_id
        return self.is_past_last_round(position) or len({side_id[player] for player in position.players}) == 1

    def leaders(self, position: FastPosition) -> list[int]:
        """The players of the side with the most land, then the most armies. Sides may be level."""
        side_ids = self.sides.side_ids(position.owners)

        def score(side: int) -> tuple[int, float]:
            held = [armies for armies, owner in zip(position.armies, side_ids, strict=True) if owner == side]
            return len(held), sum(held)

        scores = {player: score(self.sides.side_id[player]) for player in position.players}
        return [player for player, own in scores.items() if own == max(scores.values())]


class SimulatedTurn:
    """The rest of the mover's turn, played on a copy of the board."""

    def __init__(self, simulator: Simulator) -> None:
        start, position = simulator.start, simulator.state.position
        self.simulator, self.seat = simulator, simulator.seat
        self.owners, self.armies = list(start.owners), list(start.armies)
        self.reserve, self.sets_traded = known(position.to_place), start.sets_traded
        self.has_attacked, self.has_conquered = position.attacked, position.conquered
        if conquest := position.conquest:
            self.move(conquest.source, conquest.target, self.armies[conquest.source] - 1)

    def copy(self) -> "SimulatedTurn":
        twin = copy(self)
        twin.owners, twin.armies = self.owners.copy(), self.armies.copy()
        return twin

    def with_forced_trades(self) -> "SimulatedTurn":
        """The turn after the trades that its cards force. It is this one if there are none."""
        limit = CAPTURE_LIMIT if self.has_attacked else HAND_LIMIT
        armies, sets = self.simulator.forced_trades(self.cards, self.sets_traded, limit)
        if not sets:
            return self
        twin = self.copy()
        twin.reserve, twin.sets_traded = self.reserve + armies, self.sets_traded + sets
        return twin

    @property
    def cards(self) -> int:
        """The size of the mover's hand."""
        start = self.simulator.start
        captured = self.simulator.cards_captured(start.owners, self.owners)
        return start.cards[self.seat] + captured - 3 * (self.sets_traded - start.sets_traded)

    def trade(self, armies: int) -> None:
        self.reserve += armies
        self.sets_traded += 1

    def place(self, territory: int, armies: int, *, from_reserve: bool = True) -> None:
        self.armies[territory] += armies
        if from_reserve:
            self.reserve -= armies

    def fight(self, source: int, target: int, attackers_left: float, defenders_left: float) -> None:
        """With no defenders left the target is conquered, and stays empty until armies `move` in."""
        self.has_attacked = True
        self.armies[source], self.armies[target] = attackers_left + 1, defenders_left
        if not defenders_left:
            self.owners[target], self.has_conquered = self.seat, True

    def move(self, source: int, target: int, armies: float) -> None:
        self.armies[source] -= armies
        self.armies[target] += armies

    def has_won(self) -> bool:
        simulator, objective = self.simulator, self.simulator.objective
        if simulator.has_won_by_conquest(self.owners):
            return True
        return objective.exists and not objective.cost(simulator.sides.side_ids(self.owners), self.armies, 0)

    def end(self) -> FastPosition:
        """The start of the next turn. Armies not yet placed, also from forced trades, join the largest army.

        After a win, the mover is the only player. The result can be hashed, and the turn is left as it is.
        """
        simulator, start, seat = self.simulator, self.simulator.start, self.seat
        armies, hand = self.armies.copy(), self.cards
        traded_for, sets = simulator.forced_trades(hand, self.sets_traded)
        if unplaced := self.reserve + traded_for:
            own = (territory for territory, owner in enumerate(self.owners) if owner == seat)
            armies[max(own, key=armies.__getitem__)] += unplaced
        hand, sets_traded = hand - 3 * sets, self.sets_traded + sets
        if self.has_conquered and simulator.state.settings.cards is not CardMode.NONE:
            hand += 1
        has_set = start.sets[seat]
        if hand != start.cards[seat] and (not has_set or sets_traded != start.sets_traded):
            has_set = chance_of_a_set(hand)
        players = (seat,) if self.has_won() else simulator.next_players(self.owners)
        ended = FastPosition(
            tuple(self.owners),
            tuple(armies),
            with_item(tuple(start.cards), seat, hand),
            with_item(tuple(start.sets), seat, has_set),
            sets_traded,
            start.round + 1 if simulator.ends_a_round(players) else start.round,
            players,
        )
        return simulator.passed_on(ended)
