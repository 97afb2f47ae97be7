"""A presenter's front end in a browser: it keeps the screen as JSON, and tells tabs of changes."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from typing import TypeVar, Unpack

from attrs import frozen

from warlog.client.net.tasks import cancel
from warlog.client.presentation.core.actions import Action, Do, Pick, Scout
from warlog.client.presentation.core.front_end import Choice, Exit
from warlog.client.presentation.core.hand import CardChoice
from warlog.client.presentation.core.presenter import Presenter
from warlog.client.presentation.core.results import Results
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.core.wording import Emphasis
from warlog.client.presentation.turn.live import LivePresenter
from warlog.client.web import schema, table
from warlog.client.web.intents import Answer, Fetch, PageAction, Say
from warlog.client.web.screens import screen_of
from warlog.client.web.text import feed_lines, rich_text
from warlog.rules.commands import Trade

HISTORY_BATCH = 20  # records

T = TypeVar("T")


@frozen
class _Dialog:
    number: int
    draw: Callable[[], schema.DialogContent]
    answer: asyncio.Future[int | None]


class BrowserFrontEnd:
    is_line_based = False

    def __init__(self) -> None:
        self.presenter: Presenter | None = None
        self.listeners: set[Callable[[], None]] = set()
        self._extra_keys: schema.Screen = {}
        self._screen: schema.Screen | None = None
        self._dialogs: list[_Dialog] = []
        self._results: Results | None = None
        self._numbers = count(1)
        self._is_reading_history = False
        self._exit: asyncio.Future[Exit] | None = None

    def screen(self) -> schema.Screen:
        """Cached until something changes."""
        if self._screen is None:
            self._screen = self._extra_keys | (
                screen_of(self.presenter) if self.presenter else schema.Screen()
            )
            if self._dialogs:
                self._screen["dialog"] = {"number": self._dialogs[-1].number, **self._dialogs[-1].draw()}
            elif isinstance(self.presenter, LivePresenter) and self.presenter.must_be_covered:
                del self._screen["page"]  # nothing is sent before its cover
            if self._results:
                self._screen["results"] = table.results_json(self._results)
        return self._screen

    def show(self, **keys: Unpack[schema.Screen]) -> None:
        """Add keys to those that come from the presenter."""
        self._extra_keys |= keys
        self.redraw_soon()

    def clear_page(self) -> None:
        """Until there is another page, tabs keep showing what they have."""
        self._extra_keys.pop("page", None)
        self.redraw_soon()

    async def present(self, presenter: Presenter, first: Sequence[PageAction] = ()) -> Exit:
        self.presenter, self._exit = presenter, asyncio.get_running_loop().create_future()
        self.redraw_soon()
        for intent in first:
            self.take(intent)
        try:
            async with asyncio.TaskGroup() as tasks:
                running = tasks.create_task(presenter.run())
                try:
                    result = await self._exit
                finally:
                    cancel(running)
        finally:
            self.presenter = self._results = None
        return result

    def take(self, intent: PageAction) -> None:
        if self.presenter is None:
            return
        # A trade names its cards, so that it can be resent after a reconnect. It also closes the dialog.
        if isinstance(intent, Trade) and self._dialogs:
            self.take(Answer(self._dialogs[-1].number, None))
        match intent:
            case Answer(number, choice):
                for dialog in self._dialogs:
                    if dialog.number == number and not dialog.answer.done():
                        dialog.answer.set_result(choice)
            case Say(text, to):
                self.presenter.chat(text, to)
            case Pick(land) | Scout(land) if not 0 <= land < len(self.presenter.view().state.position.owners):
                pass
            case Fetch():
                pass
            case Do.FEED:
                self.presenter.work.at_once(partial(self._show_history, self.presenter.view()))
            case Do.REMATCH | Do.CHANGED_REMATCH if self._results:
                self.leave(intent)
            case _:
                self.presenter.take(intent)

    async def _show_history(self, view: GameView) -> None:
        """A few records at a time, since this runs on the loop that serves every game."""
        if self._is_reading_history:
            return
        seqs, lines, self._is_reading_history = range(view.state.seq + 1), dict[str, schema.FeedLine](), True
        try:
            for start in seqs[::HISTORY_BATCH]:
                lines |= feed_lines(view, seqs[start : start + HISTORY_BATCH])
                await asyncio.sleep(0)
        finally:
            self._is_reading_history = False
        self.show(history={"number": next(self._numbers), "lines": lines})

    # The methods that presenters call

    @property
    def is_active(self) -> bool:
        return not self._dialogs

    def redraw_soon(self) -> None:
        if self._screen is not None:
            self._screen = None
            for listener in self.listeners:
                listener()

    def toast(self, text: str, emphasis: Emphasis = Emphasis.STRONG) -> None:
        self.show(toast={"number": next(self._numbers), "text": text, "style": emphasis.name.lower()})

    def give_back(self, text: str) -> None:
        self.show(refused={"number": next(self._numbers), "text": text})

    def bell(self) -> None:
        assert self.presenter
        self.show(bell=self.presenter.view().state.turns)

    def leave(self, result: Exit) -> None:
        if self._exit and not self._exit.done():
            self._exit.set_result(result)

    def perform(self, action: Action) -> None:
        self.take(action)

    async def notice(self, title: str, text: str) -> None:
        await self.choose(title, [Choice(None, "OK")], text)

    async def confirm(self, title: str, text: str, *, insistent: bool = False, final: bool = False) -> bool:
        return bool(await self.choose(title, [Choice(True, "Yes"), Choice(False, "No")], text))

    async def choose(self, title: str, choices: Sequence[Choice[T]], text: str = "", at: int = 0) -> T | None:
        assert self.presenter
        labels = [rich_text(self.presenter.view(), (choice.label,)) for choice in choices]
        lines = [[text]] if text else []
        index = await self._ask(lambda: {"title": title, "lines": lines, "choices": labels})
        return choices[index].value if index is not None and 0 <= index < len(choices) else None

    async def show_cards(self, choice: CardChoice) -> Trade | None:
        number = next(self._numbers)
        while (index := await self._ask(lambda: table.card_choice(choice), number)) is not None:
            choice.toggle(index)
        return None

    async def show_results(self, results: Results) -> Exit:
        self._results = results
        self.show(resultsAsked=next(self._numbers))
        await asyncio.wait([results.audited])
        return None

    async def hand_over(self, seat: int) -> None:
        assert self.presenter
        cover: schema.DialogContent = {
            "title": f"Pass this to {self.presenter.view().state.name_of(seat)}",
            "lines": [["Everyone else: look away."]],
            "choices": [["I am ready"]],
            "covers": True,
        }
        while await self._ask(lambda: cover) is None:
            pass

    async def _ask(self, draw: Callable[[], schema.DialogContent], number: int | None = None) -> int | None:
        dialog = _Dialog(number or next(self._numbers), draw, asyncio.get_running_loop().create_future())
        self._dialogs.append(dialog)
        self.redraw_soon()
        try:
            return await dialog.answer
        finally:
            self._dialogs.remove(dialog)
            self.redraw_soon()
