"""What happened. Events state outcomes, so a later change of the rules cannot rewrite history.

The tags are part of the log and wire formats. A field that may be None without a comment is a secret,
blanked for those who may not see it.
"""

from enum import StrEnum
from typing import ClassVar

from attrs import frozen

from warlog.rules.board import Board, Mission
from warlog.rules.combat import Roll
from warlog.rules.settings import BotLevel, Settings
from warlog.rules.state import Conquest, Hand, Outcome, Parent, Phase, Position, Seat


class Public:
    """Marks an event that everyone may see whole. Any other needs its own case in `redact`."""

    __slots__ = ()


class InTheOpen:
    """Marks an event that everyone may see whole unless there is fog. It needs its own case in `redact`."""

    __slots__ = ()


class Grant(StrEnum):
    SETUP = "setup"
    INCOME = "income"


@frozen
class GameCreated:
    tag: ClassVar = "game_created"
    game: str
    board: Board
    settings: Settings
    seats: tuple[Seat, ...]
    commitment: bytes
    starts_when_full: bool
    seed: int | None  # set when the dice come from a number that someone chose
    parent: Parent | None  # set for a fork
    position: Position | None  # set for a fork
    is_private: bool = False


@frozen
class Configured(Public):
    tag: ClassVar = "configured"
    settings: Settings
    board: Board | None  # None keeps the map


@frozen
class StartDeferred(Public):
    tag: ClassVar = "start_deferred"


@frozen
class SeatAdded(Public):
    tag: ClassVar = "seat_added"
    colour: int


@frozen
class SeatRemoved(Public):
    tag: ClassVar = "seat_removed"
    seat: int


@frozen
class PlayerJoined(Public):
    tag: ClassVar = "player_joined"
    seat: int
    name: str
    player: int
    nonce: bytes
    person: int | None = None  # None for a seat that has only a token, here and below


@frozen
class BotSeated(Public):
    tag: ClassVar = "bot_seated"
    seat: int
    name: str
    level: BotLevel


@frozen
class SeatOpened(Public):
    tag: ClassVar = "seat_opened"
    seat: int
    name: str


@frozen
class SeatHeld(Public):
    tag: ClassVar = "seat_held"
    seat: int
    name: str
    person: int | None = None


@frozen
class SeatReleased(Public):
    """It is no longer held. It keeps its name, so its player can still come back to it."""

    tag: ClassVar = "seat_released"
    seat: int


@frozen
class SeatMoved(Public):
    """To another device. Unless it was the player's own choice, that gets no earlier private talk."""

    tag: ClassVar = "seat_moved"
    seat: int
    agreed_by: str | None = None  # None if nobody was there to ask, or if they have no name
    by_own_choice: bool = False


@frozen
class SeatBound(Public):
    tag: ClassVar = "seat_bound"
    seat: int
    person: int


@frozen
class HostNamed(Public):
    tag: ClassVar = "host_named"
    person: int
    name: str


@frozen
class ActingHostNamed(Public):
    tag: ClassVar = "acting_host_named"
    person: int
    name: str


@frozen
class HostLeft(Public):
    tag: ClassVar = "host_left"


@frozen
class HostReturned(Public):
    tag: ClassVar = "host_returned"


@frozen
class ReadyChanged(Public):
    tag: ClassVar = "ready_changed"
    seat: int
    ready: bool


@frozen
class ColourChanged(Public):
    tag: ClassVar = "colour_changed"
    seat: int
    colour: int


@frozen
class HintsChanged(Public):
    tag: ClassVar = "hints_changed"
    seat: int
    hints: bool


@frozen
class TeamChanged(Public):
    tag: ClassVar = "team_changed"
    seat: int
    team: int | None  # None takes whichever has room


@frozen
class TeamsFormed(Public):
    tag: ClassVar = "teams_formed"
    teams: tuple[int, ...]  # one for each seat


@frozen
class GameStarted(Public):
    tag: ClassVar = "game_started"
    order: tuple[int, ...]


@frozen
class Said(Public):
    tag: ClassVar = "said"
    seat: int
    text: str


