"""How commands print: JSON, CSV, text, warnings and a spinner."""

import csv
import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal

from warlog.client.plain.streams import is_terminal
from warlog.rules.board import Board
from warlog.rules.text import clean

if TYPE_CHECKING:
    from rich.console import Console

    from warlog.client.tui.palette import Look
    from warlog.maps.build import LoadedMap

Format = Literal["text", "json", "csv"]


def print_json(document: object) -> None:
    print(json.dumps(document, allow_nan=False))


def print_csv(rows: Iterable[Iterable[object]]) -> None:
    csv.writer(sys.stdout, lineterminator="\n").writerows(rows)


@contextmanager
def busy(doing: str) -> Iterator[Callable[[str], None]]:
    """Shows a spinner on a terminal. It yields a function that changes the text beside it."""
    if not is_terminal(sys.stderr):
        yield lambda _: None
        return
    from rich.console import Console

    with Console(stderr=True).status(doing, spinner="line") as status:
        yield status.update


def warn(message: str) -> None:
    print(f"warlog: warning: {clean(message)}", file=sys.stderr)


def text_console(*, stderr: bool = False) -> "Console":
    """Names come from people and from files, so nothing printed is taken for markup."""
    from rich.console import Console

    class PipeableConsole(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError  # as `print` does; Rich would exit with status 1

    return PipeableConsole(stderr=stderr, markup=False, emoji=False, highlight=False)


def screen() -> tuple["Console", "Look"]:
    from warlog.client.tui.palette import detect_look

    console = text_console()
    return console, detect_look(console)


def warn_of_map(loaded: "LoadedMap") -> None:
    for caution in loaded.cautions:
        warn(caution)


def warn_of_crowding(board: Board, players: int) -> None:
    from warlog.client.presentation.text.crowding import crowding_warning

    if warning := crowding_warning(board, players):
        warn(warning)
