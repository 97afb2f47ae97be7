"""The top line: where the game is, and the clock."""

from functools import lru_cache

from rich.text import Text

from warlog.client.presentation.narration import time_of_day
from warlog.client.tui.palette import KEY
from warlog.client.tui.panels import players
from warlog.client.tui.styled import BAD, TEXT, dim, joined, spread, strong
from warlog.client.tui.view import TerminalView
from warlog.rules.cards import escalating_value
from warlog.rules.settings import CardMode
from warlog.rules.state import Phase, Stage

_STEPS = {Phase.REINFORCE: 0, Phase.ATTACK: 1, Phase.MOVE_IN: 1, Phase.FORTIFY: 2}
_HURRY_SECONDS = 10


def _clock(sight: TerminalView) -> Text:
    if sight.seconds_left is None:
        return Text()
    minutes, seconds = divmod(sight.seconds_left, 60)
    return strong(f"{minutes}:{seconds:02}", BAD if sight.seconds_left <= _HURRY_SECONDS else KEY)


def _sky(sight: TerminalView) -> Text:
    sky = time_of_day(sight.state)
    return strong({"day": "☀ Day", "night": "☾ Night"}.get(sky, ""), KEY if sky == "day" else TEXT)


@lru_cache(maxsize=2)
def header(sight: TerminalView, width: int) -> Text:
    state, position = sight.state, sight.state.position
    limit = f" of {state.settings.max_rounds}" if state.settings.max_rounds else ""
    left = [
        strong("WARLOG"),
        dim(f"Round {position.round}{limit}" if position.round else "Setting up"),
        _sky(sight),
    ]
    right = [dim(f"{sight.status.spectators} watching" if sight.status and sight.status.spectators else "")]
    if state.stage is Stage.PLAYING and (now := _STEPS.get(position.phase)) is not None:
        steps = [
            strong(step, sight.colour(position.turn)) if index == now else dim(step + " ✓" * (index < now))
            for index, step in enumerate(("Place", "Attack", "Fortify"))
        ]
        left.append(dim(" › ").join(steps))
        if state.settings.cards is CardMode.ESCALATING:
            right.append(dim(f"Next set {escalating_value(position.sets_traded)}"))
        if state.settings.cards is not CardMode.NONE and width >= 110:
            right.append(dim("Card earned" if position.conquered else "Card not earned yet"))
    return spread(joined(left, "   "), joined([*right, _clock(sight)], "   "), width)


@lru_cache(maxsize=2)
def header_with_players(sight: TerminalView, width: int) -> Text:
    position, limit = sight.state.position, sight.state.settings.max_rounds
    round_ = dim(f"R{position.round}" + f"/{limit}" * bool(limit) if position.round else "")
    right = joined([round_, _sky(sight), _clock(sight)], " ")
    return spread(players.strip(sight, width - right.cell_len - 1), right, width)