@frozen
class Whispered:
    tag: ClassVar = "whispered"
    seat: int
    listener: int
    text: str


@frozen
class SaidToTeam:
    tag: ClassVar = "said_to_team"
    seat: int
    text: str


@frozen
class SpectatorSaid:
    tag: ClassVar = "spectator_said"
    name: str
    text: str


@frozen
class Withheld(Public):
    """Stands in for a record of which this viewer may see nothing."""

    tag: ClassVar = "withheld"


@frozen
class PauseChanged(Public):
    tag: ClassVar = "pause_changed"
    paused: bool
    is_unattended: bool = False  # every person has timed out, and the first who returns ends the pause


@frozen
class StandInChanged(Public):
    tag: ClassVar = "stand_in_changed"
    seat: int
    level: BotLevel | None  # None when the player is back


@frozen
class SeatRequested(Public):
    tag: ClassVar = "seat_requested"
    seat: int
    name: str
    player: int
    person: int | None = None


@frozen
class SeatRefused(Public):
    tag: ClassVar = "seat_refused"
    asker: int  # the `player` of the request
    name: str


@frozen
class SeatTakenOver(Public):
    """The bot stays on as a stand-in until its new player has connected."""

    tag: ClassVar = "seat_taken_over"
    seat: int
    asker: int
    name: str


@frozen
class LastRoundCalled(Public):
    tag: ClassVar = "last_round_called"
    round: int  # the one after which the game is scored


@frozen
class DefenceChanged(Public):
    tag: ClassVar = "defence_changed"
    seat: int
    one_die: bool


@frozen
class Resigned(Public):
    tag: ClassVar = "resigned"
    seat: int


@frozen
class TimedOut(Public):
    tag: ClassVar = "timed_out"
    seat: int


@frozen
class RewindAsked(Public):
    tag: ClassVar = "rewind_asked"
    seat: int


@frozen
class RewindAnswered(Public):
    tag: ClassVar = "rewind_answered"
    seat: int
    agree: bool


@frozen
class GameEnded(Public):
    tag: ClassVar = "game_ended"
    outcome: Outcome


@frozen
class Undone(InTheOpen):
    tag: ClassVar = "undone"
    seat: int
    to: int  # the record whose position comes back


@frozen
class Rewound(InTheOpen):
    tag: ClassVar = "rewound"
    seat: int
    to: int


@frozen
class ArmiesGranted(InTheOpen):
    tag: ClassVar = "armies_granted"
    seat: int
    armies: int
    reason: Grant


@frozen
class TerritoriesDealt(InTheOpen):
    """Each gets one army from the reserve."""

    tag: ClassVar = "territories_dealt"
    seat: int
    territories: tuple[int, ...]


@frozen
class ArmiesScattered(InTheOpen):
    """One army from the reserve for each mention."""

    tag: ClassVar = "armies_scattered"
    seat: int
    territories: tuple[int, ...]


@frozen
class MissionDealt:
    tag: ClassVar = "mission_dealt"
    seat: int
    mission: Mission | None


@frozen
class TurnStarted(InTheOpen):
    tag: ClassVar = "turn_started"
    seat: int
    round: int
    phase: Phase | None
    to_place: int | None


@frozen
class PhaseChanged(InTheOpen):
    tag: ClassVar = "phase_changed"
    phase: Phase


@frozen
class TerritoryClaimed(Public):
    tag: ClassVar = "territory_claimed"
    seat: int
    territory: int


@frozen
class ArmiesPlaced(InTheOpen):
    tag: ClassVar = "armies_placed"
    seat: int
    territory: int
    armies: int


@frozen
class CapitalChosen:
    tag: ClassVar = "capital_chosen"
    seat: int
    territory: int | None


@frozen
class CapitalsRevealed(Public):
    tag: ClassVar = "capitals_revealed"
    capitals: tuple[int | None, ...]  # by seat
    retired_cards: tuple[int, ...]


@frozen
class CardsTraded(Public):
    tag: ClassVar = "cards_traded"
    seat: int
    cards: tuple[int, ...]
    armies: int


