"""Whether an event from a stranger names only things that exist, so that `evolve` and screens can index.

This is not about legality: an attack across the world passes here, and fails when it is decided again.
"""

from collections.abc import Iterable
from typing import assert_never

from warlog.rules import events as e
from warlog.rules.board import MAX_LABEL, Board, board_fault
from warlog.rules.combat import FACES, MAX_ATTACK_DICE, Roll
from warlog.rules.dice import MAX_NONCE_BYTES, MAX_SEED, SECRET_BYTES
from warlog.rules.evolve import evolve
from warlog.rules.invariants import MAX_COUNT, broken_invariants, is_possible_mission
from warlog.rules.lobby import MAX_NAME
from warlog.rules.settings import Settings, settings_fault
from warlog.rules.state import MAX_SEATS, NEUTRAL, SIDES, Stage, State
from warlog.rules.table_commands import MAX_CHAT
from warlog.rules.text import is_clean

_LobbyEvent = (
    e.Configured
    | e.SeatAdded
    | e.SeatRemoved
    | e.PlayerJoined
    | e.BotSeated
    | e.SeatOpened
    | e.ReadyChanged
    | e.ColourChanged
    | e.GameStarted
)
_AnyTimeEvent = e.Said | e.SpectatorSaid | e.Withheld | e.GameEnded
_PlayEvent = (
    e.PositionEvent
    | e.PauseChanged
    | e.StandInChanged
    | e.DefenceChanged
    | e.Resigned
    | e.TimedOut
    | e.RewindAsked
    | e.RewindAnswered
    | e.Undone
    | e.Rewound
)
_FACES = frozenset(FACES)


def vet(state: State | None, event: e.Event) -> None:
    """Raise ValueError with a plain reason, unless the event can be booked."""
    if isinstance(event, e.GameCreated):
        _require(state is None, "a game is created only once")
        _vet_creation(event)
        # Later events of the same record index into this state.
        if broken := broken_invariants(evolve(None, event)):
            raise ValueError(broken[0])
        return
    if state is None:
        raise ValueError("a log must begin by creating a game")
    _require(state.stage is not Stage.OVER, "something happens after the end of the game")
    if isinstance(event, _PlayEvent):
        _require(state.stage is Stage.PLAYING, "a move is made before the game has started")
        _Names(state).in_play(event)
    elif isinstance(event, _LobbyEvent):
        _require(state.stage is Stage.LOBBY, "the table is rearranged after the game has started")
        _Names(state).in_lobby(event)
    else:
        _Names(state).at_any_time(event)


def _require(condition: object, reason: str) -> None:
    if not condition:
        raise ValueError(reason)


def _text(text: str, longest: int, what: str) -> None:
    _require(0 < len(text) <= longest and is_clean(text), f"{what} is empty, too long or not plain text")


def _counts(*numbers: int) -> None:
    _require(min(numbers) >= 0 and max(numbers) <= MAX_COUNT, "a number is out of all proportion")


def _options(settings: Settings, board: Board | None) -> None:
    _require(not settings_fault(settings), "the game's options are out of range")
    if board and (fault := board_fault(board)):
        raise ValueError(f"the map cannot be played: {fault}")


def _vet_creation(event: e.GameCreated) -> None:
    _text(event.game, MAX_LABEL, "the game's id")
    _options(event.settings, event.board)
    _require(len(event.commitment) == SECRET_BYTES, "the commitment is no SHA-256 hash")
    _require(0 <= (event.seed or 0) <= MAX_SEED, f"a seed is a number from 0 to {MAX_SEED}")
    _require((event.parent is None) == (event.position is None), "a fork needs a parent and a position")
    if event.parent and event.position:
        _text(event.parent.game, MAX_LABEL, "the parent's id")
        _require(event.position.order, "a fork starts from a game that has not started")
    for seat in event.seats:
        if seat.name or not seat.is_open:
            _text(seat.name, MAX_NAME, "a name")
        _require(len(seat.nonce) <= MAX_NONCE_BYTES, "a nonce is too long")


def _vet_roll(roll: Roll) -> None:
    for dice, faces in ((roll.attack_dice, roll.attack), (roll.defence_dice, roll.defence)):
        _require(1 <= dice <= min(MAX_ATTACK_DICE, len(faces)), "a roll has too few or too many dice")
        _require(_FACES.issuperset(faces), "a die shows a face that it does not have")
    _counts(roll.attacker_losses, roll.defender_losses)


