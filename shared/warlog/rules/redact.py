"""What each viewer may know. A viewer is a seat, or None for a spectator.

Folding redacted events gives the same state as viewing the fold of the whole ones.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from types import UnionType
from typing import TypeVar, assert_never, get_args

from attrs import evolve as replace

from warlog.rules import events as e
from warlog.rules.evolve import evolve
from warlog.rules.sight import Sight, Viewer, sight_of
from warlog.rules.state import Checkpoint, Hand, Position, Stage, State
from warlog.rules.update import updated

T = TypeVar("T")

_Aftermath = e.Eliminated | e.Inherited | e.DeckRefilled | e.CardDrawn | e.TurnStarted
_PRIVATE_TALK = {kind.tag for kind in get_args(e.PrivateTalk)}


def viewer_of(first_event: str, seq: int, seat: Viewer, seated_at: int) -> Viewer:
    """Whose copy of record `seq` goes to someone who has had the seat since record `seated_at`.

    A late friend gets the seat's cards and sight, but a spectator's copy of its earlier private talk.
    `first_event` is the tag of the record's first event.
    """
    return None if seq < seated_at and first_event in _PRIVATE_TALK else seat


def is_public(events: Iterable[e.Event], after: State) -> bool:
    """Whether every viewer is sure to get just these events, so that one copy will do for all."""
    return not after.settings.has_fog and all(isinstance(x, (e.Public, e.InTheOpen)) for x in events)


def redact(
    events: Sequence[e.Event], viewer: Viewer, before: State | None, after: State
) -> tuple[e.Event, ...]:
    """What a viewer is sent of one record, given the true states on both sides of it."""
    was, now = sight_of(before, viewer) if before else None, sight_of(after, viewer)
    # A move is seen with the eyes that were there before it, and the deal with those that it gives.
    sight = was if before and before.stage is Stage.PLAYING else now
    told = [shown for event in events if (shown := _told(event, viewer, sight, before or after))]
    if before and (was or now):
        if was and now and was.side == now.side and before.stage is after.stage:
            _insert(told, _Aftermath, _land_news(told, before, was, after.position, now))
        else:
            seen = view(after, viewer)
            _insert(told, e.GameEnded, [e.Surveyed(seen.position, seen.dice_rolled)])
    return tuple(told) or (e.Withheld(),)


def _told(event: e.Event, viewer: Viewer, sight: Sight | None, state: State) -> e.Event | None:
    """There is no default: an event is marked as public, or mypy asks for its case here."""

    def on_side(seat: int) -> e.Event | None:
        return event if sight is None or seat in sight.side else None

    def in_sight(*territories: int) -> e.Event | None:
        return event if sight is None or sight.territories.issuperset(territories) else None

    match event:
        case e.Public():
            return event

        # Fog
        case e.ArmiesPlaced(_, territory) | e.CardBonusPlaced(_, territory):
            return in_sight(territory)
        case e.Attacked() | e.MovedIn() | e.Fortified():
            return in_sight(event.source, event.target)
        case e.Conquered(_, conquest):
            return in_sight(conquest.source, conquest.target)
        case e.ArmiesGranted() | e.TerritoriesDealt() | e.ArmiesScattered() | e.Undone() | e.Rewound():
            return on_side(event.seat)
        case e.PhaseChanged():
            return on_side(state.position.turn)
        case e.TurnStarted(seat, round_, phase):
            return on_side(seat) or e.TurnStarted(seat, round_, None if round_ else phase, None)

        # Secrets, in any game
        case e.CardDrawn(seat):
            return event if viewer in state.side_of(seat) else e.CardDrawn(seat, None)
        case e.Eliminated(_, taker, cards) | e.Inherited(_, taker, cards):
            return event if viewer in state.side_of(taker) else replace(event, cards=_face_down(cards))
        case e.MissionDealt(seat):
            return event if viewer == seat else e.MissionDealt(seat, None)
        case e.CapitalChosen(seat):
            return event if viewer == seat else e.CapitalChosen(seat, None)
        case e.Whispered(seat, listener):
            return event if viewer in (seat, listener) else None
        case e.SaidToTeam(seat):
            return event if viewer in state.side_of(seat) else None
        case e.SpectatorSaid():
            return event if viewer is None else None
        case e.GameCreated(position=position):
            return replace(event, position=view_position(state, viewer)) if position else event
        case _:
            assert_never(event)


def _land_news(
    told: Sequence[e.Event], before: State, was: Sight, position: Position, now: Sight
) -> Iterator[e.Event]:
    """How the land now looks to the viewer, wherever the events that they are told do not explain it."""
    if was == now and before.position.turn in was.side and position.owners == before.position.owners:
        return  # their own side's moves explain everything, and may go back to an earlier position
    expected = reduce(evolve, told, updated(before, position=was.on(before.position)))
    old, new = expected.position, now.on(position)
    news: dict[type[e.LandRevealed | e.LandHidden | e.LandChanged], list[e.Land]] = {}
    pairs = zip(
        zip(old.owners, old.armies, strict=True), zip(new.owners, new.armies, strict=True), strict=True
    )
    for territory, (then, seen) in enumerate(pairs):
        if then != seen:
            learnt = then.count(None) - seen.count(None)
            kind = e.LandChanged if not learnt else e.LandRevealed if learnt > 0 else e.LandHidden
            news.setdefault(kind, []).append(e.Land(territory, *seen))
    for kind, lands in news.items():
        yield kind(tuple(lands))


def _insert(events: list[e.Event], before: type | UnionType, more: Iterable[e.Event]) -> None:
    at = next((index for index, event in enumerate(events) if isinstance(event, before)), len(events))
    events[at:at] = list(more)


def view(state: State, viewer: Viewer) -> State:
    """A state that is seen through fog already is someone's view, and stays as it is."""
    if state.position.is_fogged:
        return state

    def seen(point: Checkpoint) -> Checkpoint:
        return Checkpoint(point.seq, view_position(updated(state, position=point.position), viewer))

    position = view_position(state, viewer)
    if position.is_fogged and state.stage is Stage.PLAYING:
        state = updated(state, dice_rolled=None)
    if position.turn_is_hidden:
        state = updated(state, undo_points=(), moved_at=0)  # they would count the moves that were not seen
    return updated(
        state,
        position=position,
        undo_points=tuple(map(seen, state.undo_points)),
        turn_start=state.turn_start and seen(state.turn_start),
    )


def view_position(state: State, viewer: Viewer) -> Position:
    position, side = state.position, () if viewer is None else state.side_of(viewer)
    position = updated(
        position,
        hands=tuple(hand if seat in side else _face_down(hand) for seat, hand in enumerate(position.hands)),
        missions=_only(position.missions, viewer),
        capitals=position.capitals if position.capitals_revealed else _only(position.capitals, viewer),
    )
    return sight.on(position) if (sight := sight_of(state, viewer)) else position


def _face_down(hand: Hand) -> Hand:
    return (None,) * len(hand)


def _only(secrets: tuple[T | None, ...], viewer: Viewer) -> tuple[T | None, ...]:
    return tuple(secret if seat == viewer else None for seat, secret in enumerate(secrets))
