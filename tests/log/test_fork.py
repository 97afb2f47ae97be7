from functools import cache

import pytest
from attrs import evolve as replace

from tests.log.forgery import first, with_event
from tests.rules.tables import Table
from warlog.client.joining.forking import fork_plan, retry_plan
from warlog.log.audit import audit
from warlog.log.chain import Log
from warlog.rules import commands as c, events as e
from warlog.rules.choices import Choices
from warlog.rules.errors import InputError, Refusal
from warlog.rules.redact import view_position
from warlog.rules.settings import BotLevel, Mode, Settings, Setup
from warlog.rules.state import Parent, Phase

PEOPLE = [None] * 4


@cache
def parent():
    """Di resigns once the capitals are known."""
    table = Table(4, secret=1, setup=Setup.DRAFT, mode=Mode.CAPITAL).start()
    while table.state.position.round < 2:
        seat = table.state.position.turn
        table.do(seat, Choices(table.state, seat).passive())
    table.do(3, c.Resign())
    return table.play(seed=2)


def seq_in(phase):
    return max(state.seq for state in parent().states[:-1] if state.position.phase is phase)


def forked(seq, bots=PEOPLE, secret=9):
    return Table(fork=fork_plan(parent().log, seq, bots), secret=secret)


@pytest.mark.parametrize("phase", Phase)
def test_a_fork_from_any_phase_starts_there_hides_what_was_hidden_and_audits_by_itself(phase):
    seq = seq_in(phase)
    table, position = forked(seq).start(), parent().states[seq].position
    assert table.state.position == position
    assert table.state.parent == Parent("game", parent().head.hash, seq)
    for viewer in (None, 0, 1):
        assert table.shown(viewer)[0].events[0].position == view_position(table.states[0], viewer)
    assert audit(table.play(records=60, mischief=0.2).log).verdict == "The audit passed."


def test_undo_and_rewind_go_back_to_the_fork_and_no_further():
    table = forked(seq_in(Phase.MOVE_IN), [BotLevel.EASY] * 4).start()
    start = table.state.position
    for back in (c.Undo(), c.AskRewind()):
        with pytest.raises(Refusal, match=r"Nothing to undo|at the start of your turn"):
            table.do(start.turn, back)
        table.do(start.turn, c.MoveIn(start.conquest.least))
        table.do(start.turn, back)
        assert table.state.position == start


def test_a_fork_has_fresh_dice():
    attack, seq = first(parent(), e.Attacked)
    command = parent().records[seq].record.command
    rolls = {forked(seq - 1, secret=n).start().do(attack.seat, command)[0].rolls for n in range(5)}
    assert len(rolls | {attack.rolls}) > 3


def test_people_find_their_old_seats_and_those_who_are_out_become_bots():
    table = forked(first(parent(), e.Resigned)[1], [None, BotLevel.HARD, None, None])
    assert [(seat.name, seat.colour, seat.is_open) for seat in table.state.seats] == [
        ("Ann", 0, True),
        ("Bob", 1, False),
        ("Cy", 2, True),
        ("Di", 3, False),
    ]
    assert table.join("cy")[0].seat == 2
    for change in (c.Start(), c.AddSeat(), c.ClearSeat(0), c.ClearSeat(3), c.Configure(Settings())):
        with pytest.raises(Refusal) as caught:
            table.do(None, change)
        assert caught.value.code == "fork_is_fixed"
    assert sorted(table.start().state.active_seats()) == [0, 1, 2]


def test_the_last_record_forks_the_last_position_in_play():
    last = parent().state.seq
    assert fork_plan(parent().log, last, PEOPLE) == fork_plan(parent().log, last - 1, PEOPLE)


def test_a_fork_abandoned_in_its_lobby_in_the_middle_of_a_conquest_still_audits():
    table = forked(seq_in(Phase.MOVE_IN))
    table.do(None, c.Abandon())
    assert audit(table.log).ok


def test_a_position_with_cards_face_down_cannot_start_a_game():
    fork = fork_plan(parent().log, first(parent(), e.CardDrawn)[1], PEOPLE)
    with pytest.raises(Refusal, match="face down"):
        Table(fork=replace(fork, position=view_position(Table(fork=fork).state, None)))


def test_what_cannot_be_forked_is_told_why():
    log = parent().log
    placed, seq = first(parent(), e.ArmiesPlaced)
    for source, at, bots, reason in [
        (log, 2, PEOPLE, "had not started"),
        (log, -1, PEOPLE, "no record -1"),
        (log, len(log.records), PEOPLE, "no record"),
        (log, 20, [None], "4 seats, not 1"),
        (Log(log.records[:-1]), 20, PEOPLE, "Only a finished game"),
        (
            with_event(parent(), seq, placed, replace(placed, armies=99)),
            9,
            PEOPLE,
            f"damaged at record {seq}",
        ),
    ]:
        with pytest.raises(InputError, match=reason):
            fork_plan(source, at, bots)


def test_a_second_try_ends_with_the_last_round_that_had_been_called():
    table = Table(3, secret=1, setup=Setup.AUTO).start()
    before = table.state.seq
    table.do(None, c.CallLastRound())
    called = table.state
    table.play(seed=2)

    retry = Table(fork=retry_plan(table.log, called.seq)[0]).start().play(seed=3)

    assert retry.state.outcome and retry.state.position.round == called.last_round
    assert retry_plan(table.log, before)[0].settings.max_rounds is None
