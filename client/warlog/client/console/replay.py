"""`warlog replay`: opens a log that may be live or damaged, and prints a position as JSON."""

from attrs import frozen

from warlog.client.console.printing import print_json
from warlog.log.chain import Log
from warlog.log.timeline import Folding, History, seen_by
from warlog.rules.errors import InputError
from warlog.rules.state import State

FIRST_RECORDS = 1_000  # more than most games have


@frozen
class OpenedReplay:
    log: Log
    timeline: History
    rest: Folding  # folds the records that are not yet in the timeline
    damage: str  # a sentence, or empty


def open_replay(log: Log, typed_name: str, *, live: bool, whole: bool) -> OpenedReplay:
    """Unless `whole`, only the start of a long game is folded, so that the screen can open at once."""
    folding = Folding(log)
    folding.fold(FIRST_RECORDS)
    if whole or live or not folding.timeline.turn_starts:
        folding.fold()
    log = folding.log
    if not log.records:
        raise InputError(f"{typed_name} has no record that can be read. `warlog audit` says why.")
    damage = ""
    if log.fault or not (live or log.finished):
        reason = log.fault.reason if log.fault else "the log stops before the game ends"
        damage = f"Only the records before {len(log.records)} can be shown: {reason}."
    return OpenedReplay(log, seen_by(log, None) if live else folding.timeline, folding, damage)


def print_position(state: State) -> None:
    position, winner = state.position, state.outcome.winner if state.outcome else None
    territories = {
        territory.name: {
            "owner": None if owner is None or owner == state.position.nobody else state.name_of(owner),
            "armies": armies,
        }
        for territory, owner, armies in zip(
            state.board.territories, position.owners, position.armies, strict=True
        )
    }
    print_json(
        {
            "seq": state.seq,
            "winner": None if winner is None else state.name_of(winner),
            "winners": [state.name_of(seat) for seat in state.winners],
            "territories": territories,
        }
    )
