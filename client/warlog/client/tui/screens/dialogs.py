"""Small windows that ask one thing or show one thing."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.widgets import OptionList, Static

from warlog.client.presentation.core.actions import (
    DOWN,
    LEFT,
    RIGHT,
    UP,
    Action,
    Adjust,
    Arrow,
    Control,
    Digit,
    Do,
    Pan,
    offer,
)
from warlog.client.presentation.core.front_end import Choice
from warlog.client.presentation.core.wording import Who
from warlog.client.tui.keys import FINAL_KEYS, NO_LETTER_AGREES, Keymap
from warlog.client.tui.palette import KEY
from warlog.client.tui.screens.base import Page
from warlog.client.tui.styled import BAD, fit, strong, wrapped
from warlog.client.tui.widgets.form import Form
from warlog.client.tui.widgets.lines import Lines
from warlog.client.tui.widgets.typing_line import TextField
from warlog.rules.options import Option

R = TypeVar("R")
BACK, OK, SELECT = offer("back", Do.BACK), offer("OK", Do.CONFIRM), offer("select", UP, DOWN)
_ROWS_ROUND_A_LIST = 8  # the frame, the keys and a few lines of text


class Dialog(Page[R | None], Generic[R]):
    """Esc closes it with None."""

    CONTROLS: tuple[Control, ...] = (BACK,)
    ALSO: tuple[Action, ...] = ()  # what it takes without offering it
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
            yield Lines([self.keys.bar(self.CONTROLS, self.inner_width)], id="dialog-keys")

    def body(self) -> ComposeResult:
        yield from filter(None, [self.field])

    def show_controls(self, *controls: Control) -> None:
        self.CONTROLS = controls
        self.lines("dialog-keys").show([self.keys.bar(controls, self.inner_width)])

    def action_of(self, key: str) -> Action | None:
        known = {Do.BACK, *self.ALSO, *(action for control in self.CONTROLS for action in control.actions)}
        return next((action for action in self.keys.actions(key) if action in known), None)

    def complain(self, text: str = "") -> None:
        self.get_widget_by_id("box").border_subtitle = strong(text, BAD) if text else None

    def perform(self, action: Action) -> None:
        if action is Do.BACK:
            self.leave(None)


class Notice(Dialog[None]):
    CONTROLS = (OK,)
    ALSO = (Do.LEAVE,)

    def press(self, key: str) -> bool:
        return super().press("enter" if key == "space" else key)

    def perform(self, action: Action) -> None:
        if action in (Do.CONFIRM, Do.BACK, Do.LEAVE):
            self.leave(None)


class Confirm(Dialog[bool]):
    CONTROLS = (offer("yes", Do.AGREE), offer("no", Do.REFUSE))
    LEAST_SIZE = (0, 0)  # so that a window of any size can be left

    def __init__(self, title: str, text: str, *, insistent: bool = False, final: bool = False) -> None:
        """If `insistent`, Ctrl-C means yes. If `final`, no letter does."""
        super().__init__(title, text)
        self._insistent, self._final = insistent, final

    @property
    def keys(self) -> Keymap:
        return FINAL_KEYS if self._final else self.KEYS

    def unknown(self, key: str) -> str:
        return NO_LETTER_AGREES if self._final and key in ("y", "enter") else super().unknown(key)

    def perform(self, action: Action) -> None:
        if action in (Do.AGREE, Do.REFUSE, Do.BACK):
            self.leave(action is Do.AGREE)

    def interrupt(self) -> None:
        self.leave(self._insistent)


class Choose(Dialog[R]):
    CONTROLS: tuple[Control, ...] = (SELECT, offer("choose", Do.CONFIRM), BACK)
    field: OptionList

    def __init__(
        self,
        title: str,
        choices: Sequence[Choice[R]],
        text: str = "",
        *,
        wide: bool = False,
        at: int = 0,
        name_of: Callable[[int], Text] = lambda _: Text(),
    ) -> None:
        super().__init__(title, text)
        self.choices, self._at, self._name_of = list(choices), at, name_of
        self.WIDTH = 78 if wide else self.WIDTH
        self.field = OptionList(compact=True)

    def on_mount(self) -> None:
        self.offer(self.choices)

    def redraw(self) -> None:
        self.field.styles.max_height = max(1, self.app.size.height - _ROWS_ROUND_A_LIST)
        self.call_after_refresh(self.field.scroll_to_highlight)

    def offer(self, choices: Sequence[Choice[R]]) -> None:
        self.choices, was = list(choices), self.field.highlighted or self._at
        self.field.set_options(map(self._row, choices))
        self.field.highlighted = min(was, len(choices) - 1) if choices else None

    def _row(self, choice: Choice[R]) -> Text:
        key = f" {choice.key:<2} " if any(each.key for each in self.choices) else " "
        label = self._name_of(choice.label.seat) if isinstance(choice.label, Who) else choice.label
        return fit(Text.assemble(strong(key, KEY), label), self.inner_width - 2)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.leave(self.choices[event.option_index].value)

    def press(self, key: str) -> bool:
        if chosen := [choice for choice in self.choices if choice.key == key]:
            self.leave(chosen[0].value)
        return bool(chosen) or super().press(key)

    def perform(self, action: Action) -> None:
        if isinstance(action, Arrow) and self.choices:
            self.field.highlighted = ((self.field.highlighted or 0) + action.dy) % len(self.choices)
        if action is Do.CONFIRM and self.field.highlighted is not None:
            self.leave(self.choices[self.field.highlighted].value)
        super().perform(action)


class Ask(Dialog[str]):
    CONTROLS = (OK, BACK)
    field: TextField

    def __init__(
        self, title: str, text: str, value: str = "", *, longest: int = 200, secret: bool = False
    ) -> None:
        super().__init__(title, text)
        self.field = TextField(
            value, password=secret, max_length=longest, compact=True, select_on_focus=False
        )

    def on_mount(self) -> None:
        self.field.select_all()

    def perform(self, action: Action) -> None:
        if action is Do.CONFIRM:
            self.leave(self.field.value.strip())
        super().perform(action)


class Fill(Dialog[bool]):
    """A form, which changes `values` in place. With `on_map`, it leaves the map to that.

    `caution` gives what is wrong with the values as they stand, if anything is.
    """

    field: Form

    def __init__(
        self,
        title: str,
        fields: Mapping[str, Option],
        values: dict[str, Any],
        verb: str,
        text: str = "",
        on_map: Callable[[Action], Awaitable[None]] | None = None,
        caution: Callable[[], str] = str,
    ) -> None:
        super().__init__(title, text)
        self._caution, self._is_asking = caution, False
        self.field, self._fields, self._values, self._on_map = Form(fields), fields, values, on_map
        file = [offer("map file", Do.MAP_FILE)] if on_map else []
        self.ALSO = (Do.MAPS,) if on_map else ()
        self.CONTROLS = offer(verb, Do.CONFIRM), SELECT, offer("change", LEFT, RIGHT), *file, BACK

    @property
    def is_busy(self) -> bool:
        """Keys that are typed ahead wait until the map is settled."""
        return self._is_asking

    def body(self) -> ComposeResult:
        yield from (self.field, Lines(id="meaning"))

    def redraw(self) -> None:
        caution = wrapped(strong(text, KEY), self.inner_width, 2) if (text := self._caution()) else []
        self.lines("meaning").show([Text(), self.field.show(self._values), *caution])
        self.field.styles.max_height = max(1, self.app.size.height - _ROWS_ROUND_A_LIST)
        self.call_after_refresh(self.field.scroll_to_highlight)

    on_screen_resume = on_option_list_option_highlighted = redraw

    def perform(self, action: Action) -> None:
        match self.field.take(action):
            case (Adjust("map") | Do.MAPS | Do.MAP_FILE) as wanted if self._on_map:
                self._is_asking = True
                self.run_worker(self._ask_for_map(self._on_map(wanted)))
            case Adjust(name, step):
                self._values[name] = self._fields[name].after(self._values[name], step)
                self.redraw()
            case Do.CONFIRM:
                self.leave(True)
        super().perform(action)

    async def _ask_for_map(self, asking: Awaitable[None]) -> None:
        try:
            await asking
        finally:
            self._is_asking = False
        self.redraw()


class Reader(Dialog[None]):
    """Text that scrolls. Each tab is drawn for the width at hand."""

    CONTROLS = (offer("scroll", UP, DOWN, Pan(0, -1), Pan(0, 1)), BACK)
    ALSO = (LEFT, RIGHT, Do.CONFIRM, Do.LEAVE, Do.HELP)
    field: VerticalScroll

    def __init__(
        self,
        title: str,
        tabs: dict[str, Callable[[int], RenderableType]],
        *,
        width: int = 80,
    ) -> None:
        super().__init__(title)
        self._tabs, self._tab = tabs, 0
        self.WIDTH, self.field = width, VerticalScroll(Static(id="page"))

    def redraw(self) -> None:
        names = list(self._tabs)
        self.field.styles.max_height = self.app.size.height - 4  # the frame and the keys
        self.get_widget_by_id("page", Static).update(self._tabs[names[self._tab]](self.inner_width - 2))
        if len(names) > 1:
            tabs = (
                offer(f"[{name}]" if n == self._tab else name, Digit(n + 1)) for n, name in enumerate(names)
            )
            self.show_controls(*tabs, offer("scroll", UP, DOWN), BACK)

    def press(self, key: str) -> bool:
        return super().press("right" if key == "tab" else key)

    def perform(self, action: Action) -> None:
        match action:
            case Digit(number) if 0 < number <= len(self._tabs) > 1:
                self._tab = number - 1
                self.field.scroll_home(animate=False)
                self.redraw()
            case Arrow(step, 0):
                self.perform(Digit((self._tab + step) % len(self._tabs) + 1))
            case Do.BACK | Do.CONFIRM | Do.LEAVE | Do.HELP:
                self.leave(None)
