import json
import tracemalloc
from contextlib import suppress
from typing import get_args

import msgpack
import pytest
from attrs.exceptions import FrozenInstanceError
from hypothesis import given, settings, strategies as st

from tests.log.forgery import honest
from tests.rules.strategies import values
from warlog.log.codec import DecodeError, pack, pack_compact, plain
from warlog.log.decoder import COMPACT, STRICT, TOLERANT
from warlog.log.receipts import Receipts
from warlog.log.record import Record, RedactedRecord
from warlog.log.sizes import DecodeLimits
from warlog.log.upgrade import decode_record
from warlog.rules import commands as c, events as e
from warlog.rules.board import Continent, Territory
from warlog.rules.settings import BotLevel
from warlog.rules.state import Conquest

SCALARS = st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.floats() | st.binary() | st.text()
ANYTHING = st.recursive(
    SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=5
)
PLACE = {"type": "place", "territory": 1, "armies": 2}


def decoded(value, kind=c.Command, decoder=STRICT):
    return decoder.decode(msgpack.packb(value), kind)


@pytest.mark.parametrize("union", [c.Command, e.Event], ids=["commands", "events"])
def test_tags_are_distinct(union):
    assert len({kind.tag for kind in get_args(union)}) == len(get_args(union))


@pytest.mark.parametrize("union", [c.Command, e.Event], ids=["commands", "events"])
@settings(max_examples=200)
@given(st.data())
def test_whatever_is_packed_comes_back_with_the_same_types(union, drawn):
    value = drawn.draw(values(union))
    assert repr(STRICT.decode(pack(value), union)) == repr(value)
    assert repr(COMPACT.decode(pack_compact(value), union)) == repr(value)


def test_what_is_decoded_is_of_the_class_itself_and_frozen():
    place = decoded(PLACE)

    assert (type(place), hash(place)) == (c.Place, hash(c.Place(1, 2)))
    with pytest.raises(FrozenInstanceError):
        place.armies = 3


def test_an_enum_comes_back_as_the_member_itself():
    assert decoded({"type": "add_bot", "level": "hard"}).level is BotLevel.HARD


def test_receipts_can_be_stored():
    receipts = Receipts(bytes(32), 1, b"nonce", honest().shown(0))
    assert STRICT.decode(pack(receipts), Receipts) == receipts


def test_a_record_as_json_has_its_bytes_in_hex():
    first, second = (json.loads(json.dumps(sealed.as_json())) for sealed in honest().records[:2])
    assert (second["seq"], second["prev"]) == (1, first["hash"])
    assert bytes.fromhex(second["events"][0]["nonce"]) == b"nonce of Ann"


@pytest.mark.parametrize(
    "value",
    [
        *(PLACE | {"armies": armies} for armies in ("2", True, 2.0, None, -1, 2**63, [2], b"2")),
        *(PLACE | {"type": tag} for tag in ("Place", None, ["place"], b"place")),
        PLACE | {"seat": 0},
        PLACE | {b"seat": 0},
        {"type": "place", "territory": 1},
        {"territory": 1, "armies": 2},
        {"type": "say", "text": "\x1b[2J"},
        {"type": "say", "text": b"hello"},
        {"type": "trade", "cards": "123"},
        {"type": "trade", "cards": {"1": 1}},
        {"type": "pause", "paused": 1},
        {"type": "add_bot", "level": "HARD"},
        {"type": "add_bot", "level": ["hard"]},
        {"type": "join", "name": "Ann", "nonce": "text"},
        {"type": "say", "text": msgpack.ExtType(5, b"")},
        {"type": "say", "text": msgpack.Timestamp(1)},
        ["place", 1, 2],
        None,
    ],
)
def test_nothing_but_the_declared_types_is_accepted(value):
    with pytest.raises(DecodeError):
        decoded(value)


