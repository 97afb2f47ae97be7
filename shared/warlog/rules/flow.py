"""Whose turn comes next, and when the game stops."""

from warlog.rules import events as e
from warlog.rules.decision import Decision
from warlog.rules.goals import income_of, leader, victory
from warlog.rules.settings import Mode
from warlog.rules.state import Ending, Outcome, Phase, Stage, known
from warlog.rules.teams import heir_of

SETUP_BATCH = 5


def pass_turn(d: Decision) -> None:
    """Start the next turn, moving on to the next part of the game where this one is done."""
    order, phase = d.position.order, d.position.phase
    later = [seat for seat in order[order.index(d.position.turn) + 1 :] if d.state.is_active(seat)]
    if phase in (Phase.CLAIM, Phase.DEPLOY):
        continue_setup(d, later + d.state.active_seats())
    elif phase is Phase.CAPITAL and later:
        d.emit(e.TurnStarted(later[0], 0, Phase.CAPITAL, 0))
    elif phase is Phase.CAPITAL:
        _reveal_capitals(d)
        _start_turn(d, d.state.active_seats()[0], 1)
    elif later:
        _start_turn(d, later[0], d.position.round)
    elif d.position.round == d.state.final_round:
        _pass_on_land(d)
        end_game(d, leader(d.state), Ending.ROUND_LIMIT)
    else:
        _start_turn(d, d.state.active_seats()[0], d.position.round + 1)


def continue_setup(d: Decision, queue: list[int]) -> None:
    """Give the turn to the first in the queue who has setting up to do."""
    reserves = d.position.reserves
    if d.position.nobody in d.position.owners:
        d.emit(e.TurnStarted(queue[0], 0, Phase.CLAIM, 0))
    elif placing := [seat for seat in queue if reserves[seat]]:
        d.emit(e.TurnStarted(placing[0], 0, Phase.DEPLOY, min(SETUP_BATCH, known(reserves[placing[0]]))))
    elif d.state.settings.mode is Mode.CAPITAL:
        d.emit(e.TurnStarted(d.state.active_seats()[0], 0, Phase.CAPITAL, 0))
    else:
        _start_turn(d, d.state.active_seats()[0], 1)


def _reveal_capitals(d: Decision) -> None:
    capitals = d.position.capitals
    chosen = set(capitals) - {None}
    retired = tuple(index for index, card in enumerate(d.state.board.cards) if card.territory in chosen)
    d.emit(e.CapitalsRevealed(capitals, retired))


def _pass_on_land(d: Decision) -> None:
    """Only between turns, where no undo or rewind can cross it and no plan is half carried out."""
    for seat in d.position.order:
        if (heir := heir_of(d.state, seat)) is not None:
            d.emit(e.Inherited(seat, heir, d.position.hands[seat]))


def _start_turn(d: Decision, seat: int, round_: int) -> None:
    _pass_on_land(d)
    armies = known(income_of(d.state, seat))
    d.emit(
        e.TurnStarted(seat, round_, Phase.REINFORCE, armies), e.ArmiesGranted(seat, armies, e.Grant.INCOME)
    )


def end_if_won(d: Decision) -> None:
    if d.state.stage is Stage.PLAYING and (won := victory(d.state)):
        end_game(d, *won)


def end_game(d: Decision, winner: int | None, ending: Ending) -> None:
    if d.state.stage is Stage.PLAYING:
        fill_conquest(d)
    d.emit(e.GameEnded(Outcome(winner, ending, d.dice.reveal(), d.position.missions)))


def fill_conquest(d: Decision) -> None:
    """Move in for a player who will not get to, so that no territory is left empty."""
    if conquest := d.position.conquest:
        moved = e.MovedIn(d.position.turn, conquest.source, conquest.target, conquest.least)
        d.emit(moved, e.PhaseChanged(Phase.ATTACK))
