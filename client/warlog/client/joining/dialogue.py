"""What the user is asked on the way from an address to a seat."""

from collections.abc import Awaitable, Callable, Mapping
from typing import TypeVar

from warlog.rules.errors import WarlogError

T = TypeVar("T")

# Says what is awaited, with the two words that the other screens show, if there are any.
Tell = Callable[[str, str], None]


class GaveUp(WarlogError):
    def __init__(self) -> None:
        super().__init__("Stopped without an answer.")


class Dialogue:
    """This one asks nothing and shows nothing. In a subclass, each method raises `GaveUp` on a cancel."""

    can_ask = False

    async def ask(self, title: str, question: str, suggestion: str = "", longest: int = 200) -> str:
        raise GaveUp

    async def choose(self, title: str, text: str, labels: Mapping[str, str]) -> str:
        """`labels` has each choice under the key that picks it. Returns that key."""
        raise GaveUp

    async def wait(self, work: Callable[[Tell], Awaitable[T]]) -> T:
        """Nothing is shown until `work` tells that it has to wait."""
        return await work(lambda _text, _words: None)


SILENT = Dialogue()
