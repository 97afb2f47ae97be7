"""Draws the presentation's sentences, and the line under the board that says what to do next."""

from rich.text import Text

from warlog.client.presentation.core.actions import Amount, Control, Do, offer
from warlog.client.presentation.core.wording import (
    Emphasis,
    Happened,
    Land,
    Prompt,
    Slider,
    Who,
    Wording,
    Words,
)
from warlog.client.tui.keys import DIALOG_KEYS, Keymap
from warlog.client.tui.panels import feed
from warlog.client.tui.styled import COLOURS, RULE, button, chip, dim, fit, spread, strong
from warlog.client.tui.view import TerminalView

_LONGEST_TITLE = 11
_ROOM_FOR_DICE = 110
_ASIDE = 12


def prompt_line(view: TerminalView, prompt: Prompt, keys: Keymap, width: int) -> Text:
    for wording in prompt.wordings:
        if (text := sentence(view, wording, keys, width)).cell_len <= width - _LONGEST_TITLE:
            break
    if prompt.aside:
        text = spread(text, dim(prompt.aside), width - len(prompt.title) - 4)
    colour = COLOURS[prompt.colour] if isinstance(prompt.colour, Emphasis) else view.colour(prompt.colour)
    return fit(Text.assemble(chip(f" {prompt.title} ", colour), " ", text), width)


def sentence(view: TerminalView, wording: Wording, keys: Keymap = DIALOG_KEYS, width: int = 0) -> Text:
    text = Text()
    for piece in wording:
        match piece:
            case Words(words, emphasis):
                text.append(dim(words) if emphasis is Emphasis.QUIET else strong(words, COLOURS[emphasis]))
            case Who(seat, room):
                text.append(view.player(seat, room))
            case Land(territory, room, with_armies):
                name = view.name(territory, room)
                text.append(strong(view.with_armies(name, territory) if with_armies else name))
            case Slider():
                fewer, more = (keys.keys_of(offer("", action)) for action in (Do.FEWER, Do.MORE))
                text.append(
                    Text.assemble(
                        fewer, " ", _slider(piece, view.colour(view.state.position.turn)), " ", more
                    )
                )
            case Happened(line, with_dice):
                room = (width or _ROOM_FOR_DICE) - _LONGEST_TITLE - (_ASIDE if with_dice else 0)
                dice = with_dice and width >= _ROOM_FOR_DICE
                text.append(feed.one_row(view, line, room, lit=True, with_dice=dice) if line else "")
            case Do() | Control():
                text.append(keys.keys_of(piece if isinstance(piece, Control) else offer("", piece)))
            case _:
                text.append(piece)
    return text


def _slider(slider: Slider, colour: str) -> Text:
    allowed, room = slider.allowed, slider.width - 4
    stops = min(len(allowed), room)
    values = [allowed[round(stop * (len(allowed) - 1) / max(1, stops - 1))] for stop in range(stops)]
    knob = min(values, key=lambda value: abs(value - slider.amount))
    cells = max(1, min(3, room // stops))

    def stop(value: int) -> Text:
        drawn = "●".rjust(cells, "━") if value == knob else ("━" if value < knob else "─") * cells
        return button(Text.assemble((drawn, colour if value <= knob else RULE)), Amount(value))

    return Text.assemble(*map(stop, values))
