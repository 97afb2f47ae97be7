"""What ties a finished game to its rematch: who wants to play again, and who has gone."""

from warlog.protocol.plan import Plan
from warlog.rules.errors import Refusal
from warlog.rules.state import Seat
from warlog.server.game.table import Table
from warlog.server.job import Job
from warlog.server.storage.store import Hold


def plan_rematch(old: Table) -> tuple[Plan, tuple[Hold, ...]]:
    """The same table, with the people's seats open, and held for those who have not declined."""
    state = old.state
    seats = tuple(
        Seat(s.name, s.colour, bot=s.bot if s.player is None else None, team=s.team) for s in state.seats
    )
    people = [seat for seat in state.seats if seat.player is not None]
    holds = tuple(Hold(s.name, s.colour) for s in people if old.plays_again.get(s.name) is not False)
    return Plan(state.board, state.settings, seats), holds


def check_name_is_free(old: Table | None, name: str) -> None:
    """Someone who is still at the old table, and has not asked for the rematch, is not the one who joins."""
    for taken in _present(old):
        if old and taken.casefold() == name.casefold() and taken not in old.plays_again:
            raise Refusal(
                "game_full", f"{taken}'s seat is held for the {taken} who is still at the last game."
            )


def open_unwanted_seats(new: Table, old: Table | None, now: float) -> None:
    """After a restart, nobody's absence counts until someone is back in the lobby."""
    names = new.holds.by_seat(new.state).values()
    gone = [name for name in names if old and old.plays_again.get(name) is False]
    gone += new.holds.lapsed(new.state, _present(old) if new.audience.has_come else names, now)
    if gone and not new.pipeline.is_busy:
        new.pipeline.enqueue(Job(None, lambda _: None, holds=new.holds.ending(gone)))


def _present(table: Table | None) -> list[str]:
    return [table.state.name_of(seat) for seat in table.audience.seated] if table else []
