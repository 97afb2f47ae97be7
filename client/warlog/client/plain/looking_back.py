"""The past in plain text: the recap, and the whole history."""

from collections.abc import Iterable, Iterator

from warlog.client.presentation.core.feed import Feed
from warlog.client.presentation.core.recap import TITLE, Recap
from warlog.client.presentation.text.narration import Kind, Line
from warlog.rules.state import State

ABOUT_YOU = "* "


def sentence(line: Line, state: State, me: int | None) -> str:
    text = line.plain(state, me)
    return text if line.kind is Kind.TALK or text.endswith(".") else f"{text}."


def recap_text(recap: Recap, state: State, seat: int, *, with_talk: bool) -> str:
    lines = [line for line in recap.lines if with_talk or line.kind is not Kind.TALK]
    return "\n  ".join([f"{TITLE}:", *(sentence(line, state, seat) for line in lines)]) if lines else ""


def told_again(feed: Feed, seqs: Iterable[int]) -> Iterator[str]:
    state = feed.timeline.state_at(feed.timeline.last)
    for seq in seqs:
        for line in feed.lines(seq):
            yield (ABOUT_YOU if line.is_mine else "  ") + sentence(line, state, feed.me)
