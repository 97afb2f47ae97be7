"""The hand, with its best set lit."""

from collections.abc import Collection
from functools import lru_cache

from rich.style import Style
from rich.text import Text

from warlog.client.presentation.core.actions import Do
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
from warlog.rules.cards import CARD_BONUS, set_value
from warlog.rules.goals import describe_mission

_SHORT = {Symbol.INFANTRY: "Inf", Symbol.CAVALRY: "Cav", Symbol.ARTILLERY: "Art", Symbol.WILD: "Wild"}


def mission(view: TerminalView) -> Text:
    if (goal := view.mission) is None:
        return Text()
    if view.covers_mission:
        return button(Text.assemble(dim("Mission covered: "), strong("c", KEY), dim(" shows it")), Do.MISSION)
    target = Text() if goal.target is None else Text.assemble(" ", view.mark(goal.target))
    return button(
        Text.assemble(strong("Mission: ", KEY), describe_mission(view.state, goal), target), Do.CARDS
    )


def set_note(view: TerminalView) -> Text:
    best = view.best_set
    return button(Text.assemble((f"set ready +{set_value(view.state, best)}" if best else "", KEY)), Do.CARDS)


def letters(view: TerminalView) -> Text:
    if not view.has_cards:
        return Text()
    best, cards = view.best_set, view.state.board.cards
    initials = [(strong if card in best else Text)(cards[card].symbol[0].upper()) for card in view.hand]
    shown = joined(initials, " " if len(initials) < 5 else "") if initials else dim("none")
    return button(Text.assemble("Cards ", shown), Do.CARDS)


def face(view: TerminalView, card: int, lit: bool, width: int, rows: int) -> list[Text]:
    """A card drawn as a small block."""
    state = view.state
    symbol, shown = state.board.cards[card].symbol, state.board.cards[card].territory
    own = shown is not None and state.position.owners[shown] == view.holder
    words = [
        symbol.capitalize() if width > 9 else _SHORT[symbol][: max(1, width)],
        "" if shown is None else view.name(shown, width),
        f"own +{CARD_BONUS}" if own else "",
    ]
    texts = [
        fit(Text(word if len(word) >= width else word.center(width)), width).plain for word in words[:rows]
    ]
    return [
        chip(text, CARD) if lit else Text.assemble((text, Style(color=DIM, bgcolor=RAISED))) for text in texts
    ]


def row(view: TerminalView, lit: Collection[int], width: int, rows: int) -> list[Text]:
    cards = view.hand
    each = min(7 if rows > 1 else 5, (width + 1) // len(cards) - 1)
    if each < 1:  # an heir's hand
        return [fit(letters(view), width)]
    return side_by_side([(face(view, card, card in lit, each, rows), each) for card in cards], gap=1)


@lru_cache(maxsize=2)
def panel(view: TerminalView, width: int, rows: int) -> list[Text]:
    if not view.has_cards:
        return []
    assert view.holder is not None
    owner = Text() if view.holder == view.me else view.mark(view.holder)
    faces = row(view, view.best_set, width, rows - 1) if view.hand else [dim("Conquer to earn one")]
    return [
        button(line, Do.CARDS)
        for line in (heading("CARDS", width, joined([owner, set_note(view)], " ")), *faces)
    ]
