"""Private talk, the last round, and a late friend."""

import pytest

from tests.rules.scenes import ANN, BOB, BRAZIL, CY, DI, given
from tests.rules.tables import Table
from warlog.rules import commands as c, events as e
from warlog.rules.choices import Choices
from warlog.rules.dice import Purpose, dice_for
from warlog.rules.errors import Refusal
from warlog.rules.latecomers import MAX_SEAT_REQUESTS
from warlog.rules.settings import BotLevel, Setup
from warlog.rules.state import Ending


def code(table, seat, command):
    with pytest.raises(Refusal) as caught:
        table.do(seat, command)
    return caught.value.code


@pytest.mark.parametrize(
    ("talk", "hearers"), [(c.Whisper(BOB, "psst"), {ANN, BOB}), (c.SayToTeam("psst"), {ANN, CY})]
)
def test_nobody_else_learns_who_spoke_to_whom(talk, hearers):
    table = Table(4, teams=2).start()
    said = table.do(ANN, talk)
    for viewer in (None, ANN, BOB, CY, DI):
        shown = table.shown(viewer)[-1]
        assert (shown.seat, shown.events) == ((ANN, said) if viewer in hearers else (None, (e.Withheld(),)))


def test_private_talk_that_cannot_reach_its_listener_is_refused():
    lobby = Table(4, teams=2)
    lobby.join("Ann")
    assert code(lobby, ANN, c.Whisper(1, "psst")) == code(lobby, ANN, c.SayToTeam("psst")) == "not_started"
    scene = given({BRAZIL: (ANN, 1)})
    wrong = c.Whisper(DI, "psst"), c.Whisper(ANN, "psst"), c.Whisper(BOB, "\x1b[2J"), c.SayToTeam("psst")
    assert list(map(scene.refuses, wrong)) == ["unknown_seat", "bad_listener", "bad_chat", "no_teams"]


@pytest.mark.parametrize("called_in", [0, 2])
def test_after_the_call_the_round_is_finished_and_one_more_is_played(called_in):
    table = Table(3, max_rounds=9).start()
    while table.state.outcome is None:
        if table.state.position.round == called_in and table.state.last_round is None:
            assert table.do(None, c.CallLastRound()) == (e.LastRoundCalled(called_in + 1),)
            assert code(table, None, c.CallLastRound()) == "no_change"
        table.do(seat := table.state.position.turn, Choices(table.state, seat).passive())
    position = table.state.position
    assert (position.round, position.turn) == (called_in + 1, position.order[-1])
    assert table.state.outcome.ending is Ending.ROUND_LIMIT


def test_the_last_round_never_makes_a_game_longer():
    scene = given({BRAZIL: (ANN, 1)}, rules={"max_rounds": 1})
    assert scene.refusal(c.CallLastRound(), by=None).message == "The game ends after round 1 already."


def test_the_host_gives_a_bots_seat_to_one_of_those_who_ask():
    table = Table(2, bots=1, setup=Setup.AUTO).start()
    dice = dice_for(table.state, table.head.secret)
    (first,), (second,) = (table.do(None, c.RequestSeat(name, CY)) for name in ("ann", "Zoe"))
    assert table.state.seats[CY].player is None

    events = table.do(None, c.AnswerSeatRequest(first.player, True))

    assert events == (e.SeatTakenOver(CY, first.player, "ann 2"), e.SeatRefused(second.player, "Zoe"))
    (taken,) = table.state.takeovers
    assert (taken.seat, taken.seq, taken.former.name) == (CY, table.state.seq, "Bot-Ada")
    assert (table.state.seat_of(first.player), table.state.seat_requests) == (CY, ())
    assert dice_for(table.state, table.head.secret).draw(Purpose.ROLL, 0, 2**60) == dice.draw(
        Purpose.ROLL, 0, 2**60
    )


def test_only_a_seat_that_a_bot_still_plays_can_be_had():
    table = Table(3, bots=1).start()
    assert code(table, None, c.RequestSeat("Zoe", ANN)) == "seat_not_on_offer"
    table.do(None, c.HandToBot(ANN, BotLevel.EASY))
    (asked,) = table.do(None, c.RequestSeat("Zoe", ANN))
    table.do(None, c.TakeBack(ANN))
    assert code(table, None, c.AnswerSeatRequest(asked.player, True)) == "seat_not_on_offer"
    assert code(table, None, c.AnswerSeatRequest(0, True)) == "no_request"
    for _ in range(MAX_SEAT_REQUESTS - 1):
        table.do(None, c.RequestSeat("Zoe", DI))
    assert code(table, None, c.RequestSeat("Zoe", DI)) == "too_many_requests"
