"""Tells a sentence from commands by the rhythm of the keys. Times are in `time.perf_counter` seconds."""

from attrs import frozen

PAUSE = 0.7  # a longer gap ends a sentence
BEAT = 0.25  # a key that follows sooner was typed without a look at the screen
AUTO_REPEAT = 0.1
# How long a letter waits to see whether a word follows: one that is pressed every turn, and a rare one.
SHORT_WAIT, LONG_WAIT = 0.35, 0.7


@frozen
class Keystroke:
    key: str
    typed: str  # its character, if it has one
    at: float

    @property
    def name(self) -> str:
        """The name in the tables of keys, which is in lower case even with Caps Lock."""
        return self.typed.lower() if self.typed.strip() else self.key

    def spells_on(self, earlier: "Keystroke") -> bool:
        """Whether the two look like the start of a word, and not like two commands."""
        if earlier.name == self.name or (earlier.name == "e" and self.name in ("q", "t", "u")):
            return False  # ending a turn, and then leaving, talking or undoing
        return self.typed.isalpha() or self.typed in (" ", "'")


class Typist:
    """Follows the run of characters that is being typed, across every screen."""

    def __init__(self) -> None:
        self.text = ""
        self.began = 0.0
        self.is_stray = False  # the run is a sentence, and not a series of commands
        self.meant_at = 0.0  # when the last key was meant; a quick repeat takes the time of the key before
        self._last: Keystroke | None = None

    def hear(self, stroke: Keystroke) -> None:
        last, self._last = self._last, stroke
        gap = stroke.at - last.at if last else PAUSE
        if not last or last.key != stroke.key or gap >= BEAT:
            self.meant_at = stroke.at
        elif gap >= AUTO_REPEAT:
            self.meant_at = last.at
        is_writing = bool(stroke.typed) or stroke.key in ("backspace", "enter")
        if not (last and last.key != "enter" and is_writing and gap < PAUSE and self.text.strip()):
            self.text, self.began, self.is_stray = "", self.meant_at, False
        self.text = self.text[:-1] if stroke.key == "backspace" else self.text + stroke.typed

    def pause(self) -> None:
        self._last = None

    @property
    def has_words(self) -> bool:
        """Whether the run has two different letters, and so is not one key held down."""
        return len(set(filter(str.isalpha, self.text.lower()))) > 1
