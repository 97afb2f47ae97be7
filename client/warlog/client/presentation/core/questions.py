"""Yes-or-no questions that come unasked. They are drawn over any page, and never take its keyboard."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from functools import partial

from attrs import evolve as replace, field, frozen

from warlog.client.joining.naming import is_among
from warlog.client.net.link import Link
from warlog.client.presentation.core.actions import Control, Do, Reply, offer
from warlog.client.presentation.core.front_end import FrontEnd
from warlog.client.presentation.core.hosting import host_offer, needs_host
from warlog.client.presentation.core.results import LEFT_OUT
from warlog.client.presentation.core.wording import Emphasis
from warlog.client.presentation.text.typed_answers import NOTHING_ASKED, command_and_name
from warlog.protocol import messages as m
from warlog.protocol.group import Asking, EntryRequest, NewDevice
from warlog.rules.commands import AnswerSeatRequest
from warlog.rules.errors import InputError, WarlogError
from warlog.rules.names import name_key
from warlog.rules.state import SeatRequest
from warlog.rules.text import clean, count, listing

GAP_SECONDS = 1.0  # between two questions, so that a doubled key or tap finds none
POLL_SECONDS = 0.5  # news wakes it at once; this is for what only time changes


@frozen
class Question:
    key: str  # a reply names it, so that it cannot answer another
    title: str
    text: str  # what an answer does
    labels: tuple[str, str]  # of yes and no, here and below
    commands: tuple[str, str]
    send: Callable[[bool], Awaitable[object]] = field(eq=False)
    name: str = ""  # whom it is about
    words: str = ""  # the two that the asker's screen shows
    is_offer: bool = False  # no only puts it away
    more: int = field(default=0, eq=False)  # how many wait behind it, without the offers

    @property
    def more_text(self) -> str:
        return f"{count(self.more, 'more is', 'more are')} waiting." if self.more else ""

    @property
    def yes(self) -> Control:
        return offer(self.labels[0], Reply(self.key, agree=True))

    @property
    def no(self) -> Control:
        return offer(self.labels[1], Reply(self.key, agree=False))

    @property
    def sentences(self) -> str:
        words = f'Their screen shows "{self.words}".' if self.words else ""
        return " ".join(filter(None, [self.title, words, self.text]))

    @property
    def how_to_type(self) -> str:
        yes, no = self.commands
        if self.is_offer:
            return f"Type {yes} to {self.labels[0]}."
        name = f" {self.name}" if yes == "admit" and not self.words else ""
        return f"Type {yes}{name} or {no}{name}."


class Questions:
    def __init__(self, front: FrontEnd, link: Callable[[], Link]) -> None:
        """The link need not follow a game. It is a function, because a shared screen may lose one."""
        self._front, self._link = front, link
        self.current: Question | None = None  # for a screen, which shows one at a time
        self._blank_until = 0.0
        self._shown_at: dict[str, float] = {}  # by `time.perf_counter`
        self._put_away: set[str] = set()  # being answered, or an offer that was declined
        self._printed: dict[str, Question] = {}  # the latest, by the asker's words
        self._changed: set[str] = set()  # those words, if the question has changed since the last yes

    async def follow(self) -> None:
        """Keeps `current` up to date."""
        while True:
            self._update()
            if (link := self._link()).failure:
                await asyncio.sleep(POLL_SECONDS)
                continue
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_SECONDS):
                    await link.changed()

    def _update(self) -> None:
        now, waiting = time.perf_counter(), self._waiting()
        more = sum(not question.is_offer for question in waiting[1:])
        first = replace(waiting[0], more=more) if waiting else None
        if now < self._blank_until:
            return
        if first == self.current:
            if not self.current or self.current.more == more:
                return
            self.current = first
        elif self.current:
            self.current, self._blank_until = None, now + GAP_SECONDS
        elif first:
            self.current, self._shown_at[first.key] = first, now
        self._front.redraw_soon()

    def unseen(self) -> list[Question]:
        """In place of `follow`, for a front end that prints each question once."""
        new = [question for question in self._waiting() if question.key not in self._shown_at]
        self._shown_at |= {question.key: time.perf_counter() for question in new}
        self._changed |= {each.words for each in new if self._printed.get(each.words, each).key != each.key}
        self._printed |= {each.words: each for each in new if each.words}
        return new

    def ended(self) -> list[Question]:
        """The printed requests that have since gone with no answer from here, each once.

        Call it before `unseen`, which forgets what was answered here.
        """
        if not self._link().session.is_current:
            return []
        words = {question.words for question in self._asked()}
        self._changed &= words
        gone = [self._printed.pop(each) for each in list(self._printed) if each not in words]
        return [question for question in gone if question.key not in self._put_away]

    def _waiting(self) -> list[Question]:
        """The most urgent first. One that comes back after it was settled counts as new."""
        asked = list(self._asked())
        if self._link().session.is_current:
            keys = {question.key for question in asked}
            self._shown_at = {key: at for key, at in self._shown_at.items() if key in keys}
            self._put_away &= keys
        is_host_needed = self._link().session.state and needs_host(self._link())
        return [
            q for q in asked if q.key not in self._put_away and (is_host_needed or "host" not in q.commands)
        ]

    def _asked(self) -> Iterator[Question]:
        link = self._link()
        group, state, status = link.session.group, link.session.state, link.session.status
        if not link.session.is_current:
            return
        if group:
            yield from (_entry_question(link, request) for request in group.requests)
        if state and link.is_host:
            yield from (_seat_question(link, request) for request in state.seat_requests)
        if status and status.rematch and status.can_rematch:
            yield _rematch_question(link, self._front)
        if group:
            yield from (_device_question(link, device) for device in group.new_devices)
        if offered := host_offer(link):
            yield Question(
                f"host {offered.command.standing_in}",
                offered.reason,
                offered.meaning,
                (offered.label, "not now"),
                ("host", ""),
                lambda _: link.submit(offered.command),
                is_offer=True,
            )

    async def answer(self, reply: Reply, at: float | None = None) -> None:
        """`at` is when it was given, by `time.perf_counter`. It counts only for the question on show."""
        question = self.current
        if question and question.key == reply.question and self._was_seen(question, at):
            try:
                await self._send(question, reply.agree)
            except WarlogError as error:
                self._front.toast(str(error), Emphasis.BAD)

    async def obey(self, line: str, at: float) -> None:
        """Carries out a line for which `is_answer` holds."""
        command, name = command_and_name(line)
        asked = [question for question in self._asked() if command in question.commands]
        if not asked:
            raise InputError(NOTHING_ASKED[command])
        meant = [each for each in asked if name in ("", each.name.casefold(), each.words.casefold())]
        # Someone who asks for a seat again means their latest request.
        if len({(each.name, each.words) for each in meant}) != 1:
            ways = dict.fromkeys(f"{command} {each.words or each.name}".strip() for each in asked)
            raise InputError(f"Type {listing(list(ways), 'or')}.")
        question = meant[-1]
        is_deliberate = question.is_offer or (name and not question.words)
        if not (is_deliberate or self._was_seen(question, at)):
            raise InputError("That was typed before the question was shown, so it is no answer.")
        agree = command == question.commands[0]
        # The same line answers a request and the claim that it became, and may have been begun before.
        if agree and question.words in self._changed:
            self._changed.remove(question.words)
            raise InputError(f"That request has changed. {question.sentences} {question.how_to_type}")
        await self._send(question, agree)
        if question.words and self._front.is_line_based:
            self._front.toast(f"You said {'yes' if agree else 'no'} to {question.name}.")

    def _was_seen(self, question: Question, at: float | None) -> bool:
        return question.key in self._shown_at and (at is None or at >= self._shown_at[question.key])

    async def _send(self, question: Question, agree: bool) -> None:
        self._put_away.add(question.key)
        if not self._front.is_line_based:
            self._update()
        if agree or not question.is_offer:
            try:
                await question.send(agree)
            except WarlogError:
                self._put_away.discard(question.key)
                raise


def _entry_question(link: Link, request: EntryRequest) -> Question:
    name, words = clean(request.name), clean(request.words)
    is_own = link.session.group and any(
        name_key(each.name) == name_key(name) for each in link.session.group.people
    )
    state = link.session.state
    has_seat = state and not link.is_over and is_among(name, (seat.name for seat in state.seats))
    match request.asking:
        case Asking.TO_COME_IN:
            title, yes = f"{name} asks to come in.", "let in"
            text = "Yes lets them play, watch and invite others from now on."
            if request.is_name_taken:
                here = "That is your name too" if is_own else f"Someone called {name} is here already"
                text = f"{here}. Yes only lets them in, to play, watch and invite others."
        case Asking.AS_TELEVISION:
            title, yes = "A television asks to come in.", "let in"
            text = "It would show the game, and the invitation that lets anyone in."
        case Asking.TO_BE_MEMBER if is_own:
            title, yes = f"Another device says that it is you, {name}.", "it is mine"
            text = "Yes lets it play as you, with any seat and whispers of yours."
            if has_seat:
                text = "Yes gives it your seat, cards, mission and whispers."
        case Asking.TO_BE_MEMBER:
            title, yes = f"A new device says that it is {name}.", f"it is {name}"
            text = "Yes lets it play as them from now on, in any seat that they have."
            if has_seat:
                text = "Yes gives it their seat, cards and mission."

    async def send(agree: bool) -> None:
        await link.ask(
            partial(m.AnswerRequest, words=request.words, asking=request.asking, agree=agree), m.Done
        )

    return Question(
        f"{request.asking} {words} {name}",
        title,
        text,
        (yes, "refuse"),
        ("admit", "refuse"),
        send,
        name,
        words,
    )


def _seat_question(link: Link, request: SeatRequest) -> Question:
    return Question(
        f"seat {request.player}",
        f"{request.name} has come late, and asks for {link.state.name_of(request.seat)}'s seat.",
        "Yes gives them its land and cards for the rest of the game.",
        ("give the seat", "refuse"),
        ("admit", "refuse"),
        lambda agree: link.submit(AnswerSeatRequest(request.player, agree)),
        request.name,
    )


def _device_question(link: Link, device: NewDevice) -> Question:
    name = clean(device.name)
    agreed = f", and {clean(device.agreed_by)} agreed" if device.agreed_by else ""
    return Question(
        f"device {device.number}",
        "Was that you?",
        f"A new device said that it is {name}{agreed}. No removes that device.",
        ("yes", "no, remove it"),
        ("me", "notme"),
        lambda was_me: link.ask(partial(m.AnswerNewDevice, number=device.number, was_me=was_me), m.Done),
        name,
    )


def _rematch_question(link: Link, front: FrontEnd) -> Question:
    async def join(_: bool) -> None:
        front.leave(Do.REMATCH)

    yes = "join it" if link.plays_in_rematch else "watch it"
    key, title = ("rematch started", LEFT_OUT) if link.is_left_out else ("rematch", "The rematch is open.")
    return Question(key, title, "", (yes, "later"), ("rematch", ""), join, is_offer=True)
