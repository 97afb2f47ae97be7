"""The part of a game's setup that `auto` can finish for a player."""

from warlog.rules.errors import InputError
from warlog.rules.state import Phase, Stage, State


def is_setting_up(state: State) -> bool:
    """Choosing a capital does not count: it is secret, so it is never made for the player."""
    return state.stage is Stage.PLAYING and state.position.phase in (Phase.CLAIM, Phase.DEPLOY)


def check_setting_up(state: State) -> None:
    if not is_setting_up(state):
        raise InputError("Armies are placed for you only while the game is being set up.")
