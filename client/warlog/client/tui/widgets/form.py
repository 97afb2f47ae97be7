"""A list of options, each changed by stepping through its values."""

from collections.abc import Mapping
from typing import Any

from rich.text import Text
from textual import events
from textual.widgets import OptionList

from warlog.client.presentation.core.actions import Action, Adjust, Arrow
from warlog.client.tui.palette import KEY
from warlog.client.tui.styled import button, dim, fit, strong
from warlog.client.tui.widgets.lines import Lines
from warlog.rules.options import Option

LABEL_WIDTH, _VALUE_WIDTH = 12, 16


class Form(OptionList):
    def __init__(self, fields: Mapping[str, Option]) -> None:
        super().__init__(*fields, compact=True)
        self._fields, self._names = fields, list(fields)

    def show(self, values: Mapping[str, Any], *, is_fixed: bool = False) -> Text:
        """Gives the meaning of the value that the cursor is on."""
        for row, (name, field) in enumerate(self._fields.items()):
            is_current = row == self.highlighted
            signs = ("  ", "  ") if is_fixed else ("‹ ", " ›")
            less, more = (strong(sign, KEY) if is_current else dim(sign) for sign in signs)
            shown = strong(field.shown(values[name]))
            extra = int(shown.cell_len > _VALUE_WIDTH)  # a long value takes the space before the arrow
            value, more = fit(shown, _VALUE_WIDTH + extra), more[extra:]
            line = Text.assemble(
                strong("▸ " if is_current else "  ", KEY),
                fit(dim(field.label), LABEL_WIDTH),
                button(less, Adjust(name, -1)),
                button(value + more, Adjust(name, 1)),
            )
            self.replace_option_prompt_at_index(row, line)
        name = self._names[self.highlighted or 0]
        return dim(self._fields[name].meaning(values[name]))

    def take(self, action: Action) -> Action | None:
        """Up and down move the cursor. Left and right become a change of the option under it."""
        if not isinstance(action, Arrow):
            return action
        self.highlighted = ((self.highlighted or 0) + action.dy) % len(self._names)
        return Adjust(self._names[self.highlighted], action.dx) if action.dx else None

    def on_resize(self) -> None:
        """A lobby's form shrinks as seats are added, which must not hide the cursor."""
        self.call_after_refresh(self.scroll_to_highlight)

    def on_click(self, event: events.Click) -> None:
        if action := event.style.meta.get("action"):
            self.post_message(Lines.Pressed(action))
