"""What must be true after every record, whoever wrote it. It holds for redacted states too."""

from collections.abc import Iterator, Sequence
from typing import cast

from warlog.rules.board import Mission
from warlog.rules.cards import HAND_LIMIT
from warlog.rules.settings import CardMode, Mode
from warlog.rules.state import MAX_SEATS, NEUTRAL, Phase, Stage, State, known, places_by_seat
from warlog.rules.teams import seats_fault

# Far beyond any real game, and small enough that a forged one cannot keep a reader busy for ever.
MAX_COUNT = 10**12
MAX_HAND = 40

_SETUP = (Phase.CLAIM, Phase.DEPLOY, Phase.CAPITAL)


def broken_invariants(state: State) -> list[str]:
    """Every way in which this state is impossible; empty for a sound one."""
    # The other checks index freely, so they need the right shape first.
    return list(shape_faults(state)) or [*_land(state), *_cards(state), *_turn(state)]


def shape_faults(state: State) -> Iterator[str]:
    p, board, seats = state.position, state.board, range(len(state.seats))
    size = len(board.territories)
    if not len(p.owners) == len(p.armies) == size:
        yield "the position does not fit the map"
    by_seat = (p.reserves, p.hands, p.eliminated_by, p.missions, p.capitals)
    if set(map(len, by_seat)) != {places_by_seat(len(seats))}:
        yield "the position does not fit the seats"
    colours = {seat.colour for seat in state.seats}
    if len(colours) < max(len(seats), 2) or not colours <= set(range(MAX_SEATS)):
        yield f"there must be 2 to {MAX_SEATS} seats, each with a colour of its own"
    if any(seat.held and not seat.is_open for seat in state.seats):
        yield "a seat is held though it is taken"
    if p.turn not in seats or (p.order and sorted(p.order) != list(seats)):
        yield "the turn order does not match the seats"
    if state.stage is Stage.PLAYING and not p.order:
        yield "the game is on without a turn order"
    if not (owners := set(p.owners)) <= {*seats, NEUTRAL, p.nobody, None}:
        yield "a territory belongs to an unknown seat"
    named = (*p.eliminated_by, *p.passed_on, *state.rewind_votes, state.outcome and state.outcome.winner)
    if any(seat is not None and seat not in seats for seat in named):
        yield "an unknown seat is named"
    ends = (p.conquest.source, p.conquest.target) if p.conquest else ()
    if any(territory is not None and not 0 <= territory < size for territory in (*p.capitals, *ends)):
        yield "an unknown territory is named"
    if any(not 0 <= t < size for t in p.dug_in) or len(set(p.dug_in)) < len(p.dug_in):
        yield "this turn's conquests do not fit the map"
    if p.dug_in and not state.settings.trench:
        yield "land is dug in where there is no trench"
    if len(set(p.passed_on)) < len(p.passed_on):
        yield "a seat passes its land on twice"
    missions = (*p.missions, *(state.outcome.missions if state.outcome else ()))
    if not all(is_possible_mission(state, mission) for mission in missions if mission):
        yield "a mission does not belong to this game"
    if not all(0 <= (number or 0) <= MAX_COUNT for number in (p.raised, p.fallen, p.round, p.sets_traded)):
        yield "a number is out of all proportion"
    if p.is_fogged:
        yield from _fog(state)
    elif None in (p.phase, p.to_place, p.fallen, state.dice_rolled, *p.reserves, *owners, *set(p.armies)):
        yield "something is unknown where there is no fog"
    if state.settings.teams or any(seat.team is not None for seat in state.seats):
        yield from _teams(state)


def _fog(state: State) -> Iterator[str]:
    p = state.position
    if not state.settings.has_fog or state.stage is Stage.OVER or not p.order:
        yield "something is unknown where there is no fog"
    if any(number > MAX_COUNT for number in filter(None, p.armies + p.reserves)):
        yield "a number is out of all proportion"
    if any(owner is None and armies is not None for owner, armies in zip(p.owners, p.armies, strict=False)):
        yield "armies are seen without their owner"
    if (p.phase is None) != (p.turn_is_hidden and p.round > 0) or (p.turn_is_hidden and p.conquest):
        yield "a turn is half hidden"


def _teams(state: State) -> Iterator[str]:
    teams, chosen = state.settings.teams or 0, [seat.team for seat in state.seats]
    if not set(chosen) <= {None, *range(teams)} or (teams and state.settings.mode is Mode.MISSION):
        yield "there is no such team"
    elif state.position.order and (
        seats_fault(teams, len(chosen)) or any(chosen.count(t) * teams != len(chosen) for t in range(teams))
    ):
        yield "the teams are not equal"


