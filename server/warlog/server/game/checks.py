"""What the server checks before it asks the rules: all that depends on more than the game's state."""

from warlog.rules import commands as c
from warlog.rules.check import check_turn
from warlog.rules.errors import Refusal
from warlog.server.game.audience import Audience
from warlog.server.game.host import HostRole
from warlog.server.game.journal import Journal, command_key
from warlog.server.game.submission import Submission
from warlog.server.game.tokens import Tokens


class CommandChecks:
    def __init__(self, journal: Journal, tokens: Tokens, audience: Audience, host: HostRole) -> None:
        self._journal, self._tokens, self._audience, self._host = journal, tokens, audience, host

    def first_answer(self, submission: Submission) -> int | None:
        """The earlier answer to a repeat. Call it before `check`, which would refuse a repeat as stale."""
        state, command = self._journal.state, submission.command
        if isinstance(command, c.Join | c.RequestSeat) and command.person is not None:
            asking = (request.player for request in state.seat_requests if request.person == command.person)
            if (asker := next(asking, None)) and isinstance(command, c.Join):
                raise _still_asking()
            return state.player_of(command.person) or asker
        if submission.token and (player := self._tokens.player_with(submission.token)) is not None:
            if state.seat_of(player) is None and not isinstance(command, c.RequestSeat):
                if any(request.player == player for request in state.seat_requests):
                    raise _still_asking()
                raise Refusal("removed", "That seat is no longer yours. Join again to ask for another.")
            return player
        return self._journal.answered.get(command_key(submission.player, command, submission.id))

    def check(self, submission: Submission) -> None:
        state, command = self._journal.state, submission.command
        # The server's own commands have no id and need no room, but a client can cause these two at will.
        if submission.id or isinstance(command, c.RequestSeat | c.MoveSeat):
            self._journal.check_room(command)
        if isinstance(command, c.HandToBot) and command.seat in self._audience.seated:
            raise Refusal("seat_present", f"{state.name_of(command.seat)} is connected and keeps the seat.")
        if isinstance(command, c.TakeHost):
            self._host.check_may_take(command.standing_in)
        if isinstance(command, c.Move):
            if state.settings.has_fog and (mover := submission.seat_in(state)) is not None:
                check_turn(state, mover)  # first, or "stale" would show which records were hidden moves
            if submission.seen is not None and not state.moved_at <= submission.seen <= state.seq:
                raise Refusal("stale", "The board changed before that arrived. Look again and repeat it.")


def _still_asking() -> Refusal:
    return Refusal("seat_requested", "The host has yet to answer your request for a seat.")
