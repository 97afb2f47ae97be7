"""A review as one page."""

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from warlog.client.presentation.text.story import Story
from warlog.client.tui.figures.charts import ChartLine, badge, line_chart
from warlog.client.tui.palette import Look
from warlog.projections.report.moments import result_text
from warlog.rules.text import clean


def render_review(story: Story, game: str, width: int, look: Look) -> RenderableType:
    """`game` is as the reader would type it."""
    parts: list[RenderableType] = [Text(clean(result_text(story.end)), "bold")]
    if len(chances := story.forecast.chances) > 1:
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
    if any(turn.lesson for turn in story.review.turns):
        again = f"`warlog fork {game} --at RECORD` tries one again, and `warlog replay {game}` draws them."
        parts += ["", Text(clean(again), "dim")]
    return Group(*parts)


def stories(story: Story, look: Look, *, with_lessons: bool = False) -> list[RenderableType]:
    parts: list[RenderableType] = []
    for seat, player in enumerate(story.end.seats):
        name = badge(look, player.colour, player.name)
        parts += ["", Text.assemble(name, (f"  {story.figures(seat)}", "dim"))]
        parts.append(Padding(Text(clean(" ".join(story.sentences(seat)))), (0, 0, 0, 2), expand=False))
        for marked in story.marked(seat) if with_lessons else ():
            told = Text.assemble(
                (f"{marked.title} (record {marked.lesson.seq}). ", "bold"), clean(marked.text)
            )
            parts.append(Padding(told, (0, 0, 0, 4), expand=False))
    return parts
