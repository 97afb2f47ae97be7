"""Errors whose text is meant for the person at the keyboard."""


class WarlogError(Exception):
    """Something failed while running. The text names the cause and the way out."""


class InputError(WarlogError, ValueError):
    """An argument or a file cannot be used."""


class Refusal(WarlogError):
    """A request was turned down: a stable code for programs and a sentence for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


def is_refused(error: Exception | None, *codes: str) -> bool:
    return isinstance(error, Refusal) and error.code in codes
