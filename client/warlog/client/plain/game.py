"""Plays or watches one game in plain text, from the lobby to the audit and the rematch."""

from functools import partial

from warlog.client.joining.followed import AuditedCopy
from warlog.client.joining.game import JoinedGame, exit_status, verdict_text
from warlog.client.plain.front_end import PlainFrontEnd
from warlog.client.plain.keyboard import Keyboard
from warlog.client.plain.streams import say
from warlog.client.plain.transcript import tell_questions
from warlog.client.presentation.core.actions import Do
from warlog.client.presentation.core.questions import Questions
from warlog.client.presentation.core.results import HOW_TO_GET_A_SEAT, leaving_note, private_talk_note
from warlog.client.presentation.core.view import SECOND_TRY
from warlog.client.presentation.text import typed
from warlog.client.presentation.text.chat import EARLIER_TALK_WITHHELD
from warlog.client.presentation.text.narration import seat_kept_text
from warlog.client.presentation.text.standings import tonights_score
from warlog.client.presentation.text.typed_answers import is_answer
from warlog.rules.errors import WarlogError


async def play(joined: JoinedGame, keyboard: Keyboard | None = None) -> int:
    """Returns the exit status: 1 if the game ended without an audit that passed."""
    keyboard = keyboard or Keyboard()
    joined.on_warning(lambda text: say(f"Warning: {text}"))
    label = f" {SECOND_TRY}, which only you see." if joined.link.state.is_private else ""
    say(f'Game {joined.game}.{label} Type "help" for the commands.')
    if joined.link.is_earlier_talk_withheld:
        say(EARLIER_TALK_WITHHELD)
    front = PlainFrontEnd(joined, keyboard)
    try:
        way_out = await front.run()
    except WarlogError as error:
        if not (watching := joined.watch_instead(error)):
            raise
        say(f"{error} This window goes on serving the game.")
        async with watching as again:
            return await play(again, keyboard)
    if way_out is Do.DISOWN:
        joined.forget_person()
        say("This device has forgotten that name. `warlog join --name NAME` joins under your own.")
        return 0
    if not joined.link.is_over:
        if joined.link.seat is not None:
            say(seat_kept_text(joined.game, joined.resume_command))
        return 0
    await front.tell_how_it_compared()
    verdict = await joined.verdict
    talk = private_talk_note(verdict) if isinstance(verdict, AuditedCopy) else ""
    say(f"{verdict_text(verdict)} {talk}".rstrip())
    if not exit_status(verdict) and joined.link.state.turns:
        say(f"`warlog review {joined.game}` says where it was won and lost.")
    if (
        keyboard.is_person
        and joined.link.seat is not None
        and (wanted := await _rematch_wanted(joined, keyboard, front.questions))
    ):
        async with await joined.rematch(waits_for_start=wanted is Do.CHANGED_REMATCH) as again:
            say(await tonights_score(again.link))
            if joined.link.is_left_out:
                say(HOW_TO_GET_A_SEAT)
            return await play(again, keyboard)
    return exit_status(verdict)


async def _rematch_wanted(joined: JoinedGame, keyboard: Keyboard, questions: Questions) -> Do | None:
    """It asks again after any other line, which may have been begun during the game."""
    listeners, tell = joined.link.listeners, partial(tell_questions, questions)
    listeners.append(tell)
    try:
        while joined.link.can_rematch or leaving_note(joined):
            aim = "watch" if joined.link.is_left_out else "play again"
            choice = f"Type rematch to {aim}, or press" if joined.link.can_rematch else "Press"
            say(f"{choice} Enter to leave. {leaving_note(joined)}".rstrip())
            if may_change := joined.link.may_change_rematch:
                say("For a rematch on another map, or with other options, type new map.")
            tell()
            entered = await keyboard.line()
            if entered is None or not entered.text:
                return None
            name = typed.command_name(entered.text)
            if name == "quit" or (name == "rematch" and joined.link.can_rematch):
                return Do.REMATCH if name == "rematch" else None
            if may_change and entered.text.lower() == "new map":
                return Do.CHANGED_REMATCH
            if is_answer(entered.text):
                try:
                    await questions.obey(*entered)
                except WarlogError as error:
                    say(str(error))
        return None
    finally:
        listeners.remove(tell)
