"""Typed commands that only show something, each front end in its own way."""

from enum import StrEnum

USAGE = {
    "recap": "what has happened since your last turn",
    "history": "the whole game so far",
    "continents": "their bonuses and holders, and what you still need",
    "rules": "the rules of this game, with its options",
}


class Topic(StrEnum):
    RECAP = "recap"
    HISTORY = "history"
    CONTINENTS = "continents"
    RULES = "rules"


def topic_of(line: str) -> Topic | None:
    word = next(iter(line.lstrip(": ").lower().split()), "")
    return Topic(word) if word in list(Topic) else None
