"""What the panels say about particular moments."""

from attrs import evolve as replace
from rich.text import Text

from tests.client.scenes import BOARD
from tests.rules.tables import Table
from warlog.client.presentation import prompts
from warlog.client.presentation.feed import Feed
from warlog.client.tui.palette import Look
from warlog.client.tui.panels import feed, players
from warlog.client.tui.panels.prompt import sentence
from warlog.client.tui.styled import wrapped
from warlog.client.tui.view import TerminalView
from warlog.log.timeline import History
from warlog.rules import commands as c
from warlog.rules.choices import Choices
from warlog.rules.settings import Setup
from warlog.rules.update import updated


def view_of(table, me):
    return TerminalView(
        table.state, Feed(History(sealed.record for sealed in table.records), me), me, look=Look()
    )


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
        in sentence(onlooker, *prompts.waiting(onlooker, behind=False, hosting=False).wordings).plain
    )
    assert "placed 1" not in feed.news(onlooker, 80).plain
    assert "placed 1" in feed.news(view_of(table, mover), 80).plain


def test_a_cached_panel_follows_the_position():
    view = view_of(Table(people=3, board=BOARD, setup=Setup.AUTO).start(), 0)
    assert players.table(view, 34, titled=True) is players.table(replace(view), 34, titled=True)
    richer = updated(view.state, position=updated(view.state.position, armies=(50,) * 42))
    assert " 700 " in players.table(replace(view, state=richer), 34, titled=True)[1].plain


def test_text_that_is_cut_short_says_so():
    assert [line.plain.strip() for line in wrapped(Text("one two three"), 6, 2)] == ["one", "two…"]
