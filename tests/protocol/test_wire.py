from contextlib import suppress

import msgpack
import pytest
from hypothesis import given, settings, strategies as st

from tests.protocol.frames import frame_of
from tests.rules.strategies import values
from warlog.log.codec import DecodeError, pack, plain
from warlog.protocol import messages as m
from warlog.protocol.wire import decode_hello, decode_request, decode_server_message
from warlog.rules import board as b, commands as c
from warlog.rules.settings import Settings
from warlog.rules.text import is_clean

DECODERS = (decode_hello, decode_request, decode_server_message)
SCALARS = st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.floats() | st.text() | st.binary()
ANYTHING = st.recursive(
    SCALARS | st.builds(msgpack.ExtType, st.integers(0, 127), st.binary(max_size=4)),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.text(max_size=4) | st.integers(0, 3), inner, max_size=3)
    ),
    max_leaves=5,
)
REQUESTS = values(m.Request).filter(lambda request: request.id)


def decodes_or_says_why(frame):
    for decode in DECODERS:
        try:
            decode(frame)
        except DecodeError as error:
            assert is_clean(str(error))
            assert len(str(error)) < 200


def places(value):
    """Every (container, key) in a message."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@given(REQUESTS)
def test_a_request_survives_the_wire(request):
    assert decode_request(pack(request)) == request


@given(values(m.ServerMessage))
def test_a_server_s_message_survives_the_wire_even_with_fields_from_the_future(message):
    assert decode_server_message(frame_of(message)) == message
    later = msgpack.unpackb(frame_of(message)) | {"later": [1]}
    for shown in later["records"] if isinstance(message, m.Records) else ():
        for array in (shown, *shown[3]):
            array.append("later")
    assert decode_server_message(msgpack.packb(later)) == message


@settings(max_examples=100)
@given(values(m.Records), st.integers(0), ANYTHING)
def test_records_with_any_value_replaced_are_decoded_or_refused(message, where, value):
    message = msgpack.unpackb(frame_of(message))
    container, key = (found := list(places(message)))[where % len(found)]
    container[key] = value

    decodes_or_says_why(msgpack.packb(message))


@settings(max_examples=300)
@given(st.binary() | ANYTHING.map(msgpack.packb))
def test_any_bytes_are_decoded_or_refused(frame):
    decodes_or_says_why(frame)


@settings(max_examples=200)
@given(REQUESTS | values(m.ServerMessage), st.integers(0), st.binary(max_size=2), st.integers(0, 3))
def test_a_message_with_damaged_bytes_is_decoded_or_refused(message, where, inserted, removed):
    frame = frame_of(message)
    where %= len(frame)

    decodes_or_says_why(frame[:where] + inserted + frame[where + removed :])


@settings(max_examples=300)
@given(REQUESTS, st.integers(0), ANYTHING)
def test_a_request_with_any_value_replaced_is_refused_or_read_exactly(request, where, value):
    message = plain(request)
    container, key = (found := list(places(message)))[where % len(found)]
    container[key] = value
    frame = msgpack.packb(message)

    decodes_or_says_why(frame)
    with suppress(DecodeError):
        decoded = pack(decode_request(frame))
        assert decoded == frame or isinstance(value, dict)  # a map may leave its defaults out


@pytest.mark.parametrize("armies", ["1", True, 2.9, 1.0, -1, 2**63, None, [1]])
def test_nothing_passes_for_a_whole_number(armies):
    message = plain(m.Submit("id", 0, c.MoveIn(1)))
    message["command"]["armies"] = armies

    with pytest.raises(DecodeError, match="whole number"):
        decode_request(msgpack.packb(message))


@pytest.mark.parametrize(
    "frame",
    [
        b"\x91" * 1000 + b"\0",
        b"\x91" * 100_000,
        b"\xdd\xff\xff\xff\xff",
        b"\xdc\xff\xff" * 30_000,
        b"\xd6\xff" + bytes(4),
    ],
    ids=["deep", "deeper", "claims 4 billion items", "nested claims", "timestamp"],
)
def test_frames_made_to_exhaust_a_decoder_are_refused(frame):
    for decode in DECODERS:
        with pytest.raises(DecodeError):
            decode(frame)


def test_the_largest_map_fits_in_a_request():
    size, reach = b.MAX_TERRITORIES, 2 * b.MAX_BORDERS // b.MAX_TERRITORIES
    territories = tuple(
        b.Territory(f"{t:080}", f"T{t}", t, tuple((t + 1 + n) % size for n in range(reach)), (t, t))
        for t in range(size)
    )
    continents = tuple(b.Continent(f"{t:080}", 1) for t in range(size))
    cards = (b.Card(b.Symbol.ARTILLERY, size - 1),) * b.MAX_CARDS
    board = b.Board("Huge", continents, territories, cards, (b.Mission(tuple(range(20))),) * b.MAX_MISSIONS)
    request = m.NewGame("id", "token", board, Settings(), 2, ())

    assert b.board_fault(board) is None
    assert decode_request(pack(request)) == request
