"""Finds a bot by its name."""

import hashlib
import inspect
import sys
import traceback
from collections.abc import Callable
from functools import partial
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any, assert_never

from warlog.bots.api import Bot
from warlog.bots.simple import EasyBot, RandomBot
from warlog.rules.errors import InputError
from warlog.rules.settings import BotLevel
from warlog.rules.text import clean, listing

MAX_CAUSE = 200


def builtin(level: BotLevel) -> Bot:
    """The only way a server gets a bot: it never reads a file."""
    match level:
        case BotLevel.RANDOM:
            return RandomBot()
        case BotLevel.EASY:
            return EasyBot()
        case BotLevel.NORMAL:
            from warlog.bots.normal import NormalBot

            return NormalBot()
        case BotLevel.HARD:
            from warlog.bots.hard.bot import HardBot

            return HardBot()
        case BotLevel.EXPERT:
            from warlog.bots.expert.bot import ExpertBot

            return ExpertBot()
        case _:
            assert_never(level)


def load_bot(spec: str) -> Callable[[], Bot]:
    """The factory for the bot named by a level or by `file.py:Class`. The file's code runs now."""
    levels = [level.value for level in BotLevel]
    if spec in levels:
        return partial(builtin, BotLevel(spec))
    file, _, name = spec.rpartition(":")
    if not file or not name.isidentifier():
        raise InputError(f"{spec} is not a bot. Give {listing([*levels, 'file.py:Class'], 'or')}.")
    module = _run_file(Path(file))
    classes: dict[str, Any] = {
        key: value
        for key, value in vars(module).items()
        if inspect.isclass(value)
        and callable(getattr(value, "choose", None))
        and not inspect.isabstract(value)
    }
    if name not in classes:
        others = f" It has {listing(list(classes))}." if classes else ""
        raise InputError(f"{file} has no class {name} with a method choose(self, view).{others}")
    found: Callable[[], Bot] = classes[name]
    return found


def describe_error(error: BaseException) -> str:
    """An error from a bot's code in one line, with the place that its author should look at."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not _is_ours(Path(frame.filename))]
    # The innermost frame may be in a library; the file that we called into is the bot's own.
    last = [frame for frame in theirs if frame.filename == theirs[0].filename][-1:] or frames[-1:]
    place = "".join(f" ({Path(frame.filename).name}, line {frame.lineno})" for frame in last)
    cause = clean(traceback.format_exception_only(error)[-1])[:MAX_CAUSE]
    return cause + place


def _is_ours(file: Path) -> bool:
    """Whether the file is part of warlog, whose packages are in three folders."""
    return any(map(file.is_relative_to, sys.modules["warlog"].__path__))


def _run_file(path: Path) -> ModuleType:
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"The bot file {path} cannot be read: {error.strerror}.") from error
    path = path.resolve()
    name = f"warlog_bot_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    module = module_from_spec(ModuleSpec(name, SourceFileLoader(name, str(path))))
    module.__file__ = str(path)
    sys.modules[name] = module  # dataclasses look their module up
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # so that a bot may be several files
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        if isinstance(error, SyntaxError) and error.filename == str(path):
            raise InputError(
                f"{path.name} is not valid Python: {error.msg} (line {error.lineno})."
            ) from error
        raise InputError(f"{path.name} failed to load: {describe_error(error)}.") from error
    return module
