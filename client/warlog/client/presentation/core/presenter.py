"""A presenter decides what one screen shows and what its actions do. Its front end only draws and asks."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Generic, Literal, Protocol, TypeVar

from attrs import frozen

from warlog.client.presentation.core.actions import Action, Do
from warlog.client.presentation.core.hand import CardChoice
from warlog.client.presentation.core.results import Results
from warlog.client.presentation.core.scene import Scene
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.core.wording import Emphasis, Prompt, Who
from warlog.client.presentation.text.chat import EVERYONE, Audience, addressed
from warlog.client.presentation.text.describe import look_text
from warlog.maps.lookup import find_territory
from warlog.rules.commands import Trade
from warlog.rules.errors import WarlogError

FRAME_SECONDS = 1 / 30

T = TypeVar("T")
Work = Callable[[], Awaitable[object]]
Exit = Literal[Do.LEAVE, Do.REMATCH] | WarlogError | None  # None: the lobby is over


@frozen
class Choice(Generic[T]):
    value: T
    label: str | Who
    key: str = ""


class FrontEnd(Protocol):
    def redraw_soon(self) -> None: ...

    def toast(self, text: str, emphasis: Emphasis = ...) -> None: ...

    def leave(self, result: Exit) -> None: ...

    def give_back(self, text: str) -> None:
        """A message that was not sent, to be put right."""

    async def notice(self, title: str, text: str) -> None: ...

    async def confirm(self, title: str, text: str, *, insistent: bool = False, final: bool = False) -> bool:
        """If it is `final`, nothing that could be part of a sentence may count as yes."""

    async def choose(
        self, title: str, choices: Sequence[Choice[T]], text: str = "", at: int = 0
    ) -> T | None: ...


class BoardFrontEnd(FrontEnd, Protocol):
    @property
    def is_active(self) -> bool:
        """Whether nothing is open on top of the screen."""

    def bell(self) -> None: ...

    def perform(self, action: Action) -> None:
        """As if its key had been pressed."""

    async def show_cards(self, choice: CardChoice) -> Trade | None: ...

    async def show_results(self, results: Results) -> Exit: ...

    async def hand_over(self, seat: int) -> None:
        """Cover the board until that player has the keyboard."""


class Presenter:
    AT_ONCE: Sequence[Action] = (
        Do.LEAVE,
        Do.MENU,
        Do.CARDS,
        Do.ADMIT,
    )  # even while a move waits for the server

    def __init__(self, front: FrontEnd) -> None:
        self.front = front
        self._in_order: asyncio.Queue[Work] = asyncio.Queue()
        self._at_once: asyncio.Queue[Work] = asyncio.Queue()
        self._leaving = False
        self.unfinished = 0  # actions and commands that were taken, and are not done yet

    def view(self) -> GameView:
        raise NotImplementedError

    def prompt(self, view: GameView) -> Prompt:
        raise NotImplementedError

    async def act(self, action: Action) -> None:
        raise NotImplementedError

    async def obey(self, line: str) -> None:
        """A typed command."""
        raise NotImplementedError

    async def follow(self) -> None:
        """Keep up with the game for as long as the screen is open."""
        raise NotImplementedError

    def warning_on_leaving(self) -> tuple[str, str] | None:
        return None

    def leaving_is_final(self) -> bool:
        return False

    def applies(self, action: Action) -> bool:
        """Whether it means anything just now."""
        return True

    def check_in_time(self, wanted: Action | str, at: float) -> None:
        """Raises if the game has moved on since an action, or a typed line, was begun."""

    async def run(self) -> None:
        async def one_by_one() -> None:
            while True:
                await self._attempt(await self._in_order.get())

        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(one_by_one())
            tasks.create_task(self.follow())
            while True:
                tasks.create_task(self._attempt(await self._at_once.get()))

    def take(self, action: Action, at: float | None = None) -> None:
        """`at` is when it was asked for, by `time.perf_counter`, if that was not just now."""
        work = self.leave if action is Do.LEAVE else partial(self.act, action)
        if action in self.AT_ONCE:
            self.at_once(self._counted(self._if_in_time(work, action, at)))
        else:
            self.in_order(self._if_in_time(work, action, at))

    def take_line(self, line: str, at: float | None = None) -> None:
        self.in_order(self._if_in_time(partial(self.obey, line), line, at))

    def _if_in_time(self, work: Work, wanted: Action | str, at: float | None) -> Work:
        begun = time.perf_counter() if at is None else at

        async def checked() -> None:
            self.check_in_time(wanted, begun)
            await work()

        return checked

    def _counted(self, work: Work) -> Work:
        async def counted() -> None:
            try:
                await work()
            finally:
                self.unfinished -= 1

        self.unfinished += 1
        return counted

    def in_order(self, work: Work) -> None:
        """Each runs after the server has answered the last, so quick typing loses nothing."""
        self._in_order.put_nowait(self._counted(work))

    def at_once(self, work: Work) -> None:
        self._at_once.put_nowait(work)

    def audiences(self) -> list[Audience]:
        return [EVERYONE]

    def chat(self, text: str, to: str = "") -> None:
        """Chat waits for a lost server by itself, and holds nothing else up."""

        async def say() -> None:
            try:
                await self.obey(f"say {addressed(text, to)}")
            except WarlogError:
                self.front.give_back(text)
                raise

        self.at_once(say)

    async def leave(self) -> None:
        """Asked again while the question is open, it takes that for yes."""
        insisting, self._leaving = self._leaving, True
        warning = None if insisting else self.warning_on_leaving()
        if warning is None or await self.front.confirm(
            *warning, insistent=True, final=self.leaving_is_final()
        ):
            self.front.leave(Do.LEAVE)
        self._leaving = False

    async def _attempt(self, work: Work) -> None:
        try:
            await work()
        except WarlogError as error:
            self.front.toast(str(error), Emphasis.BAD)
        self.front.redraw_soon()


class BoardPresenter(Presenter):
    """What playing, watching and replaying have in common."""

    front: BoardFrontEnd

    def scene(self, view: GameView) -> Scene:
        raise NotImplementedError

    def point_at(self, territory: int) -> None:
        raise NotImplementedError

    def tick(self) -> None:
        raise NotImplementedError

    def invitation(self) -> list[str]:
        return []

    async def follow(self) -> None:
        while True:
            self.tick()
            await asyncio.sleep(FRAME_SECONDS)

    def look_at(self, territory: int) -> None:
        view = self.view()
        self.point_at(territory)
        self.front.toast(look_text(view.state, territory, view.me), Emphasis.QUIET)

    async def find(self, name: str) -> None:
        self.look_at(find_territory(self.view().state.board, name))
