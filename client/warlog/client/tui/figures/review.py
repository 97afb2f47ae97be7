"""A review as one page."""

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from warlog.client.presentation.text.story import LEGEND, Story
from warlog.client.tui.figures.charts import ChartLine, badge, line_chart
from warlog.client.tui.palette import Look
from warlog.projections.report.moments import result_text
from warlog.rules.text import clean


def render_review(story: Story, game: str, width: int, look: Look) -> RenderableType:
    """`game` is as the reader would type it."""
    parts: list[RenderableType] = [Text(clean(result_text(story.end)), "bold")]
    if len(chances := story.review.chances) > 1:
        curves = [
            ChartLine(
                [100 * sum(each[mate] for mate in story.end.side_of(seat)) for each in chances.values()],
                player.colour,
            )
            for seat, player in enumerate(story.end.seats)
        ]
        turns = range(1, len(chances) + 1)
        parts += [
            "",
            line_chart(
                "Win chance by turn", turns, curves, min(width, 110), look, label="{}%".format, top=100
            ),
        ]
    parts += stories(story, look, with_lessons=True)
    again = f"`warlog fork {game} --at RECORD` tries one again, and `warlog replay {game}` draws them."
    parts += [Text(clean(again), "dim")] if story.review.turns else []
    return Group(*parts)


def stories(story: Story, look: Look, *, with_lessons: bool = False) -> list[RenderableType]:
    parts: list[RenderableType] = []
    for seat, player in enumerate(story.end.seats):
        name = badge(look, player.colour, player.name)
        parts += ["", Text.assemble(name, (f"  {story.figures(seat)}", "dim"))]
        lines = [Text(clean(story.summary(seat)))]
        for marked in filter(
            None, [story.turning_point(seat), *(story.lessons(seat) if with_lessons else ())]
        ):
            title = f"{marked.title} (record {marked.retry_seq})" if with_lessons else marked.title
            lines.append(Text.assemble((f"{title}. ", "bold"), clean(marked.text)))
        parts += [Padding(line, (0, 0, 0, 2), expand=False) for line in lines]
    return [*parts, "", Text(LEGEND, "dim")]
