"""The last roll of this turn, whose dice they were, and what that one roll cost."""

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
        forms = (joined((chip(face.text.center(n), colour) for face in faces), " ") for n in (3, 1))
        return first_fitting(width, forms)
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

    def form(name_width: int, faces_width: int) -> Text:
        owners = fight.attack.seat, fight.attack.defender
        ours, theirs = (
            Text.assemble(view.player(owner, name_width) + " " if name_width else view.mark(owner), faces)
            for owner, faces in zip(owners, _sides(view, fight, faces_width), strict=True)
        )
        return Text.assemble(dim("last roll "), ours, dim(" v "), theirs)

    narrow = (width - len("last roll ▲ v ▲")) // 2 if has_day_and_night(view.state) else 0
    sizes = (9, width), (9, narrow), (0, width), (0, narrow)
    return first_fitting(width, (form(*size) for size in sizes))


@lru_cache(maxsize=2)
def panel(view: TerminalView, width: int) -> list[Text]:
    if (fight := view.feed.last_fight(view.state.seq)) is None:
        return [heading("DICE", width), dim("None seen this turn"), Text()]
    attack = fight.attack
    lines = [
        heading("DICE", width, dim(f"last of {len(attack.rolls)} rolls" if attack.rolls[1:] else "last roll"))
    ]
    for faces, owner, losses in zip(
        _sides(view, fight, width - 6), (attack.seat, attack.defender), fight.last_losses, strict=True
    ):
        room = width - faces.cell_len - len(str(losses)) - 3
        name = view.player(owner, room) if room >= 4 else view.mark(owner)
        lines.append(spread(faces, Text.assemble(name, (strong if losses else dim)(f" {-losses:2}")), width))
    return lines
