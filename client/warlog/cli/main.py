"""The entry point: lists the commands and turns errors into sentences and exit statuses."""

import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from cyclopts import App, CycloptsError, Parameter

from warlog.rules.errors import InputError, WarlogError
from warlog.rules.text import clean

# Named, not imported, so that each command loads only the libraries it uses.
COMMANDS = {
    "play": "warlog.cli.playing:play",
    "host": "warlog.cli.playing:host",
    "join": "warlog.cli.playing:join",
    "watch": "warlog.cli.playing:watch",
    "resume": "warlog.cli.playing:resume",
    "fork": "warlog.cli.playing:fork",
    "serve": "warlog.cli.serving:serve",
    "new": "warlog.cli.serving:new",
    "bot": "warlog.cli.serving:bot",
    "games": "warlog.cli.stored:games",
    "export": "warlog.cli.stored:export",
    "replay": "warlog.cli.stored:replay",
    "audit": "warlog.cli.audit:audit",
    "report": "warlog.cli.report:report",
    "odds": "warlog.cli.odds:app",
    "arena": "warlog.cli.arena:arena",
    "map": "warlog.cli.maps:app",
}


def build_app() -> App:
    app = App(
        name="warlog",
        help="Risk for the terminal, played over a LAN. Run it with no command for a menu.",
        version=lambda: version("warlog"),
        default_parameter=Parameter(negative=()),
        result_action="return_value",
    )
    for rank, (name, target) in enumerate(COMMANDS.items()):
        app.command(target, name=name, sort_key=rank)
    return app


def run(arguments: Sequence[str]) -> int:
    """Run one command. It may return an exit status; None is success."""
    try:
        status = build_app()(arguments, exit_on_error=False, print_error=False)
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
