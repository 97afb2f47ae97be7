"""A command on its way into a game's log, with what the server knows of its sender."""

from attrs import frozen

from warlog.rules.commands import Command, MoveSeat
from warlog.rules.state import State


@frozen
class Submission:
    command: Command
    player: int | None = None  # None for the host, a spectator, a bot and the server itself
    id: str = ""  # chosen by the sender, so that a repeat counts once
    seen: int | None = None  # the last record that the sender knew of
    token: bytes | None = None  # the hash of a new token, for whoever this command seats
    bot_seat: int | None = None

    def seat_in(self, state: State) -> int | None:
        return state.seat_of(self.player) if self.bot_seat is None else self.bot_seat

    def new_token(self, seq: int) -> tuple[int, bytes] | None:
        """The player and token to store, if this becomes record `seq`. A new player gets that number."""
        if self.token is None:
            return None
        return self.command.player if isinstance(self.command, MoveSeat) else seq, self.token
