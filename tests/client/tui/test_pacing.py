from types import SimpleNamespace

from tests.rules.tables import Table
from warlog.client.presentation.turn import pacing
from warlog.log.timeline import Timeline
from warlog.rules.choices import Choices


def reel_behind_by(moves, monkeypatch, **settings):
    """A spectator's pacer, and then so many moves all at once. Gives it with its clock."""
    clock = SimpleNamespace(now=100.0)
    monkeypatch.setattr(pacing, "time", SimpleNamespace(monotonic=lambda: clock.now))
    table = Table(**settings).start()
    link = SimpleNamespace(seat=None, session=SimpleNamespace(timeline=Timeline(table.shown(None))))
    pacer = pacing.Pacer(link, None)
    for _ in range(moves):
        seat = table.state.position.turn
        table.do(seat, Choices(table.state, seat).passive())
        link.session.timeline.append(table.shown(None)[-1])
    link.state = table.state
    return pacer, clock


def test_a_burst_of_moves_is_shown_one_by_one(monkeypatch):
    pacer, clock = reel_behind_by(5, monkeypatch)
    start, shown = pacer.at, []
    for _ in range(4):
        pacer.advance()
        shown.append(pacer.at - start)
        clock.now += 0.15
    assert shown == [1, 1, 2, 2]
    pacer.skip()
    assert pacer.at - start == 5


def test_flat_out_means_no_waiting(monkeypatch):
    pacer, _ = reel_behind_by(5, monkeypatch, bot_delay_ms=0)
    pacer.advance()
    assert pacer.at == pacer.last
