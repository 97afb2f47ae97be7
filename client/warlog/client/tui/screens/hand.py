"""The cards, large enough to read, and the choice of which to trade."""

from attrs import evolve as replace
from rich.text import Text
from textual.app import ComposeResult

from warlog.client.presentation.core.actions import DIGITS, Action, Digit, Do, offer
from warlog.client.presentation.core.hand import CardChoice
from warlog.client.presentation.text.mission import mission_progress
from warlog.client.tui.palette import KEY
from warlog.client.tui.panels import cards
from warlog.client.tui.panels.prompt import sentence
from warlog.client.tui.screens.dialogs import BACK, Dialog
from warlog.client.tui.styled import button, side_by_side, strong, wrapped
from warlog.client.tui.view import TerminalView
from warlog.client.tui.widgets.lines import Lines
from warlog.rules.commands import Trade

_PER_ROW, _CARD_WIDTH = 5, 13


class HandDialog(Dialog[Trade]):
    ALSO = (Do.CONFIRM, Do.CARDS, Do.MISSION, *DIGITS[1:])
    WIDTH = 76

    def __init__(self, view: TerminalView, choice: CardChoice) -> None:
        super().__init__("Cards")
        self._view, self._choice = view, choice

    def body(self) -> ComposeResult:
        yield Lines(id="hand")

    def redraw(self) -> None:
        faces = [self._face(index, card) for index, card in enumerate(self._view.hand)]
        lines: list[Text] = []
        for start in range(0, len(faces), _PER_ROW):
            lines += side_by_side([(face, _CARD_WIDTH) for face in faces[start : start + _PER_ROW]], 1)
        if lines:
            lines.append(Text())
        lines += wrapped(sentence(self._view, self._choice.verdict()), self.inner_width)
        lines += [row for told in self._choice.teammates() for row in wrapped(Text(told), self.inner_width)]
        covered = self._choice.view.covers_mission and bool(self._view.mission)
        if not covered and (mission := cards.mission(replace(self._view, mission_asked=True))):
            lines += [Text(), *wrapped(mission, self.inner_width), *self._progress()]
        self.lines("hand").show(lines)
        controls = [offer("trade", Do.CONFIRM)] if self._choice.trade else []
        if len(faces) > 3:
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

    def perform(self, action: Action) -> None:
        if isinstance(action, Digit) and action.value:
            self._choice.toggle(action.value - 1)
            self.redraw()
        elif action is Do.MISSION:
            self._choice.toggle_mission()
            self.redraw()
        elif action in (Do.CONFIRM, Do.BACK, Do.CARDS):
            self.leave(self._choice.trade if action is Do.CONFIRM else None)
