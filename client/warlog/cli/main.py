"""The entry point: lists the commands and turns errors into sentences and exit statuses."""

import io
import os
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from importlib.metadata import version

from cyclopts import App, CycloptsError, Parameter

from warlog.cli.options import DataFolder, ServerOptions
from warlog.rules.errors import InputError, WarlogError
from warlog.rules.text import clean

# Named, not imported, so that each command loads only the libraries it uses.
COMMANDS = {
    "play": ("playing:play", "Play on this machine, against bots or round one keyboard."),
    "host": ("playing:host", "Host a game on the LAN and play in it."),
    "join": ("playing:join", "Take a seat at a game on the LAN, or get yours back."),
    "watch": ("playing:watch", "Spectate a game on the LAN."),
    "resume": ("playing:resume", "Go on with an unfinished game."),
    "games": ("stored:games", "List the games stored here, or on a server."),
    "replay": ("stored:replay", "Step through a finished game."),
    "report": ("report:report", "Charts, key moments and luck for a finished game."),
    "audit": ("audit:audit", "Verify a game's chain, dice and moves."),
    "fork": ("playing:fork", "Start a new game from any point of a finished one."),
    "export": ("stored:export", "Write a finished game to a file."),
    "odds": ("odds:app", "Exact odds for an attack or a chain of attacks."),
    "map": ("maps:app", "List, show, check and convert maps."),
    "arena": ("arena:arena", "Play bots against each other."),
    "serve": ("serving:serve", "Run a server without a screen."),
    "new": ("serving:new", "Create a game on a server."),
    "bot": ("serving:bot", "Let a bot play one seat over the network."),
}


def menu(*, data: DataFolder = None, server: ServerOptions | None = None) -> int:
    from warlog.cli.playing import open_menu

    return open_menu(data, server or ServerOptions())


def build_app() -> App:
    app = App(
        name="warlog",
        help="Risk for the terminal, played over a LAN. Run it with no command for a menu.",
        version=lambda: version("warlog"),
        default_parameter=Parameter(negative=()),
        result_action="return_value",
    )
    for rank, (name, (target, summary)) in enumerate(COMMANDS.items()):
        app.command(f"warlog.cli.{target}", name=name, help=summary, sort_key=rank)
    app.default(menu)
    return app


def _command_first(arguments: Sequence[str]) -> list[str]:
    """`warlog --data DIR games` means the same as `warlog games --data DIR`."""
    words = list(arguments)
    lead = 2 if words[:1] == ["--data"] else 1 if words and words[0].startswith("--data=") else 0
    return words[lead:] + words[:lead]


def run(arguments: Sequence[str]) -> int:
    """Run one command. It may return an exit status; None is success."""
    try:
        words = _command_first(arguments)
        if words and not words[0].startswith("-") and words[0] not in COMMANDS:
            hint = "".join(f'Did you mean "{name}"? ' for name in get_close_matches(words[0], COMMANDS, 1))
            raise InputError(f'There is no command "{words[0]}". {hint}`warlog --help` lists them.')
        status = build_app()(words, exit_on_error=False, print_error=False)
        sys.stdout.flush()
    except CycloptsError as error:
        return _fail(f"{error} Add --help to see what is accepted.", 2)
    except WarlogError as error:
        return _fail(str(error), 2 if isinstance(error, InputError) else 1)
    except BrokenPipeError:
        # The reader left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        return _fail(f"{error.filename or 'The system said'}: {error.strerror or error}.", 1)
    except KeyboardInterrupt:
        return 130
    return status if isinstance(status, int) else 0


def _fail(message: str, status: int) -> int:
    print(f"warlog: {clean(message)}", file=sys.stderr)
    return status


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    sys.exit(run(sys.argv[1:]))
