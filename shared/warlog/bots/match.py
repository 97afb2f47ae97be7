"""One game between bots, by the real rules and without sockets."""

import hashlib
import operator
import reprlib
from collections.abc import Sequence
from random import Random
from typing import Any

from attrs import astuple, frozen

from warlog.bots.api import Bot, View
from warlog.bots.roster import describe_error
from warlog.log.record import Head, Sealed
from warlog.rules import commands as c
from warlog.rules.board import Board
from warlog.rules.decide import decide
from warlog.rules.dice import CommittedDice, commit, secret_from_seed
from warlog.rules.errors import Refusal, WarlogError
from warlog.rules.fold import apply
from warlog.rules.lobby import MAX_NAME
from warlog.rules.settings import Settings
from warlog.rules.stages import first_stage
from warlog.rules.state import Seat, State
from warlog.rules.text import clean

ROUND_CAP = 500  # a game with no round limit of its own is abandoned after this many
MOST_REPEATABLE_MOVES = 2_000  # in one turn


class Foul(WarlogError):
    """A bot did what forfeits a game. The text follows its name in a sentence: "raised KeyError: 3"."""


@frozen
class Forfeit:
    seat: int
    round: int
    reason: str


@frozen
class MatchResult:
    state: State
    records: list[Sealed]  # empty unless they were asked for
    forfeits: list[Forfeit]

    @property
    def winner(self) -> int | None:
        return self.state.outcome.winner if self.state.outcome else None


def derive_seed(*parts: object) -> int:
    """A seed that does not reveal its parts, and fits in a record."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:6])


def ask(bot: Bot, view: View) -> c.Move:
    """The bot's move with its numbers as plain ints, or a `Foul`. The rules check whether it is legal."""
    try:
        answer: Any = bot.choose(view)
    except (Foul, KeyboardInterrupt):
        raise
    except BaseException as error:
        raise Foul(f"raised {describe_error(error)}") from error
    if type(answer) not in c.Move.__args__:
        raise Foul(f"returned {clean(reprlib.repr(answer))}, which is not a move")
    try:
        if isinstance(answer, c.Trade):
            return c.Trade(tuple(map(_plain_number, answer.cards)))
        move: c.Move = type(answer)(*map(_plain_number, astuple(answer, recurse=False)))
    except (TypeError, OverflowError) as error:
        raise Foul(
            f"returned a bad {type(answer).__name__}: a move takes whole numbers, and {error}"
        ) from error
    return move


def _plain_number(number: Any) -> int:
    whole = int(operator.index(number))
    if whole.bit_length() > 62:
        raise OverflowError("this one is too large")
    return whole


def play_match(
    board: Board,
    settings: Settings,
    bots: Sequence[Bot],
    seed: int,
    *,
    record: bool = False,
    names: Sequence[str] = (),
    round_cap: int = ROUND_CAP,
) -> MatchResult:
    """Play to the end, `bots[n]` in seat n. A bot that fouls resigns, and the others play on."""
    game = _Game(seed, record)
    seats = tuple(Seat("", colour) for colour in range(len(bots)))
    names = names or [type(bot).__name__ for bot in bots]
    game_id = f"{derive_seed('game_id', seed, board.name, settings, *names):012x}"
    game.submit(None, c.Create(game_id, board, settings, seats, commit(game.secret), seed=seed))
    for name in names:
        game.submit(None, c.Join(clean(clean(name)[:MAX_NAME]) or "Bot", b""))
    state = game.submit(None, c.Start())

    rngs = [Random(derive_seed("bot", seed, seat)) for seat in range(len(bots))]
    forfeits: list[Forfeit] = []
    while (seat := state.to_move()) is not None:
        if state.position.round > (settings.max_rounds or round_cap):
            state = game.submit(None, c.Abandon())
            break
        try:
            state = _play_turn(game, state, bots[seat], seat, rngs[seat])
        except Foul as foul:
            forfeits.append(Forfeit(seat, state.position.round, str(foul)))
            state = game.submit(seat, c.Resign())
    return MatchResult(state, game.records, forfeits)


class _Game:
    """Applies commands, and writes their records only if `record` is set."""

    def __init__(self, seed: int, record: bool) -> None:
        self.secret = secret_from_seed(seed)
        self.records: list[Sealed] = []
        self._head = Head(self.secret) if record else None
        self._dice = CommittedDice(self.secret, ())
        self._state: State | None = None

    def play(self, state: State, seat: int, move: c.Move) -> State:
        """A huge battle is recorded in stages, as on a server."""
        while self._head and isinstance(move, c.Blitz):
            if (stage := first_stage(state, seat, move, self._dice)) == move:
                break
            state = self.submit(seat, stage)
        return self.submit(seat, move)

    def submit(self, seat: int | None, command: c.Command) -> State:
        if self._head is None:
            self._state = apply(self._state, decide(self._state, seat, command, self._dice))
            return self._state
        # No clock, so that the same seed gives the same bytes.
        sealed, self._head = self._head.append(seat, command, f"match-{len(self.records)}", time=0)
        self.records.append(sealed)
        assert self._head.state is not None
        return self._head.state


def _play_turn(game: _Game, state: State, bot: Bot, seat: int, rng: Random) -> State:
    turn, repeatable = state.turns, 0
    while state.turns == turn and state.outcome is None:
        move = ask(bot, View(state, seat, rng))
        repeatable += isinstance(move, c.RepeatableMove)
        if repeatable > MOST_REPEATABLE_MOVES:
            raise Foul(f"undid or fortified {MOST_REPEATABLE_MOVES:,} times without ending its turn")
        try:
            state = game.play(state, seat, move)
        except Refusal as refusal:
            raise Foul(f"made an illegal move, {move}: {refusal.message.rstrip('.')}") from refusal
    return state
