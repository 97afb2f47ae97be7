"""The client's core, fed by a server that is late, repeats itself or lies."""

from contextlib import suppress

import pytest
from attrs import evolve as replace
from hypothesis import given, settings, strategies as st

from tests.protocol.frames import frame_of
from tests.rules.strategies import values
from tests.rules.tables import Table
from warlog.client.net.session import Credentials, Interrupted, Session
from warlog.protocol import messages as m
from warlog.protocol.limits import MAX_HELLO_BYTES, MAX_PASSWORD, PROTOCOL_VERSION, SILENCE_SECONDS
from warlog.protocol.wire import VERSION, decode_request
from warlog.rules import commands as c, events as e
from warlog.rules.errors import Refusal
from warlog.rules.invariants import broken_invariants

SHOWN = Table(turn_seconds=60).start().play(records=12).shown(0)
KNOWN = 6


def hear(session, *messages):
    for message in messages:
        session.receive(frame_of(message), 0)


def connect(session):
    session.opened(0)
    session.take_outgoing()
    hear(session, m.Welcome(PROTOCOL_VERSION, VERSION, "id"), m.Following("follow", 1))
    return [decode_request(frame) for frame in session.take_outgoing()]


def following(game="game"):
    session = Session("run", credentials=Credentials(game, "token"))
    connect(session)
    hear(session, m.Records(SHOWN[:KNOWN]), m.Status(KNOWN - 1))
    return session


def say(session, replies):
    session.ask(lambda id_: m.Submit(id_, KNOWN - 1, c.Say("hi")), replies.append, 0)
    return decode_request(session.take_outgoing()[0])


def test_a_new_connection_resumes_from_the_last_record_and_repeats_what_is_unanswered():
    session = following()
    request = say(session, [])

    follow, repeat = connect(session)

    assert (follow.seq, follow.hash, repeat) == (KNOWN - 1, SHOWN[KNOWN - 1].hash, request)
    assert not session.is_current


def test_an_acknowledgement_waits_for_its_record():
    session, replies = following(), []
    committed = m.Committed(say(session, replies).id, KNOWN)

    hear(session, committed)
    assert replies == []
    hear(session, m.Records(SHOWN[: KNOWN + 1]), committed)
    assert (replies, tuple(session.records)) == ([committed], SHOWN[: KNOWN + 1])


@pytest.mark.parametrize(
    "message",
    [
        m.Records(SHOWN[KNOWN + 1 :]),
        m.Status(KNOWN),
        m.Goodbye("shutdown", "Later.", retry=True),
        m.Refused("follow", "storage_failed", "Later."),
    ],
)
def test_what_a_new_connection_may_mend(message):
    with pytest.raises(Interrupted):
        hear(following(), message)


def test_silence_ends_a_connection_but_a_server_that_cannot_save_may_take_its_time():
    session = following()
    say(session, [])
    for now in range(100):
        session.receive(frame_of(m.Status(KNOWN - 1, trouble="The disk is full.")), now)
        session.check(now)

    with pytest.raises(Interrupted):
        session.check(100 + SILENCE_SECONDS)


@pytest.mark.parametrize(
    ("message", "code"),
    [
        (m.Records((replace(SHOWN[2], hash=bytes(32)),)), "diverged"),
        (m.Records((replace(SHOWN[KNOWN], events=(e.ArmiesPlaced(0, 999, 1),)),)), "bad_server"),
        (m.Records((replace(SHOWN[KNOWN], events=(e.Said(5, "I have no seat"),)),)), "bad_server"),
        (m.Records((replace(SHOWN[KNOWN], events=(e.Said(0, "\x1b]0;title\a"),)),)), "bad_server"),
        (m.Records((replace(SHOWN[KNOWN], events=SHOWN[0].events),)), "bad_server"),
        (m.Records((replace(SHOWN[KNOWN], events=()),)), "bad_server"),
        (m.Goodbye("bye", "\x1b[2J"), "bad_server"),
    ],
)
def test_a_lie_is_final_and_changes_nothing(message, code):
    session = following()
    before = session.state

    with pytest.raises(Refusal) as raised:
        hear(session, message)

    assert (raised.value.code, session.state, len(session.records)) == (code, before, KNOWN)
    assert "\x1b" not in raised.value.message


def test_the_records_of_another_game_are_refused():
    with pytest.raises(Refusal, match="another game"):
        following("other")


def test_a_status_is_cut_down_to_what_is_possible():
    session = following()

    hear(session, m.Status(0, (1, 1, 99), 10**12, 2**62, True, "x" * 10**6, "../../elsewhere"))

    assert session.status == m.Status(0, (1,), 4_000, 60_000, True, "x" * 300, None)


def test_a_message_of_an_unknown_type_is_refused():
    with pytest.raises(Refusal, match="not warlog"):
        following().receive(b"\x81\xa4type\xa5later", 0)


def test_a_hello_with_the_longest_password_is_within_the_limit():
    session = Session("run")
    session.opened(0, m.Hello(PROTOCOL_VERSION, VERSION, "🎲" * MAX_PASSWORD))

    assert 0 < len(*session.take_outgoing()) <= MAX_HELLO_BYTES


def test_a_newer_server_that_says_welcome_anyway_is_named_with_both_versions():
    with pytest.raises(Refusal, match=f"9.9.9.*{VERSION}"):
        hear(Session("run"), m.Welcome(PROTOCOL_VERSION + 1, "9.9.9", "id"))


NEXT_RECORD = st.lists(values(e.Event), min_size=1, max_size=2).map(
    lambda events: m.Records((replace(SHOWN[KNOWN], events=tuple(events)),))
)


@settings(max_examples=100)
@given(st.lists(values(m.ServerMessage) | NEXT_RECORD, min_size=3, max_size=6))
def test_no_message_crashes_a_client_or_leaves_it_with_an_impossible_board(messages):
    session = following()

    for message in messages:
        with suppress(Refusal, Interrupted):
            hear(session, message)

    assert broken_invariants(session.state) == []
