"""Typed commands, the same after `:` on the board and in plain text."""

from collections.abc import Collection
from difflib import get_close_matches
from enum import StrEnum

from attrs import frozen

from warlog.client.presentation.text.attack_path import check_path, next_steps
from warlog.client.presentation.text.chat import message
from warlog.client.presentation.text.setup import check_setting_up
from warlog.client.presentation.text.typed_lands import Likely, is_number, lands, lands_and_number
from warlog.client.presentation.text.typed_lobby import choose_team
from warlog.client.presentation.text.typed_pages import Topic
from warlog.maps.lookup import matches
from warlog.protocol.messages import WireCommand
from warlog.rules import commands as c
from warlog.rules.check import check_turn
from warlog.rules.choices import Choices
from warlog.rules.errors import InputError
from warlog.rules.settings import OPTIONS, BotLevel
from warlog.rules.state import Phase, Stage, State
from warlog.rules.text import clean, listing

# The forms of each command. The first word is its name; "a/attack" has a short one too.
USAGE = {
    "p/place LAND [N]": "place N armies, or all of them",
    "trade [I J K]": "trade your best set, or these cards of your hand",
    "a/attack FROM TO [KEEP]": "blitz until it falls, or only KEEP armies are left",
    "r/roll FROM TO [DICE]": "roll once",
    "m/move [N]": "move N armies in after a conquest, or all that can",
    "plan FROM TO TO ... [lose N]": "attack along a path until one attack fails; lose N sets the limit",
    "limit N|off": "stop this turn's attacks once N more armies are lost",
    "odds FROM TO ...": "the exact odds of an attack or a path, in anyone's turn",
    "f/fortify FROM TO [N]": "move N armies, or all but one",
    "e/end": "end your attacks, then your turn",
    "u/undo": "take back your last move",
    "rewind": "ask the others to let you start this turn again",
    "yes": "agree to a rewind",
    "no": "turn a rewind down",
    "claim LAND": "claim a territory in a draft",
    "auto [off]": "place the rest of the setup for you, claims too",
    "capital LAND": "choose your capital",
    "defend 1|2": "how many dice you defend with",
    "hint": "what the expert bot would do",
    "hurry": "the bots finish their turns at once",
    "pace SECONDS": "the bots' pause between moves, or slow, normal, quick",
    "l/look LAND": "a territory and its neighbours",
    "b/board": "who holds what",
    "players": "everyone's land, armies and cards",
    "c/cards": "your cards and your mission",
    "mission": "your mission, which is covered until you ask",
    "t/say TEXT": "chat",
    "w/whisper NAME TEXT": "tell one player. The replay shows it once the game is over",
    "team TEXT": "tell your team. In the lobby, team A chooses one",
    "ready": "mark yourself ready in the lobby",
    "invite": "the QR code and the link that let a friend in",
    "code [NAME]": "a one-time code that moves your seat; the host's, anyone's who is away",
    "giveback [NAME]": "make this device forget a borrower, or a wrong name",
    "resign": "leave the game for good",
    "rematch": "play again once the game is over",
    "?/help": "this list",
    "q/quit": "leave; a player's seat is kept",
    "start": "host: start now",
    "bot [LEVEL]": "host: add a bot in the lobby",
    "remove NAME": "host: open that seat in the lobby",
    "hints NAME [off]": "host: give that player hints, or take them away",
    "pause": "host: stop play and the clock",
    "resume": "host: go on. Anyone may, after everyone ran out of time",
    "standin NAME [LEVEL]": "host: a bot plays for someone who is away",
    "lastround": "host: finish this round, play one more, and score",
    "abandon": "host: end the game without a winner, or call a lobby off",
}
_NAMES = {alias: form.split()[0].split("/")[-1] for form in USAGE for alias in form.split()[0].split("/")}
_NAMES |= {"blitz": "attack", "campaign": "plan", "chat": "say", "exit": "quit", "map": "board"}
_NAMES |= {"hand": "cards", "done": "end", "y": "yes", "n": "no", "h": "help"}
_TURN_COMMANDS = {
    "place",
    "trade",
    "attack",
    "roll",
    "move",
    "plan",
    "limit",
    "fortify",
    "end",
    "undo",
    "claim",
    "capital",
}
# These take nothing after them, so that "u there?" and "yes I know" are not commands.
_BARE_COMMANDS = {
    "end",
    "undo",
    "rewind",
    "yes",
    "no",
    "resign",
    "abandon",
    "lastround",
    "start",
    "quit",
    "rematch",
    "hurry",
}
_FILLERS = {"my", "the", "last", "turn", "attack", "attacks", "phase", "move", "game", "rewind", "now", "up"}
PACE_OPTION = OPTIONS["bot_delay_ms"]
MAX_LIMIT = 999
LIMIT_RANGE = f"A loss limit is from 1 to {MAX_LIMIT}. To lose nothing, end your attacks."


class Request(StrEnum):
    """A command that asks the client for something, and sends nothing to the server."""

    HINT = "hint"
    BOARD = "board"
    PLAYERS = "players"
    CARDS = "cards"
    MISSION = "mission"
    REMATCH = "rematch"
    INVITE = "invite"
    HELP = "help"
    QUIT = "quit"


