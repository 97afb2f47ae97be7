"""Gathers the whole report from a log."""

from collections import Counter
from collections.abc import Iterable

from attrs import frozen

from warlog.log.timeline import Entry
from warlog.projections.report.dice import DiceLedger, DiceTotal
from warlog.projections.report.fairness import Fairness
from warlog.projections.report.moments import Moment, key_moments, result_text
from warlog.projections.report.walk import walk
from warlog.rules import events as e
from warlog.rules.combat import FACES
from warlog.rules.errors import InputError
from warlog.rules.goals import income_of
from warlog.rules.state import MAX_OWNERS, Stage, State, known


@frozen
class RoundFigures:
    """One player at the end of a round."""

    territories: int
    armies: int
    income: int  # what their land is worth a turn, without cards
    dice: float  # the armies that the dice have given them so far


@frozen
class PlayerReport:
    seat: int
    name: str
    colour: int
    by_round: tuple[RoundFigures, ...]  # one for each of the report's rounds
    dice: DiceTotal
    fairness: Fairness  # of the dice that they threw
    team: int | None
    since: int  # the record from which the seat was theirs; 0 unless they took it over from a bot


@frozen
class Report:
    game: str
    map: str
    combat: str
    finished: bool
    winner: int | None
    winners: tuple[int, ...]
    result: str
    rounds: tuple[int, ...]  # 0 is the setup; the last may be cut short
    players: tuple[PlayerReport, ...]
    fairness: Fairness
    moments: tuple[Moment, ...]
    rewinds: int


def build_report(records: Iterable[Entry]) -> Report:
    """The log may be redacted or unfinished, but not fogged: a report needs the whole board."""
    records, ledger = list(records), DiceLedger()
    faces: list[Counter[int]] = [Counter() for _ in range(MAX_OWNERS)]
    history: dict[int, list[RoundFigures]] = {}
    state, rewinds = None, 0
    for before, events, state in walk(records):
        if state.position.is_fogged:
            raise InputError("A game under fog has its report when it is over, and the fog has lifted.")
        for event in events:
            if isinstance(event, e.Attacked):
                ledger.see(before, event)
                faces[event.seat].update(face for roll in event.rolls for face in roll.attack)
                faces[event.defender].update(face for roll in event.rolls for face in roll.defence)
            rewinds += isinstance(event, e.Rewound)
        # The first position of a round is the last of the one before.
        ended = state.position.round - 1
        if ended >= 0 and ended not in history and state.stage is not Stage.LOBBY:
            history[ended] = _round_figures(state, ledger)
    if state is None:
        raise ValueError("a log has at least one record")
    history[state.position.round] = _round_figures(state, ledger)

    rounds = sorted(history)
    players = tuple(
        PlayerReport(
            seat,
            player.name,
            player.colour,
            tuple(history[round_][seat] for round_ in rounds),
            ledger.total(seat),
            _fairness(faces[seat]),
            player.team,
            state.taken_over_at(player.player),
        )
        for seat, player in enumerate(state.seats)
        if not player.is_open
    )
    return Report(
        game=state.game,
        map=state.board.name,
        combat=state.settings.combat.value,
        finished=state.outcome is not None,
        winner=state.outcome.winner if state.outcome else None,
        winners=state.winners,
        result=result_text(state),
        rounds=tuple(rounds),
        players=players,
        fairness=_fairness(sum(faces, Counter())),
        moments=tuple(key_moments(records)),
        rewinds=rewinds,
    )


def _round_figures(state: State, ledger: DiceLedger) -> list[RoundFigures]:
    position = state.position

    def figures(seat: int) -> RoundFigures:
        land = position.owners.count(seat)
        earns = known(income_of(state, seat)) if land and state.is_active(seat) else 0
        return RoundFigures(land, position.army_total(seat).seen, earns, ledger.armies(seat))

    return [figures(seat) for seat in range(len(state.seats))]


def _fairness(faces: Counter[int]) -> Fairness:
    return Fairness(tuple(faces[face] for face in FACES))
