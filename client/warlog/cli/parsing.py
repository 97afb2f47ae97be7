"""Turns the words of a command line into a call of the command that they name."""

from collections.abc import Sequence
from difflib import get_close_matches

from cyclopts import App, CoercionError, CycloptsError, MissingArgumentError, Parameter, UnusedCliTokensError

from warlog.cli.options import DataFolder, ServerFlags
from warlog.cli.overview import COMMANDS, SUMMARY
from warlog.client.console.printing import text_console
from warlog.rules.errors import InputError

_NUMBERS: dict[type | None, str] = {int: "a whole number", float: "a number"}


def call(arguments: Sequence[str]) -> object:
    app = build_app()
    if not set(app.help_flags).isdisjoint(arguments):
        app.console = text_console()  # so that help piped to `head` does not fail
    try:
        return app(_commands_first(app, arguments), exit_on_error=False, print_error=False)
    except CycloptsError as error:
        raise InputError(f"{_in_plain_words(error)} Add --help to see what is accepted.") from error


def _in_plain_words(error: CycloptsError) -> str:
    name = error.argument.name if error.argument else "A value"
    match error:
        case UnusedCliTokensError(unused_tokens=[word, *_]):
            return f'"{word}" was not expected here.'
        case MissingArgumentError():
            return f"{name} needs a value." if name.startswith("-") else f"{name} is missing."
        case CoercionError(token=token, target_type=kind) if token and kind in _NUMBERS:
            return f'{token.keyword or name} takes {_NUMBERS[kind]}, not "{token.value}".'
    return str(error)


def _default_worth_showing(value: object) -> str | None:
    return (
        str(value)
        if isinstance(value, str | int | float) and not isinstance(value, bool) and value != ""
        else None
    )


def _version() -> str:
    from importlib.metadata import version

    return version("warlog")


def menu(*, data: DataFolder = None, server: ServerFlags | None = None) -> int:
    from warlog.cli.playing import open_menu

    return open_menu(data, server or ServerFlags())


def build_app() -> App:
    app = App(
        name="warlog",
        help=SUMMARY,
        version=_version,
        default_parameter=Parameter(negative=(), show_default=_default_worth_showing),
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