def test_the_tolerant_decoder_ignores_new_fields_and_nothing_else():
    assert decoded(PLACE | {"flourish": 1}, decoder=TOLERANT) == c.Place(1, 2)
    with pytest.raises(DecodeError):
        decoded(PLACE | {"armies": "2"}, decoder=TOLERANT)


def test_a_field_from_the_future_does_not_stand_in_for_one_left_out():
    blitz = {"type": "blitz", "source": 1, "target": 2, "flourish": 7}
    assert decoded(blitz, decoder=TOLERANT) == c.Blitz(1, 2, floor=1)
    with pytest.raises(DecodeError, match="does not belong"):
        decoded(blitz)


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        (["place", 1], c.Command),
        (["place", 1, "2"], c.Command),
        (["fortify", 1, 2], c.Place),
        ([], c.Command),
        (PLACE, c.Command),
        (b"\1\2\3", Conquest),
        ({"source": 1, "target": 2, "least": 3}, Conquest),
    ],
)
def test_the_compact_form_is_as_strict(value, kind):
    with pytest.raises(DecodeError):
        decoded(value, kind, COMPACT)


def test_only_a_bonus_may_be_negative_and_a_pair_has_two_items():
    assert decoded({"name": "Swamp", "bonus": -2}, Continent) == Continent("Swamp", -2)
    with pytest.raises(DecodeError):
        decoded(plain(Territory("Peru", "PER", 0, (), (1, 2, 3))), Territory)


def test_an_optional_union_takes_nil():
    assert decoded(None, c.Move | None) is None
    assert decoded(PLACE, c.Move | None) == c.Place(1, 2)


def test_a_time_must_be_a_date():
    with pytest.raises(DecodeError, match="year 3000"):
        decoded(plain(honest().shown(None)[1]) | {"time": 2**62}, RedactedRecord)


def test_deep_nesting_is_refused():
    DecodeLimits().measure(honest().records[0].body)
    with pytest.raises(DecodeError, match="nested"):
        DecodeLimits().measure(b"\x91" * 16 + b"\0")
    with pytest.raises(DecodeError):
        TOLERANT.decode(b"\x81\xa1x" + b"\x91" * 500_000 + b"\0", c.Command)


@pytest.mark.parametrize(
    "value",
    [
        PLACE | {"MARK": 1},
        PLACE | {"type": "MARK"},
        PLACE | {"armies": "MARK"},
        {"type": "add_bot", "level": "MARK"},
        {"type": "say", "text": "MARK\n"},
        PLACE | {"Object missing required field `MARK`": 1},
    ],
)
def test_an_error_never_quotes_the_input(value):
    with pytest.raises(DecodeError) as caught:
        decoded(value)
    assert "MARK" not in str(caught.value) and "msgpack" not in str(caught.value)


def test_an_array_takes_no_memory_for_items_that_it_only_claims():
    tracemalloc.start()
    with pytest.raises(DecodeError):
        STRICT.decode(b"\x82\xa4type\xa5trade\xa5cards\xdd\x01\0\0\0", c.Command)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5_000_000


@settings(max_examples=200)
@given(st.data())
def test_a_record_with_any_part_replaced_is_read_or_refused(drawn):
    record = msgpack.unpackb(drawn.draw(st.sampled_from(honest().records)).body)
    container, key = record, drawn.draw(st.sampled_from(["events", "command", *record]))
    while isinstance(inner := container[key], dict | list) and inner and drawn.draw(st.integers(0, 5)):
        container, key = (
            inner,
            drawn.draw(st.sampled_from(list(inner if isinstance(inner, dict) else range(len(inner))))),
        )
    container[key] = drawn.draw(ANYTHING)
    with suppress(DecodeError):
        assert plain(decode_record(msgpack.packb(record))) == record


@settings(max_examples=200)
@given(st.integers(0, 200), st.integers(0, 8), st.binary(max_size=8))
def test_mangled_bytes_are_read_or_refused(at, cut, junk):
    body = honest().records[9].body
    with suppress(DecodeError):
        assert isinstance(decode_record(body[:at] + junk + body[at + cut :]), Record)
