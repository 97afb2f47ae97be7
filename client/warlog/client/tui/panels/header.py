"""The top line: where the game is, and the clock."""

from functools import lru_cache

from rich.text import Text

from warlog.client.presentation.core.view import STEPS
from warlog.client.presentation.text.narration import clock_text, time_of_day
from warlog.client.tui.palette import KEY
from warlog.client.tui.panels import players
from warlog.client.tui.styled import BAD, TEXT, dim, joined, spread, strong
from warlog.client.tui.view import TerminalView
from warlog.rules.cards import next_set_value
from warlog.rules.settings import CardMode


def _clock(view: TerminalView) -> Text:
    if view.seconds_left is None:
        return Text()
    return strong(clock_text(view.seconds_left), BAD if view.is_short_of_time else KEY)


def _open_to_view(view: TerminalView) -> Text:
    return strong("Open spectating" if view.is_watched_openly else "", KEY)


def _sky(view: TerminalView) -> Text:
    sky = time_of_day(view.state)
    return strong({"day": "☀ Day", "night": "☾ Night"}.get(sky, ""), KEY if sky == "day" else TEXT)


@lru_cache(maxsize=2)
def header(view: TerminalView, width: int) -> Text:
    state, position = view.state, view.state.position
    left = [
        strong("WARLOG"),
        strong(view.label, KEY),
        (strong if state.last_round else dim)(view.round_text),
        _sky(view),
    ]
    watching = f"{view.status.spectators} watching" if view.status and view.status.spectators else ""
    right = [dim(watching), _open_to_view(view), dim(view.land_goal_text)]
    if (now := view.step) is not None:
        steps = [
            strong(step, view.colour(position.turn))
            if index == now
            else dim(f"{step} ✓" if index < now else step)
            for index, step in enumerate(STEPS)
        ]
        left.append(dim(" › ").join(steps))
        if next_set := next_set_value(state.settings, position.sets_traded):
            right.append(dim(f"Next set {next_set}"))
        if state.settings.cards is not CardMode.NONE and width >= 110:
            right.append(dim("Card earned" if position.conquered else "Card not earned yet"))
    start, end = joined(left, "   "), joined([*right, _clock(view)], "   ")
    if start.cell_len + end.cell_len >= width:
        start, end = joined(left[1:]), joined([*right[1:], _clock(view)])
    return spread(start, end, width)


@lru_cache(maxsize=2)
def header_with_players(view: TerminalView, width: int) -> list[Text]:
    position, limit = view.state.position, view.state.final_round
    of_limit = f"/{limit}" if limit else ""
    round_ = dim(f"R{position.round}{of_limit}" if position.round else "")
    stakes = joined([strong(view.label, KEY), _open_to_view(view), dim(view.land_goal_text)], " ")
    time = joined([round_, _sky(view), _clock(view)], " ")
    rights = [joined([stakes, time], " ")] if players.strip_rows(view, width) == 1 else [time, stakes]
    strips = players.strips(view, [width - right.cell_len - 1 for right in rights])
    return [spread(strip, right, width) for strip, right in zip(strips, rights, strict=True)]
