from enum import StrEnum
from hashlib import sha256
from typing import ClassVar, get_args

import attrs
import msgpack
import pytest

from tests.log.forgery import honest
from warlog.client.net.session import Session
from warlog.log.codec import DecodeError, pack, pack_compact
from warlog.log.decoder import COMPACT, STRICT
from warlog.log.features import features_of, features_text, possible_features
from warlog.log.record import TooNew, decode_record
from warlog.log.vocabulary import FORMAT_1
from warlog.protocol import limits, messages as m
from warlog.rules.commands import Command
from warlog.rules.events import Event


class Voice(StrEnum):
    SOFT = "soft"
    LOUD = "loud"


@attrs.frozen
class Sung:
    tag: ClassVar = "sung"
    seat: int
    verses: int = 1
    voices: tuple[Voice, ...] = ()


def test_the_words_of_format_1_never_change():
    assert sha256(" ".join(sorted(FORMAT_1)).encode()).hexdigest()[:16] == "094aec705212930d"


def test_no_new_class_can_pass_for_an_old_one_of_another_kind():
    tags = [kind.tag for kind in get_args(Command | Event | m.Hello | m.Request | m.ServerMessage)]
    assert len(set(tags)) == len(tags)


@pytest.mark.parametrize(
    ("event", "keys", "compact", "features"),
    [
        (Sung(0), [], [], set()),
        (Sung(0, 2), ["verses"], [2], {"sung.verses"}),
        (Sung(0, 1, (Voice.LOUD,)), ["voices"], [1, ["loud"]], {"sung.voices", "voice.loud"}),
    ],
)
def test_a_new_field_is_written_and_needed_only_away_from_its_default(event, keys, compact, features):
    assert list(msgpack.unpackb(pack(event))) == ["type", "seat", *keys]
    assert msgpack.unpackb(pack_compact(event)) == ["sung", 0, *compact]
    assert STRICT.decode(pack(event), Sung) == COMPACT.decode(pack_compact(event), Sung) == event
    assert features_of(event) == {"sung", *features} <= possible_features(Sung | None)


def test_a_record_is_too_new_only_if_it_says_so():
    later = msgpack.unpackb(honest().records[1].body) | {"events": [{"type": "sung", "seat": 0}]}

    with pytest.raises(TooNew, match="uses sung"):
        decode_record(msgpack.packb(later | {"features": ["sung"]}))
    with pytest.raises(DecodeError) as raised:
        decode_record(msgpack.packb(later))
    assert not isinstance(raised.value, TooNew)


def test_a_hello_with_every_feature_suits_a_1_0_server():
    session = Session("run", password="🎲" * limits.MAX_PASSWORD)
    session.opened(0)

    (hello,) = session.take_outgoing()
    assert msgpack.unpackb(hello)["protocol"] == 1
    assert len(hello) <= 4096


def test_an_option_and_its_value_are_named_once():
    assert features_text(["settings.fog", "fog.light", "bot_level.expert"]) == "bot level expert and fog"


def test_a_request_is_named_by_what_it_gets():
    assert features_text(["get_standings"]) == "standings"
