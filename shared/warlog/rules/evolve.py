"""Books events into state. There are no rules here: whatever an event says, happened."""

from collections.abc import Iterable, Sequence
from typing import Any, assert_never

import attrs

from warlog.rules import events as e
from warlog.rules.state import (
    Checkpoint,
    Hand,
    Position,
    Seat,
    Stage,
    State,
    changed,
    empty_position,
    with_item,
)


def evolve(state: State | None, event: e.Event) -> State:
    if state is None:
        return _create(event)
    if isinstance(event, e.PositionEvent):
        return changed(state, position=_book(state.position, event), **_counters(state, event))
    if isinstance(event, e.Undone | e.Rewound):
        return _go_back(state, event.to)
    return _book_at_table(state, event)


def _create(event: e.Event) -> State:
    if not isinstance(event, e.GameCreated):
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


def _counters(state: State, event: e.PositionEvent) -> dict[str, Any]:
    """These live outside the position, so that going back never reuses dice or resets a clock."""
    match event:
        case e.Attacked():
            thrown = sum(len(roll.attack) + len(roll.defence) for roll in event.rolls)
            return {"dice_rolled": state.dice_rolled + thrown}
        case e.CardDrawn():
            return {"cards_drawn": state.cards_drawn + 1}
        case e.TurnStarted():
            return {"turns": state.turns + 1}
    return {}


def _go_back(state: State, seq: int) -> State:
    points: list[Checkpoint | None] = [*state.undo_points, state.turn_start]
    for point in points:
        if point is not None and point.seq == seq:
            earlier = tuple(other for other in state.undo_points if other.seq < seq)
            return changed(state, position=point.position, undo_points=earlier, rewind_votes=())
    raise ValueError(f"record {seq} is not a point that the game can return to")


def _book_at_table(state: State, event: e.TableEvent) -> State:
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
            position = changed(state.position, order=order)
            return changed(state, stage=Stage.PLAYING, position=position, turns=state.turns + 1)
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
        case e.Said() | e.SpectatorSaid() | e.Withheld() | e.TimedOut():
            return state
        case _:
            assert_never(event)


def _book(position: Position, event: e.PositionEvent) -> Position:
    p = position
    match event:
        case e.PhaseChanged(phase):
            return changed(p, phase=phase)
        case e.Attacked(source=source, target=target, rolls=rolls):
            ours = sum(roll.attacker_losses for roll in rolls)
            theirs = sum(roll.defender_losses for roll in rolls)
            armies = _added(p.armies, (source, -ours), (target, -theirs))
            return changed(p, armies=armies, fallen=p.fallen + ours + theirs, attacked=True)
        case e.Conquered(seat, conquest):
            owners = with_item(p.owners, conquest.target, seat)
            return changed(p, owners=owners, conquest=conquest, conquered=True)
        case e.MovedIn(_, source, target, moved) | e.Fortified(_, source, target, moved):
            return changed(p, armies=_added(p.armies, (source, -moved), (target, moved)), conquest=None)
        case e.ArmiesPlaced(seat, territory, placed):
            return changed(_from_reserve(p, seat, [(territory, placed)]), to_place=p.to_place - placed)
        case e.ArmiesGranted(seat, granted):
            return changed(p, reserves=_added(p.reserves, (seat, granted)), raised=p.raised + granted)
        case e.TurnStarted(seat, round_, phase, to_place):
            fresh: dict[str, Any] = {"attacked": False, "conquered": False, "card_bonus_taken": False}
            return changed(p, turn=seat, round=round_, phase=phase, to_place=to_place, **fresh)
        case e.CardDrawn(seat, card):
            return changed(p, hands=with_item(p.hands, seat, (*p.hands[seat], card)))
        case e.CardsTraded(seat, cards, worth):
            return changed(
                p,
                hands=with_item(p.hands, seat, _without(p.hands[seat], cards)),
                discards=p.discards + cards,
                sets_traded=p.sets_traded + 1,
                reserves=_added(p.reserves, (seat, worth)),
                to_place=p.to_place + worth,
                raised=p.raised + worth,
            )
        case e.CardBonusPlaced(_, territory, bonus):
            armies = _added(p.armies, (territory, bonus))
            return changed(p, armies=armies, raised=p.raised + bonus, card_bonus_taken=True)
        case e.DeckRefilled():
            return changed(p, discards=())
        case e.Eliminated(seat, by, captured):
            hands = with_item(with_item(p.hands, by, p.hands[by] + captured), seat, ())
            return changed(p, hands=hands, eliminated_by=with_item(p.eliminated_by, seat, by))
        case e.TerritoryClaimed(seat, territory):
            return _settle(p, seat, [territory])
        case e.TerritoriesDealt(seat, territories):
            return _settle(p, seat, territories)
        case e.ArmiesScattered(seat, territories):
            return _from_reserve(p, seat, [(territory, 1) for territory in territories])
        case e.MissionDealt(seat, mission):
            return changed(p, missions=with_item(p.missions, seat, mission))
        case e.CapitalChosen(seat, capital):
            return changed(p, capitals=with_item(p.capitals, seat, capital))
        case e.CapitalsRevealed(capitals, retired):
            return changed(p, capitals=capitals, capitals_revealed=True, retired_cards=retired)
        case _:
            assert_never(event)


def _added(numbers: tuple[int, ...], *changes: tuple[int, int]) -> tuple[int, ...]:
    totals = list(numbers)
    for index, change in changes:
        totals[index] += change
    return tuple(totals)


def _from_reserve(position: Position, seat: int, placed: Sequence[tuple[int, int]]) -> Position:
    reserves = _added(position.reserves, (seat, -sum(armies for _, armies in placed)))
    return changed(position, armies=_added(position.armies, *placed), reserves=reserves)


def _settle(position: Position, seat: int, territories: Sequence[int]) -> Position:
    owners = list(position.owners)
    for territory in territories:
        owners[territory] = seat
    return changed(_from_reserve(position, seat, [(t, 1) for t in territories]), owners=tuple(owners))


def _without(hand: Hand, cards: Iterable[int]) -> Hand:
    left = list(hand)
    for card in cards:
        left.remove(card if card in left else None)
    return tuple(left)
