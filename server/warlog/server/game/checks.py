"""What the server checks before it asks the rules: all that depends on more than the game's state."""

from warlog.log.features import Features
from warlog.protocol.messages import DeclineRematch
from warlog.rules import commands as c
from warlog.rules.check import check_turn
from warlog.rules.errors import Refusal
from warlog.server.game.audience import Audience
from warlog.server.game.journal import Entry, Journal, command_key
from warlog.server.game.tokens import Tokens
from warlog.server.holds import Holds
from warlog.server.job import Job
from warlog.server.versions import check_can_read, check_seats_can_read


class Gate:
    def __init__(self, journal: Journal, tokens: Tokens, holds: Holds, audience: Audience) -> None:
        self._journal, self._tokens, self._holds, self._audience = journal, tokens, holds, audience

    def answered_before(self, job: Job) -> int | None:
        """A repeat is recognised before staleness is judged: its own success is what made it stale."""
        state = self._journal.state
        if job.token and (player := self._tokens.player_with(job.token)) is not None:
            if state.seat_of(player) is None and not isinstance(job.command, c.RequestSeat):
                if any(request.player == player for request in state.seat_requests):
                    raise Refusal("seat_requested", "The host has yet to answer your request for a seat.")
                raise Refusal("removed", "That seat is no longer yours. Join again to ask for another.")
            return player
        if job.command is None:
            return None
        if isinstance(job.command, c.ClearSeat) and self._holds.was_ended_by(job.command_id):
            return state.seq
        return self._journal.done.get(command_key(job.player, job.command, job.command_id))

    def admit(self, job: Job) -> None:
        """Refuse the job, or note the holds that it ends."""
        state = self._journal.state
        if job.command and job.command_id:  # the server's own commands have none, and always find room
            self._journal.check_room(job.command)
        match job.command:
            case c.Join(name):
                self._holds.check_join(state, name)
                job.holds = self._holds.ending([name])
            case c.ClearSeat(seat) if held_for := self._holds.by_seat(state).get(seat):
                job.command, job.holds = None, self._holds.ending([held_for], job.command_id)
            case c.Configure() if DeclineRematch.tag not in (job.features or ()):
                # A 1.0 lobby shows no holds. A host who makes it another game gets what 1.0 gave: open seats.
                job.holds = self._holds.ending(self._holds.by_seat(state).values())
            case c.HandToBot(seat) if seat in self._audience.seated:
                raise Refusal("seat_present", f"{state.name_of(seat)} is connected and keeps the seat.")
        mover = job.seat_in(state) if isinstance(job.command, c.Move) else None
        if state.settings.has_fog and mover is not None:
            check_turn(state, mover)  # first, or "stale" would tell anyone which records were hidden moves
        is_behind = job.seen is not None and not state.moved_at <= job.seen <= state.seq
        if is_behind and isinstance(job.command, c.Move):
            raise Refusal("stale", "The board changed before that arrived. Look again and repeat it.")

    def check_versions(self, job: Job, entry: Entry | None) -> None:
        """The game may have become newer while the job waited, or would become so by it.

        So an older client's `configure` meets an option that it does not know only at its default.
        """
        if job.features is None:
            return
        so_far = self._journal.features
        check_can_read(job.features, so_far)
        if entry and (new := Features(entry.sealed.record.features) - so_far):
            check_can_read(job.features, new)
            check_seats_can_read(self._journal.state, self._tokens, self._audience.seated, new)

    def note_committed(self, job: Job, entry: Entry | None) -> None:
        """What the job has changed beside the log."""
        state = self._journal.state
        if token := job.new_token(state):
            self._tokens.give(*token)
            self._audience.unseat(token[0])
        if client := job.new_client(state):
            self._tokens.note_features(*client)
        if job.holds:
            self._holds.note(job.holds)
            self._audience.announce()
        if entry and entry.sealed.record.features:
            self._audience.dismiss_those_without(self._journal.features)
