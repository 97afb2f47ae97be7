from types import SimpleNamespace

from tests.rules.tables import Table
from warlog.client.tui import pacing
from warlog.rules.choices import Choices


def reel_behind_by(moves, monkeypatch, **settings):
    """A spectator's reel, and then so many moves all at once. Gives it with its clock."""
    clock = SimpleNamespace(now=100.0)
    monkeypatch.setattr(pacing, "time", SimpleNamespace(monotonic=lambda: clock.now))
    table = Table(**settings).start()
    link = SimpleNamespace(
        seat=None, session=SimpleNamespace(records=[s.shown_to(None) for s in table.records])
    )
    reel = pacing.Reel(link, None)
    for _ in range(moves):
        seat = table.state.position.turn
        table.do(seat, Choices(table.state, seat).passive())
        link.session.records.append(table.records[-1].shown_to(None))
    link.state = table.state
    return reel, clock


def test_a_burst_of_moves_is_shown_one_by_one(monkeypatch):
    reel, clock = reel_behind_by(5, monkeypatch)
    start, shown = reel.at, []
    for _ in range(4):
        reel.advance()
        shown.append(reel.at - start)
        clock.now += 0.15
    assert shown == [1, 1, 2, 2]
    reel.skip()
    assert reel.at - start == 5


def test_flat_out_means_no_waiting(monkeypatch):
    reel, _ = reel_behind_by(5, monkeypatch, bot_delay_ms=0)
    reel.advance()
    assert reel.at == reel.last
