import io

from rich.console import Console

from warlog.client.tui.figures.charts import ChartLine, line_chart
from warlog.client.tui.palette import Look


def drawn(xs, lines, look):
    console = Console(file=io.StringIO(), width=23)
    console.print(line_chart("Title", xs, lines, 23, look))
    return [row.rstrip() for row in console.file.getvalue().splitlines()]


def test_lines_pass_through_their_values_and_may_stop_short():
    rows = drawn([0, 1, 2], [ChartLine([-2, -2], 1), ChartLine([0, 4, 0], 0)], Look(ascii=True))
    heights = {row[:4].strip(): row for row in rows[2:11:2]}
    columns = [rows[-1].index(tick) for tick in "012"]
    assert {label: "".join(row[column] for column in columns) for label, row in heights.items()} == {
        "6": "   ",
        "4": " ^ ",
        "2": "   ",
        "0": "^ ^",
        "-2": "@@ ",
    }


def test_eight_lines_that_end_level_each_show_their_mark():
    rows = drawn([0, 1], [ChartLine([colour, 4], colour) for colour in range(8)], Look())
    assert rows[6].endswith("♣♥▼★◆■●▲│")


def test_a_steep_line_has_no_gaps_and_one_value_is_a_dot():
    rows = drawn(range(100), [ChartLine([0] * 50 + [8] * 50, 0)], Look())[2:11]
    assert all(row[5:-1].strip() for row in rows)
    assert [row[5:-1].strip() for row in drawn([3], [ChartLine([4], 0)], Look())[2:11]] == ["▗", *[""] * 8]