@frozen
class Inspect:
    territory: int


@frozen
class Route:
    path: tuple[int, ...]
    launch: bool
    limit: int | None = None  # the most armies to lose on the whole path


@frozen
class Limit:
    losses: int | None


@frozen
class WantCode:
    seat: int


@frozen
class GiveBack:
    seat: int


@frozen
class Auto:
    on: bool


@frozen
class Pace:
    delay_ms: int | None  # None: no pause at all, until it is a person's turn


Typed = WireCommand | Request | Inspect | Route | Limit | WantCode | GiveBack | Auto | Pace


def command_name(line: str) -> str | None:
    word = next(iter(line.lstrip(": ").lower().split()), "")
    return "say" if word.startswith("/") else _NAMES.get(word)


def needs_turn(line: str) -> bool:
    return command_name(line) in _TURN_COMMANDS | {"hint", "rewind"}


def is_personal(line: str) -> bool:
    """Whether it acts for, or tells the secrets of, whoever has the keyboard."""
    return needs_turn(line) or command_name(line) in ("resign", "defend", "auto", "cards", "mission")


def parse(line: str, state: State, seat: int | None, own_name: str) -> Typed:
    """Raises an error that says what to type instead. Whether a move is legal is for the rules to say."""
    word, _, rest = (line := clean(line).lstrip(": ")).partition(" ")
    if (name := command_name(word)) is None:
        close = get_close_matches(word.lower(), [name for name in (*_NAMES, *map(str, Topic)) if name[1:]], 1)
        hint = f'Did you mean "{close[0]}"?' if close else 'Type "help" for the list.'
        raise InputError(f'There is no command "{word}". {hint}')
    if name == "team" and state.stage is Stage.LOBBY:
        return choose_team(rest)
    if name in ("say", "whisper", "team"):
        said = line if word.startswith("/") else rest if name == "say" else f"/{name} {rest}"
        return message(said, state, seat, own_name)
    if name in _BARE_COMMANDS and not _FILLERS.issuperset(rest.lower().split()):
        raise InputError(f'"{name}" takes nothing after it. To chat, type: say TEXT')
    if name in list(Request):
        return Request(name)
    reader = _Reader(name, rest, state)
    if name not in _TURN_COMMANDS:
        return reader.other(seat)
    if seat is None:
        raise InputError("You are watching, so you cannot move.")
    check_turn(state, seat)
    return reader.limit() if name == "limit" else reader.move(seat)


def _parse_pace(text: str) -> Pace:
    named = {PACE_OPTION.shown(each): each for each in PACE_OPTION.steps()}
    try:
        return Pace(named[text] if text in named else PACE_OPTION.parse(text))
    except KeyError:
        raise InputError(f"A pace is {', '.join(named)}, or the seconds between two moves.") from None


