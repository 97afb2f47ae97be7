"""The typed commands that answer the questions which come unasked."""

from warlog.rules.text import clean

USAGE = {
    "admit [NAME]": "say yes to someone who asks to come in, or for a seat",
    "refuse [NAME]": "turn them down",
    "me, notme": 'answer "Was that you?". notme removes the new device',
    "host": "take over from a host who has left, or stand in for one who is away",
}
NOTHING_ASKED = {
    "admit": "Nobody is asking.",
    "refuse": "Nobody is asking.",
    "me": "No new device is waiting for your answer.",
    "notme": "No new device is waiting for your answer.",
    "host": "You can take over only when the host has left, or has been away for a while.",
}


def is_answer(line: str) -> bool:
    return command_and_name(line)[0] in NOTHING_ASKED


def command_and_name(line: str) -> tuple[str, str]:
    command, _, name = clean(line).lstrip(": ").casefold().partition(" ")
    return command, name.strip(' "')
