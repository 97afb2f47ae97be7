"""The line at the bottom of a screen in which commands, searches and chat are typed.

It is no widget and takes no focus: keys reach it in the order typed, however fast they come.
"""

from rich.cells import cell_len
from rich.text import Text

from warlog.client.tui.palette import KEY
from warlog.client.tui.styled import chip, dim, strong
from warlog.rules.table_commands import MAX_CHAT
from warlog.rules.text import is_clean


class Editor:
    def __init__(self) -> None:
        self.purpose: str | None = None  # None while closed
        self.text = ""
        self._cursor = 0
        self._history: list[tuple[str, str]] = []
        self._recalled = 0

    def open(self, purpose: str) -> None:
        self.purpose, self.text, self._cursor, self._recalled = purpose, "", 0, 0

    def insert(self, text: str) -> None:
        text = "".join(each if is_clean(each) else " " for each in text[: MAX_CHAT - len(self.text)])
        self.text = self.text[: self._cursor] + text + self.text[self._cursor :]
        self._cursor += len(text)

    def press(self, key: str) -> tuple[str, str] | None:
        """On Enter it closes and gives (purpose, text), unless there is no text."""
        purpose, text, at = self.purpose, self.text, self._cursor
        assert purpose is not None
        match key:
            case "enter" if text.strip():
                self.purpose = None
                self._history.append((purpose, text))
                return purpose, text
            case "escape" | "enter":
                self.purpose = None
            case "backspace" if at:
                self.text, self._cursor = text[: at - 1] + text[at:], at - 1
            case "delete":
                self.text = text[:at] + text[at + 1 :]
            case "left" | "right" | "home" | "end":
                moved = {"left": at - 1, "right": at + 1, "home": 0, "end": len(text)}[key]
                self._cursor = max(0, min(len(text), moved))
            case "up" | "down":
                earlier = ["", *(line for kind, line in reversed(self._history) if kind == purpose)]
                self._recalled = max(0, min(len(earlier) - 1, self._recalled + (1 if key == "up" else -1)))
                self.text = earlier[self._recalled]
                self._cursor = len(self.text)
            case "ctrl+u":
                self.text, self._cursor = text[at:], 0
            case _ if key == "space" or len(key) == 1:
                self.insert(" " if key == "space" else key)
        return None

    def line(self, width: int, example: str) -> Text:
        label, before, after = f"{self.purpose} ", self.text[: self._cursor], self.text[self._cursor :] + " "
        while before and cell_len(label + before) > width - 3:
            before = before[1:]
        return Text.assemble(
            strong(label, KEY), before, chip(after[0], KEY), after[1:], dim("" if self.text else example)
        )
