"""From a full table to the first turn."""

from collections.abc import Iterator
from itertools import count, cycle

from warlog.rules import events as e
from warlog.rules.board import Mission
from warlog.rules.decision import Decision
from warlog.rules.dice import Dice, Purpose, shuffled
from warlog.rules.flow import continue_setup, end_if_won
from warlog.rules.settings import Deal, Mode, Setup
from warlog.rules.state import NEUTRAL, State, known
from warlog.rules.teams import alternating

_CLASSIC_ARMIES = {2: 40, 3: 35, 4: 30, 5: 25, 6: 20, 7: 18, 8: 16}
_CLASSIC_TERRITORIES = 42


def starting_armies(players: int, territories: int) -> int:
    """Always more than an even share of the territories, whatever their number."""
    return -(-_CLASSIC_ARMIES[players] * territories // _CLASSIC_TERRITORIES)


def start_game(d: Decision) -> None:
    if d.state.parent:
        d.emit(e.GameStarted(d.position.order))
        return
    order = turn_order(d.state, d.dice)
    neutral = [NEUTRAL] if len(order) == 2 else []
    armies = starting_armies(len(order), len(d.position.owners))
    d.emit(e.GameStarted(tuple(order)))
    d.emit(*(e.ArmiesGranted(seat, armies, e.Grant.SETUP) for seat in order + neutral))
    for seat, territories in dealt_territories(d.state, d.dice).items():
        if seat in neutral or d.state.settings.setup is not Setup.DRAFT:
            d.emit(e.TerritoriesDealt(seat, territories))
    counter = count()
    for seat in order + neutral if d.state.settings.setup is Setup.AUTO else neutral:
        left = known(d.position.reserves[seat])
        d.emit(e.ArmiesScattered(seat, scattered(d.state, seat, left, d.dice, counter)))
    if d.state.settings.mode is Mode.MISSION:
        d.emit(*(e.MissionDealt(*dealt) for dealt in dealt_missions(d.state, d.dice).items()))
    continue_setup(d, order)
    end_if_won(d)


def turn_order(state: State, dice: Dice) -> list[int]:
    order = shuffled(range(len(state.seats)), dice, Purpose.ORDER)
    return alternating(order, state.seats) if state.settings.teams else order


def dealt_territories(state: State, dice: Dice) -> dict[int, tuple[int, ...]]:
    """Deal round the table from the seat that moves last, so that the last seats get the extras."""
    order = state.position.order
    takers = [*reversed(order), NEUTRAL] if len(order) == 2 else order[::-1]
    pile = _pile(state, dice)
    return {seat: tuple(sorted(pile[place :: len(takers)])) for place, seat in enumerate(takers)}


def _pile(state: State, dice: Dice) -> list[int]:
    """A fair pile keeps each continent together, so that dealing it round the table shares each evenly."""
    if state.settings.deal is Deal.RANDOM:
        return shuffled(range(len(state.board.territories)), dice, Purpose.DEAL)
    counter = count()
    continents = shuffled(state.board.members, dice, Purpose.DEAL, counter)
    return [t for members in continents for t in shuffled(members, dice, Purpose.DEAL, counter)]


def scattered(state: State, seat: int, armies: int, dice: Dice, counter: Iterator[int]) -> tuple[int, ...]:
    """The territory that each of a seat's armies goes to, when nobody places them. The seat has land."""
    own = state.position.territories_of(seat)
    if state.settings.deal is Deal.RANDOM:
        return tuple(own[dice.draw(Purpose.SCATTER, next(counter), len(own))] for _ in range(armies))
    each, left_over = divmod(armies, len(own))
    return (*own * each, *shuffled(own, dice, Purpose.SCATTER, counter, left_over))


def dealt_missions(state: State, dice: Dice) -> dict[int, Mission]:
    order = state.position.order
    possible = [m for m in state.board.missions if m.target is None or m.target < len(order)]
    # A cards file may hold fewer missions than there are players; then some are shared.
    return dict(zip(order, cycle(shuffled(possible, dice, Purpose.MISSION)), strict=False))
