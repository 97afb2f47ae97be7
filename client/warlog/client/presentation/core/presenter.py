"""A presenter decides what one screen shows and what its actions do. Its front end only draws and asks.

There are three: `Lobby`, `LivePresenter` and `ReplayPresenter`.
"""

import asyncio
import time
from abc import ABC, abstractmethod
from functools import partial
from typing import Protocol, runtime_checkable

from warlog.client.joining.followed import FollowedGame
from warlog.client.net.link import Link
from warlog.client.presentation.core.actions import Action, Do
from warlog.client.presentation.core.front_end import FrontEnd
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.core.wording import Prompt
from warlog.client.presentation.core.work_queue import Work, WorkQueue
from warlog.client.presentation.text.chat import EVERYONE, Audience, chosen_audience, message
from warlog.client.presentation.text.typed import Typed
from warlog.rules.errors import WarlogError

FRAME_SECONDS = 1 / 30

_NEVER_QUEUED = (Do.LEAVE, Do.MENU, Do.CARDS)  # they work even while a move waits for the server


@runtime_checkable
class _AtTable(Protocol):
    """A presenter with a connection to talk on, which a replay lacks."""

    joined: FollowedGame

    @property
    def link(self) -> Link: ...

    async def carry_out(self, wanted: Typed, link: Link) -> None: ...


class Presenter(ABC):
    def __init__(self, front: FrontEnd) -> None:
        self.front, self.work = front, WorkQueue(front)
        self._leaving = False
        self.was_interrupted = False  # Ctrl-C closes the screen, but gives up no seat and no role

    @abstractmethod
    def view(self) -> GameView: ...

    @abstractmethod
    def prompt(self, view: GameView) -> Prompt: ...

    @abstractmethod
    async def act(self, action: Action) -> None: ...

    @abstractmethod
    async def obey(self, line: str) -> None:
        """Carry out a typed command."""

    @abstractmethod
    async def follow(self) -> None:
        """Keep a screen up with the game for as long as it is open."""

    def warning_on_leaving(self) -> tuple[str, str] | None:
        return None

    def leaving_is_final(self) -> bool:
        return False

    async def before_leaving(self) -> None:
        return

    def applies(self, action: Action) -> bool:
        """Whether the action means anything just now."""
        return True

    def check_in_time(self, wanted: Action | str, at: float) -> None:
        """Raises if the game has moved on since an action, or a typed line, was begun."""
        return

    def audiences(self) -> list[Audience]:
        return [EVERYONE]

    def why_one_audience(self) -> str:
        return "no choice until the game starts"

    @property
    def kept_audience(self) -> Audience:
        """The one that was last chosen in this game, for a front end that has no storage of its own."""
        return EVERYONE

    def keep_audience(self, audience: Audience) -> None:
        return

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.follow())
            await self.work.run()

    def take(self, action: Action, at: float | None = None) -> None:
        """`at` is when it was asked for, by `time.perf_counter`, if that was not just now."""
        work = self._if_in_time(self.leave if action is Do.LEAVE else partial(self.act, action), action, at)
        if action in _NEVER_QUEUED:
            self.work.at_once(work, is_input=True)
        else:
            self.work.in_order(work)

    def take_line(self, line: str, at: float | None = None) -> None:
        self.work.in_order(self._if_in_time(partial(self.obey, line), line, at))

    def _if_in_time(self, work: Work, wanted: Action | str, at: float | None) -> Work:
        begun = time.perf_counter() if at is None else at

        async def checked() -> None:
            self.check_in_time(wanted, begun)
            await work()

        return checked

    def chat(self, text: str, to: str = "") -> None:
        """Chat is not queued, so a message that waits for a lost server holds nothing else up.

        `to` is the key of one of the `audiences`.
        """

        async def say() -> None:
            if not isinstance(self, _AtTable):
                return
            try:
                link, audience = self.link, chosen_audience(to, self.audiences())
                await self.carry_out(message(text, link.state, link.seat, self.joined.name, audience), link)
            except WarlogError:
                self.front.give_back(text)
                raise

        self.work.at_once(say)

    async def leave(self) -> None:
        """Asking to leave again, while the question is open, counts as yes."""
        insisting, self._leaving = self._leaving, True
        warning = None if insisting else self.warning_on_leaving()
        if warning is None or await self.front.confirm(
            *warning, insistent=True, final=self.leaving_is_final()
        ):
            if not self.was_interrupted:
                await self.before_leaving()
            self.front.leave(Do.LEAVE)
        else:
            self.was_interrupted = False
        self._leaving = False
