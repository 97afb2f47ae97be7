"""Whether an event from a stranger names only things that exist, so that `evolve` and screens can index.

This is not about legality: an attack across the world passes here, and fails when it is decided again.
"""

from collections.abc import Iterable
from typing import Any

from warlog.rules import events as e
from warlog.rules.board import MAX_LABEL, board_fault
from warlog.rules.combat import FACES, MAX_ATTACK_DICE, Roll
from warlog.rules.dice import MAX_NONCE_BYTES, MAX_SEED, SECRET_BYTES
from warlog.rules.evolve import evolve
from warlog.rules.invariants import MAX_COUNT, broken_invariants, is_possible_mission, shape_faults
from warlog.rules.latecomers import MAX_SEAT_REQUESTS, seats_on_offer
from warlog.rules.lobby import MAX_NAME
from warlog.rules.settings import settings_fault
from warlog.rules.state import MAX_SEATS, NEUTRAL, Stage, State
from warlog.rules.table_commands import MAX_CHAT
from warlog.rules.teams import heir_of
from warlog.rules.text import is_clean

_FACES = frozenset(FACES)
_ForNeutralToo = e.ArmiesGranted | e.TerritoriesDealt | e.ArmiesScattered


def vet(state: State | None, event: e.Event) -> None:
    """Raise ValueError with a plain reason, unless the event can be booked."""
    if isinstance(event, e.GameCreated):
        _require(state is None, "a game is created only once")
        _vet_creation(event)
        return
    if state is None:
        raise ValueError("a log must begin by creating a game")
    _require(state.stage is not Stage.OVER, "something happens after the end of the game")
    if isinstance(event, e.LobbyEvent):
        _require(state.stage is Stage.LOBBY, "the table is rearranged after the game has started")
    elif not isinstance(event, e.AnyTimeEvent):
        _require(state.stage is Stage.PLAYING, "a move is made before the game has started")
    for name in event.__match_args__:
        if (value := getattr(event, name)) is not None:
            vet_field(state, "side" if name == "seat" and isinstance(event, _ForNeutralToo) else name, value)
    _vet_together(state, event)


def vet_field(state: State, name: str, value: Any) -> None:
    """A field's name says what it holds, in whichever event. A new name needs its line here."""
    many = value if isinstance(value, tuple) else (value,)
    match name:
        case "seat" | "by" | "heir" | "listener" | "defender" | "side":
            is_neutral = name in ("defender", "side") and value == NEUTRAL and len(state.seats) == 2
            _require(is_neutral or 0 <= value < len(state.seats), "an unknown seat is named")
        case "territory" | "territories" | "source" | "target" | "capitals":
            _within(many, len(state.board.territories), "an unknown territory is named")
        case "armies" | "floor" | "round" | "to_place" | "dice_rolled":
            _counts(value)
        case "phase" | "reason" | "level" | "ready" | "paused" | "one_die" | "agree":
            pass  # any value of their type will do
        case "person" | "by_own_choice" | "is_unattended" | "hints":
            pass
        case "rolls":
            _require(value, "an attack has no roll")
            for roll in value:
                _vet_roll(roll)
        case "conquest":
            vet_field(state, "territories", (value.source, value.target))
            _counts(value.least)
        case "card" | "cards" | "retired_cards":
            _within(many, len(state.board.cards), "an unknown card is named")
        case "mission":
            _require(is_possible_mission(state, value), "a mission is unknown")
        case "colour":
            _within(many, MAX_SEATS, "there is no such colour")
        case "team" | "teams":
            _within(many, state.settings.teams or 0, "there is no such team")
        case "lands":
            _require(
                state.position.is_fogged and len(many) <= len(state.board.territories), "there is no fog"
            )
            vet_field(state, "territories", tuple(land.territory for land in value))
            _within((land.owner for land in value), state.position.nobody + 1, "an unknown seat is named")
        case "position":
            _require(state.settings.has_fog and value.order == state.position.order, "there is no fog")
        case "asker":
            _require(
                any(request.player == value for request in state.seat_requests), "nobody asked for a seat"
            )
        case "name" | "agreed_by":
            _text(value, MAX_NAME, "a name")
        case "text":
            _text(value, MAX_CHAT, "a message")
        case "nonce":
            _require(len(value) <= MAX_NONCE_BYTES, "a nonce is too long")
        case "player":
            _require(value == state.seq + 1, "a player is not numbered by the record of joining")
        case "order":
            _require(sorted(value) == [*range(len(state.seats))], "the turn order does not match the seats")
        case "settings":
            _require(not settings_fault(value), "the game's options are out of range")
        case "board":
            _require(not (fault := board_fault(value)), f"the map cannot be played: {fault}")
        case "outcome":  # the invariants judge its winner and its missions
            _require(len(value.missions) == len(state.position.missions), "the missions do not fit the seats")
        case "to":
            pass  # `evolve` refuses a record that the game cannot return to
        case _:
            raise NotImplementedError(f"nothing vets a field called {name}")


