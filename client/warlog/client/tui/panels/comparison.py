"""The banner that gives a second try's lesson, and then says how it compared."""

from rich.text import Text

from warlog.client.presentation.core.actions import Control, Do, offer
from warlog.client.tui.keys import PLAY_KEYS
from warlog.client.tui.styled import joined, strong, with_ending, wrapped


def banner(text: str, width: int, *controls: Control) -> list[Text]:
    keys = joined(map(PLAY_KEYS.keys_of, [*controls, offer("close", Do.BACK)]))
    return with_ending(wrapped(strong(text), width), keys, width)
