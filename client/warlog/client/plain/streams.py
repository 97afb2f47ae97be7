"""Makes the standard streams behave alike on every system."""

import errno
import io
import os
import sys
from typing import IO, Any

_ESCAPE_CODES = 0x1 | 0x4  # Windows' ENABLE_PROCESSED_OUTPUT and ENABLE_VIRTUAL_TERMINAL_PROCESSING


def say(text: str) -> None:
    print(text, flush=True)


def is_terminal(stream: IO[Any] | None) -> bool:
    """`isatty` alone will not do: on Windows it is also true of NUL."""
    if stream is None or not stream.isatty():
        return False
    return sys.platform != "win32" or _console_mode(stream) is not None


def prepare_streams() -> None:
    for name in ("stdin", "stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # closed by whoever started us
            stream = open(os.devnull, "r+", encoding="utf-8")  # noqa: PTH123, SIM115
        elif name != "stdin":
            stream = _output(stream)
        # Off a terminal, Windows would use its old code page. PowerShell may begin with a byte-order mark.
        if not (is_terminal(stream) or os.environ.get("PYTHONIOENCODING")):
            stream.reconfigure(encoding="utf-8-sig" if name == "stdin" else "utf-8")
        stream.reconfigure(errors="replace")
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)  # which Textual writes to


def take_input() -> int:
    """A descriptor for standard input, for a thread that will wait on it."""
    own = os.dup(sys.stdin.fileno())
    if sys.platform == "win32" and not is_terminal(sys.stdin):
        # A library that loads looks at standard input, and would queue behind the read of a pipe.
        point_at_nothing(sys.stdin.fileno())
    return own


def point_at_nothing(descriptor: int) -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, descriptor)
    os.close(nothing)


def _output(stream: io.TextIOWrapper) -> io.TextIOWrapper:
    if sys.platform != "win32":
        return _through(_Terminal, stream) if is_terminal(stream) else stream
    if not is_terminal(stream):
        return _through(_WindowsPipe, stream)
    # The classic console starts without escape codes, and Rich would then find that it has no colours.
    _console_mode(stream, add=_ESCAPE_CODES)
    return stream


def _through(kind: type[io.FileIO], stream: io.TextIOWrapper) -> io.TextIOWrapper:
    buffer = io.BufferedWriter(kind(stream.fileno(), "w", closefd=False))
    by_line = stream.line_buffering or stream.write_through
    return io.TextIOWrapper(buffer, stream.encoding, line_buffering=by_line)


class _Terminal(io.FileIO):
    """Drops what is written once its window has closed. After a failed write, Textual blocks for ever."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError:
            if self.isatty():
                raise
            return len(data)


class _WindowsPipe(io.FileIO):
    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:  # how Windows says that the reader has left
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error
            raise


def _console_mode(stream: IO[Any], add: int = 0) -> int | None:
    """Of a Windows console, and None for anything else."""
    mode = None
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        handle, found = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno())), ctypes.c_ulong()
        if ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(found)):
            mode = found.value | add
            if mode != found.value:
                ctypes.windll.kernel32.SetConsoleMode(handle, mode)
    return mode