class _Reader:
    def __init__(self, name: str, rest: str, state: State) -> None:
        self.name, self.rest, self.state = name, rest, state
        self.words = [word for word in rest.replace(",", " ").split() if word not in ("->", ">", "→")]

    def usage(self) -> InputError:
        form = next(form for form in USAGE if form.split()[0].split("/")[-1] == self.name)
        return InputError(f"Type it as: {form.split('/')[-1]}")

    def move(self, seat: int) -> c.Move | Route:
        state, choices = self.state, Choices(self.state, seat)
        own = state.position.territories_of(seat)

        def attacking(path: list[int]) -> Collection[int]:
            return next_steps(state, path) if path else choices.attacks

        match self.name:
            case "claim" | "place" if choices.phase is Phase.CLAIM:
                return c.Claim(self.land(choices.claims))
            case "claim":
                raise InputError("Every territory has been claimed.")
            case "capital":
                return c.ChooseCapital(self.land(own))
            case "place":
                (land,), number = self.lands(1, lambda _: choices.placements)
                return c.Place(land, choices.to_place if number is None else number)
            case "attack":
                (source, target), number = self.lands(2, attacking)
                return c.Blitz(source, target, 1 if number is None else number)
            case "roll":
                (source, target), number = self.lands(2, attacking)
                return c.Attack(source, target, choices.most_dice(source) if number is None else number)
            case "plan":
                return self.route(attacking, launch=True)
            case "fortify":
                (source, target), number = self.lands(
                    2, lambda at: choices.destinations(at[0]) if at else own
                )
                return c.Fortify(source, target, choices.spare(source) if number is None else number)
            case "move":
                return c.MoveIn(self.move_in(choices.move_in or range(1)))
            case "trade":
                return self.trade(seat, choices)
            case "end":
                return (
                    c.EndAttacks()
                    if choices.may_end_attacks and "turn" not in self.rest.lower()
                    else c.EndTurn()
                )
        return c.Undo()

    def other(self, seat: int | None) -> Typed:
        state = self.state
        match self.name:
            case "look":
                return Inspect(self.land(()))
            case "auto":
                if self.rest.lower() not in ("", "on", "off"):
                    raise self.usage()
                if self.rest.lower() != "off":
                    check_setting_up(state)
                return Auto(self.rest.lower() != "off")
            case "odds":
                own = [] if seat is None else state.position.territories_of(seat)
                return self.route(lambda path: next_steps(state, path) if path else own, launch=False)
            case "hurry":
                return Pace(None)
            case "pace":
                return _parse_pace(self.rest.lower())
            case "defend":
                if self.rest not in ("1", "2"):
                    raise self.usage()
                return c.SetDefence(self.rest == "1")
            case "ready":
                return c.SetReady(seat is None or not state.seats[seat].ready)
            case "resign" if state.stage is Stage.LOBBY:
                return c.Leave()
            case "bot":
                return c.AddBot(self.level(self.rest or BotLevel.NORMAL))
            case "remove":
                return c.ClearSeat(self.seat(self.rest, or_held=True))
            case "code" | "giveback":
                whose = self.seat(self.rest) if self.rest or seat is None else seat
                return WantCode(whose) if self.name == "code" else GiveBack(whose)
            case "hints":
                name, _, switch = self.rest.rpartition(" ")
                if self.is_a_name(self.rest) or switch.lower() not in ("on", "off"):
                    name, switch = self.rest, "on"
                if not name:
                    raise InputError(f'{self.usage()}. To ask for advice, type "hint".')
                return c.GiveHints(self.seat(name), switch.lower() == "on")
            case "standin":
                name, _, level = self.rest.rpartition(" ")
                if self.is_a_name(self.rest) or level.lower() not in list(BotLevel):
                    name, level = self.rest, BotLevel.NORMAL
                return c.HandToBot(self.seat(name), self.level(level))
        simple: dict[str, WireCommand] = {
            "rewind": c.AskRewind(),
            "yes": c.AnswerRewind(True),
            "no": c.AnswerRewind(False),
            "resign": c.Resign(),
            "start": c.Start(),
            "pause": c.Pause(True),
            "resume": c.Pause(False),
            "lastround": c.CallLastRound(),
            "abandon": c.Abandon(),
        }
        return simple[self.name]

    def limit(self) -> Limit:
        if self.rest.lower() == "off":
            return Limit(None)
        if not is_number(self.rest):
            raise self.usage()
        if not 1 <= int(self.rest) <= MAX_LIMIT:
            raise InputError(LIMIT_RANGE)
        return Limit(int(self.rest))

    def level(self, text: str) -> BotLevel:
        if text.lower() not in list(BotLevel):
            raise InputError(f"A bot is {listing(list(map(str, BotLevel)), 'or')}.")
        return BotLevel(text.lower())

    def is_a_name(self, text: str) -> bool:
        return any(seat.name.casefold() == text.casefold() for seat in self.state.seats)

    def seat(self, text: str, *, or_held: bool = False) -> int:
        names = {index: seat.name for index, seat in enumerate(self.state.seats) if not seat.is_open}
        if or_held:
            names.update(self.state.held_seats)
        found = [index for index, name in names.items() if name.casefold() == text.casefold()]
        found = found or [
            index for index, name in names.items() if name.casefold().startswith(text.casefold())
        ]
        if not text or len(found) != 1:
            raise InputError(f"Name one of {listing(list(names.values()), 'or')}.")
        return found[0]

    def move_in(self, allowed: range) -> int:
        word = self.rest.lower()
        if word in ("", "all", "max", "min"):
            return allowed[0] if word == "min" else allowed[-1]
        if not is_number(word):
            raise self.usage()
        return int(word)

    def trade(self, seat: int, choices: Choices) -> c.Trade:
        hand = [card for card in self.state.position.hands[seat] if card is not None]
        if not self.words:
            if choices.may_trade and not choices.sets:
                raise InputError("You have no set to trade.")
            return c.Trade(choices.sets[0] if choices.sets else ())
        if not all(is_number(word) and 1 <= int(word) <= len(hand) for word in self.words):
            raise InputError('Give three cards by their numbers, as "cards" lists them.')
        return c.Trade(tuple(hand[int(word) - 1] for word in self.words))

    def route(self, likely: Likely, launch: bool) -> Route:
        words, limit = self.words, None
        if launch and words[2:] and words[-2].lower() == "lose" and is_number(words[-1]):
            words, limit = words[:-2], int(words[-1])
        path = lands(self.state.board, words, None, likely)
        if len(path) < 2 or limit == 0:
            raise self.usage()
        check_path(self.state, path)
        return Route(tuple(path), launch, limit)

    def land(self, likely: Collection[int]) -> int:
        """Where no number is wanted, one belongs to the name; but a claim may say its one army."""
        if not self.words:
            raise self.usage()
        if self.words[-1] in ("1", "all") and not matches(self.state.board, " ".join(self.words)):
            return self.lands(1, lambda _: likely)[0][0]
        return lands(self.state.board, self.words, 1, lambda _: likely)[0]

    def lands(self, wanted: int, likely: Likely) -> tuple[list[int], int | None]:
        if len(self.words) < wanted:
            raise self.usage()
        return lands_and_number(self.state.board, self.words, wanted, likely)
