"""What the panels say about particular moments."""

import re
from functools import cache

import pytest
from attrs import evolve as replace
from rich.text import Text

from tests.client.scenes import BOARD
from tests.client.tui.test_replay import REPLAYS
from tests.rules.tables import Table
from warlog.client.drawing.picture import Label, Picture
from warlog.client.presentation.core.feed import Feed
from warlog.client.presentation.replay.graph import WinChances
from warlog.client.presentation.text.describe import players_text
from warlog.client.presentation.turn import prompts
from warlog.client.tui.board.miniature import Miniature
from warlog.client.tui.palette import Look
from warlog.client.tui.panels import feed, players, timeline
from warlog.client.tui.panels.arrange import arrange
from warlog.client.tui.panels.header import header_with_players
from warlog.client.tui.panels.prompt import sentence
from warlog.client.tui.styled import wrapped
from warlog.client.tui.view import TerminalView
from warlog.log.replay_file import read_replay
from warlog.log.timeline import History
from warlog.projections.report.moments import key_moments
from warlog.rules import commands as c, redact
from warlog.rules.choices import Choices
from warlog.rules.settings import Fog, Setup
from warlog.rules.update import updated


def view_of(table, me):
    return TerminalView(
        table.state, Feed(History(sealed.record for sealed in table.records), me), me, look=Look()
    )


def test_a_name_is_shortened_to_a_code_only_if_the_board_shows_that():
    view = view_of(Table(people=3, board=BOARD, setup=Setup.AUTO).start(), 0)
    lands = view.state.board.territories
    land = [each.name for each in lands].index("Madagascar")
    for shown, names in [("MAD", ["MAD", "MAD"]), ("Madagasc…", ["Madagasc…", "Mada"])]:
        labelled = replace(view, labels=(Label(0, 0, len(shown), shown),) * len(lands))
        assert [labelled.name(land, width) for width in (10, 9, 4)] == ["Madagascar", *names]


def test_talk_from_the_lobby_does_not_stay_over_the_board():
    table = Table(people=3, board=BOARD, setup=Setup.AUTO)
    table.do(None, c.SpectatorSay("Sam", "before"))
    assert not feed.talk(view_of(table.start(), None), 40, 1)
    table.do(0, c.Say("after"))
    assert "after" in feed.talk(view_of(table, None), 40, 1)[0].plain


def test_the_line_under_the_prompt_does_not_repeat_it():
    table = Table(people=3, board=BOARD, setup=Setup.AUTO).start()
    mover = table.state.to_move()
    table.do(mover, c.Place(Choices(table.state, mover).placements[0], 1))
    onlooker = view_of(table, (mover + 1) % 3)
    assert (
        "placed 1"
        in sentence(onlooker, *prompts.waiting(onlooker, None, behind=False, hurries=False).wordings).plain
    )
    assert "placed 1" not in feed.news(onlooker, 80).plain
    assert "placed 1" in feed.news(view_of(table, mover), 80).plain


def test_a_cached_panel_follows_the_position():
    view = view_of(Table(people=3, board=BOARD, setup=Setup.AUTO).start(), 0)
    assert players.table(view, 34, titled=True) is players.table(replace(view), 34, titled=True)
    richer = updated(view.state, position=updated(view.state.position, armies=(50,) * 42))
    assert " 700 " in players.table(replace(view, state=richer), 34, titled=True)[1].plain


def test_every_panel_shows_the_income_that_the_rules_pay(monkeypatch):
    monkeypatch.setattr("warlog.rules.goals.LEAST_INCOME", 47)
    table = Table(people=3, board=BOARD, setup=Setup.AUTO).start()
    view = view_of(table, None)
    assert "got 47 armies" in feed.news(view, 80).plain
    assert players.strips(view, [78])[0].plain.count("+47") == 3
    assert ["47" in row.plain for row in players.table(view, 34, titled=True)[1:]] == [True] * 3
    assert players_text(table.state, None).count("income 47,") == 3


def full_table(people=8, **options):
    """Late in a game, with long names and a clock of nearly a day. Seat 1 has hints."""
    table = Table(people=people, board=BOARD, setup=Setup.AUTO, max_rounds=15, **options).start()
    seats = tuple(
        replace(seat, name=f"{n}".rjust(20, "W"), hints=n == 1) for n, seat in enumerate(table.state.seats)
    )
    hands = ((0, 1, 2, 3),) * len(table.state.position.hands)
    position = updated(table.state.position, armies=(30,) * 42, hands=hands, round=12)
    state = redact.view(updated(table.state, seats=seats, position=position), 0)
    return replace(view_of(table, 0), state=state, seconds_left=86_399)


