"""The hand, with its best set lit."""

from collections.abc import Collection
from functools import lru_cache

from rich.style import Style
from rich.text import Text

from warlog.client.tui.palette import KEY
from warlog.client.tui.styled import (
    CARD,
    DIM,
    RAISED,
    button,
    chip,
    dim,
    fit,
    heading,
    joined,
    side_by_side,
    strong,
)
from warlog.client.tui.view import TerminalView
from warlog.rules.board import Symbol
from warlog.rules.cards import CARD_BONUS, set_value, sets_in_hand
from warlog.rules.goals import current_mission, describe_mission
from warlog.rules.settings import CardMode

_SHORT = {Symbol.INFANTRY: "Inf", Symbol.CAVALRY: "Cav", Symbol.ARTILLERY: "Art", Symbol.WILD: "Wild"}


def hand(sight: TerminalView) -> list[int]:
    held = () if sight.holder is None else sight.state.position.hands[sight.holder]
    return [card for card in held if card is not None]


def best_set(sight: TerminalView) -> tuple[int, ...]:
    sets = [] if sight.holder is None else sets_in_hand(sight.state, sight.holder)
    return sets[0] if sets else ()


def has_cards(sight: TerminalView) -> bool:
    holding = sight.holder is not None and sight.state.position.eliminated_by[sight.holder] is None
    return holding and sight.state.settings.cards is not CardMode.NONE


def mission(sight: TerminalView) -> Text:
    goal = None if sight.holder is None else current_mission(sight.state.position, sight.holder)
    if goal is None:
        return Text()
    target = Text() if goal.target is None else Text.assemble(" ", sight.mark(goal.target))
    return button(Text.assemble(strong("Mission: ", KEY), describe_mission(sight.state, goal), target), "c")


def set_note(sight: TerminalView) -> Text:
    best = best_set(sight)
    return button(Text.assemble((f"set ready +{set_value(sight.state, best)}" if best else "", KEY)), "c")


def letters(sight: TerminalView) -> Text:
    if not has_cards(sight):
        return Text()
    best, cards = best_set(sight), sight.state.board.cards
    initials = [(strong if card in best else Text)(cards[card].symbol[0].upper()) for card in hand(sight)]
    shown = joined(initials, " " * (len(initials) < 5)) if initials else dim("none")
    return button(Text.assemble("Cards ", shown), "c")


def face(sight: TerminalView, card: int, lit: bool, width: int, rows: int) -> list[Text]:
    """A card drawn as a small block."""
    state = sight.state
    symbol, shown = state.board.cards[card].symbol, state.board.cards[card].territory
    own = shown is not None and state.position.owners[shown] == sight.holder
    words = [
        symbol.capitalize() if width > 9 else _SHORT[symbol][: max(1, width)],
        "" if shown is None else sight.name(shown, width),
        f"own +{CARD_BONUS}" if own else "",
    ]
    texts = [
        fit(Text(word if len(word) >= width else word.center(width)), width).plain for word in words[:rows]
    ]
    return [
        chip(text, CARD) if lit else Text.assemble((text, Style(color=DIM, bgcolor=RAISED))) for text in texts
    ]


def row(sight: TerminalView, lit: Collection[int], width: int, rows: int) -> list[Text]:
    cards = hand(sight)
    each = min(7 if rows > 1 else 5, (width + 1) // len(cards) - 1)
    return side_by_side([(face(sight, card, card in lit, each, rows), each) for card in cards], gap=1)


@lru_cache(maxsize=2)
def panel(sight: TerminalView, width: int, rows: int) -> list[Text]:
    if not has_cards(sight):
        return []
    assert sight.holder is not None
    owner = Text() if sight.holder == sight.me else sight.mark(sight.holder)
    faces = row(sight, best_set(sight), width, rows - 1) if hand(sight) else [dim("Conquer to earn one")]
    return [
        button(line, "c") for line in (heading("CARDS", width, joined([owner, set_note(sight)], " ")), *faces)
    ]
