"""The line at the bottom of a screen in which commands, searches and chat are typed."""

from collections import defaultdict
from typing import ClassVar

from textual.binding import BindingType
from textual.containers import Horizontal
from textual.widgets import Input, Static

from warlog.client.presentation.core.actions import Action, Do
from warlog.client.presentation.text.chat import EVERYONE, IN_THE_REPLAY, Audience
from warlog.client.tui.palette import KEY
from warlog.client.tui.styled import PRIVATE, strong
from warlog.rules.table_commands import MAX_CHAT
from warlog.rules.text import is_clean

PURPOSES: dict[Action, tuple[str, str]] = {
    Do.COMMAND: (":", "p naf 3 · a naf bra · m 5 · f eaf naf 5 · end · help"),
    Do.GO_TO: ("record", "the number of the record to go to"),
    Do.FIND: ("find", "a territory's name or code"),
    Do.CHAT: ("say", "Enter sends, Esc closes"),
}


class TextField(Input):
    """It holds no control codes, and remembers what was entered."""

    BINDINGS: ClassVar[list[BindingType]] = [("up", "recall(1)", ""), ("down", "recall(-1)", "")]
    earlier: tuple[str, ...] = ()  # the latest first
    recalled = 0

    def validate_value(self, value: str) -> str:
        return "".join(each if is_clean(each) else " " for each in value)

    def action_recall(self, step: int) -> None:
        self.recalled = max(0, min(len(self.earlier), self.recalled + step))
        self.value = ("", *self.earlier)[self.recalled]
        self.action_end()


class InputMemory:
    """Typed text and its history, kept by the app so that they outlive a screen."""

    def __init__(self) -> None:
        self.unsent: tuple[Action, str] | None = None  # a line that was open when its screen went
        self.earlier: dict[Action, tuple[str, ...]] = defaultdict(tuple)
        self.sent_to: dict[str, Audience] = {}  # by message
        self.refused: list[str] = []  # each is there again, with its audience, when the chat is opened
        self.audience = EVERYONE


class TypingLine(Horizontal):
    def __init__(self) -> None:
        self._label = Static()
        self.field = TextField(max_length=MAX_CHAT, compact=True, select_on_focus=False)
        super().__init__(self._label, self.field)
        self.purpose: Action | None = None  # None while closed
        self.display = self.field.cursor_blink = False

    def open(self, purpose: Action, input_memory: InputMemory) -> None:
        (label, example), field = PURPOSES[purpose], self.field
        self._label.update(strong(label, KEY))
        field.value, field.placeholder = "", f" {example}"
        field.earlier, field.recalled = input_memory.earlier[purpose], 0
        self.purpose, self.display = purpose, True

    def show_audience(self, audience: Audience, *, has_choice: bool) -> None:
        if has_choice or audience != EVERYONE:
            self._label.update(strong(f"to {audience.label}", KEY if audience == EVERYONE else PRIVATE))
            self.field.placeholder = f" Tab: who hears. {IN_THE_REPLAY}"

    def show_no_choice(self, why: str) -> None:
        self._label.update(strong(f"to {EVERYONE.label} ({why})", KEY))

    def close(self, input_memory: InputMemory) -> None:
        if self.purpose and self.field.value.strip():
            input_memory.earlier[self.purpose] = (self.field.value, *input_memory.earlier[self.purpose])
        self.purpose, self.display = None, False
