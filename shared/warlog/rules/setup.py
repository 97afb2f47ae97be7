"""From a full table to the first turn."""

from itertools import count, cycle

from warlog.rules import events as e
from warlog.rules.decision import Decision
from warlog.rules.dice import Purpose, shuffled
from warlog.rules.flow import continue_setup
from warlog.rules.settings import Mode, Setup
from warlog.rules.state import NEUTRAL

_CLASSIC_ARMIES = {2: 40, 3: 35, 4: 30, 5: 25, 6: 20}
_CLASSIC_TERRITORIES = 42


def starting_armies(players: int, territories: int) -> int:
    """Always more than an even share of the territories, whatever their number."""
    return -(-_CLASSIC_ARMIES[players] * territories // _CLASSIC_TERRITORIES)


def start_game(d: Decision) -> None:
    if d.state.parent:
        d.emit(e.GameStarted(d.position.order))
        return
    order = shuffled(range(len(d.state.seats)), d.dice, Purpose.ORDER)
    neutral = [NEUTRAL] if len(order) == 2 else []
    armies = starting_armies(len(order), len(d.position.owners))
    d.emit(e.GameStarted(tuple(order)))
    d.emit(*(e.ArmiesGranted(seat, armies, e.Grant.SETUP) for seat in order + neutral))
    _deal_territories(d, order[::-1] + neutral)
    _scatter(d, order + neutral if d.state.settings.setup is Setup.AUTO else neutral)
    if d.state.settings.mode is Mode.MISSION:
        _deal_missions(d, order)
    continue_setup(d, order)


def _deal_territories(d: Decision, takers: list[int]) -> None:
    """Deal round the table; whoever is served first gets the extras. In a draft only a neutral is dealt."""
    pile = shuffled(range(len(d.position.owners)), d.dice, Purpose.DEAL)
    for place, seat in enumerate(takers):
        if seat == NEUTRAL or d.state.settings.setup is not Setup.DRAFT:
            d.emit(e.TerritoriesDealt(seat, tuple(sorted(pile[place :: len(takers)]))))


def _scatter(d: Decision, seats: list[int]) -> None:
    counter = count()
    for seat in seats:
        own = d.position.territories_of(seat)
        picks = (
            d.dice.draw(Purpose.SCATTER, next(counter), len(own)) for _ in range(d.position.reserves[seat])
        )
        d.emit(e.ArmiesScattered(seat, tuple(own[pick] for pick in picks)))


def _deal_missions(d: Decision, order: list[int]) -> None:
    possible = [m for m in d.state.board.missions if m.target is None or m.target < len(order)]
    # A cards file may hold fewer missions than there are players; then some are shared.
    pile = cycle(shuffled(possible, d.dice, Purpose.MISSION))
    d.emit(*(e.MissionDealt(seat, next(pile)) for seat in order))
