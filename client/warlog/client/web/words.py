"""Sentences, feed lines and buttons as JSON. A page shows every piece as text."""

from collections.abc import Iterable, Iterator
from typing import Any

from warlog.client.presentation.actions import Control, Do
from warlog.client.presentation.text.narration import Line, who
from warlog.client.presentation.text.wording import Happened, Land, Prompt, Who, Wording, Words
from warlog.client.presentation.view import GameView
from warlog.client.web.intents import intent_of

Json = dict[str, Any]

# A page has places of its own for these, or a finger has no need of them.
_NO_BUTTON = {Do.NEXT, Do.BACK, Do.ERASE, Do.FIND, Do.COMMAND, Do.LEAST, Do.LIMIT, Do.PLAN, Do.MAP_FILE}
_NO_BUTTON |= {Do.CARDS, Do.CHAT, Do.MENU, Do.PLAYERS, Do.FEED, Do.CONTINENTS, Do.LEAVE, Do.PLAY, Do.REMOVE}
_FOR_A_FINGER = {"seat": "Add seat", "colour": "Change colour"}


def words(view: GameView, wording: Wording) -> list[str | Json]:
    return list(_pieces(view, wording))


def _pieces(view: GameView, wording: Wording) -> Iterator[str | Json]:
    for piece in wording:
        match piece:
            case str() if piece:
                yield piece
            case Words(text, emphasis) if text:
                yield {"text": text, "style": emphasis.name.lower()}
            case Who(seat):
                yield {"text": who(view.state, seat, view.me), "colour": view.colour_number(seat)}
            case Land(territory, _, with_armies):
                name = view.state.board.territories[territory].name
                yield {"text": view.with_armies(name, territory) if with_armies else name, "style": "strong"}
            case Happened(line) if line:
                yield from line_words(view, line)


def line_words(view: GameView, line: Line) -> list[str | Json]:
    if line.seat is None:
        return [line.text]
    said = line.joint + line.text
    return [*words(view, (Who(line.seat),)), {"text": said, "style": "private"} if line.to else said]


def lines(view: GameView, seqs: Iterable[int]) -> Json:
    """By record and place in it, so that a page is sent only the new ones."""
    return {
        f"{seq:06}.{place}": {"kind": line.kind.name.lower(), "words": line_words(view, line)}
        for seq in seqs
        for place, line in enumerate(view.feed.lines(seq))
    }


def button(control: Control) -> Json:
    return {
        "label": _FOR_A_FINGER.get(control.label) or control.label[:1].upper() + control.label[1:],
        "intents": list(map(intent_of, control.actions)),
    }


def prompt_json(view: GameView, prompt: Prompt) -> Json:
    """Whatever else the prompt offers becomes a smaller button, so a new control needs no word here."""
    proposed = {action for control in prompt.buttons for action in control.actions}
    tools = [
        control
        for control in prompt.controls
        if len(control.actions) == 1 and isinstance(control.actions[0], Do)
        if control.actions[0] not in _NO_BUTTON | proposed
    ]
    return {
        "title": prompt.title,
        "words": words(view, prompt.task or prompt.wordings[0]),
        "buttons": list(map(button, prompt.buttons)),
        "tools": list(map(button, tools)),
    }
