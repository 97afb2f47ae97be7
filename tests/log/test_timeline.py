from itertools import pairwise

import pytest

from tests.log.forgery import honest, records_of
from tests.rules.tables import Table
from warlog.log import timeline as timeline_module
from warlog.log.chain import Fault, Log
from warlog.log.timeline import SNAPSHOT_EVERY, Timeline, playable
from warlog.rules import commands as c, events as e
from warlog.rules.fold import apply
from warlog.rules.redact import view
from warlog.rules.settings import Deal


@pytest.fixture(scope="module")
def table():
    return Table(4, secret=2, deal=Deal.RANDOM).start().play(seed=1, records=200, mischief=0.2)


@pytest.fixture(scope="module")
def timeline(table):
    return Timeline(records_of(table))


def walk(timeline, unit, start, direction):
    stops = [start]
    while (seq := timeline.step(stops[-1], unit, direction)) != stops[-1]:
        stops.append(seq)
    return stops


def test_any_moment_is_the_fold_up_to_it_and_costs_few_records(table, monkeypatch):
    monkeypatch.setattr(timeline_module, "RECENT_STATES", 40)
    timeline, applied = Timeline(records_of(table)), []
    monkeypatch.setattr(timeline_module, "apply", lambda *given: applied.append(1) or apply(*given))
    assert len(timeline) == len(table.states) > 3 * SNAPSHOT_EVERY
    for seq, state in enumerate(table.states):
        applied.clear()
        assert timeline.state_at(seq) == state
        assert len(applied) < (SNAPSHOT_EVERY if seq < len(timeline) - 40 else 1)


def test_there_is_no_moment_outside_the_game(timeline):
    for seq in (-1, len(timeline)):
        with pytest.raises(IndexError):
            timeline.state_at(seq)


def test_a_live_spectator_scrubs_back_while_records_arrive(table):
    live = Timeline()
    for seq, shown in enumerate(table.shown(None)):
        live.append(shown)
        for moment in (seq // 2, seq):
            assert live.state_at(moment) == view(table.states[moment], None)
    with pytest.raises(ValueError, match="was due"):
        live.append(table.shown(None)[3])


def test_steps_by_turn_and_round_visit_each_start_in_both_directions(table, timeline):
    starts = [(r.seq, x.round) for r in records_of(table) for x in r.events if isinstance(x, e.TurnStarted)]
    turns = [seq for seq, _ in starts]
    rounds = [turns[0], *(seq for (_, before), (seq, after) in pairwise(starts) if after != before)]
    last = len(timeline) - 1
    assert timeline.first_move == turns[0] == 5
    for unit, stops in (("turn", turns), ("round", rounds)):
        assert walk(timeline, unit, 0, +1) == [0, *stops, last]
        assert walk(timeline, unit, last, -1) == [last, *reversed(stops)]
    assert timeline.step(turns[1], "turn", +3) == turns[4]


def test_steps_by_move_pass_over_talk_but_not_undo_or_resigning():
    table = Table(4).start()
    seat, other = table.state.position.order[:2]
    table.do(seat, c.Say("Hm"))
    table.do(seat, c.Place(table.state.position.territories_of(seat)[0], 1))
    table.do(seat, c.Undo())
    table.do(other, c.Say("I give up"))
    table.do(other, c.Resign())
    table.do(seat, c.Say("Already?"))
    timeline = Timeline(records_of(table))
    assert walk(timeline, "move", 0, +1) == [0, 5, 7, 8, 10, 11]
    assert walk(timeline, "move", 11, -1) == [11, 10, 8, 7, 5]


def test_a_game_that_never_started_can_still_be_stepped_through():
    table = Table()
    table.do(None, c.Abandon())
    timeline = Timeline(records_of(table))
    assert (timeline.first_move, timeline.step(0, "turn", +1), timeline.step(0, "move", -1)) == (1, 1, 0)
    assert not timeline.turn_starts


def test_the_state_is_kept_for_each_turn_and_for_the_end(table, timeline):
    starts = walk(timeline, "turn", timeline.first_move, +1)
    assert timeline.turn_starts == [table.states[seq] for seq in starts]


def test_a_sound_log_is_playable_as_it_is_and_keeps_its_own_fault():
    damaged = Log(honest().log.records[:9], Fault(9, "its bytes do not match its hash"))
    assert (playable(honest().log)[0], playable(damaged)[0]) == (honest().log, damaged)