def is_possible_mission(state: State, mission: Mission) -> bool:
    return mission in state.board.missions and (mission.target or 0) < len(state.seats)


def _land(state: State) -> Iterator[str]:
    p = state.position
    emptied = p.conquest.target if p.conquest else None
    on_board, reserves = cast(Sequence[int], p.armies), cast(Sequence[int], p.reserves)  # without fog
    if p.phase is None and 0 in p.armies and p.owners[p.armies.index(0)] == p.turn:
        emptied = p.armies.index(0)  # a conquest that the viewer is not told of
    if p.is_fogged or emptied is not None or min(on_board) < 1 or p.nobody in p.owners:
        for territory, (owner, armies) in enumerate(zip(p.owners, p.armies, strict=True)):
            if armies is not None and (
                armies < 0 or (armies == 0) != (owner == p.nobody or territory == emptied)
            ):
                yield f"{state.board.territories[territory].name} has {armies} armies"
    if p.is_fogged:
        yield from _own_land(state)
    elif min(reserves) < 0 or sum(on_board) + sum(reserves) != known(p.raised) - known(p.fallen):
        yield "armies have appeared or vanished"
    if p.nobody in p.owners and p.phase is not Phase.CLAIM:
        yield "land is still unclaimed"
    for index, seat in enumerate(state.seats):
        if p.is_off_the_board(index) and (index in p.owners or p.hands[index]):
            yield f"{seat.name} is eliminated but holds land or cards"
        if index in p.passed_on and not seat.resigned:
            yield f"{seat.name}'s land has passed on, but they have not resigned"
        landless = index not in p.owners and p.land_total(index).is_exact
        if landless and p.phase is not Phase.CLAIM and state.is_active(index):
            yield f"{seat.name} holds no land but is still in the game"


def _own_land(state: State) -> Iterator[str]:
    """Under fog, the seats whose reserves are known are the viewer's side. It must see enough to play."""
    p, board = state.position, state.board
    side = [seat for seat, reserve in enumerate(p.reserves) if reserve is not None]
    if side and (side[0] >= len(state.seats) or side != sorted(state.side_of(side[0]))):
        yield "the viewer is on no side"
    if p.turn_is_hidden == (p.turn in side) or min(filter(None, p.reserves), default=0) < 0:
        yield "the armies to place do not match the reserve"
    own = [territory for territory, owner in enumerate(p.owners) if owner in side]
    if any(p.armies[near] is None for t in own for near in (t, *board.neighbours[t], *board.approaches[t])):
        yield "land that borders the viewer's is hidden"


def _cards(state: State) -> Iterator[str]:
    p = state.position
    out = [*p.discards, *p.retired_cards, *(card for hand in p.hands for card in hand)]
    seen = [card for card in out if card is not None]
    deck_size = len(state.board.cards)
    if len(set(seen)) < len(seen) or len(out) > deck_size or any(card >= deck_size for card in seen):
        yield "a card is unknown or in two places"
    if max(map(len, p.hands)) > MAX_HAND:
        yield "a hand holds more cards than a game can give"
    if state.settings.cards is CardMode.NONE and any(p.hands):
        yield "cards are held in a game without cards"


def _turn(state: State) -> Iterator[str]:
    p = state.position
    if (state.stage is Stage.OVER) != (state.outcome is not None):
        yield "the game is over without an outcome"
    if state.stage is Stage.OVER or not p.order:  # a fork has a position in play from its first record
        return
    if (
        not state.is_active(p.turn)
        or len((state.active_sides if state.settings.teams else state.active_seats)()) < 2
    ):
        yield "play goes on with a player who is out"
    if (p.phase is Phase.MOVE_IN) != (p.conquest is not None):
        yield "a conquest and its move-in do not match"
    if p.conquest and not 1 <= p.conquest.least < (p.armies[p.conquest.source] or 0):
        yield "too few armies are left to move in"
    if p.conquest and not p.owners[p.conquest.source] == p.owners[p.conquest.target] == p.turn:
        yield "a conquest belongs to someone who is not to move"
    if (p.phase in _SETUP) != (p.round == 0) or (p.phase is Phase.CLAIM and p.nobody not in p.owners):
        yield "the phase does not fit the round or the board"
    if p.to_place is None:
        return
    trading = p.phase is Phase.REINFORCE and len(p.hands[p.turn]) >= HAND_LIMIT
    placing = p.phase in (Phase.DEPLOY, Phase.REINFORCE)
    if not int(placing and not trading) <= p.to_place <= ((p.reserves[p.turn] or 0) if placing else 0):
        yield "the armies to place do not match the reserve"
