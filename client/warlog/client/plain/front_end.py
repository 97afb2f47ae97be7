"""The presenters' front end in plain text: it reads typed lines, and answers in a transcript."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar

from warlog.client.joining.game import JoinedGame
from warlog.client.net.link import Link
from warlog.client.plain.inviting import Inviter, show_invitation
from warlog.client.plain.keyboard import Entered, Keyboard
from warlog.client.plain.lobby import arrange_lobby
from warlog.client.plain.script import wait_for_moment
from warlog.client.plain.streams import say
from warlog.client.plain.transcript import CLEAR_SCREEN, Transcript, tell_questions
from warlog.client.presentation.core.actions import Action, Do
from warlog.client.presentation.core.commands import (
    exit_after,
    issue_seat_code,
    seat_called_you,
    wait_until_in_step,
)
from warlog.client.presentation.core.front_end import Choice, Exit
from warlog.client.presentation.core.hand import CardChoice
from warlog.client.presentation.core.hosting import departing_host
from warlog.client.presentation.core.questions import Questions
from warlog.client.presentation.core.results import Results
from warlog.client.presentation.core.wording import Emphasis
from warlog.client.presentation.lobby.lobby import Lobby
from warlog.client.presentation.text import describe, typed
from warlog.client.presentation.text.continents import continents_text
from warlog.client.presentation.text.mission import mission_progress
from warlog.client.presentation.text.rules_help import rules_of
from warlog.client.presentation.text.typed_answers import is_answer
from warlog.client.presentation.text.typed_pages import Topic, topic_of
from warlog.client.presentation.turn.hurry import hurry_bots
from warlog.client.presentation.turn.live import LivePresenter
from warlog.client.presentation.turn.loss_limit import smaller_limit
from warlog.client.presentation.turn.prompts import may_go_on
from warlog.rules import commands as c
from warlog.rules.errors import InputError, WarlogError
from warlog.rules.state import Stage, known
from warlog.rules.table_commands import awaited_voters

T = TypeVar("T")


class PlainFrontEnd:
    is_line_based = True
    is_active = True

    def __init__(self, joined: JoinedGame, keyboard: Keyboard) -> None:
        self._joined, self._keyboard = joined, keyboard
        self.questions, self._inviter = Questions(self, lambda: joined.link), Inviter(joined)
        self._transcript = Transcript(joined, for_person=keyboard.is_person)
        self._live: LivePresenter | None = None
        self._stale = asyncio.Event()
        self._left = asyncio.Event()
        self._exit: Exit = None
        self._command = ""  # the line that is being carried out
        self._asked = self._asked_before = ""  # what this line, and the one before it, had to confirm
        self._covered_at: float | None = None  # during a hand-over
        self._uncovered = asyncio.Event()

    @property
    def _link(self) -> Link:
        return self._joined.link

    async def run(self) -> Exit:
        """Returns when the game is over or the player leaves."""
        self._inviter.greet()
        if self._link.state.stage is Stage.LOBBY:
            self.perform(Do.PLAYERS)
        for link in self._joined.links:
            link.listeners.append(self.redraw_soon)
        jobs = self._report(), self._read(), self._run_presenter(), self._left.wait()
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
        for task in done:
            task.result()
        if isinstance(self._exit, WarlogError):
            raise self._exit
        self._transcript.tell_news()
        return self._exit

    async def tell_how_it_compared(self) -> None:
        """At the end of a second try."""
        if self._link.state.turns and (text := await self._live_presenter().comparison.result()):
            say(text)

    async def _run_presenter(self) -> None:
        await self._joined.started()
        await self._live_presenter().work.run()

    def _live_presenter(self) -> LivePresenter:
        self._live = self._live or LivePresenter(self, self._joined)
        return self._live

    @property
    def _acting(self) -> Link:
        """Of the people at this keyboard, the one whom the game waits for, or else the first."""
        state = self._link.state
        awaited = map(self._joined.link_of, (*awaited_voters(state), state.to_move()))
        return next(filter(None, awaited), self._link)

    def _is_automatic(self, seat: int | None) -> bool:
        return self._live is not None and self._live.auto.places_for(seat)

    # Output

    async def _report(self) -> None:
        while not self._link.is_over:
            await self._catch_up()
            if self._link.failure:
                self.leave(exit_after(self._link.failure, self._joined))
                return
            await self._stale.wait()
            self._stale.clear()

    async def _catch_up(self) -> None:
        """Bring the presenter to the latest record, and print what is new."""
        self._say_if_answering()
        await wait_until_in_step(self._joined.links)
        if live := self._live_presenter() if self._link.state.turns else None:
            live.catch_up()  # before printing, or a quick answer to the news would count as typed ahead
        self._transcript.tell_news()
        if live and live.comparison.is_due:
            live.comparison.is_put_away = True
            say(live.comparison.text)
        self._inviter.tell_changes()
        tell_questions(self.questions)
        is_covered = live and live.seats.is_covered and self._keyboard.is_person
        if not (self._command or is_covered or self._is_automatic(self._link.state.to_move())):
            self._transcript.prompt(self._acting)

    # Input

    def _say_if_answering(self) -> None:
        """Lines that were written ahead answer no question, so nobody should wait at the door for them."""
        for link in self._joined.links:
            link.set_answering(self._keyboard.is_person or not self._keyboard.is_script)

    async def _read(self) -> None:
        await self._joined.mark_host_ready()
        while (entered := await self._keyboard.line()) is not None:
            self._asked_before, self._asked = self._asked, ""
            if entered.text:
                await self._take_line(entered)
            else:
                await self._take_empty_line(entered.at)
            if self._left.is_set() or self._link.is_over:
                return
        if self._keyboard.is_person:
            return
        self._say_if_answering()
        await self._link.until(lambda: not any(self._is_automatic(link.seat) for link in self._joined.links))
        # With no more input, a player leaves; but a host keeps serving, and an onlooker keeps watching.
        if self._joined.others_depend_on_us or not any(map(_is_playing, self._joined.links)):
            await asyncio.Future()

    async def _take_empty_line(self, at: float) -> None:
        """It lifts the cover, ends an unattended pause or hurries the bots, unless entered too early."""
        if self._covered_at is not None:
            if at > self._covered_at:
                self._uncovered.set()
                await asyncio.sleep(0)  # so that the next line finds the cover gone
        elif self._keyboard.is_person and self._live and at > self._live.guard.changed_at:
            if may_go_on(self._link.state, self._link):
                await self._take_line(Entered("resume", at))
            else:
                await hurry_bots(self._joined)

    async def _take_line(self, entered: Entered) -> None:
        if not self._keyboard.is_person and self._link.seat is not None:
            await wait_for_moment(entered.text, self._joined, self._keyboard, self._is_automatic)
        await self._catch_up()
        self._command = entered.text
        try:
            if is_answer(entered.text):
                await self.questions.obey(*entered)
            else:
                if self._keyboard.is_person and self._live:
                    self._check_in_time(entered, self._live)
                await self._obey(entered.text, self._acting)
        except WarlogError as error:
            if error is self._link.failure:
                raise
            say(str(error))
        finally:
            self._command = ""
        if not self._left.is_set():
            await self._catch_up()

    def _check_in_time(self, entered: Entered, live: LivePresenter) -> None:
        name = typed.command_name(entered.text)
        if live.seats.is_covered and name not in ("say", "quit", "help"):
            holder = self._link.state.name_of(known(live.link.seat))
            raise InputError(
                f"That was not carried out. Pass the keyboard to {holder}, and press just Enter."
            )
        if name != "auto":
            live.check_in_time(entered.text, entered.at)

    async def _obey(self, line: str, link: Link) -> None:
        if await arrange_lobby(line, link, is_person=self._keyboard.is_person):
            return
        if topic := topic_of(line):
            self._tell(topic, link)
            return
        presenter = self._live or Lobby(self, self._joined)
        match wanted := typed.parse(line, link.state, link.seat, self._joined.name):
            case typed.Request.QUIT if self._joined.others_depend_on_us or departing_host(self._joined):
                await presenter.leave()
            case typed.WantCode(seat):
                code = await issue_seat_code(seat, link)
                where = f" {self._joined.addresses[0]}" if self._joined.search_trouble else ""
                say(f"On the other computer, within ten minutes: warlog join{where} --code {code}")
            case typed.Route(path, launch=True, limit=limit):
                if self._live and self._live.player:
                    limit = smaller_limit(limit, self._live.player.limit)
                with suppress(InputError):  # odds that are too large to compute are no bar to attacking
                    say(describe.odds_text(link.state, path, limit))
                await presenter.carry_out(wanted, link)
            case _:
                await presenter.carry_out(wanted, link)
        await wait_until_in_step(self._joined.links)
        if wanted == typed.Auto(on=True):
            say('The rest is placed for you. "auto off" stops that.')
        elif wanted == typed.Auto(on=False):
            self._transcript.repeat_prompt()
        elif isinstance(wanted, c.Whisper | c.SayToTeam) and self._joined.links[1:]:
            to = link.state.name_of(wanted.listener) if isinstance(wanted, c.Whisper) else "the team"
            say(f"{link.state.name_of(known(link.seat))}'s message was sent to {to}.")
        elif isinstance(wanted, c.Leave):
            self.leave(Do.LEAVE)

    def _tell(self, topic: Topic, link: Link) -> None:
        match topic:
            case Topic.RECAP:
                self._transcript.retell_turns(link)
            case Topic.HISTORY:
                self._transcript.tell_history(link)
                if self._live and self._live.comparison.text:
                    say(self._live.comparison.text)
            case Topic.CONTINENTS:
                say(continents_text(link.state, link.seat))
            case Topic.RULES:
                say("\n".join(f"{title}: {text}" for title, text in rules_of(link.state.settings)))

    # What a presenter may ask of it

    def redraw_soon(self) -> None:
        self._stale.set()

    def toast(self, text: str, emphasis: Emphasis = Emphasis.STRONG) -> None:
        self._transcript.tell_news()
        say(text)

    def bell(self) -> None:
        if self._keyboard.is_person:
            print(end="\a", flush=True)

    def leave(self, result: Exit) -> None:
        self._exit = result
        self._left.set()

    def perform(self, action: Action) -> None:
        link, me = self._acting, seat_called_you(self._joined)
        match action:
            case Do.LEAVE:
                self.leave(Do.LEAVE)
            case Do.BOARD:
                self._transcript.tell_board(link)
            case Do.PLAYERS:
                say(describe.players_text(link.state, me, link.session.status))
            case Do.CARDS | Do.MISSION:
                say(self._secrets(link))
            case Do.INVITE:
                show_invitation(self._joined)
            case Do.COMMANDS:
                say(describe.help_text())

    def _secrets(self, link: Link) -> str:
        if link.seat is None:
            return "Spectators hold no cards."
        if self._live and self._keyboard.is_person:
            if not self._live.seats.may_show_secrets:
                return "At a shared keyboard, cards and missions are shown only on their holder's turn."
            self._live.seats.secrets_stay_shown = True
        progress = (f"  {line.text}" for line in mission_progress(link.state, link.seat))
        return "\n".join([describe.cards_text(link.state, link.seat), *progress])

    async def confirm(self, title: str, text: str, *, insistent: bool = False, final: bool = False) -> bool:
        """A person confirms by typing the command again. A script is not asked."""
        if not self._keyboard.is_person or title == self._asked_before:
            return True
        self._asked, name = title, typed.command_name(self._command)
        again = self._command if name in ("remove", "giveback") else name
        say(f"{title} {text} Type {again} again to confirm.")
        return False

    async def hand_over(self, seat: int) -> None:
        if not self._keyboard.is_person:
            return
        self._transcript.reader, self._covered_at = None, time.perf_counter()
        say(f"{CLEAR_SCREEN}Pass the keyboard to {self._link.state.name_of(seat)}, and press Enter.")
        self._uncovered.clear()
        await self._uncovered.wait()
        self._covered_at = None
        self._transcript.reader = self._joined.link_of(seat)

    async def show_results(self, results: Results) -> Exit:
        return Do.LEAVE  # `play` prints them, since a game that ends in its lobby has no board

    async def notice(self, title: str, text: str) -> None:
        say(f"{title}. {text}")

    async def show_cards(self, choice: CardChoice) -> c.Trade | None:
        self.perform(Do.CARDS)
        return None

    async def choose(self, title: str, choices: Sequence[Choice[T]], text: str = "", at: int = 0) -> T | None:
        return None  # there are no menus: each of their entries has a typed command

    def give_back(self, text: str) -> None:
        """There is no input field to put the message back into."""


def _is_playing(link: Link) -> bool:
    return link.seat is not None and link.state.is_active(link.seat)
