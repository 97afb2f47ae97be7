"""The one fold behind live play, reconnecting, replay and audit.

`apply` wraps `evolve` for the events of one record, and remembers the positions that undo and rewind
may return to.
"""

from collections.abc import Sequence
from typing import get_args

from warlog.rules import events as e
from warlog.rules.evolve import evolve
from warlog.rules.invariants import broken_invariants
from warlog.rules.state import Checkpoint, State
from warlog.rules.update import updated
from warlog.rules.vetting import vet

# Nothing in these was left to chance or showed anyone a card.
_UNDOABLE = {e.ArmiesPlaced, e.MovedIn, e.Fortified, e.PhaseChanged}
_GOING_BACK = {*get_args(e.GoingBack)}
_MOVING = {e.GameStarted, *get_args(e.PositionEvent), *get_args(e.FogEvent), *_GOING_BACK}
# These can lift the fog for someone, who then knows no earlier position to go back to.
_MOVING_UNDER_FOG = _MOVING | {e.Resigned, e.GameEnded}
# Both are far beyond real play. They keep the cost of a record from growing with the length of a log.
MAX_UNDO = 1_000
MAX_EVENTS = 200


def apply(before: State | None, events: Sequence[e.Event]) -> State:
    """The state after one more record."""
    state = before
    for event in events:
        state = evolve(state, event)
    return _close_record(before, state, events)


def apply_untrusted(before: State | None, events: Sequence[e.Event]) -> State:
    """`apply` for a record from a file or a server, which raises ValueError with a plain reason.

    Once it has passed, whatever the events and the state name exists, and every invariant holds.
    """
    if not 0 < len(events) <= MAX_EVENTS:
        raise ValueError(f"it has {len(events):,} events, and a record has 1 to {MAX_EVENTS}")
    if before and before.position.is_fogged and e.Attacked in map(type, events[1:]):
        raise ValueError("a battle is told after something else")  # readers find its armies in `before`
    state = before
    for event in events:
        vet(state, event)
        state = evolve(state, event)
    state = _close_record(before, state, events)
    if broken := broken_invariants(state):
        raise ValueError(broken[0])
    return state


def apply_stored(before: State | None, events: Sequence[e.Event]) -> State:
    """`apply_untrusted` for a record of the log itself, which is the whole truth and so has no fog in it."""
    state = apply_untrusted(before, events)
    if state.settings.has_fog and (
        state.position.is_fogged or any(isinstance(x, e.FogEvent) for x in events)
    ):
        raise ValueError("it is what someone saw through fog, and not what happened")
    return state


def _close_record(before: State | None, state: State | None, events: Sequence[e.Event]) -> State:
    """Number the record whose events have evolved `before` into `state`, and keep the ways back."""
    assert state is not None
    if before is None:
        return state
    seq, kinds = before.seq + 1, set(map(type, events))
    has_fog = state.settings.has_fog
    if kinds.isdisjoint(_MOVING_UNDER_FOG if has_fog else _MOVING):
        return updated(state, seq=seq)
    points, turn_start = state.undo_points, state.turn_start
    if state.turns != before.turns:
        points, turn_start = (), None if has_fog else Checkpoint(seq, state.position)
    elif kinds <= _UNDOABLE and state.position.to_place is not None:
        points = (*points[1 - MAX_UNDO :], Checkpoint(before.moved_at, before.position))
    elif kinds.isdisjoint(_GOING_BACK):
        points = ()
    return updated(state, seq=seq, moved_at=seq, undo_points=points, turn_start=turn_start, rewind_votes=())