def _vet_together(state: State, event: e.Event) -> None:
    """The few events whose fields must also fit one another, or the position."""
    p = state.position
    match event:
        case e.Attacked(source=source, target=target, attacker_losses=ours, defender_losses=theirs):
            attackers, defenders = p.armies[source], p.armies[target]
            if attackers is None or defenders is None:
                raise ValueError("a battle is seen without its armies")
            _require(ours < attackers and theirs <= defenders, "more armies fall than fought")
        case e.MovedIn(_, source, target) if not p.turn_is_hidden:
            ends = p.conquest and (p.conquest.source, p.conquest.target)
            _require(ends == (source, target), "armies move in where nothing was conquered")
        case e.TurnStarted(_, round_):
            _require(round_ - p.round in (0, 1), "a round is out of order")
        case e.CardsTraded(seat, cards):
            held = sum(card in p.hands[seat] for card in set(cards)) + p.hands[seat].count(None)
            _require(len(cards) == len(set(cards)) == 3 <= held, "a trade is not of three cards in hand")
        case e.Inherited(seat, heir) if heir != heir_of(state, seat):
            raise ValueError("land passes to someone who is not its heir")
        case e.Eliminated(seat, _, hand) | e.Inherited(seat, _, hand):
            _require(len(hand) == len(p.hands[seat]), "cards appear or vanish")
        case e.CapitalsRevealed(capitals):
            _require(len(capitals) == len(p.capitals), "the capitals do not fit the seats")
        case e.RewindAnswered(seat, agree):
            _require(not agree or seat not in state.rewind_votes, "a seat agrees to a rewind twice")
        case e.Surveyed():
            _require(not (fault := next(shape_faults(evolve(state, event)), "")), fault)
        case e.SeatRequested():
            _require(len(state.seat_requests) < MAX_SEAT_REQUESTS, "too many ask for a seat")
        case e.PauseChanged(paused, is_unattended):
            _require(paused or not is_unattended, "a game goes on with nobody there")
        case e.SeatTakenOver(seat):
            _require(seat in seats_on_offer(state), "a seat is taken that no bot plays")
        case e.LastRoundCalled(round_):
            _require(round_ == p.round + 1, "a round is out of order")
        case e.TeamsFormed(teams):
            _require(len(teams) == len(state.seats) and not state.parent, "the teams do not fit the seats")
        case e.Configured() | e.TeamChanged() | e.SeatAdded() | e.SeatRemoved():
            _require(not state.parent, "a fork changes its parent's options or seats")
            _require(len(state.seats) + isinstance(event, e.SeatAdded) <= MAX_SEATS, "there is no such seat")
        case e.GameStarted():
            _require(not any(seat.is_open for seat in state.seats), "the game starts with an open seat")


def _vet_creation(event: e.GameCreated) -> None:
    state = evolve(None, event)
    _text(event.game, MAX_LABEL, "the game's id")
    vet_field(state, "settings", event.settings)
    vet_field(state, "board", event.board)
    _require(len(event.commitment) == SECRET_BYTES, "the commitment is no SHA-256 hash")
    _require(0 <= (event.seed or 0) <= MAX_SEED, f"a seed is a number from 0 to {MAX_SEED}")
    _require((event.parent is None) == (event.position is None), "a fork needs a parent and a position")
    if event.parent and event.position:
        _text(event.parent.game, MAX_LABEL, "the parent's id")
        _require(event.position.order, "a fork starts from a game that has not started")
        if first := event.parent.first_try:
            _require(0 <= (first.worth or 0) <= 1000, "a win chance is out of range")
            _counts(first.round)
    for seat in event.seats:
        if seat.name or not seat.is_open:
            vet_field(state, "name", seat.name)
        vet_field(state, "nonce", seat.nonce)
    # Later events of the same record index into this state.
    if broken := broken_invariants(state):
        raise ValueError(broken[0])


def _vet_roll(roll: Roll) -> None:
    for dice, faces in ((roll.attack_dice, roll.attack), (roll.defence_dice, roll.defence)):
        _require(1 <= dice <= min(MAX_ATTACK_DICE, len(faces)), "a roll has too few or too many dice")
        _require(_FACES.issuperset(faces), "a die shows a face that it does not have")
    _counts(roll.attacker_losses, roll.defender_losses)


def _require(condition: object, reason: str) -> None:
    if not condition:
        raise ValueError(reason)


def _within(indexes: Iterable[int | None], size: int, reason: str) -> None:
    _require(all(index is None or 0 <= index < size for index in indexes), reason)


def _text(text: str, longest: int, what: str) -> None:
    _require(0 < len(text) <= longest and is_clean(text), f"{what} is empty, too long or not plain text")


def _counts(*numbers: int) -> None:
    _require(min(numbers) >= 0 and max(numbers) <= MAX_COUNT, "a number is out of all proportion")
