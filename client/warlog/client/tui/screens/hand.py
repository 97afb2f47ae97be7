"""The cards, large enough to read, and the choice of which to trade."""

from rich.text import Text
from textual.app import ComposeResult

from warlog.client.tui.palette import KEY
from warlog.client.tui.panels import cards
from warlog.client.tui.screens.dialogs import BACK, Dialog
from warlog.client.tui.styled import BAD, GOOD, button, dim, side_by_side, strong, wrapped
from warlog.client.tui.view import TerminalView
from warlog.client.tui.widgets.lines import Lines
from warlog.rules.cards import CARD_BONUS, bonus_territory, is_set, set_value
from warlog.rules.commands import Trade

_PER_ROW, _CARD_WIDTH = 5, 13


class HandDialog(Dialog[Trade]):
    WIDTH = 76

    def __init__(self, sight: TerminalView, may_trade: bool) -> None:
        super().__init__("Cards")
        self._sight, self._may_trade = sight, may_trade
        self._hand, self._picked = cards.hand(sight), list(cards.best_set(sight))

    def body(self) -> ComposeResult:
        yield Lines(id="hand")

    @property
    def _is_set(self) -> bool:
        return is_set(self._sight.state.board, self._picked)

    def redraw(self) -> None:
        faces = [self._face(index, card) for index, card in enumerate(self._hand)]
        lines: list[Text] = []
        for start in range(0, len(faces), _PER_ROW):
            lines += side_by_side([(face, _CARD_WIDTH) for face in faces[start : start + _PER_ROW]], 1)
        lines += [Text()] * bool(lines) + wrapped(self._verdict(), self.inner_width)
        if mission := cards.mission(self._sight):
            lines += [Text(), *wrapped(mission, self.inner_width)]
        self.lines("hand").show(lines)
        picking = [("1-9", "pick a card")] * (len(self._hand) > 3)
        self.show_keys(*[("Enter", "trade")] * (self._may_trade and self._is_set), *picking, BACK)

    def _face(self, index: int, card: int) -> list[Text]:
        picked = card in self._picked
        number = strong(f"{index + 1}{' ✓' * picked}".center(_CARD_WIDTH), KEY)
        face = cards.face(self._sight, card, picked, _CARD_WIDTH, 3)
        return [button(line, str(index + 1)) for line in (number, *face)]

    def _verdict(self) -> Text:
        state, holder = self._sight.state, self._sight.holder
        if not cards.has_cards(self._sight) or holder is None:
            return dim("There are no cards to show.")
        if not self._hand:
            return dim("No cards yet. A turn with a conquest earns one.")
        if not self._is_set:
            return strong(
                "A set is three alike, one of each, or any two with a wild.", BAD if self._picked else KEY
            )
        bonus = bonus_territory(state, holder, self._picked)
        extra = "" if bonus is None else f", and {CARD_BONUS} more on {self._sight.name(bonus)}"
        when = "" if self._may_trade else " Trade it at the start of your turn."
        return Text.assemble(
            strong(f"This set is worth {set_value(state, self._picked)} armies{extra}.", GOOD), dim(when)
        )

    def press(self, key: str) -> None:
        if key.isdecimal() and 1 <= int(key) <= len(self._hand):
            card = self._hand[int(key) - 1]
            self._picked = (
                [c for c in self._picked if c != card] if card in self._picked else [*self._picked[-2:], card]
            )
            self.redraw()
        elif key == "enter" and self._may_trade and self._is_set:
            self.leave(Trade(tuple(self._picked)))
        elif key in ("escape", "c", "enter"):
            self.leave(None)
