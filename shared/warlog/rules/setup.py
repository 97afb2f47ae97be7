"""From a full table to the first turn."""

from itertools import count, cycle

from warlog.rules import events as e
from warlog.rules.board import Mission
from warlog.rules.decision import Decision
from warlog.rules.dice import Dice, Purpose, shuffled
from warlog.rules.flow import continue_setup, end_if_won
from warlog.rules.settings import Mode, Setup
from warlog.rules.state import NEUTRAL, State, known
from warlog.rules.teams import alternating

_CLASSIC_ARMIES = {2: 40, 3: 35, 4: 30, 5: 25, 6: 20}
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
        if seat == NEUTRAL or d.state.settings.setup is not Setup.DRAFT:
            d.emit(e.TerritoriesDealt(seat, territories))
    _scatter(d, order + neutral if d.state.settings.setup is Setup.AUTO else neutral)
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
    pile = shuffled(range(len(state.board.territories)), dice, Purpose.DEAL)
    return {seat: tuple(sorted(pile[place :: len(takers)])) for place, seat in enumerate(takers)}


def _scatter(d: Decision, seats: list[int]) -> None:
    counter = count()
    for seat in seats:
        own = d.position.territories_of(seat)
        picks = (
            d.dice.draw(Purpose.SCATTER, next(counter), len(own))
            for _ in range(known(d.position.reserves[seat]))
        )
        d.emit(e.ArmiesScattered(seat, tuple(own[pick] for pick in picks)))


def dealt_missions(state: State, dice: Dice) -> dict[int, Mission]:
    order = state.position.order
    possible = [m for m in state.board.missions if m.target is None or m.target < len(order)]
    # A cards file may hold fewer missions than there are players; then some are shared.
    return dict(zip(order, cycle(shuffled(possible, dice, Purpose.MISSION)), strict=False))
