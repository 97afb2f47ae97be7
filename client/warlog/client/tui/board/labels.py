"""What is written on a territory, squeezed into the room that it has."""

from typing import NamedTuple

from warlog.client.tui.board.pens import Pen, glyphs
from warlog.client.tui.board.terrain import Terrain
from warlog.client.tui.palette import FOG, FOG_INK, INK, KEY, LOST, WHITE, Look

CAPITAL = "♛"
LOST_SIGN = "×"


class Appearance(NamedTuple):
    """How one territory looks. While this stays the same, it needs no repainting."""

    fill: str
    texture: str = " "  # stands in for the tone of the fill when there are no colours
    mark: str = ""
    armies: int | None = 0  # None in the fog
    key: str | None = None  # if not None, it has a badge with this hotkey, step or "»" on it
    chosen: bool = False
    cursor: bool = False
    flash: bool = False
    capital: bool = False
    lost: bool = False


class LabelRow(NamedTuple):
    column: int
    glyphs: tuple[str, ...]
    pen: Pen


def write_label(
    terrain: Terrain, territory: int, appearance: Appearance, look: Look
) -> tuple[LabelRow, LabelRow]:
    """The upper and the lower row."""
    label = terrain.picture.labels[territory]
    upper_room, lower_room = terrain.rooms[territory]
    key = appearance.key or ""
    crown = CAPITAL if appearance.capital else ""
    counts = [appearance.mark + number for number in _spellings(appearance.armies)]
    count = next((count for count in counts if len(count) <= len(lower_room)), counts[-1])

    # The badge goes on the armies. It moves up to the name where that is a code, or for lack of room.
    is_code = label.width <= 4 and len(glyphs(label.text, look)) < label.width
    badge_above = appearance.key is not None and (is_code or len(key + count) > len(lower_room))
    upper_key, lower_key = (key, "") if badge_above else ("", key)
    if len(lower_key + count + crown) <= len(lower_room):
        count, crown = count + crown, ""

    name = (LOST_SIGN if appearance.lost else "") + label.text
    while name and len(glyphs(upper_key + name + crown, look)) > len(upper_room):
        name = name[:-1]
    # A key would run into a code such as "t9" or "21".
    apart = [f"{upper_key} {name}{crown}"] if upper_key and not name[:1].isupper() else []
    name = upper_key + name + crown
    uppers = [f"[{name}]", f"▸{name}", name] if appearance.cursor else [*apart, name]
    spaced = f"{lower_key} {count}".strip()
    lowers = [spaced, lower_key + count]
    if (appearance.key is not None and not badge_above) or appearance.flash:
        lowers.insert(0, f" {spaced} ")

    upper_pen, lower_pen = _pens(appearance, badge_above, look)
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


def _pens(appearance: Appearance, badge_above: bool, look: Look) -> tuple[Pen, Pen]:
    ink = FOG_INK if appearance.fill == FOG else INK
    upper = Pen(ink, appearance.fill, bold=appearance.key is not None)
    lower = Pen(ink, appearance.fill, bold=True)
    badge = Pen(INK, WHITE, bold=True) if appearance.chosen and not look.mono else Pen(WHITE, INK, bold=True)
    if appearance.flash or (appearance.chosen and look.mono):
        upper = lower = Pen(appearance.fill, INK, bold=True)
    if appearance.lost and not appearance.flash:
        upper = lower = Pen(WHITE, LOST, bold=True)
    if appearance.key is not None:
        upper, lower = (badge, lower) if badge_above else (upper, badge)
    if appearance.cursor:
        cursor = Pen(KEY, INK, bold=True)
        upper, lower = (upper, cursor) if badge_above else (cursor, lower)
    return upper, lower


def _placed(forms: list[str], pen: Pen, column: int, width: int, room: range, look: Look) -> LabelRow:
    """The first form that fits, as near to the middle of the box as the room allows."""
    for form in forms:
        cells = glyphs(form, look)
        if len(cells) <= len(room):
            break
    start = column + (width - len(cells)) // 2
    return LabelRow(max(room.start, min(start, room.stop - len(cells))), cells[: len(room)], pen)