@frozen
class CardBonusPlaced(InTheOpen):
    tag: ClassVar = "card_bonus_placed"
    seat: int
    territory: int
    armies: int


@frozen
class Attacked(InTheOpen):
    tag: ClassVar = "attacked"
    seat: int
    defender: int
    source: int
    target: int
    rolls: tuple[Roll, ...]
    floor: int | None  # None for a single roll

    @property
    def attacker_losses(self) -> int:
        return sum(roll.attacker_losses for roll in self.rolls)

    @property
    def defender_losses(self) -> int:
        return sum(roll.defender_losses for roll in self.rolls)


@frozen
class Conquered(InTheOpen):
    tag: ClassVar = "conquered"
    seat: int
    conquest: Conquest


@frozen
class Eliminated:
    tag: ClassVar = "eliminated"
    seat: int
    by: int
    cards: Hand


@frozen
class Inherited:
    """All the land of a seat that has resigned, with the armies on it, and its cards go to a teammate."""

    tag: ClassVar = "inherited"
    seat: int
    heir: int
    cards: Hand


@frozen
class MovedIn(InTheOpen):
    tag: ClassVar = "moved_in"
    seat: int
    source: int
    target: int
    armies: int


@frozen
class Fortified(InTheOpen):
    tag: ClassVar = "fortified"
    seat: int
    source: int
    target: int
    armies: int


@frozen
class DeckRefilled(Public):
    tag: ClassVar = "deck_refilled"


@frozen
class CardDrawn:
    tag: ClassVar = "card_drawn"
    seat: int
    card: int | None


@frozen
class Land:
    """A territory as one viewer knows it."""

    territory: int
    owner: int | None
    armies: int | None


# The next four are never stored. `redact` makes them for a viewer under fog.
@frozen
class LandRevealed(Public):
    tag: ClassVar = "land_revealed"
    lands: tuple[Land, ...]


@frozen
class LandHidden(Public):
    tag: ClassVar = "land_hidden"
    lands: tuple[Land, ...]


@frozen
class LandChanged(Public):
    """By something that the viewer did not see."""

    tag: ClassVar = "land_changed"
    lands: tuple[Land, ...]


@frozen
class Surveyed(Public):
    """All that the viewer knows from here on: the fog has fallen or lifted, or their side is out."""

    tag: ClassVar = "surveyed"
    position: Position
    dice_rolled: int | None


# Each event is in one of these, by when it can happen.
HostEvent = HostNamed | ActingHostNamed | HostLeft | HostReturned
AnyTimeEvent = Said | SpectatorSaid | Withheld | SeatMoved | SeatBound | HintsChanged | HostEvent | GameEnded
LobbyEvent = (
    Configured
    | StartDeferred
    | SeatAdded
    | SeatRemoved
    | PlayerJoined
    | BotSeated
    | SeatOpened
    | SeatHeld
    | SeatReleased
    | ReadyChanged
    | ColourChanged
    | TeamChanged
    | TeamsFormed
    | GameStarted
)
PrivateTalk = Whispered | SaidToTeam
TableEvent = (
    PrivateTalk
    | PauseChanged
    | StandInChanged
    | DefenceChanged
    | Resigned
    | TimedOut
    | RewindAsked
    | RewindAnswered
    | SeatRequested
    | SeatRefused
    | SeatTakenOver
    | LastRoundCalled
)
PositionEvent = (
    ArmiesGranted
    | TerritoriesDealt
    | ArmiesScattered
    | MissionDealt
    | TurnStarted
    | PhaseChanged
    | TerritoryClaimed
    | ArmiesPlaced
    | CapitalChosen
    | CapitalsRevealed
    | CardsTraded
    | CardBonusPlaced
    | Attacked
    | Conquered
    | Eliminated
    | Inherited
    | MovedIn
    | Fortified
    | DeckRefilled
    | CardDrawn
)
GoingBack = Undone | Rewound
FogEvent = LandRevealed | LandHidden | LandChanged | Surveyed
Event = GameCreated | AnyTimeEvent | LobbyEvent | TableEvent | PositionEvent | GoingBack | FogEvent
