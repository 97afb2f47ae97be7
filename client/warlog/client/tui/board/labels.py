"""What is written on a territory, squeezed into the room that it has."""

from typing import NamedTuple

from warlog.client.tui.board.pens import Pen, glyphs
from warlog.client.tui.board.terrain import Terrain
from warlog.client.tui.palette import FOG, FOG_INK, INK, KEY, WHITE, Look

CAPITAL = "♛"


class Dress(NamedTuple):
    """How one territory looks. While this stays the same, it needs no repainting."""

    fill: str
    texture: str = " "  # stands in for the tone of the fill when there are no colours
    mark: str = ""
    armies: int | None = 0  # None in the fog
    key: str | None = None  # not None: it wears a badge, with this hotkey, step or "»" on it
    chosen: bool = False
    cursor: bool = False
    flash: bool = False
    capital: bool = False


class Writing(NamedTuple):
    column: int
    glyphs: tuple[str, ...]
    pen: Pen


def write_label(terrain: Terrain, territory: int, dress: Dress, look: Look) -> tuple[Writing, Writing]:
    """The upper and the lower row."""
    label = terrain.picture.labels[territory]
    upper_room, lower_room = terrain.rooms[territory]
    key = dress.key or ""
    crown = CAPITAL if dress.capital else ""
    counts = [dress.mark + number for number in _spellings(dress.armies)]
    count = next((count for count in counts if len(count) <= len(lower_room)), counts[-1])

    # The badge goes on the armies. It moves up to the name where that is a code, or for lack of room.
    is_code = label.width <= 4 and len(glyphs(label.text, look)) < label.width
    badge_above = dress.key is not None and (is_code or len(key + count) > len(lower_room))
    upper_key, lower_key = (key, "") if badge_above else ("", key)
    if len(lower_key + count + crown) <= len(lower_room):
        count, crown = count + crown, ""

    name = label.text
    while name and len(glyphs(upper_key + name + crown, look)) > len(upper_room):
        name = name[:-1]
    # A key would run into a code such as "t9" or "21".
    apart = [f"{upper_key} {name}{crown}"] if upper_key and not name[:1].isupper() else []
    name = upper_key + name + crown
    uppers = [f"[{name}]", f"▸{name}", name] if dress.cursor else [*apart, name]
    spaced = f"{lower_key} {count}".strip()
    lowers = [spaced, lower_key + count]
    if (dress.key is not None and not badge_above) or dress.flash:
        lowers.insert(0, f" {spaced} ")

    upper_pen, lower_pen = _pens(dress, badge_above, look)
    return (
        _placed(uppers, upper_pen, label.column, label.width, upper_room, look),
        _placed(lowers, lower_pen, label.column, label.width, lower_room, look),
    )


def _spellings(armies: int | None) -> list[str]:
    """From exact to rough; the last takes three cells at most."""
    if armies is None:
        return ["?"]
    if armies < 1000:
        return [str(armies) if armies else ""]
    return [str(armies), f"{armies // 1000}k", "+++"]


def _pens(dress: Dress, badge_above: bool, look: Look) -> tuple[Pen, Pen]:
    ink = FOG_INK if dress.fill == FOG else INK
    upper, lower = Pen(ink, dress.fill, bold=dress.key is not None), Pen(ink, dress.fill, bold=True)
    badge = Pen(INK, WHITE, bold=True) if dress.chosen and not look.mono else Pen(WHITE, INK, bold=True)
    if dress.flash or (dress.chosen and look.mono):
        upper = lower = Pen(dress.fill, INK, bold=True)
    if dress.key is not None:
        upper, lower = (badge, lower) if badge_above else (upper, badge)
    if dress.cursor:
        cursor = Pen(KEY, INK, bold=True)
        upper, lower = (upper, cursor) if badge_above else (cursor, lower)
    return upper, lower


def _placed(forms: list[str], pen: Pen, column: int, width: int, room: range, look: Look) -> Writing:
    """The first form that fits, as near to the middle of the box as the room allows."""
    for form in forms:
        cells = glyphs(form, look)
        if len(cells) <= len(room):
            break
    start = column + (width - len(cells)) // 2
    return Writing(max(room.start, min(start, room.stop - len(cells))), cells[: len(room)], pen)
