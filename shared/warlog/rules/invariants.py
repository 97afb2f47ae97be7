"""What must be true after every record, whoever wrote it. It holds for redacted states too."""

from collections.abc import Iterator

from warlog.rules.board import Mission
from warlog.rules.cards import HAND_LIMIT
from warlog.rules.settings import CardMode
from warlog.rules.state import MAX_SEATS, NEUTRAL, NOBODY, SIDES, Phase, Stage, State

# Far beyond any real game, and small enough that a forged one cannot keep a reader busy for ever.
MAX_COUNT = 10**12
MAX_HAND = 40

_SETUP = (Phase.CLAIM, Phase.DEPLOY, Phase.CAPITAL)


def broken_invariants(state: State) -> list[str]:
    """Every way in which this state is impossible; empty for a sound one."""
    # The other checks index freely, so they need the right shape first.
    return list(_shape(state)) or [*_land(state), *_cards(state), *_turn(state)]


def _shape(state: State) -> Iterator[str]:
    p, board, seats = state.position, state.board, range(len(state.seats))
    size = len(board.territories)
    if not len(p.owners) == len(p.armies) == size:
        yield "the position does not fit the map"
    if any(
        len(by_seat) != SIDES for by_seat in (p.reserves, p.hands, p.eliminated_by, p.missions, p.capitals)
    ):
        yield "the position does not fit the seats"
    colours = {seat.colour for seat in state.seats}
    if len(colours) < max(len(seats), 2) or not colours <= set(range(MAX_SEATS)):
        yield "there must be 2 to 6 seats, each with a colour of its own"
    if p.turn not in seats or (p.order and sorted(p.order) != list(seats)):
        yield "the turn order does not match the seats"
    if state.stage is Stage.PLAYING and not p.order:
        yield "the game is on without a turn order"
    if not set(p.owners) <= {*seats, NEUTRAL, NOBODY}:
        yield "a territory belongs to an unknown seat"
    named = (*p.eliminated_by, *state.rewind_votes, state.outcome and state.outcome.winner)
    if any(seat is not None and seat not in seats for seat in named):
        yield "an unknown seat is named"
    ends = (p.conquest.source, p.conquest.target) if p.conquest else ()
    if any(territory is not None and not 0 <= territory < size for territory in (*p.capitals, *ends)):
        yield "an unknown territory is named"
    missions = (*p.missions, *(state.outcome.missions if state.outcome else ()))
    if not all(is_possible_mission(state, mission) for mission in missions if mission):
        yield "a mission does not belong to this game"
    if not all(0 <= number <= MAX_COUNT for number in (p.raised, p.fallen, p.round, p.sets_traded)):
        yield "a number is out of all proportion"


def is_possible_mission(state: State, mission: Mission) -> bool:
    return mission in state.board.missions and (mission.target or 0) < len(state.seats)


def _land(state: State) -> Iterator[str]:
    p = state.position
    emptied = p.conquest.target if p.conquest else None
    if emptied is not None or min(p.armies) < 1 or NOBODY in p.owners:
        for territory, (owner, armies) in enumerate(zip(p.owners, p.armies, strict=True)):
            if armies < 0 or (armies == 0) != (owner == NOBODY or territory == emptied):
                yield f"{state.board.territories[territory].name} has {armies} armies"
    if min(p.reserves) < 0 or sum(p.armies) + sum(p.reserves) != p.raised - p.fallen:
        yield "armies have appeared or vanished"
    if NOBODY in p.owners and p.phase is not Phase.CLAIM:
        yield "land is still unclaimed"
    for index, seat in enumerate(state.seats):
        eliminated = p.eliminated_by[index] is not None
        if eliminated and (index in p.owners or p.hands[index]):
            yield f"{seat.name} is eliminated but holds land or cards"
        if p.phase is not Phase.CLAIM and state.is_active(index) and index not in p.owners:
            yield f"{seat.name} holds no land but is still in the game"


def _cards(state: State) -> Iterator[str]:
    p = state.position
    out = [*p.discards, *p.retired_cards, *(card for hand in p.hands for card in hand)]
    known = [card for card in out if card is not None]
    deck_size = len(state.board.cards)
    if len(set(known)) < len(known) or len(out) > deck_size or any(card >= deck_size for card in known):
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
    if not state.is_active(p.turn) or len(state.active_seats()) < 2:
        yield "play goes on with a player who is out"
    if (p.phase is Phase.MOVE_IN) != (p.conquest is not None):
        yield "a conquest and its move-in do not match"
    if p.conquest and not 1 <= p.conquest.least < p.armies[p.conquest.source]:
        yield "too few armies are left to move in"
    if p.conquest and not p.owners[p.conquest.source] == p.owners[p.conquest.target] == p.turn:
        yield "a conquest belongs to someone who is not to move"
    if (p.phase in _SETUP) != (p.round == 0) or (p.phase is Phase.CLAIM and NOBODY not in p.owners):
        yield "the phase does not fit the round or the board"
    trading = p.phase is Phase.REINFORCE and len(p.hands[p.turn]) >= HAND_LIMIT
    placing = p.phase in (Phase.DEPLOY, Phase.REINFORCE)
    if not int(placing and not trading) <= p.to_place <= (p.reserves[p.turn] if placing else 0):
        yield "the armies to place do not match the reserve"
