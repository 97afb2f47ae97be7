"""Plays or watches one game in plain text, from the lobby to the audit and the rematch."""

from warlog.client.joining.game import JoinedGame, exit_status, verdict_text
from warlog.client.plain.front_end import PlainFrontEnd
from warlog.client.plain.inviting import invite
from warlog.client.plain.keyboard import Keyboard
from warlog.client.plain.streams import say
from warlog.client.presentation.text import typed
from warlog.client.presentation.text.narration import seat_kept_text
from warlog.client.presentation.text.standings import tonights_score


async def play(joined: JoinedGame, keyboard: Keyboard | None = None) -> int:
    """Returns the exit status: 1 if the game ended without an audit that passed."""
    keyboard = keyboard or Keyboard()
    joined.on_warning(lambda text: say(f"Warning: {text}"))
    say(f'Game {joined.game}. Type "help" for the commands.')
    invite(joined)
    await PlainFrontEnd(joined, keyboard).run()
    if not joined.link.is_over:
        if joined.link.seat is not None:
            say(seat_kept_text(joined.game, joined.can_resume))
        return 0
    verdict = await joined.verdict
    say(verdict_text(verdict))
    if not exit_status(verdict):
        say(f"`warlog review {joined.game}` says where it was won and lost.")
    if keyboard.is_person and joined.link.seat is not None and await _wants_rematch(keyboard):
        async with await joined.rematch() as again:
            say(await tonights_score(again.link))
            return await play(again, keyboard)
    return exit_status(verdict)


async def _wants_rematch(keyboard: Keyboard) -> bool:
    """It asks again after any other line, which may have been begun during the game."""
    while True:
        say("Type rematch to play again, or press Enter to leave.")
        entered = await keyboard.line()
        if entered is None or not entered.text:
            return False
        if (name := typed.command_name(entered.text)) in ("rematch", "quit"):
            return name == "rematch"
