import io

import pytest
from rich.cells import cell_len
from rich.console import Console

from tests.report.games import match, unruly
from tests.rules.tables import Table
from warlog.client.joining.forking import fork_plan
from warlog.client.tui.figures.report import render_report
from warlog.client.tui.palette import Look
from warlog.projections.report import build_report
from warlog.rules import commands as c
from warlog.rules.goals import income_of
from warlog.rules.settings import Mode, Setup


def report_of(records):
    return build_report(sealed.record for sealed in records)


def page(report, width=80, **look):
    console = Console(file=io.StringIO(), width=width)
    console.print(render_report(report, width, Look(**look)))
    return console.file.getvalue()


@pytest.mark.parametrize(("seed", "people"), [(0, 3), (1, 3), (3, 2)])
def test_each_round_is_the_board_as_that_round_left_it(seed, people):
    table = unruly(seed, "classic", people)
    report = report_of(table.records)
    assert report.rounds == tuple(range(table.state.position.round + 1))
    for round_ in report.rounds:
        state = next((state for state in table.states if state.position.round > round_), table.state)
        position = state.position
        for seat, player in enumerate(report.players):
            then = player.by_round[round_]
            assert (then.territories, then.armies) == (
                position.owners.count(seat),
                position.army_total(seat).seen,
            )
            assert then.income == (income_of(state, seat) if state.is_active(seat) else 0)
    assert report.fairness.dice == table.state.dice_rolled


def test_a_spectator_gets_the_same_report_at_any_point():
    table = Table(mode=Mode.MISSION, setup=Setup.DRAFT).start().play(4, records=200, mischief=0.1)
    shown = table.shown(None)
    for length in [1, 3, *range(8, len(shown), 25), len(shown)]:
        report = build_report(shown[:length])
        assert report == report_of(table.records[:length])
        assert ("unfinished" in page(report)) == (length < len(shown)) != report.finished


def test_a_forks_history_starts_where_it_does():
    parent = Table(setup=Setup.AUTO).start().play(records=100)
    seq = next(state.seq for state in parent.states if state.position.round == 3)
    report = report_of(Table(fork=fork_plan(parent.log, seq, [None] * 3)).start().play(records=60).records)
    assert report.rounds[:2] == (2, 3)


def test_a_game_given_up_in_the_lobby():
    table = Table()
    table.join("Ann")
    table.do(None, c.Abandon())
    assert "abandoned before the first round" in page(report_of(table.records))


@pytest.mark.parametrize("width", [40, 80, 160])
def test_the_page_fits_and_names_stay_text(width):
    names = ["[red]Ann[/]", "陳大文陳大文陳大文", ":smile:"]
    out = page(report_of(match(1, combat="armello", names=names)), width)
    assert max(map(cell_len, out.splitlines())) <= width
    for part in (*names, "Territories by round", "Armies by round", "Income by round", "Key moments", "Wyld"):
        assert part in out


def test_without_colours_each_line_has_its_players_mark():
    out = page(report_of(match(1)), mono=True, ascii=True)
    chart = out[out.index("Territories by round") : out.index("Armies by round")]
    assert out.isascii() and {Look(ascii=True).mark(colour) for colour in range(3)} <= set(chart)
