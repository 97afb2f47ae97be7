"""What each viewer may know. A viewer is a seat, or None for a spectator.

Folding redacted events gives the same state as viewing the fold of the whole ones.
"""

from collections.abc import Iterable
from typing import TypeVar, assert_never

from attrs import evolve as replace

from warlog.rules import events as e
from warlog.rules.state import Checkpoint, Hand, Position, State
from warlog.rules.update import updated

Viewer = int | None

T = TypeVar("T")


def is_public(events: Iterable[e.Event]) -> bool:
    """Whether every viewer sees them whole."""
    return all(isinstance(event, e.Public) for event in events)


def redact(event: e.Event, viewer: Viewer) -> e.Event:
    """There is no default: an event is marked as public, or mypy asks for its case here."""
    match event:
        case e.Public():
            return event
        case e.CardDrawn(seat):
            return event if viewer == seat else e.CardDrawn(seat, None)
        case e.MissionDealt(seat):
            return event if viewer == seat else e.MissionDealt(seat, None)
        case e.CapitalChosen(seat):
            return event if viewer == seat else e.CapitalChosen(seat, None)
        case e.Eliminated(seat, by, cards):
            return event if viewer == by else e.Eliminated(seat, by, _face_down(cards))
        case e.SpectatorSaid():
            return event if viewer is None else e.Withheld()
        case e.GameCreated(position=position):
            return replace(event, position=view_position(position, viewer)) if position else event
        case _:
            assert_never(event)


def view(state: State, viewer: Viewer) -> State:
    def seen(point: Checkpoint) -> Checkpoint:
        return Checkpoint(point.seq, view_position(point.position, viewer))

    return updated(
        state,
        position=view_position(state.position, viewer),
        undo_points=tuple(map(seen, state.undo_points)),
        turn_start=state.turn_start and seen(state.turn_start),
    )


def view_position(position: Position, viewer: Viewer) -> Position:
    return updated(
        position,
        hands=tuple(hand if seat == viewer else _face_down(hand) for seat, hand in enumerate(position.hands)),
        missions=_only(position.missions, viewer),
        capitals=position.capitals if position.capitals_revealed else _only(position.capitals, viewer),
    )


def _face_down(hand: Hand) -> Hand:
    return (None,) * len(hand)


def _only(secrets: tuple[T | None, ...], viewer: Viewer) -> tuple[T | None, ...]:
    return tuple(secret if seat == viewer else None for seat, secret in enumerate(secrets))
