"""The first thing that bare `warlog` shows: the world, and what can be done in it."""

from textual.app import ComposeResult

from warlog.client.presentation.core.front_end import Choice
from warlog.client.presentation.core.scene import empty_world
from warlog.client.tui.board.view import BoardView
from warlog.client.tui.palette import Look
from warlog.client.tui.screens.base import Page
from warlog.client.tui.screens.dialogs import Choose
from warlog.maps import classic


class Backdrop(Page[None]):
    """Behind the menu and the questions that lead into a game."""

    def __init__(self, look: Look) -> None:
        super().__init__()
        self._board = BoardView(look)

    def parts(self) -> ComposeResult:
        yield self._board

    def show_world(self) -> None:
        self._board.show(empty_world(classic()))

    @property
    def is_busy(self) -> bool:
        """The backdrop is the top screen only for a moment, between two others."""
        return self.app.return_code is None

    @property
    def is_typing(self) -> bool:
        return self.input_memory.unsent is not None

    def paste(self, text: str) -> None:
        if unsent := self.input_memory.unsent:
            self.input_memory.unsent = unsent[0], unsent[1] + text

    def interrupt(self) -> None:
        self.app.exit()


class MainMenu(Choose[str]):
    WIDTH = 44
    CONTROLS = Choose.CONTROLS[:2]

    def __init__(self, name: str, unfinished: int) -> None:
        choices = [
            Choice("play", "Play against bots", "p"),
            Choice("host", "Host a game on this network", "h"),
            Choice("join", "Join a game", "j"),
            Choice("watch", "Watch a game", "w"),
            Choice("resume", f"Resume ({unfinished} unfinished)" if unfinished else "Resume", "c"),
            Choice("replays", "Replays and reviews", "r"),
            Choice("standings", "Standings", "s"),
            Choice("name", f"Your name: {name}", "n"),
            Choice("quit", "Quit", "q"),
        ]
        super().__init__("W A R L O G", choices, "Risk, in the terminal and on any phone.")
