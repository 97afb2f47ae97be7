"""The kinds of option that a game has. Flags, lobbies, the summary line and validation all ask these."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import field, frozen

from warlog.rules.text import listing


@frozen
class Option:
    """On or off, unless a subclass says otherwise."""

    label: str  # in a lobby
    help: str  # of its flag
    meanings: Mapping[Any, str] = field(factory=dict)  # of single values; the others have the help
    names: Mapping[Any, str] = field(factory=dict)  # for values that do not go by their own text
    summary: str = ""  # its part of the line that sums a game up, with {} for the value
    flag: str = ""  # the name of its setting, unless given
    in_arena: bool = True

    def steps(self) -> Sequence[Any]:
        """The values that a lobby offers."""
        return False, True

    def after(self, value: Any, step: int) -> Any:
        steps = list(self.steps())
        return steps[((steps.index(value) if value in steps else -1) + step) % len(steps)]

    def typed(self, value: Any) -> str:
        return "on" if value else "off"

    def takes(self) -> str:
        return "on or off"

    def parse(self, text: str) -> Any:
        """The opposite of `typed`, or a KeyError."""
        return {self.typed(value): value for value in self.steps()}[text]

    def shown(self, value: Any) -> str:
        return self.names.get(value, self.typed(value))

    def meaning(self, value: Any) -> str:
        return self.meanings.get(value, self.help)

    def summed_up(self, value: Any) -> str:
        return (self.summary or self.label.lower()).format(self.typed(value)) if value else ""

    def fault(self, value: Any) -> str | None:
        return None


@frozen
class OneOf(Option):
    """It takes the values that have a meaning."""

    def steps(self) -> Sequence[Any]:
        return list(self.meanings)

    def typed(self, value: Any) -> str:
        return str(value)

    def takes(self) -> str:
        return listing(list(map(str, self.steps())), "or")

    def summed_up(self, value: Any) -> str:
        return "" if value == "off" else super().summed_up(value).replace("none", "no")


@frozen(kw_only=True)
class Number(Option):
    least: int
    most: int
    offered: Sequence[int | None]  # with None among them, it can be off
    refusal: str = "{label} must be from {least:,} to {most:,}."
    means: str = ""  # what any number means, with {} for it
    unit: str = ""
    scale: int = 1  # stored units to each one that is typed

    def steps(self) -> Sequence[int | None]:
        return self.offered

    def typed(self, value: int | None) -> str:
        return "off" if value is None else f"{value / self.scale:g}"

    def takes(self) -> str:
        unit = "a number" if self.scale == 1 else "seconds"
        return f"{unit} or off" if None in self.offered else unit

    def parse(self, text: str) -> int | None:
        if text == "off" and None in self.offered:
            return None
        if not re.fullmatch(r"(?:[0-9]{0,9}\.)?[0-9]{1,9}" if self.scale > 1 else "[0-9]{1,9}", text):
            raise KeyError(text)
        return round(float(text) * self.scale)

    def shown(self, value: int | None) -> str:
        return self.names.get(value, "off" if value is None else f"{value}{self.unit}")

    def meaning(self, value: int | None) -> str:
        return self.meanings.get(value, self.means.format(self.typed(value)) or self.help)

    def summed_up(self, value: int | None) -> str:
        plural = "" if value == 1 else "s"
        return self.summary.format(self.typed(value), shown=self.shown(value), s=plural) if value else ""

    def fault(self, value: int | None) -> str | None:
        if value is None or self.least <= value <= self.most:
            return None
        return self.refusal.format(label=self.label, least=self.least, most=self.most // self.scale)
