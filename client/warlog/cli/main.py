"""The entry point: lists the commands and turns errors into sentences and exit statuses."""

import io
import os
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from importlib.metadata import version
from pathlib import Path

from cyclopts import App, CycloptsError, Parameter

from warlog.cli.options import DataFolder, ServerOptions
from warlog.rules.errors import InputError, Refusal, WarlogError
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

# A server's refusals whose way out is a matter of the command line.
_WITH_WAY_OUT = {
    "password_needed": "This server needs a password. Ask the host for it, and give it with --password.",
    "game_over": "That game is over. `warlog watch` shows how it ended, and keeps a copy.",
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


def _commands_first(app: App, arguments: Sequence[str]) -> list[str]:
    """`warlog --data DIR odds --json table` means the same as `warlog odds table --json --data DIR`."""
    words = list(arguments)
    lead = 2 if words[:1] == ["--data"] else 1 if words and words[0].startswith("--data=") else 0
    words = words[lead:] + words[:lead]
    if not words or words[0].startswith("-"):
        return words
    if words[0] not in COMMANDS:
        hint = "".join(f'Did you mean "{name}"? ' for name in get_close_matches(words[0], COMMANDS, 1))
        raise InputError(f'There is no command "{words[0]}". {hint}`warlog --help` lists them.')
    if words[0] in ("host", "new") and any(word.partition("=")[0] == "--seed" for word in words):
        raise InputError(
            "A LAN game never takes --seed, since it would give away the dice. `warlog play` does."
        )
    inner = [word for word in words[1:] if not word.startswith("-") and word in app[words[0]]]
    if inner:
        words.insert(1, words.pop(words.index(inner[0], 1)))
    return words


def run(arguments: Sequence[str]) -> int:
    """Run one command. It may return an exit status; None is success."""
    app, status = build_app(), None
    try:
        status = app(_commands_first(app, arguments), exit_on_error=False, print_error=False)
        sys.stdout.flush()
    except CycloptsError as error:
        return _fail(f"{error} Add --help to see what is accepted.", 2)
    except WarlogError as error:
        message = _WITH_WAY_OUT.get(error.code, error) if isinstance(error, Refusal) else error
        return _fail(str(message), 2 if isinstance(error, InputError) else 1)
    except BrokenPipeError:
        # The reader left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        advice = "Choose another place; --data moves the data folder." if error.filename else ""
        return _fail(f"{error.filename or 'The system said'}: {error.strerror or error}. {advice}", 1)
    except KeyboardInterrupt:
        return 130
    return status if isinstance(status, int) else 0


def _fail(message: str, status: int) -> int:
    print(f"warlog: {clean(message)}", file=sys.stderr)
    return status


def main() -> None:
    if os.environ.get("WARLOG_DATA") == "":  # it would mean the current folder
        del os.environ["WARLOG_DATA"]
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if (stream := getattr(sys, name)) is None:  # closed by whoever started us
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    sys.exit(run(sys.argv[1:]))
