"""What a viewer can ask for. A front end turns its keys, clicks and taps into these."""

from enum import Enum, auto

from attrs import frozen

from warlog.log.timeline import Unit
from warlog.rules.commands import SetReady, Trade, WaitForStart


class Do(Enum):
    CONFIRM = auto()  # whatever the prompt proposes
    BACK = auto()
    LEAVE = auto()
    DISOWN = auto()  # "I am not Ann": this device forgets her, and she keeps the seat
    # In a turn
    LEAST = auto()  # one army, one roll, or the fewest that may move in
    MORE = auto()
    FEWER = auto()
    NEXT = auto()
    PREVIOUS = auto()
    ERASE = auto()
    LIMIT = auto()
    PLAN = auto()
    END = auto()
    UNDO = auto()
    REWIND = auto()
    HINT = auto()
    AUTO = auto()  # place the rest of the setup for me, or stop that
    # At any board
    AGREE = auto()
    REFUSE = auto()
    CARDS = auto()
    MENU = auto()
    CHAT = auto()
    COMMAND = auto()
    FIND = auto()
    HELP = auto()
    COMMANDS = auto()  # the page of help that lists the typed commands
    PLAYERS = auto()
    BOARD = auto()  # who holds what
    FEED = auto()
    INVITE = auto()
    CONTINENTS = auto()
    OVERVIEW = auto()
    MISSION = auto()
    RECAP = auto()  # what has happened since the viewer's last turn
    RERUN = auto()  # show those moves again, quickly
    SKIP = auto()  # end that, and do nothing else
    # Along the timeline
    PLAY = auto()
    FASTER = auto()
    SLOWER = auto()
    EARLIER_MOMENT = auto()
    LATER_MOMENT = auto()
    MOMENTS = auto()
    GO_TO = auto()
    VIEW_AS = auto()
    FORK = auto()
    REVIEW = auto()
    RETRY = auto()  # fork at once, in the seat that is to move
    # In the lobby
    READY = auto()
    COLOUR = auto()
    TEAM = auto()
    ADD_BOT = auto()
    EVEN_TEAMS = auto()  # add as many bots as that takes
    ADD_SEAT = auto()
    GIVE_HINTS = auto()
    REMOVE = auto()
    MAPS = auto()  # look through those on offer
    MAP_FILE = auto()
    CALL_OFF = auto()
    TAKE_HOST = auto()
    # After the end
    REMATCH = auto()
    CHANGED_REMATCH = auto()  # its lobby waits for the host, who wants another map or other options
    REPORT = auto()
    REPLAY = auto()


@frozen
class Pick:
    territory: int
    everything: bool = False
    confirms: bool = True  # whether picking it again confirms; False for a tap, which slips easily


@frozen
class Scout:
    """A tap that was made out of turn. It asks for odds, and is no move however late it arrives."""

    territory: int


@frozen
class Nth:
    """One of the targets, or of the choices in a list."""

    index: int


@frozen
class Arrow:
    dx: int
    dy: int


@frozen
class Pan:
    dx: int
    dy: int


@frozen
class Digit:
    value: int


@frozen
class Amount:
    value: int


@frozen
class TimelineStep:
    unit: Unit
    direction: int


@frozen
class Seek:
    share: float  # of the way through the game


@frozen
class Adjust:
    """A step in a terminal's form. The form's owner turns it into a value."""

    option: str
    step: int


@frozen
class SetOption:
    option: str
    value: str  # as it would be typed


@frozen
class Unseat:
    colour: int  # of the seat. Its number would mean the next seat once this one is gone


@frozen
class Reply:
    """To one of the `Questions`. A front end hands it to them, and not to its presenter."""

    question: str
    agree: bool


_InLobby = SetOption | SetReady | Unseat | WaitForStart
_AtBoard = Pick | Scout | Nth | Arrow | Pan | Digit | Amount | TimelineStep | Seek
Action = Do | _AtBoard | Adjust | _InLobby | Trade | Reply

ARROWS = LEFT, UP, DOWN, RIGHT = Arrow(-1, 0), Arrow(0, -1), Arrow(0, 1), Arrow(1, 0)
DIGITS = tuple(map(Digit, range(10)))


@frozen
class Control:
    """Actions that are on offer, with a word for what they do."""

    actions: tuple[Action, ...]
    label: str = ""


def offer(label: str, *actions: Action) -> Control:
    return Control(actions, label)


LEAVE = offer("leave", Do.LEAVE)
