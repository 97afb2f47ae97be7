"""Small windows that ask one thing or show one thing."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from attrs import frozen
from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.widgets import Input, OptionList, Static

from warlog.client.tui.fields import LEVELS
from warlog.client.tui.palette import KEY
from warlog.client.tui.screens.base import Page
from warlog.client.tui.styled import Key, fit, key_bar, strong
from warlog.client.tui.widgets.form import Form
from warlog.client.tui.widgets.lines import Lines
from warlog.rules.settings import BotLevel

R = TypeVar("R")
BACK: Key = ("Esc", "back")
_ROWS_ROUND_A_LIST = 8  # the frame, the keys and a few lines of text


class Dialog(Page[R | None], Generic[R]):
    """Esc closes it with None."""

    KEYS: tuple[Key, ...] = (BACK,)
    WIDTH = 64

    def __init__(self, title: str, text: str = "") -> None:
        super().__init__(classes="dialog")
        self._heading, self._text = title, text

    @property
    def inner_width(self) -> int:
        return min(self.WIDTH, self.app.size.width) - 4

    def parts(self) -> ComposeResult:
        with Vertical(id="box") as box:
            box.border_title = strong(self._heading)
            box.styles.width = self.WIDTH
            if self._text:
                yield Static(Text(self._text), id="text")
            yield from self.body()
            yield Lines([key_bar(self.KEYS, self.inner_width, ())], id="dialog-keys")

    def body(self) -> ComposeResult:
        yield from ()

    def show_keys(self, *keys: Key) -> None:
        self.lines("dialog-keys").show([key_bar(keys, self.inner_width, ())])

    def press(self, key: str) -> None:
        if key == "escape":
            self.leave(None)


class Notice(Dialog[None]):
    KEYS = (("Enter", "OK"),)

    def press(self, key: str) -> None:
        if key in ("enter", "escape", "space", "q"):
            self.leave(None)


class Confirm(Dialog[bool]):
    KEYS = (("y", "yes"), ("n", "no"))
    LEAST_SIZE = (0, 0)  # so that a window of any size can be left

    def __init__(self, title: str, text: str, *, insistent: bool = False) -> None:
        """If `insistent`, Ctrl-C means yes."""
        super().__init__(title, text)
        self._insistent = insistent

    def press(self, key: str) -> None:
        if key in ("y", "n", "escape"):
            self.leave(key == "y")

    def interrupt(self) -> None:
        self.leave(self._insistent)


@frozen
class Choice(Generic[R]):
    value: R
    label: str | Text
    key: str = ""


class Choose(Dialog[R]):
    KEYS: tuple[Key, ...] = (("↑↓", "select"), ("Enter", "choose"), BACK)

    def __init__(
        self, title: str, choices: Sequence[Choice[R]], text: str = "", *, wide: bool = False, start: int = 0
    ) -> None:
        super().__init__(title, text)
        self.choices, self._start = list(choices), start
        self.WIDTH = 78 if wide else self.WIDTH

    def body(self) -> ComposeResult:
        options = OptionList(*self._prompts(), compact=True)
        options.highlighted = self._start
        yield options

    def redraw(self) -> None:
        options = self.query_one(OptionList)
        options.styles.max_height = max(1, self.app.size.height - _ROWS_ROUND_A_LIST)
        self.call_after_refresh(options.scroll_to_highlight)

    def offer(self, choices: Sequence[Choice[R]]) -> None:
        options = self.query_one(OptionList)
        self.choices, was = list(choices), options.highlighted or 0
        options.set_options(self._prompts())
        options.highlighted = min(was, len(choices) - 1)

    def _prompts(self) -> list[Text]:
        keyed = any(choice.key for choice in self.choices)
        return [
            fit(Text.assemble(strong(f" {c.key:<2} " if keyed else " ", KEY), c.label), self.inner_width - 2)
            for c in self.choices
        ]

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.leave(self.choices[event.option_index].value)

    def on_lines_pressed(self, event: Lines.Pressed) -> None:
        if event.action == "enter":
            self.query_one(OptionList).action_select()

    def press(self, key: str) -> None:
        for choice in self.choices:
            if choice.key == key:
                self.leave(choice.value)
        super().press(key)


def choose_bot(title: str, text: str = "") -> Choose[BotLevel]:
    levels = sorted(LEVELS, key=lambda level: level is not BotLevel.NORMAL)
    return Choose(
        title, [Choice(level, f"{level:<7} {LEVELS[level][1]}", level[0]) for level in levels], text
    )


class Ask(Dialog[str]):
    KEYS = (("Enter", "OK"), BACK)

    def __init__(
        self, title: str, text: str, value: str = "", *, longest: int = 200, secret: bool = False
    ) -> None:
        super().__init__(title, text)
        self._input = Input(value, password=secret, max_length=longest, compact=True)

    def body(self) -> ComposeResult:
        yield self._input

    def press(self, key: str) -> None:
        if key == "enter":
            self.leave(self._input.value.strip())
        super().press(key)


class Fill(Dialog[dict[str, Any]]):
    """A form. With `on_file`, the key f is reported to it."""

    def __init__(
        self, title: str, form: Form, verb: str, text: str = "", on_file: Callable[[], Any] | None = None
    ) -> None:
        super().__init__(title, text)
        self._form, self._on_file = form, on_file
        self.KEYS = (
            ("Enter", verb),
            ("↑↓", "select"),
            ("←→", "change"),
            *[("f", "map file")] * bool(on_file),
            BACK,
        )

    def body(self) -> ComposeResult:
        yield Lines(id="form")

    def redraw(self) -> None:
        self.lines("form").show([*self._form.lines(self.inner_width), Text(), self._form.meaning()])

    def on_screen_resume(self) -> None:
        self.call_after_refresh(self.redraw)

    def press(self, key: str) -> None:
        self._form.press(key)
        self.redraw()
        if key == "enter":
            self.leave(self._form.values)
        elif key == "f" and self._on_file:
            self.run_worker(self._on_file())
        super().press(key)


class Reader(Dialog[None]):
    """Text that scrolls. Each tab is drawn for the width at hand."""

    KEYS = (("↑↓ PgUp PgDn", "scroll"), BACK)

    def __init__(
        self,
        title: str,
        tabs: dict[str, Callable[[int], RenderableType]],
        *,
        width: int = 80,
        at_end: bool = False,
    ) -> None:
        super().__init__(title)
        self._tabs, self._at_end, self._tab = tabs, at_end, 0
        self.WIDTH = width

    def body(self) -> ComposeResult:
        with VerticalScroll():
            yield Static(id="page")

    def redraw(self) -> None:
        names = list(self._tabs)
        self.query_one(VerticalScroll).styles.max_height = self.app.size.height - 4  # the frame and the keys
        self.get_widget_by_id("page", Static).update(self._tabs[names[self._tab]](self.inner_width - 2))
        if len(names) > 1:
            self.show_keys(
                *((str(n + 1), f"[{name}]" if n == self._tab else name) for n, name in enumerate(names)),
                ("↑↓", "scroll"),
                BACK,
            )
        if self._at_end:
            self.query_one(VerticalScroll).scroll_end(animate=False)

    def press(self, key: str) -> None:
        tabs = {str(n + 1): n for n in range(len(self._tabs))}
        tabs |= {"right": self._tab + 1, "tab": self._tab + 1, "left": self._tab - 1}
        if key in tabs and len(self._tabs) > 1:
            self._tab = tabs[key] % len(self._tabs)
            self.query_one(VerticalScroll).scroll_home(animate=False)
            self.redraw()
        elif key in ("escape", "enter", "q", "?"):
            self.leave(None)