@pytest.mark.parametrize(
    "options", [{"people": 6}, {"people": 7}, {"teams": 4, "land_to_win": 70}, {"fog": list(Fog)[-1]}]
)
def test_a_full_table_keeps_its_armies_income_and_cards_in_eighty_columns(options):
    view = full_table(**options)
    top = "\n".join(line.plain for line in header_with_players(view, 78))
    assert "You" in top and "R12/15 23 h 59" in top and view.land_goal_text in top
    for seat in view.state.position.order:
        _, armies, income, _ = view.totals(seat)
        name = view.team(seat) + view.mark(seat).plain + ("[W…1]* i" if seat == 1 else r"\S*")
        assert re.search(rf"{name} ?{re.escape(str(armies))} ?{rf'[+]{income}' if income else ''} 4c", top)


def test_the_table_shows_who_has_hints_and_whose_land_has_passed_on():
    view = full_table(teams=4)
    passed = updated(view.state, position=updated(view.state.position, passed_on=(2,)))
    lines = players.table(replace(view, state=passed), 21, titled=False)[1:]
    rows = dict(zip(passed.position.order, lines, strict=True))
    assert "1 i " in rows[1].plain and rows[2].plain.endswith(" resigned")


@cache
def replayed(name):
    return History(sealed.record for sealed in read_replay(REPLAYS / f"{name}.warlog").records)


def moment_of(told, seq):
    return TerminalView(told.timeline.state_at(seq), told, None, look=Look())


@pytest.mark.parametrize("name", ["classic", "mission"])
def test_the_feed_never_cuts_off_a_result(name):
    history = replayed(name)
    told = Feed(history, None)
    for seq in range(history.first_move + 1, history.last):
        view = moment_of(told, seq)
        assert all(row.cell_len <= 38 and "…" not in row.plain for row in feed.panel(view, 38, 5))
        assert "…" not in arrange(view, None, (80, 24), (0, 0)).dock[0].plain


def test_the_timeline_shows_who_is_ahead_and_keeps_its_moments_apart():
    history = replayed("classic")
    view = moment_of(Feed(history, None), history.last)
    (win_chances := WinChances(history)).work_out()
    ruler, *rows = (
        row.plain[2:-7] for row in timeline.panel(view, win_chances, key_moments(history.records), 52, 5)
    )
    assert ruler.count("•") > 5 and not re.search("•.{0,2}•", ruler)
    for seat, row in zip(view.state.position.order, rows, strict=True):
        assert row[-1] == ("▇" if seat == view.state.outcome.winner else " ")
        assert len(set(row)) >= 4


def test_a_thousand_territories_fit_the_overview_and_a_click_lands_within_one_of_its_aim():
    side = [(x, y) for y in range(25) for x in range(40)]
    pixels = tuple(tuple(y // 6 * 40 + x // 8 for x in range(320)) for y in range(150))
    picture = Picture(pixels, tuple(Label(8 * x + 1, 3 * y, 6, "") for x, y in side), (), ())
    small = Miniature(picture, 80, 20)
    assert (small.width, small.height) == (80, 20)
    for territory, centre in enumerate(picture.centres):
        assert small.nearest(*small.cell(centre)) in (territory, territory - 40, territory + 40)


def test_the_overview_of_a_small_map_has_every_count():
    pixels = tuple(tuple(y // 6 * 7 + x // 16 for x in range(112)) for y in range(36))
    labels = tuple(Label(16 * x + 5, 3 * y, 6, "") for y in range(6) for x in range(7))
    figures = Miniature(Picture(pixels, labels, (), ()), 80, 18).figures(full_table(), cursor=0)
    assert {territory for _, territory in figures.values()} == set(range(42))


def test_text_that_is_cut_short_says_so():
    assert [line.plain.strip() for line in wrapped(Text("one two three"), 6, 2)] == ["one", "two…"]


def test_in_the_last_two_rounds_the_top_line_compares_land_with_the_best_rival():
    view = full_table()
    land = [view.state.position.owners.count(seat) for seat in range(8)]

    def told(last_round, me):
        return replace(view, state=updated(view.state, last_round=last_round), feed=Feed(History(), me))

    rival = max(view.state.position.order, key=land.__getitem__)
    race = f"Land {land[0]} v {view.mark(rival).plain}{land[rival]}"
    assert race in "".join(line.plain for line in header_with_players(told(13, 0), 78))
    assert re.fullmatch(rf"Most land: \D{max(land)}", told(13, None).land_goal_text)
    assert " v " not in told(14, 0).land_goal_text
