"""Sentences, feed lines and buttons as JSON. A page shows every piece as text."""

from collections.abc import Iterable, Iterator

from warlog.client.presentation.core.actions import Control, Do
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.core.wording import Happened, Land, Prompt, Who, Wording, Words
from warlog.client.presentation.text.narration import Line, who
from warlog.client.web import schema
from warlog.client.web.intents import intent_of

# The page has its own buttons for these, or they are useful only on a keyboard.
_NO_BUTTON = {Do.NEXT, Do.BACK, Do.ERASE, Do.FIND, Do.COMMAND, Do.LEAST, Do.LIMIT, Do.PLAN, Do.MAPS}
_NO_BUTTON |= {Do.CARDS, Do.CHAT, Do.MENU, Do.PLAYERS, Do.FEED, Do.CONTINENTS, Do.LEAVE, Do.PLAY, Do.REMOVE}
_NO_BUTTON |= {Do.DISOWN, Do.RECAP, Do.RERUN, Do.MISSION}
_BUTTON_LABELS = {"seat": "Add seat", "colour": "Change colour"}


def rich_text(view: GameView, wording: Wording) -> schema.RichText:
    return list(_pieces(view, wording))


def _pieces(view: GameView, wording: Wording) -> Iterator[str | schema.Span]:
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
                yield from _line_text(view, line)


def _line_text(view: GameView, line: Line) -> schema.RichText:
    if line.seat is None:
        return [line.text]
    said = line.joint + line.text
    return [*rich_text(view, (Who(line.seat),)), {"text": said, "style": "private"} if line.to else said]


def feed_line(view: GameView, line: Line) -> schema.FeedLine:
    shown: schema.FeedLine = {"kind": line.kind.name.lower(), "words": _line_text(view, line)}
    if line.places:
        shown["places"] = line.places
    if line.is_mine:
        shown["mine"] = True
    if line.seat is not None and line.seat == view.me:
        shown["own"] = True
    return shown


def feed_lines(view: GameView, seqs: Iterable[int]) -> schema.FeedLines:
    """Keyed by record and line number, so that a page is sent only the new lines."""
    return {
        f"{seq:06}.{place}": feed_line(view, line)
        for seq in seqs
        for place, line in enumerate(view.feed.lines(seq))
    }


def button(control: Control) -> schema.Button:
    return {
        "label": _BUTTON_LABELS.get(control.label) or control.label[:1].upper() + control.label[1:],
        "intents": list(map(intent_of, control.actions)),
    }


def prompt_json(view: GameView, prompt: Prompt) -> schema.Prompt:
    """The prompt's other controls become small buttons, so a new control needs no code here."""
    proposed = {action for control in prompt.buttons for action in control.actions}
    tools = [
        control
        for control in prompt.controls
        if len(control.actions) == 1 and isinstance(control.actions[0], Do)
        if control.actions[0] not in _NO_BUTTON | proposed
    ]
    return {
        "title": prompt.title,
        "words": rich_text(view, prompt.task or prompt.wordings[0]),
        "buttons": list(map(button, prompt.buttons)),
        "tools": list(map(button, tools)),
    }
