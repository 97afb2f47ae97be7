"""A game as it appears in a list. It holds nothing secret."""

import re

from attrs import frozen

from warlog.log.decoder import MAX_TIME
from warlog.rules.board import MAX_LABEL
from warlog.rules.lobby import MAX_NAME
from warlog.rules.settings import Mode
from warlog.rules.state import MAX_SEATS, Ending, Stage, State

_GAME_ID = re.compile(r"[a-z0-9][a-z0-9-]{0,63}")


def is_game_id(text: str) -> bool:
    """Clients name files after game ids, so they take no other shape from a server."""
    return _GAME_ID.fullmatch(text) is not None


@frozen
class Summary:
    game: str
    stage: Stage
    map: str
    mode: Mode
    players: tuple[str, ...]
    open_seats: int
    round: int
    winner: str | None
    ending: Ending | None
    updated: int  # milliseconds since 1970, UTC
    commitment: bytes
    host_present: bool = False
    damaged: bool = False
    winning_team: tuple[str, ...] = ()
    is_fork: bool = False
    is_private: bool = False
    held_seats: int = 0  # how many of the open seats
    away: tuple[str, ...] = ()  # people with a seat, taken or held, who are not connected; those out are last

    @property
    def winners(self) -> tuple[str, ...]:
        return self.winning_team or ((self.winner,) if self.winner else ())

    @property
    def is_sound(self) -> bool:
        """Whether a true server could have sent it."""
        return (
            is_game_id(self.game)
            and self.updated <= MAX_TIME
            and len(self.map) <= MAX_LABEL
            and len(self.players) + self.open_seats <= MAX_SEATS
            and all(len(name) <= MAX_NAME for name in (*self.players, *self.away, self.winner or ""))
            and len(self.away) <= MAX_SEATS
            and set(self.winning_team) <= set(self.players)
            and len(self.winning_team) <= MAX_SEATS
            and (self.stage is Stage.OVER) == (self.ending is not None)
        )


def summarize(state: State, updated: int) -> Summary:
    outcome = state.outcome
    return Summary(
        game=state.game,
        stage=state.stage,
        map=state.board.name,
        mode=state.settings.mode,
        players=tuple(seat.name for seat in state.seats if not seat.is_open),
        open_seats=sum(seat.is_open for seat in state.seats) if state.stage is Stage.LOBBY else 0,
        round=state.position.round,
        winner=state.name_of(outcome.winner) if outcome and outcome.winner is not None else None,
        ending=outcome.ending if outcome else None,
        updated=updated,
        commitment=state.commitment,
        winning_team=tuple(map(state.name_of, state.winners)) if state.settings.teams else (),
        is_fork=state.parent is not None,
        is_private=state.is_private,
        held_seats=len(state.held_seats),
    )
