from pathlib import Path

import msgpack
import pytest
from attrs import evolve as replace

from tests.log.forgery import honest
from warlog.log.audit import audit
from warlog.log.codec import DecodeError, pack, plain
from warlog.log.decoder import STRICT
from warlog.log.fields import fields_of
from warlog.log.record import FORMAT
from warlog.log.replay_file import read_replay, write_replay
from warlog.log.upgrade import _OMITTED, decode_record, for_another_game
from warlog.maps import classic
from warlog.rules.settings import Deal, Settings
from warlog.rules.state import Seat

REPLAYS = Path(__file__).parents[2] / "replays"


def test_a_new_record_says_its_format_and_leaves_out_no_default():
    first = msgpack.unpackb(honest().records[0].body)

    assert first["format"] == FORMAT
    assert list(first["events"][0]["settings"]) == [field.name for field in fields_of(Settings)]


@pytest.mark.parametrize("name", ["classic", "teams"])
def test_an_old_record_is_upgraded_in_memory_and_written_out_as_it_was_stored(name, tmp_path):
    log = read_replay(old := REPLAYS / f"{name}.warlog")
    write_replay(new := tmp_path / "copy.warlog", log.records)

    assert {sealed.record.format for sealed in log.records} == {FORMAT}
    assert "format" not in log.records[0].as_json()
    assert (int.from_bytes(new.read_bytes()[8:10]), new.read_bytes()[10:]) == (FORMAT, old.read_bytes()[10:])
    assert audit(read_replay(new)).verdict == "The audit passed."


def test_the_upgrade_gives_a_value_for_every_field_that_format_1_lacks():
    """Or a changed default would change the rules of old games. A new field needs its line in `_OMITTED`."""
    first = read_replay(REPLAYS / "classic.warlog").records[0]
    old, new = first.as_json()["events"][0], plain(first.record.events[0])

    assert new["settings"].keys() - old["settings"].keys() == _OMITTED[Settings].keys()
    assert STRICT.decode(pack(new["settings"]), Settings)  # a new choice among names needs its own line
    assert new["seats"][0].keys() - old["seats"][0].keys() == _OMITTED[Seat].keys()


def test_an_old_game_keeps_its_rules_and_another_at_its_table_takes_todays_defaults():
    old = read_replay(REPLAYS / "classic.warlog").records[0].record.events[0]
    assert (old.settings.deal, old.settings.inheritance, len(old.board.missions)) == (Deal.RANDOM, False, 14)

    today = replace(old.settings, deal=Deal.FAIR, inheritance=True)
    assert for_another_game(old.board, old.settings) == (classic(), today)
    chosen = classic(), Settings(deal=Deal.RANDOM)
    assert for_another_game(*chosen) == chosen


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"format": FORMAT + 1}, "has format 4, and this warlog reads format 3"),
        ({"features": []}, "does not belong"),
    ],
)
def test_a_record_that_fits_no_known_format_is_refused(change, reason):
    with pytest.raises(DecodeError, match=reason):
        decode_record(msgpack.packb(msgpack.unpackb(honest().records[1].body) | change))
