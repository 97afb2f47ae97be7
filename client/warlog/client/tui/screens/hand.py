"""The cards, large enough to read, and the choice of which to trade."""

from attrs import evolve as replace
from rich.text import Text
from textual.app import ComposeResult

from warlog.client.presentation.core.actions import ARROWS, DIGITS, Action, Arrow, Digit, Do, offer
from warlog.client.presentation.core.hand import CardChoice
from warlog.client.presentation.text.mission import mission_progress
from warlog.client.tui.keys import HAND_KEYS
from warlog.client.tui.palette import KEY
from warlog.client.tui.panels import cards
from warlog.client.tui.panels.prompt import sentence
from warlog.client.tui.screens.dialogs import BACK, Dialog
from warlog.client.tui.styled import button, dim, side_by_side, strong, wrapped
from warlog.client.tui.view import TerminalView
from warlog.client.tui.widgets.lines import Lines
from warlog.rules.commands import Trade

_PER_ROW, _CARD_WIDTH = 5, 13
_MOST_FACES = 9  # as many as there are digits. An heir may hold more, and gets a list with a cursor
_LIST_COLUMNS, _ENTRY_WIDTH = 3, 23
_TEAMMATE_ROWS = 3


class HandDialog(Dialog[Trade]):
    KEYS = HAND_KEYS
    ALSO = (Do.CONFIRM, Do.CARDS, Do.MISSION, *DIGITS[1:], *ARROWS)
    WIDTH = 76

    def __init__(self, view: TerminalView, choice: CardChoice) -> None:
        super().__init__("Cards")
        self._view, self._choice = view, choice
        self._is_list, self._cursor = len(view.hand) > _MOST_FACES, 0

    def body(self) -> ComposeResult:
        yield Lines(id="hand")

    def redraw(self) -> None:
        draw, per_row, width = self._face, _PER_ROW, _CARD_WIDTH
        if self._is_list:
            draw, per_row, width = self._entry, _LIST_COLUMNS, _ENTRY_WIDTH
        faces = [draw(index, card) for index, card in enumerate(self._view.hand)]
        lines: list[Text] = []
        for start in range(0, len(faces), per_row):
            lines += side_by_side([(face, width) for face in faces[start : start + per_row]], 1)
        if lines:
            lines.append(Text())
        lines += wrapped(sentence(self._view, self._choice.verdict()), self.inner_width)
        for told in self._choice.teammates():
            lines += wrapped(Text(told), self.inner_width, _TEAMMATE_ROWS)
        covered = self._choice.view.covers_mission and bool(self._view.mission)
        if not covered and (mission := cards.mission(replace(self._view, mission_asked=True))):
            lines += [Text(), *wrapped(mission, self.inner_width), *self._progress()]
        self.lines("hand").show(lines)
        controls = [offer("trade", Do.CONFIRM)] if self._choice.trade else []
        if self._is_list:
            controls += [offer("move", *ARROWS), offer("pick a card", Do.LEAST)]
        elif len(faces) > 3:
            controls.append(offer("pick a card", *DIGITS[1:]))
        if covered:
            controls.append(offer("show the mission", Do.MISSION))
        self.show_controls(*controls, BACK)

    def _progress(self) -> list[Text]:
        if (seat := self._view.reader) is None:
            return []
        lines = mission_progress(self._view.state, seat)
        return [Text("  ") + row for line in lines for row in wrapped(Text(line.text), self.inner_width - 2)]

    def _face(self, index: int, card: int) -> list[Text]:
        picked = card in self._choice.picked
        number = strong(f"{index + 1}{' ✓' if picked else ''}".center(_CARD_WIDTH), KEY)
        face = cards.face(self._view, card, picked, _CARD_WIDTH, 3)
        return [button(line, Digit(index + 1)) for line in (number, *face)]

    def _entry(self, index: int, card: int) -> list[Text]:
        picked = card in self._choice.picked
        symbol, land, bonus = (row.plain.strip() for row in cards.face(self._view, card, picked, 12, 3))
        marks = f"{'▸' if index == self._cursor else ' '}{'✓' if picked else ' '}"
        words = f"{symbol if symbol == 'Wild' else symbol[:3]} {land} {bonus.removeprefix('own ')}"
        return [button(strong(marks, KEY) + (strong if picked else dim)(f" {words}"), Digit(index + 1))]

    def perform(self, action: Action) -> None:
        if isinstance(action, Arrow) and self._is_list:
            self._cursor = (self._cursor + action.dx + _LIST_COLUMNS * action.dy) % len(self._view.hand)
            self.redraw()
        elif action is Do.LEAST:
            self.perform(Digit(self._cursor + 1))
        elif isinstance(action, Digit) and action.value:
            self._cursor = action.value - 1
            self._choice.toggle(self._cursor)
            self.redraw()
        elif action is Do.MISSION:
            self._choice.toggle_mission()
            self.redraw()
        elif action in (Do.CONFIRM, Do.BACK, Do.CARDS):
            self.leave(self._choice.trade if action is Do.CONFIRM else None)
