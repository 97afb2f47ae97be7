"""Repeats the draws of a record from the revealed secret, without asking whether its move was legal."""

from collections.abc import Iterator
from itertools import count

from warlog.log.chain import Fault
from warlog.log.record import Record, salt_for
from warlog.rules import events as e
from warlog.rules.cards import deck
from warlog.rules.combat import FACES
from warlog.rules.dice import Purpose, commit, dice_for, secret_from_seed
from warlog.rules.evolve import evolve
from warlog.rules.setup import dealt_missions, dealt_territories, scattered, turn_order
from warlog.rules.state import State
from warlog.rules.vetting import vet

_Drawn = e.GameStarted | e.TerritoriesDealt | e.ArmiesScattered | e.MissionDealt | e.Attacked | e.CardDrawn


def secret_fault(created: e.GameCreated, secret: bytes, revealed_at: int) -> Fault | None:
    if created.seed is not None and commit(secret_from_seed(created.seed)) != created.commitment:
        return Fault(0, "the secret that it commits to does not come from its seed")
    if commit(secret) != created.commitment:
        return Fault(revealed_at, "the secret that it reveals is not the one that the game was committed to")
    return None


def chance_fault(before: State | None, record: Record, secret: bytes) -> str | None:
    """What in this record did not come from the secret and the nonces."""
    if record.salt != salt_for(secret, record.seq):
        return "its salt does not come from the game's secret"
    scatter_counter = count()
    for state, event in _draws(before, record):
        if fault := _draw_fault(state, event, secret, scatter_counter):
            return fault
    return None


def _draws(state: State | None, record: Record) -> Iterator[tuple[State, _Drawn]]:
    """Each event of chance with the state before it, as far as the record makes sense."""
    left = sum(isinstance(event, _Drawn) for event in record.events)
    for event in record.events:
        if not left:
            return
        try:
            vet(state, event)
            if state and isinstance(event, _Drawn):
                left -= 1
                yield state, event
            state = evolve(state, event) if left else state
        except ValueError:
            return  # the invariants report it


def _draw_fault(state: State, event: _Drawn, secret: bytes, scatter_counter: Iterator[int]) -> str | None:
    dice, position = dice_for(state, secret), state.position
    match event:
        case e.GameStarted(order):
            due = position.order if state.parent else tuple(turn_order(state, dice))
            return None if order == due else "the turn order is not the one that the dice give"
        case e.TerritoriesDealt(seat, territories):
            if territories != dealt_territories(state, dice).get(seat):
                return f"{state.name_of(seat)} is dealt other territories than the dice give"
        case e.ArmiesScattered(seat, territories):
            has_land = seat in position.owners
            if not has_land or territories != scattered(state, seat, len(territories), dice, scatter_counter):
                return f"{state.name_of(seat)}'s armies are not scattered as the dice give"
        case e.MissionDealt(seat, mission):
            if mission != dealt_missions(state, dice).get(seat):
                return f"{state.name_of(seat)} is dealt another mission than the dice give"
        case e.Attacked(rolls=rolls):
            faces = (face for roll in rolls for face in roll.attack + roll.defence)
            for counter, face in enumerate(faces, state.dice_rolled or 0):
                if face != (rolled := FACES[dice.draw(Purpose.ROLL, counter, len(FACES))]):
                    return f"a die shows {face} where the secret and the nonces give {rolled}"
        case e.CardDrawn(seat, card):
            cards = deck(state.board, position)
            if not cards or card != cards[dice.draw(Purpose.CARD, state.cards_drawn, len(cards))]:
                return f"{state.name_of(seat)} draws another card than the dice give"
    return None