class _Names:
    def __init__(self, state: State) -> None:
        self.state = state

    def seats(self, *seats: int) -> None:
        self.within(seats, len(self.state.seats), "an unknown seat is named")

    def side(self, seat: int) -> None:
        if seat != NEUTRAL or len(self.state.seats) != 2:
            self.seats(seat)

    def territories(self, *territories: int | None) -> None:
        self.within(territories, len(self.state.board.territories), "an unknown territory is named")

    def cards(self, *cards: int | None) -> None:
        self.within(cards, len(self.state.board.cards), "an unknown card is named")

    def within(self, indexes: Iterable[int | None], size: int, reason: str) -> None:
        for index in indexes:
            if index is not None and not 0 <= index < size:
                raise ValueError(reason)

    def at_any_time(self, event: _AnyTimeEvent) -> None:
        match event:
            case e.Said(seat, text):
                self.seats(seat)
                _text(text, MAX_CHAT, "a message")
            case e.SpectatorSaid(name, text):
                _text(name, MAX_NAME, "a name")
                _text(text, MAX_CHAT, "a message")
            case e.GameEnded(outcome):  # the invariants judge its winner and its missions
                _require(len(outcome.missions) == SIDES, "the missions do not fit the seats")
            case e.Withheld():
                pass
            case _:
                assert_never(event)

    def in_lobby(self, event: _LobbyEvent) -> None:
        if isinstance(event, e.Configured | e.SeatAdded | e.SeatRemoved):
            _require(not self.state.parent, "a fork changes its parent's options or seats")
        match event:
            case e.Configured(settings, board):
                _options(settings, board)
            case e.SeatAdded(colour):
                self.within([colour, len(self.state.seats)], MAX_SEATS, "there is no such seat or colour")
            case e.ColourChanged(seat, colour):
                self.seats(seat)
                self.within([colour], MAX_SEATS, "there is no such colour")
            case e.SeatRemoved(seat) | e.ReadyChanged(seat):
                self.seats(seat)
            case e.PlayerJoined(seat, name, player, nonce):
                self.seats(seat)
                _text(name, MAX_NAME, "a name")
                _require(player == self.state.seq + 1, "a player is not numbered by the record of joining")
                _require(len(nonce) <= MAX_NONCE_BYTES, "a nonce is too long")
            case e.BotSeated(seat, name) | e.SeatOpened(seat, name):
                self.seats(seat)
                _text(name, MAX_NAME, "a name")
            case e.GameStarted(order):
                seats = self.state.seats
                _require(sorted(order) == list(range(len(seats))), "the turn order does not match the seats")
                _require(not any(seat.is_open for seat in seats), "the game starts with an open seat")
            case _:
                assert_never(event)

    def in_play(self, event: _PlayEvent) -> None:
        match event:
            case e.PhaseChanged() | e.DeckRefilled() | e.PauseChanged():
                pass
            case e.Attacked(seat, defender, source, target, rolls, floor):
                self.seats(seat)
                self.side(defender)
                self.territories(source, target)
                _require(rolls, "an attack has no roll")
                _counts(floor or 0)
                for roll in rolls:
                    _vet_roll(roll)
                ours = sum(roll.attacker_losses for roll in rolls)
                theirs = sum(roll.defender_losses for roll in rolls)
                armies = self.state.position.armies
                _require(ours < armies[source] and theirs <= armies[target], "more armies fall than fought")
            case e.Conquered(seat, conquest):
                self.seats(seat)
                self.territories(conquest.source, conquest.target)
                _counts(conquest.least)
            case e.MovedIn(seat, source, target, moved):
                self.seats(seat)
                taken = self.state.position.conquest
                ends = taken and (taken.source, taken.target)
                _require(ends == (source, target), "armies move in where nothing was conquered")
                _counts(moved)
            case e.Fortified(seat, source, target, moved):
                self.seats(seat)
                self.territories(source, target)
                _counts(moved)
            case e.ArmiesPlaced(seat, territory, placed) | e.CardBonusPlaced(seat, territory, placed):
                self.seats(seat)
                self.territories(territory)
                _counts(placed)
            case e.TurnStarted(seat, round_, _, to_place):
                self.seats(seat)
                _counts(round_, to_place)
                _require(round_ - self.state.position.round in (0, 1), "a round is out of order")
            case e.ArmiesGranted(seat, granted):
                self.side(seat)
                _counts(granted)
            case e.CardDrawn(seat, card):
                self.seats(seat)
                self.cards(card)
            case e.CardsTraded(seat, cards, worth):
                self.seats(seat)
                self.cards(*cards)
                _counts(worth)
                hand = self.state.position.hands[seat]
                held = sum(card in hand for card in set(cards)) + hand.count(None)
                _require(len(cards) == len(set(cards)) == 3 <= held, "a trade is not of three cards in hand")
            case e.Eliminated(seat, by, captured):
                self.seats(seat, by)
                self.cards(*captured)
                _require(len(captured) == len(self.state.position.hands[seat]), "cards appear or vanish")
            case e.TerritoriesDealt(seat, territories) | e.ArmiesScattered(seat, territories):
                self.side(seat)
                self.territories(*territories)
            case e.TerritoryClaimed() | e.CapitalChosen():
                self.seats(event.seat)
                self.territories(event.territory)
            case e.CapitalsRevealed(capitals, retired):
                _require(len(capitals) == SIDES, "the capitals do not fit the seats")
                self.territories(*capitals)
                self.cards(*retired)
            case e.MissionDealt(seat, mission):
                self.seats(seat)
                _require(not mission or is_possible_mission(self.state, mission), "a mission is unknown")
            case e.RewindAnswered(seat, agree):
                self.seats(seat)
                _require(not agree or seat not in self.state.rewind_votes, "a seat agrees to a rewind twice")
            case (
                e.StandInChanged(seat)
                | e.DefenceChanged(seat)
                | e.Resigned(seat)
                | e.TimedOut(seat)
                | e.RewindAsked(seat)
                | e.Undone(seat)
                | e.Rewound(seat)
            ):
                self.seats(seat)
            case _:
                assert_never(event)
