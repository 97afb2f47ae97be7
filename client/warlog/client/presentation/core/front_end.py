"""What a presenter may ask of its front end: the terminal UI, the browser or plain text."""

from collections.abc import Sequence
from typing import Generic, Literal, Protocol, TypeVar

from attrs import frozen

from warlog.client.presentation.core.actions import Action, Do
from warlog.client.presentation.core.hand import CardChoice
from warlog.client.presentation.core.results import Results
from warlog.client.presentation.core.wording import Emphasis, Who
from warlog.rules.commands import Trade
from warlog.rules.errors import WarlogError

T = TypeVar("T")
# None: the lobby is over.
Exit = Literal[Do.LEAVE, Do.REMATCH, Do.CHANGED_REMATCH, Do.DISOWN] | WarlogError | None


@frozen
class Choice(Generic[T]):
    value: T
    label: str | Who
    key: str = ""


class FrontEnd(Protocol):
    # True if it prints every record and takes one command at a time. Such a front end needs no pauses
    # between moves, and its commands wait for a lost server instead of being refused.
    is_line_based: bool

    def redraw_soon(self) -> None: ...

    def toast(self, text: str, emphasis: Emphasis = ...) -> None: ...

    def leave(self, result: Exit) -> None: ...

    def perform(self, action: Action) -> None:
        """Act as if the action's key had been pressed."""

    def give_back(self, text: str) -> None:
        """Return a chat message that was not sent, so that it can be corrected."""

    async def notice(self, title: str, text: str) -> None: ...

    async def confirm(self, title: str, text: str, *, insistent: bool = False, final: bool = False) -> bool:
        """If it is `final`, ordinary typing must not count as yes. If `insistent`, Ctrl-C counts as yes."""

    async def choose(
        self, title: str, choices: Sequence[Choice[T]], text: str = "", at: int = 0
    ) -> T | None: ...


class BoardFrontEnd(FrontEnd, Protocol):
    @property
    def is_active(self) -> bool:
        """Whether nothing is open on top of the screen."""

    def bell(self) -> None: ...

    async def show_cards(self, choice: CardChoice) -> Trade | None: ...

    async def show_results(self, results: Results) -> Exit: ...

    async def hand_over(self, seat: int) -> None:
        """Cover the board until that player has the keyboard. A call for the next player cancels it."""
