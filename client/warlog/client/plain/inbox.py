"""Typed lines, each with what was on the screen when it was entered."""

import asyncio

from attrs import frozen

from warlog.client.plain.teller import Teller
from warlog.client.presentation.text import typed
from warlog.rules.errors import InputError


@frozen
class Entered:
    text: str
    turn: int
    covered: bool
    asked: bool  # about a rewind


class Inbox:
    """A script is written ahead of the game on purpose. A person's line is for the moment it was typed in."""

    def __init__(self, teller: Teller) -> None:
        self._teller, self._keyboard = teller, teller.keyboard
        self._lines: asyncio.Queue[Entered | None] = asyncio.Queue()

    async def fill(self) -> None:
        """Notes a person's lines as they come, even while an earlier one waits for the server."""
        while self._keyboard.is_person and (text := await self._keyboard.line()) is not None:
            self._lines.put_nowait(self._noted(text))
        self._lines.put_nowait(None)

    async def take(self) -> Entered | None:
        if self._keyboard.is_person:
            return await self._lines.get()
        return None if (text := await self._keyboard.line()) is None else self._noted(text)

    def _noted(self, text: str) -> Entered:
        state = self._teller.link.state
        return Entered(text, state.turns, self._teller.covered, bool(state.rewind_votes))

    def check_in_time(self, line: Entered) -> None:
        if not self._keyboard.is_person:
            return
        name, state = typed.command_name(line.text), self._teller.link.state
        if self._teller.covered and name not in ("say", "quit", "help"):
            holder = state.name_of(state.position.turn)
            raise InputError(
                f"That was not carried out. Pass the keyboard to {holder}, and press just Enter."
            )
        if typed.is_personal(line.text) and name != "auto" and line.turn != state.turns:
            raise InputError(f'"{line.text}" was typed in an earlier turn, so it was not carried out.')
        if name in ("yes", "no") and state.rewind_votes and not line.asked:
            raise InputError("That was typed before the question, so it is no answer.")
