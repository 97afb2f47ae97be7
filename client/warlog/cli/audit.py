"""`warlog audit`."""

from contextlib import suppress

from rich.table import Column, Table
from rich.text import Text

from warlog.cli.locate import find_game, receipts_for
from warlog.cli.options import AsJson, DataFolder, Game
from warlog.cli.printing import print_json, text_console
from warlog.client.data.folder import Home
from warlog.log.audit import Audit, audit as audit_log

_STYLES = {"passed": "green", "failed": "bold red", "not checked": "yellow"}


def audit(game: Game, /, *, as_json: AsJson = False, data: DataFolder = None) -> int:
    """Verify a game's chain, dice and moves, and compare it with what this machine was shown."""
    home = Home(data)
    log, _ = find_game(game, home)
    result = audit_log(log, receipts_for(log, home))
    with suppress(BrokenPipeError):  # the status is the verdict, even if nobody reads the rest
        (_print_json if as_json else _print_text)(result)
    return 0 if result.ok else 1


def _print_json(result: Audit) -> None:
    levels = [
        {"name": level.name, "status": level.status, "detail": level.sentence, "first_bad_seq": level.seq}
        for level in result.levels
    ]
    document = {
        "ok": result.ok,
        "records": result.records,
        "head": result.head.hex(),
        "first_bad_seq": result.first_bad_seq,
        "fingerprint": result.fingerprint,
        "levels": levels,
        "notes": result.notes,
    }
    print_json(document)


def _print_text(result: Audit) -> None:
    levels = Table.grid(Column(no_wrap=True, style="bold"), Column(no_wrap=True), Column(), padding=(0, 2))
    for level in result.levels:
        levels.add_row(level.name.title(), Text(level.status, _STYLES[level.status]), Text(level.sentence))
    console = text_console()
    console.print(levels, "")
    for note in result.notes:
        console.print(note)
    console.print(result.verdict, style="bold green" if result.ok else "bold red")
    if result.ok:
        console.print("\nFingerprint ", Text(result.fingerprint, "bold"))
        console.print(f"Head         {result.head.hex()}", soft_wrap=True)
        console.print("Everyone who has this same game gets the same words.", style="dim")
    elif result.first_bad_seq:
        console.print("`warlog replay` still opens the part that can be played.")
