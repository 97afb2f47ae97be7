"""Small bytes that would be large in memory are refused, and the large battles of release 1.0 are not."""

import tracemalloc

import msgpack
import pytest
from attrs import evolve as replace

from tests.log.forgery import first, honest
from tests.protocol.frames import frame_of
from warlog.log.chain import read_chain
from warlog.log.codec import DecodeError, pack, plain
from warlog.log.record import digest
from warlog.log.upgrade import decode_record
from warlog.protocol import messages as m
from warlog.protocol.wire import decode_server_message
from warlog.rules import board as b, events as e

MIB = 2**20
HOLE = "the hole"


def array_of(item, count):
    return b"\xdd" + count.to_bytes(4) + item * count


JUNK = {
    "empty maps": array_of(b"\x80", 4 * MIB),
    "empty arrays": array_of(b"\x90", 4 * MIB),
    "zeros": array_of(b"\0", 4 * MIB),
    "arrays of maps": array_of(array_of(b"\x80", MIB), 4),
    "a roll of many faces": array_of(b"\x96\1\1" + array_of(b"\1", 4 * MIB) + b"\x91\1\0\1", 1),
}


def filled(value, junk):
    return msgpack.packb(value).replace(msgpack.packb(HOLE), junk)


def created(**board):
    record = plain(honest().records[0].record)
    record["events"][0]["board"] |= board
    return record


def attacked(rolls):
    attack, seq = first(honest(), e.Attacked)
    return plain(honest().records[seq].record) | {"events": [plain(attack) | {"rolls": rolls}]}


def page(*events):
    return {"type": "records", "records": [[0, 0, None, events, bytes(32)]]}


PLACES = {
    "events": (decode_record, lambda: created() | {"events": HOLE}),
    "missions": (decode_record, lambda: created(missions=HOLE)),
    "continents of a mission": (decode_record, lambda: created(missions=[{"continents": HOLE}])),
    "rolls": (decode_record, lambda: attacked(HOLE)),
    "features": (decode_record, lambda: created() | {"features": HOLE}),
    "streamed missions": (decode_server_message, lambda: page(["configured", [], ["map", [], [], [], HOLE]])),
    "streamed rolls": (decode_server_message, lambda: page(["attacked", 0, 1, 2, 3, HOLE, None])),
    "a status": (decode_server_message, lambda: {"type": "status", "seq": 0, "connected": HOLE}),
}


@pytest.mark.parametrize("junk", JUNK)
@pytest.mark.parametrize("place", PLACES)
def test_millions_of_tiny_values_are_refused_in_little_memory(place, junk):
    decode, make = PLACES[place]
    data = filled(make(), JUNK[junk])

    tracemalloc.start()
    try:
        with pytest.raises(DecodeError):
            decode(data)
        assert tracemalloc.get_traced_memory()[1] < 2 * len(data)
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("item", "limit"), [(b"\x80", "50,000 maps and arrays"), (b"\0", "600,000 values")])
def test_the_limits_count_all_arrays_together(item, limit):
    with pytest.raises(DecodeError, match=limit):
        decode_record(filled(created(missions=HOLE), array_of(array_of(item, 2_000), 2_000)))


def test_a_log_cannot_spread_them_over_many_small_records():
    body = filled(created(missions=HOLE), array_of(b"\x80", 5_000))

    log = read_chain([(body, digest(body))])

    assert log.records == () and "maps and arrays" in log.fault.reason


def test_a_battle_of_megabytes_is_read_when_stored_and_when_streamed():
    attack, seq = first(honest(), e.Attacked)
    sealed = honest().records[seq]
    events = (replace(attack, rolls=attack.rolls[:1] * 62_000),)
    record, shown = (
        replace(sealed.record, events=events),
        replace(honest().shown(None)[sealed.record.seq], events=events),
    )

    assert len(body := pack(record)) > 4 * MIB
    assert decode_record(body) == record
    assert decode_server_message(frame_of(m.Records((shown,)))).records == (shown,)


def test_the_largest_map_fits_in_a_record_even_with_the_shortest_names():
    size, reach = b.MAX_TERRITORIES, 2 * b.MAX_BORDERS // b.MAX_TERRITORIES
    borders = [tuple((t + 1 + n) % size for n in range(reach)) for t in range(size)]
    board = b.Board(
        "Huge",
        tuple(b.Continent(f"{t}", 1) for t in range(size)),
        tuple(b.Territory(f"{t}", f"T{t}", t, borders[t], (t, t)) for t in range(size)),
        (b.Card(b.Symbol.WILD),) * b.MAX_CARDS,
        (b.Mission(tuple(range(size))),) * b.MAX_MISSIONS,
    )
    record = honest().records[0].record
    command, event = replace(record.command, board=board), replace(record.events[0], board=board)
    record = replace(record, command=command, events=(event,))

    assert decode_record(pack(record)) == record
