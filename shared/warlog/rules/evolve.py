"""Books events into state. There are no rules here: whatever an event says, happened."""

from typing import Any, assert_never, cast

import attrs

from warlog.rules import events as e
from warlog.rules.reducers import REDUCERS
from warlog.rules.state import Checkpoint, Seat, Stage, State, changed, empty_position, with_item

_OtherEvent = e.TableEvent | e.Undone | e.Rewound
_BEGIN_A_TURN = {e.GameStarted, e.TurnStarted}


def evolve(state: State | None, *events: e.Event) -> State:
    if state is None:
        state, events = _create(events), events[1:]
    # The counters live outside the position, so that going back never reuses dice or resets a clock.
    position, dice, cards, turns = state.position, state.dice_rolled, state.cards_drawn, state.turns
    for event in events:
        kind = type(event)
        if book := REDUCERS.get(kind):
            position = book(position, event)
        else:
            state = _book_at_table(changed(state, position=position), cast(_OtherEvent, event))
            position = state.position
        if type(event) is e.Attacked:
            for roll in event.rolls:
                dice += len(roll.attack) + len(roll.defence)
        elif kind is e.CardDrawn:
            cards += 1
        elif kind in _BEGIN_A_TURN:
            turns += 1
    return changed(state, position=position, dice_rolled=dice, cards_drawn=cards, turns=turns)


def _create(events: tuple[e.Event, ...]) -> State:
    if not events or not isinstance(event := events[0], e.GameCreated):
        raise ValueError("a log must begin by creating a game")
    return State(
        game=event.game,
        board=event.board,
        settings=event.settings,
        seats=event.seats,
        position=event.position or empty_position(event.board),
        commitment=event.commitment,
        starts_when_full=event.starts_when_full,
        seed=event.seed,
        parent=event.parent,
    )


def _go_back(state: State, seq: int) -> State:
    points: list[Checkpoint | None] = [*state.undo_points, state.turn_start]
    for point in points:
        if point is not None and point.seq == seq:
            earlier = tuple(other for other in state.undo_points if other.seq < seq)
            return changed(state, position=point.position, undo_points=earlier, rewind_votes=())
    raise ValueError(f"record {seq} is not a point that the game can return to")


def _book_at_table(state: State, event: _OtherEvent) -> State:
    def seat_with(index: int, **changes: Any) -> State:
        return changed(
            state, seats=with_item(state.seats, index, attrs.evolve(state.seats[index], **changes))
        )

    match event:
        case e.GameCreated():
            raise ValueError("a game is created only once")
        case e.Configured(settings, None):
            return changed(state, settings=settings)
        case e.Configured(settings, board):
            assert board is not None
            return changed(state, settings=settings, board=board, position=empty_position(board))
        case e.SeatAdded(colour):
            return changed(state, seats=(*state.seats, Seat("", colour)))
        case e.SeatRemoved(seat):
            return changed(state, seats=state.seats[:seat] + state.seats[seat + 1 :])
        case e.PlayerJoined(seat, name, player, nonce):
            return seat_with(seat, name=name, player=player, nonce=nonce)
        case e.BotSeated(seat, name, level):
            return seat_with(seat, name=name, bot=level)
        case e.SeatOpened(seat):
            return seat_with(seat, name="", player=None, bot=None, nonce=b"", ready=False)
        case e.ReadyChanged(seat, ready):
            return seat_with(seat, ready=ready)
        case e.ColourChanged(seat, colour):
            return seat_with(seat, colour=colour)
        case e.GameStarted(order):
            return changed(state, stage=Stage.PLAYING, position=changed(state.position, order=order))
        case e.PauseChanged(paused):
            return changed(state, paused=paused)
        case e.StandInChanged(seat, level):
            return seat_with(seat, bot=level)
        case e.DefenceChanged(seat, one_die):
            return seat_with(seat, one_die_defence=one_die)
        case e.Resigned(seat):
            return seat_with(seat, resigned=True)
        case e.RewindAsked(seat):
            return changed(state, rewind_votes=(seat,))
        case e.RewindAnswered(seat, agree):
            return changed(state, rewind_votes=(*state.rewind_votes, seat) if agree else ())
        case e.GameEnded(outcome):
            return changed(state, stage=Stage.OVER, outcome=outcome, paused=False, rewind_votes=())
        case e.Undone(_, to) | e.Rewound(_, to):
            return _go_back(state, to)
        case e.Said() | e.SpectatorSaid() | e.Withheld() | e.TimedOut():
            return state
        case _:
            assert_never(event)
