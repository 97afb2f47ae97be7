"""Finishing a long setup for a player, by ordinary commands."""

import asyncio
from random import Random

from warlog.rules.commands import Move
from warlog.rules.errors import InputError
from warlog.rules.settings import BotLevel
from warlog.rules.state import Phase, Stage, State


def is_setting_up(state: State) -> bool:
    """A capital is a secret, and so always the player's own choice."""
    return state.stage is Stage.PLAYING and state.position.phase in (Phase.CLAIM, Phase.DEPLOY)


def check_setting_up(state: State) -> None:
    if not is_setting_up(state):
        raise InputError("Armies are placed for you only while the game is being set up.")


async def setup_move(state: State, seat: int) -> Move:
    """What the normal bot would do."""

    def think() -> Move:
        from warlog.bots import View
        from warlog.bots.roster import builtin

        return builtin(BotLevel.NORMAL).choose(View(state, seat, Random(state.turns)))

    return await asyncio.to_thread(think)
