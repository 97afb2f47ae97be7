"""What the trench rule forbids, in words."""

from collections.abc import Sequence

from warlog.client.presentation.text.continents import land_names
from warlog.rules.state import State

NO_PATHS = "Trench: new land cannot attack in this turn, so there are no paths."
MOVING_IN = "Those that move cannot attack again this turn."


def dug_in_text(state: State, land: Sequence[int]) -> str:
    was, it = ("were", "they") if land[1:] else ("was", "it")
    return f"Trench: {land_names(state, list(land))} {was} taken this turn, so {it} cannot attack yet."
