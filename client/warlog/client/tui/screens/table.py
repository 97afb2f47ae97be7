"""The board with its strips and panels: what playing, watching and replaying have in common."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar, Literal

from rich.console import Group, RenderableType
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.timer import Timer

from warlog.client.presentation.describe import cards_text, look_text, players_text
from warlog.client.presentation.selection import ARROWS
from warlog.client.tui.board.scene import Scene
from warlog.client.tui.board.view import BoardView
from warlog.client.tui.editor import Editor
from warlog.client.tui.palette import KEY
from warlog.client.tui.panels import feed, players
from warlog.client.tui.panels.arrange import Feature, arrange
from warlog.client.tui.prompts import Prompt
from warlog.client.tui.screens.base import Page
from warlog.client.tui.screens.dialogs import Reader
from warlog.client.tui.screens.help import help_pages
from warlog.client.tui.styled import BAD, DIM, TEXT, Key, dim, fit, heading, key_bar, strong, wrapped
from warlog.client.tui.view import TerminalView
from warlog.client.tui.widgets.lines import Lines
from warlog.maps.lookup import find_territory
from warlog.rules.errors import WarlogError
from warlog.rules.settings import options_text

Exit = Literal["quit", "rematch"] | WarlogError

FRAME_SECONDS = 1 / 30
TOAST_SECONDS = 6.0
CHAT_ROWS = 8
FEED_LINES = 250

_EXAMPLES = {
    ":": "p naf 3 · a naf bra · m 5 · f eaf naf 5 · end · help",
    "record": "the number of the record to go to",
    "find": "a territory's name or code",
    "say": "Enter sends, Esc closes",
}


class TableScreen(Page[Exit]):
    AUTO_FOCUS = ""
    HELP_KEYS: Sequence[Key] = ()
    LINE_KEYS: ClassVar = {":": ":", "/": "find", "t": "say"}

    def __init__(self) -> None:
        super().__init__()
        self.editor = Editor()
        self.by_continent = False
        self._toast: tuple[Text, Timer] | None = None
        self._redraw_due = False
        self._chores: asyncio.Queue[Callable[[], Awaitable[object]]] = asyncio.Queue()

    # What each kind of table screen provides

    def sight(self) -> TerminalView:
        raise NotImplementedError

    def prompt(self, sight: TerminalView, width: int) -> Prompt:
        raise NotImplementedError

    def feature(self, sight: TerminalView) -> Feature | None:
        raise NotImplementedError

    def highlighted(self, scene: Scene, sight: TerminalView) -> Scene:
        raise NotImplementedError

    async def act(self, key: str) -> None:
        raise NotImplementedError

    def aside(self, key: str) -> Awaitable[object] | None:
        """What a key opens at once, even while a move waits for the server."""
        return None

    async def obey(self, line: str) -> None:
        raise NotImplementedError

    def point_at(self, territory: int) -> None:
        raise NotImplementedError

    async def quit(self) -> None:
        self.leave("quit")

    # Drawing

    def parts(self) -> ComposeResult:
        self.board = BoardView(self.look)
        yield Lines(id="top", margin=1)
        yield self.board
        yield Lines(id="chat", margin=1)
        yield Lines(id="prompt")
        yield Lines(id="dock", margin=1)
        yield Lines(id="keys", margin=1)

    def on_mount(self) -> None:
        self.run_worker(self._do_chores())

    def on_board_view_laid_out(self) -> None:
        self.redraw()

    def redraw_soon(self) -> None:
        """Once, after the keys and news that are already waiting."""
        if not self._redraw_due:
            self._redraw_due = True
            self.call_later(self._redraw_if_due)

    def _redraw_if_due(self) -> None:
        if self._redraw_due:
            self.redraw()

    def redraw(self) -> None:
        self._redraw_due = False
        if self.is_too_small or not self.board.is_attached:
            return
        sight, (width, height) = self.sight(), self.app.size
        position = sight.state.position
        placed = arrange(sight, self.feature(sight), (width, height), self.board.inset_size)
        scene = Scene(
            sight.state.board,
            tuple(map(sight.colour_number, position.owners)),
            position.armies,
            capitals=tuple(capital for capital in position.capitals if capital is not None),
            by_continent=self.by_continent,
            inset=tuple(placed.inset),
        )
        self.board.show(self.highlighted(scene, sight))
        prompt = self.prompt(sight, width - 1)
        self.lines("top").show(placed.top)
        self.lines("prompt").show([prompt.line(width)])
        self.lines("dock").show(placed.dock)
        self.lines("keys").show([self._bottom_line(prompt, width - 2)])
        self._show_chat(sight, width - 2, len(placed.dock) + 2)

    def _bottom_line(self, prompt: Prompt, width: int) -> Text:
        if self.editor.purpose:
            return self.editor.line(width, _EXAMPLES[self.editor.purpose])
        return fit(self._toast[0], width) if self._toast else key_bar(prompt.keys, width)

    def _show_chat(self, sight: TerminalView, width: int, rows_below: int) -> None:
        """Over the foot of the board: the chat while one is typed, or a message too long for its line."""
        lines: list[Text] = []
        if self.editor.purpose == "say":
            said = feed.rows(sight, sight.story.talk(sight.state.seq, CHAT_ROWS), width)[-CHAT_ROWS:]
            lines = [heading("CHAT", width), *(said or [dim("Nothing has been said yet.")])]
        elif self._toast and self._toast[0].cell_len > width:
            lines = wrapped(self._toast[0], width, CHAT_ROWS)
        chat = self.lines("chat")
        chat.show(lines)
        if lines:
            chat.styles.offset = (0, self.app.size.height - rows_below - len(lines))

    def toast(self, text: str = "", colour: str = TEXT) -> None:
        """A message in place of the keys, until the next key or for a few seconds."""
        if self._toast:
            self._toast[1].stop()
        elif not text:
            return
        self._toast = (strong(text, colour), self.set_timer(TOAST_SECONDS, self.toast)) if text else None
        self.redraw_soon()

    # Input

    def later(self, chore: Callable[[], Awaitable[object]]) -> None:
        """Chores run in order, each after the server has answered the last, so quick typing loses nothing."""
        self._chores.put_nowait(chore)

    async def _do_chores(self) -> None:
        while True:
            await self.attempt((await self._chores.get())())

    async def attempt(self, work: Awaitable[object]) -> None:
        try:
            await work
        except WarlogError as error:
            self.toast(str(error), BAD)
        self.redraw()

    def interrupt(self) -> None:
        self.editor.purpose = None
        self.press("q")

    def on_paste(self, event: events.Paste) -> None:
        if self.editor.purpose:
            self.editor.insert(event.text)
            self.redraw()

    def press(self, key: str) -> None:
        self.toast()
        if self.editor.purpose:
            if entered := self.editor.press(key):
                self._enter(*entered)
        elif key in self.LINE_KEYS:
            self.editor.open(self.LINE_KEYS[key])
        elif opened := self.quit() if key == "q" else self.aside(key):
            self.run_worker(self.attempt(opened))
        elif key == "m":
            self.by_continent = not self.by_continent
        elif key.startswith("shift+") and key[6:] in ARROWS:
            across, down = ARROWS[key[6:]]
            self.board.pan(12 * across, 4 * down)
        elif key in ("?", "v", "n"):
            {"?": self.show_help, "v": self.show_players, "n": self.show_feed}[key]()
        else:
            self.later(lambda: self.act(key))
            return
        self.redraw_soon()

    def _enter(self, purpose: str, text: str) -> None:
        async def find() -> None:
            self.look_at(find_territory(self.sight().state.board, text))

        if purpose == "say":  # chat waits for a lost server by itself, and holds nothing else up
            self.run_worker(self.attempt(self.obey(f"say {text}")))
        elif text.strip(": "):
            self.later(find if purpose == "find" else lambda: self.obey(text))

    def look_at(self, territory: int) -> None:
        sight = self.sight()
        self.point_at(territory)
        self.toast(look_text(sight.state, territory, sight.me), DIM)

    def show_help(self, tab: str = "Keys") -> None:
        self.app.push_screen(help_pages(self.HELP_KEYS, self.sight().state.settings, tab))

    def show_feed(self) -> None:
        sight = self.sight()
        lines = sight.story.feed(sight.state.seq, FEED_LINES)
        page = Text("\n").join(feed.styled(sight, line) for line in lines)
        self.app.push_screen(Reader("Feed", {"": lambda _: page}, width=100, at_end=True))

    def show_players(self) -> None:
        sight = self.sight()
        state = sight.state

        def page(width: int) -> RenderableType:
            hands = [
                Text.assemble(sight.player(seat), " ", cards_text(state, seat))
                for seat in state.position.order
                if sight.story.everything_open
            ]
            facts = players_text(state, sight.me, sight.status.connected if sight.status else None)
            watching = f" {sight.status.spectators} watching." if sight.status else ""
            about = f"Game {state.game} on {state.board.name}: {options_text(state.settings)}.{watching}"
            parts = [Text(facts), *hands, Text(), *players.continents(sight, width), Text(), dim(about)]
            return Group(*parts, *(strong(line, KEY) for line in self.extra_facts()))

        self.app.push_screen(Reader("Players", {"": page}))

    def extra_facts(self) -> list[str]:
        return []
