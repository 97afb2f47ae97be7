"""The entry point: runs a command and turns errors into sentences and exit statuses."""

import errno
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from warlog.cli.imports import importing
from warlog.cli.overview import COMMANDS, overview
from warlog.client.plain.streams import point_at_nothing, prepare_streams
from warlog.rules.errors import InputError, Refusal, WarlogError
from warlog.rules.text import clean

# Refusals from a server that are reworded, because the remedy is a flag or another command.
_REWORDED = {
    "password_needed": "This server needs a password. Ask the host for it, and give it with --password.",
    "game_over": "That game is over. `warlog watch` shows how it ended, and keeps a copy.",
}


# Python 3.11 collects garbage after every 700 new objects, which slows a start. With far more than
# this, each collection would be long enough to notice between two keys.
OBJECTS_BETWEEN_COLLECTIONS = 3_000


def run(arguments: Sequence[str]) -> int:
    """Run one command. It may return an exit status; None is success."""
    if os.environ.get("WARLOG_DATA") == "":  # it would mean the current folder
        del os.environ["WARLOG_DATA"]
    status = None
    try:
        if list(arguments) in (["--help"], ["-h"], ["help"]):
            print(overview())
        else:
            from warlog.cli.parsing import call

            status = call(arguments)
        sys.stdout.flush()
    except WarlogError as error:
        message = _REWORDED.get(error.code, error) if isinstance(error, Refusal) else error
        return _fail(str(message), 2 if isinstance(error, InputError) else 1)
    except BrokenPipeError:
        # The reader left, as `head` does. Python would complain again when it flushes at exit.
        point_at_nothing(sys.stdout.fileno())
    except OSError as error:
        advice = "Free some space and try again." if error.errno == errno.ENOSPC else ""
        if error.filename:
            advice = "Choose another place; --data moves the data folder."
        return _fail(f"{error.filename or 'The system said'}: {error.strerror or error}. {advice}", 1)
    except KeyboardInterrupt:
        return 130
    return status if isinstance(status, int) else 0


def _fail(message: str, status: int) -> int:
    print(f"warlog: {clean(message)}", file=sys.stderr)
    return status


def main() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    prepare_streams()
    if len(sys.argv) > 1 and sys.argv[1] in COMMANDS:
        with importing():
            import_module("warlog.cli." + COMMANDS[sys.argv[1]][0].partition(":")[0])
    sys.exit(run(sys.argv[1:]))
