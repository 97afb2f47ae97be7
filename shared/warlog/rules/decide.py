"""Turns a command into the events it causes, or refuses it. The same inputs give the same answer."""

from warlog.rules import commands as c
from warlog.rules.check import check_move, check_not_over
from warlog.rules.decision import Decision
from warlog.rules.dice import Dice
from warlog.rules.errors import Refusal
from warlog.rules.events import Event, GameCreated
from warlog.rules.lobby import LobbyCommand, create, decide_lobby_command
from warlog.rules.moves import make_move
from warlog.rules.state import State
from warlog.rules.table_commands import PlayerCommand, decide_player_command, decide_table_command
from warlog.rules.vetting import vet

# Stored in every record. New rules go behind options, so that the same inputs keep giving the same events.
RULES_REVISION = 1


def decide(state: State | None, seat: int | None, command: c.Command, dice: Dice) -> tuple[Event, ...]:
    """`seat` is who gives the command: None for the host and for the server itself."""
    if isinstance(command, c.Create):
        if state is not None:
            raise Refusal("already_created", "The game exists already.")
        return (_sound(create(command)),)
    if state is None:
        raise Refusal("unknown_game", "The game has not been created.")
    check_not_over(state)
    seated = seat is not None and 0 <= seat < len(state.seats) and not state.seats[seat].is_open
    if isinstance(command, c.SeatCommand):
        if not seated:
            raise Refusal("no_seat", "Only a player with a seat can do that.")
    elif seat is not None:
        raise Refusal("not_host", "Only the host can do that.")

    decision = Decision(state, dice)
    if isinstance(command, c.Move):
        assert seat is not None
        check_move(state, seat, command)
        make_move(decision, command)
    elif isinstance(command, LobbyCommand):
        decide_lobby_command(decision, seat, command)
    elif isinstance(command, PlayerCommand):
        assert seat is not None
        decide_player_command(decision, seat, command)
    else:
        decide_table_command(decision, command)
    return tuple(decision.events)


def _sound(created: GameCreated) -> GameCreated:
    """Never write a first record that readers would turn down, or a fork that cannot be played."""
    try:
        vet(None, created)
    except ValueError as error:
        raise Refusal("bad_game", f"That game cannot be created: {error}.") from error
    if created.position and any(None in hand for hand in created.position.hands):
        raise Refusal("bad_game", "That game cannot be created: some of its cards are face down.")
    if created.position and created.position.is_fogged:
        raise Refusal("bad_game", "That game cannot be created: some of its land is hidden.")
    return created
