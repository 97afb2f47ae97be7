"""A few settings in rows, each changed by stepping through its values."""

from collections.abc import Sequence
from typing import Any

from attrs import frozen
from rich.text import Text

from warlog.client.tui.palette import KEY
from warlog.client.tui.styled import RAISED, button, dim, fit, strong

_LABEL_WIDTH = 12


@frozen
class Field:
    name: str
    label: str
    choices: dict[Any, tuple[str, str]]  # each value as shown, and what it means
    unit: str = "{}"  # how a value from outside the choices is shown


class Form:
    def __init__(self, fields: Sequence[Field], values: dict[str, Any]) -> None:
        self.fields, self.values = fields, values
        self.row = 0

    def press(self, key: str) -> str | None:
        """Returns the name of the field that changed, if one did. A click comes as "field:ROW:KEY"."""
        if key.startswith("field:"):
            _, row, key = key.split(":")
            self.row = int(row)
        if key in ("up", "down", "tab", "shift+tab"):
            self.row = (self.row + (1 if key in ("down", "tab") else -1)) % len(self.fields)
        elif key in ("left", "right", "space"):
            field = self.fields[self.row]
            options, value = list(field.choices), self.values[field.name]
            here = options.index(value) if value in options else -1
            self.values[field.name] = options[(here + (-1 if key == "left" else 1)) % len(options)]
            return field.name
        return None

    def lines(self, width: int, *, editable: bool = True) -> list[Text]:
        lines = []
        for row, field in enumerate(self.fields):
            value = self.values[field.name]
            shown = field.choices[value][0] if value in field.choices else field.unit.format(value)
            label, current = fit(dim(field.label), _LABEL_WIDTH), editable and row == self.row
            if not editable:
                lines.append(Text.assemble(label, shown))
                continue
            line = Text.assemble(
                strong("▸ " if current else "  ", KEY),
                button(label, f"field:{row}:"),
                button(strong("‹ ", KEY) if current else dim("‹ "), f"field:{row}:left"),
                button(fit(strong(shown), min(16, width - _LABEL_WIDTH - 6)), f"field:{row}:right"),
                button(strong(" ›", KEY) if current else dim(" ›"), f"field:{row}:right"),
            )
            if current:
                line.stylize(f"on {RAISED}")
            lines.append(line)
        return lines

    def meaning(self) -> Text:
        field = self.fields[self.row]
        return dim(field.choices.get(self.values[field.name], ("", ""))[1])
