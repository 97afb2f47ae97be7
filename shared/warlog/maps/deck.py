"""The cards of a map."""

from collections.abc import Iterable

from warlog.rules.board import Card, Symbol

_SYMBOLS = (Symbol.INFANTRY, Symbol.CAVALRY, Symbol.ARTILLERY)


def make_deck(territories: int) -> tuple[Card, ...]:
    """One card per territory, the symbols in equal shares, and two wilds."""
    return (*(Card(_SYMBOLS[t % 3], t) for t in range(territories)), Card(Symbol.WILD), Card(Symbol.WILD))


def in_order(cards: Iterable[Card]) -> tuple[Card, ...]:
    """By territory with the wilds last, so that a deck is the same in whatever order it was written."""
    return tuple(sorted(cards, key=lambda card: (card.territory is None, card.territory or 0, card.symbol)))
