from types import SimpleNamespace

import pytest

from warlog.rules import commands as c, events as e
from warlog.server.game.runtime import Runtime
from warlog.server.game.saver import CLOCK_SAVE_SECONDS


@pytest.fixture
def game(bench):
    """Twenty seconds into a turn of sixty."""
    game = bench.game(turn_seconds=60)
    bench.wait(20)
    return game


def clock(game):
    status = game.host.status
    return status.clock_ms / 1000, status.clock_running


def test_when_time_runs_out_the_turn_is_finished_without_attacks(bench, game):
    seat, position = game.state.position.turn, game.state.position
    assert clock(game) == (40, True)

    bench.wait(39.75)
    assert not game.events(e.TimedOut)
    bench.wait(0.25)

    assert game.events(e.TimedOut) == [e.TimedOut(seat)]
    assert game.state.position.army_total(seat).seen == position.army_total(seat).seen + position.to_place
    assert (game.state.position.turn, game.events(e.Attacked)) == (1 - seat, [])
    assert clock(game) == (60, True)


def test_a_fault_in_one_game_s_tick_stops_only_that_game(bench, game, monkeypatch):
    other = bench.game(turn_seconds=30, host_token="the token of another host")
    monkeypatch.setattr(game.table.audience, "tick", lambda: 1 / 0)

    bench.wait(30)

    assert [player.goodbye.code for player in game.players] == ["damaged"] * 2
    assert other.events(e.TimedOut)


def test_undo_and_rewind_give_no_time_back(game):
    game.mover.do(game.place_one())
    game.mover.do(c.Undo())
    game.mover.do(game.place_one())
    game.mover.do(c.AskRewind())
    game.waiter.do(c.AnswerRewind(True))

    assert game.events(e.Rewound)
    assert clock(game) == (40, True)


def test_leaving_does_not_stop_the_clock(bench, game):
    game.mover.hang_up()
    bench.wait(40)

    assert len(game.events(e.TimedOut)) == 1


def test_a_pause_stops_the_clock_across_a_restart(bench, game):
    game.host.do(c.Pause(True))
    bench.wait(100)
    bench.restart(downtime=100)
    game.reconnect()
    assert clock(game) == (40, False)

    game.host.do(c.Pause(False))
    bench.wait(10)
    assert clock(game) == (30, True)


def test_downtime_is_not_counted_and_a_crash_gives_next_to_nothing_back(bench, game):
    bench.wait(1)
    bench.restart(downtime=86_400)
    bench.wait(100)  # with nobody back yet
    game.reconnect()

    left, running = clock(game)
    assert 39 <= left <= 39 + CLOCK_SAVE_SECONDS
    assert running
    assert not game.events(e.TimedOut)


def test_the_clock_stands_while_the_game_cannot_be_saved(bench, game):
    bench.store.failure = "database or disk is full"
    game.mover.submit(game.place_one())
    bench.wait(100)
    assert clock(game) == (40, False)

    bench.store.failure = None
    bench.wait(1)
    assert clock(game) == (40, True)


def test_a_bot_s_turn_and_an_untimed_game_have_no_clock(bench):
    bots = bench.game(0, bots=2, turn_seconds=1, bot_delay_ms=60_000)
    untimed = bench.game(host_token="the token of another host")
    bench.wait(5)

    assert (bots.host.status.clock_ms, untimed.host.status.clock_ms) == (None, None)
    assert not bots.events(e.TimedOut)


def test_a_move_sent_in_time_is_not_timed_out_while_it_waits_for_the_disk(bench, game):
    bench.held = True
    game.waiter.submit(c.Say("Hurry"))
    game.mover.submit(game.place_one())
    bench.wait(41)
    game.mover.submit(c.Undo(), game.state.seq + 2)
    bench.held = False
    bench.settle()

    assert [type(record.command) for record in game.records[-3:]] == [c.Say, c.Place, c.TimeOut]


def test_the_server_s_time_leaves_out_the_gaps_in_which_it_did_not_run(monkeypatch):
    moments = iter([100, 100.05, 105.05, 105.1])
    monkeypatch.setattr("warlog.server.game.runtime.time", SimpleNamespace(monotonic=lambda: next(moments)))
    runtime = Runtime()

    assert [runtime.now() for _ in range(3)] == pytest.approx([0.05, 0.05, 0.1])


@pytest.mark.parametrize("comes_back", [True, False])
def test_after_a_long_sleep_the_clock_waits_a_while_for_the_player_to_move(bench, game, comes_back):
    bench.slept = 600
    bench.wait(10)
    assert clock(game) == (39.75, False)

    if comes_back:
        game.reconnect()
    else:
        bench.wait(3)
    assert clock(game)[1]
