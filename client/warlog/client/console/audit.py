"""What `warlog audit` prints."""

from contextlib import suppress

from rich.table import Column, Table
from rich.text import Text

from warlog.client.console.printing import print_json, text_console
from warlog.log.audit import Audit

_STYLES = {"passed": "green", "failed": "bold red", "not checked": "yellow"}


def print_audit(result: Audit, as_json: bool) -> None:
    with suppress(BrokenPipeError):  # the exit status must stay the verdict, even if nobody reads this
        (_print_json if as_json else _print_text)(result)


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
