"""Deciding a command needs nothing but the log's head, so a slow one can be decided on another thread."""

from warlog.log.record import Head
from warlog.rules import commands as c
from warlog.rules.dice import dice_for
from warlog.rules.stages import first_stage
from warlog.rules.state import State
from warlog.server.game.journal import Entry

_SMALL_BATTLE = 30  # a battle in which either side has no more armies than this is soon over
_WholeMapCommand = c.Configure | c.Start | c.TimeOut


def is_slow(state: State, command: c.Command) -> bool:
    """Whether its work grows with the armies, or with the whole map."""
    if isinstance(command, c.Blitz):
        ends, position = (command.source, command.target), state.position
        return all(end < len(position.armies) and position.armies_on(end) > _SMALL_BATTLE for end in ends)
    return isinstance(command, _WholeMapCommand)


def decide_entry(head: Head, seat: int | None, command: c.Command, command_id: str, time: int) -> Entry:
    """For a huge blitz, this gives only its first stage."""
    state = head.state
    if isinstance(command, c.Blitz) and state and seat is not None and is_slow(state, command):
        command = first_stage(state, seat, command, dice_for(state, head.secret))
    return Entry.of(state, *head.append(seat, command, command_id, time))
