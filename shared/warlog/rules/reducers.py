"""What each event does to the position: one pure reducer for each. There are no rules here."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from warlog.rules import events as e
from warlog.rules.state import Hand, Position, changed, with_item

Reducer = Callable[[Position, Any], Position]
R = TypeVar("R", bound=Reducer)

REDUCERS: dict[type, Reducer] = {}


def _books(reducer: R) -> R:
    """Files a reducer under the type of its `event`."""
    REDUCERS[reducer.__annotations__["event"]] = reducer
    return reducer


# Setting up


@_books
def _territory_claimed(p: Position, event: e.TerritoryClaimed) -> Position:
    return _settle(p, event.seat, [event.territory])


@_books
def _territories_dealt(p: Position, event: e.TerritoriesDealt) -> Position:
    return _settle(p, event.seat, event.territories)


@_books
def _armies_scattered(p: Position, event: e.ArmiesScattered) -> Position:
    return _scatter(p, event.seat, event.territories)


@_books
def _mission_dealt(p: Position, event: e.MissionDealt) -> Position:
    return changed(p, missions=with_item(p.missions, event.seat, event.mission))


@_books
def _capital_chosen(p: Position, event: e.CapitalChosen) -> Position:
    return changed(p, capitals=with_item(p.capitals, event.seat, event.territory))


@_books
def _capitals_revealed(p: Position, event: e.CapitalsRevealed) -> Position:
    return changed(p, capitals=event.capitals, capitals_revealed=True, retired_cards=event.retired_cards)


# A turn


@_books
def _turn_started(p: Position, event: e.TurnStarted) -> Position:
    return changed(
        p,
        turn=event.seat,
        round=event.round,
        phase=event.phase,
        to_place=event.to_place,
        attacked=False,
        conquered=False,
        card_bonus_taken=False,
    )


@_books
def _phase_changed(p: Position, event: e.PhaseChanged) -> Position:
    return changed(p, phase=event.phase)


@_books
def _armies_granted(p: Position, event: e.ArmiesGranted) -> Position:
    return changed(p, reserves=_added(p.reserves, event.seat, event.armies), raised=p.raised + event.armies)


@_books
def _armies_placed(p: Position, event: e.ArmiesPlaced) -> Position:
    return changed(
        p,
        armies=_added(p.armies, event.territory, event.armies),
        reserves=_added(p.reserves, event.seat, -event.armies),
        to_place=p.to_place - event.armies,
    )


@_books
def _attacked(p: Position, event: e.Attacked) -> Position:
    armies, fallen = list(p.armies), p.fallen
    for roll in event.rolls:
        armies[event.source] -= roll.attacker_losses
        armies[event.target] -= roll.defender_losses
        fallen += roll.attacker_losses + roll.defender_losses
    return changed(p, armies=tuple(armies), fallen=fallen, attacked=True)


@_books
def _conquered(p: Position, event: e.Conquered) -> Position:
    owners = with_item(p.owners, event.conquest.target, event.seat)
    return changed(p, owners=owners, conquest=event.conquest, conquered=True)


@_books
def _moved_in(p: Position, event: e.MovedIn) -> Position:
    return _march(p, event)


@_books
def _fortified(p: Position, event: e.Fortified) -> Position:
    return _march(p, event)


@_books
def _eliminated(p: Position, event: e.Eliminated) -> Position:
    hands = with_item(with_item(p.hands, event.by, p.hands[event.by] + event.cards), event.seat, ())
    return changed(p, hands=hands, eliminated_by=with_item(p.eliminated_by, event.seat, event.by))


# Cards


@_books
def _card_drawn(p: Position, event: e.CardDrawn) -> Position:
    return changed(p, hands=with_item(p.hands, event.seat, (*p.hands[event.seat], event.card)))


@_books
def _cards_traded(p: Position, event: e.CardsTraded) -> Position:
    return changed(
        p,
        hands=with_item(p.hands, event.seat, _without(p.hands[event.seat], event.cards)),
        discards=p.discards + event.cards,
        sets_traded=p.sets_traded + 1,
        reserves=_added(p.reserves, event.seat, event.armies),
        to_place=p.to_place + event.armies,
        raised=p.raised + event.armies,
    )


@_books
def _card_bonus_placed(p: Position, event: e.CardBonusPlaced) -> Position:
    armies = _added(p.armies, event.territory, event.armies)
    return changed(p, armies=armies, raised=p.raised + event.armies, card_bonus_taken=True)


@_books
def _deck_refilled(p: Position, event: e.DeckRefilled) -> Position:
    return changed(p, discards=())


def _added(numbers: tuple[int, ...], index: int, more: int) -> tuple[int, ...]:
    return with_item(numbers, index, numbers[index] + more)


def _march(p: Position, event: e.MovedIn | e.Fortified) -> Position:
    armies = list(p.armies)
    armies[event.source] -= event.armies
    armies[event.target] += event.armies
    return changed(p, armies=tuple(armies), conquest=None)


def _scatter(p: Position, seat: int, territories: Sequence[int]) -> Position:
    armies = list(p.armies)
    for territory in territories:
        armies[territory] += 1
    return changed(p, armies=tuple(armies), reserves=_added(p.reserves, seat, -len(territories)))


def _settle(p: Position, seat: int, territories: Sequence[int]) -> Position:
    owners = list(p.owners)
    for territory in territories:
        owners[territory] = seat
    return changed(_scatter(p, seat, territories), owners=tuple(owners))


def _without(hand: Hand, cards: Iterable[int]) -> Hand:
    left = list(hand)
    for card in cards:
        left.remove(card if card in left else None)
    return tuple(left)
