"""The rows of the result card."""

from pathlib import Path

from warlog.client.presentation.core.feed import Feed
from warlog.client.presentation.core.results import fate, ranking
from warlog.client.presentation.core.view import GameView
from warlog.log.replay_file import read_replay
from warlog.log.timeline import playable


def test_teammates_share_a_place_and_show_the_total_that_explains_it():
    _, timeline = playable(read_replay(Path(__file__).parents[2] / "replays/teams.warlog"))
    view = GameView(timeline.state_at(timeline.last), Feed(timeline, None, everything_open=True), None)
    assert [(place, fate(view, seat)[0]) for place, seat in ranking(view)] == [
        (1, "24 territories, team total 37"),
        (1, "13 territories, team total 37"),
        (2, "1 territory, team total 5"),
        (2, "4 territories, team total 5"),
    ]
