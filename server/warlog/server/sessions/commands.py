"""What a connection asks of the game that it follows: commands, and the bots' pace."""

from attrs import evolve as replace

from warlog.protocol import limits, messages as m
from warlog.rules import commands as c
from warlog.rules.check import check_not_over
from warlog.rules.errors import Refusal
from warlog.rules.settings import OPTIONS
from warlog.server.game.audience import Follower
from warlog.server.game.journal import command_key
from warlog.server.game.submission import Submission
from warlog.server.game.table import Table
from warlog.server.sessions.members import Members
from warlog.server.sessions.peer import Peer
from warlog.server.sessions.seating import check_talk_rate


def submit(peer: Peer, request: m.Submit, members: Members) -> None:
    """The seat comes from the connection, never from the message."""
    (table, follower), command = peer.followed(), request.command
    if peer.waiting_commands >= limits.MAX_WAITING_COMMANDS:
        raise Refusal("too_many_waiting", f"At most {limits.MAX_WAITING_COMMANDS} commands may wait at once.")
    player = follower.player if isinstance(command, c.SeatCommand) else None
    is_move = isinstance(command, c.Move)
    is_new = is_move or command_key(player, command, request.id) not in table.journal.answered
    if isinstance(command, c.SeatCommand) and player is None:
        raise Refusal("no_seat", "Only a player with a seat can do that.")
    if isinstance(command, c.HostCommand) and is_new:  # a repeat may come after the powers have gone
        _check_powers(table, follower, command)
    if isinstance(command, c.SpectatorSay):
        if follower.player is not None:
            raise Refusal("not_spectator", "Players cannot talk in the spectators' channel.")
        command = replace(command, name=members.name_for(peer, command.name))
    if is_new and not is_move:
        check_talk_rate(table, peer)
    if is_new and not isinstance(command, c.Pause):  # any other command ends an unattended pause by itself
        follower.active_at = table.state.seq

    def answer(result: int | Refusal) -> None:
        peer.waiting_commands -= 1
        if isinstance(result, Refusal):
            peer.send(m.Refused(request.id, result.code, result.message))
        else:
            peer.send(m.Committed(request.id, result))

    peer.waiting_commands += 1
    table.commands.submit(Submission(command, player, request.id, request.seen), answer)


def _check_powers(table: Table, follower: Follower, command: c.HostCommand) -> None:
    is_return = command == c.Pause(False) and table.state.is_unattended and follower.seat is not None
    if not is_return:
        table.host.check(follower)
    if isinstance(command, c.Abandon):
        table.host.check_may_abandon(follower)


def set_pace(peer: Peer, request: m.Hurry | m.SetPace) -> None:
    table, follower = peer.followed()
    state, bots = table.state, table.referee.bots
    check_not_over(state)
    people = {seat for seat in state.active_seats() if not state.seats[seat].bot}
    is_alone = follower.seat is not None and state.turns and people <= {follower.seat}
    if not (table.host.is_held_by(follower) or is_alone):
        raise Refusal("not_host", "Only the host, or the only person in the game, sets the bots' pace.")
    if isinstance(request, m.Hurry):
        bots.hurried = True
    elif fault := OPTIONS["bot_delay_ms"].fault(request.delay_ms):
        raise Refusal("bad_settings", fault)
    else:
        bots.delay_ms, bots.hurried = request.delay_ms, False
    table.commands.wake()
