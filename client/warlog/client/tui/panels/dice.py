"""The last roll."""

from collections.abc import Sequence
from functools import lru_cache

from rich.text import Text

from warlog.client.presentation.core.feed import DieFace, Fight
from warlog.client.presentation.text.narration import has_day_and_night
from warlog.client.tui.styled import chip, dim, first_fitting, heading, joined, spread, strong
from warlog.client.tui.view import TerminalView


def _faces(view: TerminalView, faces: Sequence[DieFace], owner: int, width: int) -> Text:
    colour = view.colour(owner)
    if not has_day_and_night(view.state):
        return joined((chip(f" {face.text} ", colour) for face in faces), " ")
    tiles = [chip(text, colour) if counts else dim(text) for text, counts in faces[:12]]
    cuts = range(len(tiles), 0, -1)
    more = (joined([*tiles[:n], dim(f"+{len(faces) - n}" if n < len(faces) else "")], " ") for n in cuts)
    return first_fitting(width, more)


def _sides(view: TerminalView, fight: Fight, width: int) -> tuple[Text, Text]:
    ours, theirs = fight.faces()
    return _faces(view, ours, fight.attack.seat, width), _faces(view, theirs, fight.attack.defender, width)


@lru_cache(maxsize=2)
def line(view: TerminalView, width: int) -> Text:
    if (fight := view.feed.last_fight(view.state.seq)) is None:
        return Text()
    sides = (_sides(view, fight, each) for each in (width, width // 2, (width - 8) // 2))
    return first_fitting(
        width, (Text.assemble(dim("last "), ours, dim(" v "), theirs) for ours, theirs in sides)
    )


@lru_cache(maxsize=2)
def panel(view: TerminalView, width: int) -> list[Text]:
    if (fight := view.feed.last_fight(view.state.seq)) is None:
        return [heading("DICE", width), dim("No roll yet"), Text()]
    attack = fight.attack
    lines = [heading("DICE", width, dim(f"last of {len(attack.rolls)} rolls") if attack.rolls[1:] else None)]
    for faces, owner, losses in zip(
        _sides(view, fight, width - 5), (attack.seat, attack.defender), fight.losses, strict=True
    ):
        room = width - faces.cell_len - len(str(losses)) - 3
        name = view.player_name(owner, room) if room >= 3 else ""
        lines.append(spread(faces, (strong if losses else dim)(f"{name} {-losses:2}"), width))
    return lines
