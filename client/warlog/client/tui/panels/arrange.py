"""Shares out the window: what goes above the board, into its open sea, and below it."""

from collections.abc import Callable

from attrs import frozen
from rich.text import Text

from warlog.client.drawing.classic import classic_pictures
from warlog.client.presentation.text.narration import has_day_and_night
from warlog.client.tui.panels import cards, dice, feed, goals, header, players
from warlog.client.tui.styled import fit, joined, side_by_side, spread, wrapped
from warlog.client.tui.view import TerminalView

# Rows of the board, and the least window that has room for them.
_BOARDS = ((40, 180, 48), (28, 120, 36), (20, 0, 0))
_FIXED_ROWS = 3  # the top line, the prompt and the keys
_LOW_DOCK, _HIGH_DOCK = 5, 7
_PLAYERS_WIDTH = 34
_ROOM_FOR_BOTH = 84  # the extra panel and the feed


@frozen
class ExtraPanel:
    """The panel that depends on the screen: the odds, or the timeline."""

    panel: Callable[[int, int], list[Text]]
    line: Callable[[int], Text]
    shares_line: bool = True  # with the last dice
    rows_wanted: int = 0  # if the dock is lower, it borrows columns from the feed


@frozen
class Arrangement:
    top: list[Text]
    inset: list[Text]
    dock: list[Text]


def dock_rows(width: int, height: int) -> int:
    board = next(rows for rows, columns, lines in _BOARDS if width >= columns and height >= lines)
    spare = height - _FIXED_ROWS - board
    return 1 if spare < _LOW_DOCK else min(spare, _HIGH_DOCK)


def arrange(
    view: TerminalView, extra: ExtraPanel | None, size: tuple[int, int], sea: tuple[int, int]
) -> Arrangement:
    rows, width = dock_rows(*size), size[0] - 2
    players_docked = width >= 160 and rows > len(view.state.seats)
    # Without the strip's second line a grown map would be grown again, perhaps with too little sea.
    keeps_its_sea = players.strip_rows(view, width) == 1 or bool(classic_pictures(view.state.board))
    players_at_sea = not players_docked and keeps_its_sea and players.table_fits(view, *sea)
    has_table = players_docked or players_at_sea
    top = [header.header(view, width)] if has_table else header.header_with_players(view, width)
    has_hand = False
    if players_at_sea:
        inset = players.table(view, min(sea[0], 34), titled=False)
    elif sea[0] >= 30 and sea[1] > len(view.state.board.continents):
        inset = players.continents(view, sea[0])
    else:
        inset = _hand_and_news(view, *sea) if rows == 1 else []
        has_hand = bool(inset)
    if rows == 1:
        dock = [_one_line(view, extra, width, with_hand=not has_hand)]
    else:
        dock = _dock(view, extra, width, rows, players_docked)
    return Arrangement(top, inset, [*dock, *[Text()] * rows][:rows])


def _hand_and_news(view: TerminalView, width: int, height: int) -> list[Text]:
    if width < 12 or height < 4:
        return []
    hand = [line for line in (cards.letters(view), cards.set_note(view)) if line]
    above = [*hand, Text()][: height - 2]
    return [*above, *(feed.talk(view, width, height - len(above)) or [Text()])]


def _one_line(view: TerminalView, extra: ExtraPanel | None, width: int, with_hand: bool) -> Text:
    last = dice.line(view, 44 if has_day_and_night(view.state) else 28 if extra else 36)
    if extra and not extra.shares_line:
        return extra.line(width)
    if extra:
        beside = extra.line(width - last.cell_len - 2)
        return spread(beside, last, width) if beside.cell_len < width - last.cell_len else extra.line(width)
    hand = joined([cards.letters(view), cards.set_note(view)], " ") if with_hand else Text()
    room = width - hand.cell_len - 2 if hand else width
    told = (with_hand and feed.fresh_talk(view, room)) or feed.news(view, room)
    # Once the game is under way, the news matters more than a reminder that there is a mission.
    is_reminder_due = not view.covers_mission or view.state.position.round <= 1
    if (mission := cards.mission(view)) and view.state.to_move() == view.holder and is_reminder_due:
        told = mission
    line = joined([hand, told])
    return spread(line, last, width) if line.cell_len + last.cell_len + 2 <= width else fit(line, width)


def _dock(
    view: TerminalView, extra: ExtraPanel | None, width: int, rows: int, with_players: bool
) -> list[Text]:
    table_width = 31 if with_players else 24
    columns = [(players.table(view, _PLAYERS_WIDTH, titled=True), _PLAYERS_WIDTH)] if with_players else []
    left = width - (_PLAYERS_WIDTH + 2 if with_players else 0) - table_width - 2
    # On a narrow screen the extra panel takes the place of the feed.
    extra_width = left if left < _ROOM_FOR_BOTH else min(max(52, left // 2), 80)
    if extra and extra.rows_wanted > rows:
        extra_width = min(max(extra_width, 66), left)
    if extra:
        columns.append((extra.panel(extra_width, rows), extra_width))
    elif left >= _ROOM_FOR_BOTH:
        columns.append((goals.panel(view, extra_width, rows), extra_width))
    columns.append(([*dice.panel(view, table_width), *cards.panel(view, table_width, rows - 3)], table_width))
    if left >= _ROOM_FOR_BOTH or not extra:
        feed_width = left - extra_width - 2 if left >= _ROOM_FOR_BOTH else left
        goals_shown = not extra and left >= _ROOM_FOR_BOTH
        aim = Text() if goals_shown or view.covers_mission else cards.mission(view)
        mission = wrapped(aim, feed_width, 2) if aim else []
        columns.append(([*feed.panel(view, feed_width, rows - len(mission)), *mission], feed_width))
    return side_by_side(columns)
