"""One thing for a game to commit, and who waits for the answer."""

from collections.abc import Callable

from attrs import define

from warlog.log.features import Features
from warlog.rules.commands import Command
from warlog.rules.errors import Refusal
from warlog.rules.state import State
from warlog.server.storage.store import Hold

OnResult = Callable[[int | Refusal], None]


def _must_succeed(result: int | Refusal) -> None:
    """The server would ask again for ever, so a refusal of its own command stops the game."""
    if isinstance(result, Refusal):
        raise result


@define
class Job:
    """A command, a player's new token, or (for a join) both. With neither, it writes no record."""

    command: Command | None
    answer: OnResult = _must_succeed
    player: int | None = None
    command_id: str = ""
    seen: int | None = None  # the last record that the sender knew of
    token: bytes | None = None
    bot_seat: int | None = None
    features: Features | None = None  # those that the sender's client has; None for the server's own
    holds: tuple[Hold, ...] = ()  # those that it ends
    is_in_time: bool = False  # whether it is a move that came before the clock ran out
    last_stage: int | None = None  # the record up to which its battle has been fought

    def refuse(self, refusal: Refusal) -> None:
        """A battle that is stopped half-way has still happened."""
        self.answer(refusal if self.last_stage is None else self.last_stage)

    def seat_in(self, state: State) -> int | None:
        return state.seat_of(self.player) if self.bot_seat is None else self.bot_seat

    def new_token(self, after: State) -> tuple[int, bytes] | None:
        """With its player. One who has just joined is known by the number of that record."""
        return (self.player or after.seq, self.token) if self.token else None

    def new_client(self, after: State) -> tuple[int, Features] | None:
        """A player's features are noted with their token, or by a job that does nothing else."""
        if self.features is None or ((self.command or self.holds) and not self.token):
            return None
        return self.player or after.seq, self.features
