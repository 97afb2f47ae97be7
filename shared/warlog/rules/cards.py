"""Sets and what they are worth."""

from collections.abc import Sequence
from itertools import combinations

from warlog.rules.board import Board, Symbol
from warlog.rules.settings import CardMode, Settings
from warlog.rules.state import Position, State

HAND_LIMIT = 5  # this many at the start of a turn force a trade
CAPTURE_LIMIT = 6  # this many after an elimination force one at once
CARD_BONUS = 2

_ESCALATING = (4, 6, 8, 10, 12, 15)
_FIRST_RISING = 4
_ALIKE = {Symbol.INFANTRY: 4, Symbol.CAVALRY: 6, Symbol.ARTILLERY: 8}
_ONE_OF_EACH = 10


def _plain_symbols(board: Board, cards: Sequence[int]) -> list[Symbol]:
    return [symbol for card in cards if (symbol := board.cards[card].symbol) is not Symbol.WILD]


def is_set(board: Board, cards: Sequence[int]) -> bool:
    symbols = _plain_symbols(board, cards)
    return len(cards) == len(set(cards)) == 3 and len(set(symbols)) in (1, len(symbols))


def next_set_value(settings: Settings, sets_traded: int) -> int | None:
    """What any set pays after this many others. None where it goes by the symbols, or there are no cards."""
    if settings.cards is CardMode.ESCALATING:
        beyond = max(0, sets_traded + 1 - len(_ESCALATING))
        return capped(settings, _ESCALATING[sets_traded - beyond] + 5 * beyond)
    return capped(settings, _FIRST_RISING + sets_traded) if settings.cards is CardMode.RISING else None


def capped(settings: Settings, armies: int) -> int:
    return min(armies, settings.card_cap or armies)


def set_value(state: State, cards: Sequence[int]) -> int:
    if armies := next_set_value(state.settings, state.position.sets_traded):
        return armies
    symbols = _plain_symbols(state.board, cards)
    return capped(state.settings, _ONE_OF_EACH if len(set(symbols)) == len(symbols) else _ALIKE[symbols[0]])


def sets_owed(cards: int) -> int:
    """How many trades bring a hand under the limit."""
    return max(0, (cards - HAND_LIMIT) // 3 + 1)


def bonus_territory(state: State, seat: int, cards: Sequence[int]) -> int | None:
    if state.position.card_bonus_taken and seat == state.position.turn:
        return None
    shown = (state.board.cards[card].territory for card in cards)
    return next((t for t in shown if t is not None and state.position.owners[t] == seat), None)


def sets_in_hand(state: State, seat: int) -> list[tuple[int, ...]]:
    """Best first: the most armies, then the fewest wilds spent. A bonus goes to a border if it can."""
    board, owners = state.board, state.position.owners

    def on_own_border(card: int) -> bool:
        shown = board.cards[card].territory
        return shown is not None and any(owners[shown] == seat != owners[n] for n in board.neighbours[shown])

    def merit(cards: tuple[int, ...]) -> tuple[int, int]:
        bonus = CARD_BONUS * (bonus_territory(state, seat, cards) is not None)
        return set_value(state, cards) + bonus, len(_plain_symbols(board, cards))

    known = [card for card in state.position.hands[seat] if card is not None]
    known.sort(key=on_own_border, reverse=True)
    return sorted(
        (three for three in combinations(known, 3) if is_set(board, three)), key=merit, reverse=True
    )


def deck(board: Board, position: Position) -> list[int]:
    """The cards left to draw from, in ascending order. It takes every hand to know them."""
    gone = {*position.discards, *position.retired_cards, *(card for hand in position.hands for card in hand)}
    return [card for card in range(len(board.cards)) if card not in gone]
