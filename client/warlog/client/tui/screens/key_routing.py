"""Takes every key in order, and routes it to the screen or field that it was meant for.

1. A key waits until the one before has had its effect, so it reaches a dialog that the earlier key opens.
2. A screen that opened by itself gets no input that was begun before it appeared.
3. After a letter that is no command, the rest of the sentence is text. It goes to the chat line.
4. A letter with lasting effect waits a moment, in case a word follows.
5. A question that comes unasked has two keys of its own, which no screen sees.
"""

import asyncio
import time
from typing import NamedTuple, cast

from textual import events
from textual.app import App
from textual.timer import Timer

from warlog.client.presentation.core.actions import Reply
from warlog.client.presentation.core.questions import Question, Questions
from warlog.client.tui.keys import ANSWER_KEYS
from warlog.client.tui.screens.base import Page
from warlog.client.tui.typist import Keystroke, Typist

LONGEST_WAIT = 1.5  # for a silent server; keys then go in regardless


class _Held(NamedTuple):
    stroke: Keystroke
    page: Page[object]
    meant_at: float
    until: float
    timer: Timer


class KeyRoutingApp(App[None], inherit_bindings=False):
    def __init__(self, *, ansi_color: bool) -> None:
        super().__init__(ansi_color=ansi_color)
        self.typist = Typist()
        self.held: _Held | None = None
        self._gave_up = False
        self.askers: list[Questions] = []  # one for each game that is open; a second try is the last

    @property
    def question(self) -> Question | None:
        return next((asker.current for asker in self.askers if asker.current), None)

    def answer(self, reply: Reply, at: float | None = None) -> None:
        for asker in self.askers:
            if asker.current and asker.current is self.question:
                self.run_worker(asker.answer(reply, at))

    async def on_event(self, event: events.Event) -> None:
        """Textual would queue a key for whichever widget has the focus, and let later ones overtake it."""
        if isinstance(event, events.Key):
            await self._admit(
                Keystroke(event.key, (event.is_printable and event.character) or "", event.time)
            )
        elif isinstance(event, events.Paste):
            self._release()
            (await self._ready_page()).paste(event.text)
        else:
            if isinstance(event, events.MouseDown):
                self._release()
                self.typist.pause()
            await super().on_event(event)

    async def _ready_page(self) -> Page[object]:
        deadline = time.perf_counter() + LONGEST_WAIT
        while True:
            page = cast(Page[object], self.screen)
            if page.is_ready and (not page.is_busy or self._gave_up or time.perf_counter() > deadline):
                self._gave_up = page.is_busy
                return page
            await asyncio.sleep(0.002)

    async def _admit(self, stroke: Keystroke) -> None:
        typist = self.typist
        starts_word = bool(self.held and stroke.at < self.held.until and stroke.spells_on(self.held.stroke))
        self._release(press=not starts_word)
        typist.hear(stroke)
        typist.is_stray |= starts_word
        page = await self._ready_page()
        is_early = typist.began < page.shown_at
        if stroke.key in ("ctrl+c", "ctrl+q"):
            page.interrupt()
        elif page.is_too_small and stroke.name != "q":
            pass  # nothing is chosen blind
        elif stroke.key in ANSWER_KEYS:
            if question := self.question:
                self.answer(Reply(question.key, ANSWER_KEYS[stroke.key]), typist.meant_at)
        elif stroke.key == "enter" and typist.meant_at < min(stroke.at, page.shown_at):
            pass  # one Enter too many for the last screen
        elif page.is_typing:
            typist.is_stray = False
            await page.take_key(stroke, typist.meant_at)
        elif is_early and page.COMES_UNASKED:
            page.complain("What you were typing was not meant for this screen, so it was dropped.")
        elif typist.is_stray:
            if stroke.typed.isalpha() and typist.has_words:
                self._open_chat()
        elif stroke.typed and (wait := page.wait_for_word(stroke.name)):
            self.held = _Held(
                stroke, page, typist.meant_at, stroke.at + wait, self.set_timer(wait, self._release)
            )
        elif not await page.take_key(stroke, typist.meant_at):
            typist.is_stray = stroke.typed.isalpha()

    def _release(self, *, press: bool = True) -> None:
        if held := self.held:
            self.held = None
            held.timer.stop()
            if press and held.page is self.screen:
                held.page.press_at(held.stroke.name, held.meant_at)

    def _open_chat(self) -> None:
        """On the screen where the sentence began. Whatever its letters opened is closed."""
        pages = cast(list[Page[object]], self.screen_stack)
        opened = [page for page in pages[1:] if page.shown_at > self.typist.began]
        page = pages[-1 - len(opened)]
        if page.can_chat and not any(each.COMES_UNASKED for each in opened):
            for dialog in reversed(opened):
                dialog.leave(None)
            page.paste(self.typist.text.lstrip())
