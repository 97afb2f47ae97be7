"""The format is a promise: to the files in replays/, and to whoever reads docs/log-format.md."""

import re
import subprocess
import sys
from itertools import product
from pathlib import Path
from typing import get_args

import attrs
import msgpack
import pytest

from tests.log import verify_from_docs
from tests.log.forgery import first, honest, with_changed_die, with_event
from tests.log.test_handovers import evening
from tests.rules.tables import Table
from warlog.log.audit import audit
from warlog.log.codec import pack_compact
from warlog.log.fields import fields_of
from warlog.log.private_talk import without_private_talk
from warlog.log.record import digest, salt_for, shown_to
from warlog.log.replay_file import read_replay, write_replay
from warlog.log.timeline import Timeline
from warlog.rules import commands as c, events as e
from warlog.rules.dice import CommittedDice, Purpose, commit, secret_from_seed
from warlog.rules.settings import CombatMode, Deal, Mode, Setup

ROOT = Path(__file__).parents[2]
DOC = (ROOT / "docs" / "log-format.md").read_text(encoding="utf-8")
HEADS = {
    "classic": "5215583cd22230836a81e24c66831f107893d8f6234d3c3faa827d270786defb",
    "armello": "6f42a57f65f848a54333b4a589701492806f5369059aad41075e43c3329c31c7",
    "mission": "7a7143a50e55241bc8e46feb878da98f2db4db005d6091514e8e2b7ba5519a35",
    "capital": "859154930d4f5b503295fd60607e29d4d163583dd616aa66a7d072ce455bdf6c",
    "mission-armello": "410448e55d39c92611adfcca865ca8b24b0c8d2673b5a368bab7a139c700f0ee",
    "capital-armello": "dc2271b87366c09172f40297beba0a8e59dd7a1a882d7db29be4716105dca153",
    "fork": "e2c19a1cce2c49a1e45379ca8238df29d0d3373d3602bf8cc12d3f4a768f45d7",
    "table-talk": "467c9aeaadf4c90766817a3b1ead561c70a8d28ae153294c77efe25957ff2a7d",
    "teams": "726e836ff78de3833851d7158665cf26be118f4adc64cb19f2abd0b90c7fd740",
    "fog-light": "cfcce6131346aba5fd566f3ba26da72c8916d4199e2144bdf6454bc48c824741",
    "fog-full": "8bea246889b87a993ac6a559bcf01bf760e3ed3e870376c3a589e60100def1f1",
    "land-to-win": "f12a03d41890cda23b9cf8ebf289781483e93a35ec12cd68275ee89f795a9d74",
    "whispers": "3b03229bbe672e151057f92ad0097ba481b96454304b79b26f9a1748e4db9e73",
    "last-round": "283b64b4a355b974c4fe802464e209b68a231444e75512ffd6d7a5d117f4320b",
    "late-friend": "8bd4a1a8360400cf107e86268fa209b9ded8554b1850c3ff36af375c5d097221",
    "eight-players": "bcdc4845261b231e30101428cff4bdb48329c6b7b7f140c64df38fb838f7c140",
    "fair-deal": "b6f06a9d25eeb876d04ac1ffff7daae3cea685d96f6ef018a197faa0d6d5c956",
    "rising-cards": "d4d595f6a55e5b97af7151394646b0dc4d0bf60941918e47727ea71b3df7ad94",
    "card-cap": "383cb40d0fbd5cf8d4cfaec2c3ca868cd29ecd7c62a82ab1afd33758bda1d72b",
    "trench": "819dab4cb05a882c99e44766a6a54d7748ed4421b56e5484e37f88091915ad98",
    "heir": "60c4df67e179ccb58dbfaf97dc82d17d484a0d79ec30ded65c6ce5287f04a39e",
    "seat-hints": "92696a6401526895af108a83cbfdd630436b9fc7bfc0d29ef9ebe7acd3f028ce",
}
# Receipts are compared with what a viewer would be shown today, so that must not change either.
SHOWN = {
    "fog-light": "3d663ba2bc914fdcbc60348fd5902f3af56b4a3b405d816c5a134e6f3c6771a8",
    "fog-full": "4a9b49a08baf108de44abe1fe8c7ba395422b156b62b360f52e4403dff91ccdb",
    "whispers": "44e40df4eebf56217c9630b1e155bb001d8698228bd30d414a68838bda753851",
}


def sample(name):
    return ROOT / "replays" / f"{name}.warlog"


def without_later_fields(event):
    later = sum(field.name in ("is_private", "person") for field in fields_of(type(event)))
    values = msgpack.unpackb(pack_compact(event))[: -later or None]
    if isinstance(event, e.Surveyed):  # old receipts are read with these two empty
        assert [values[1].pop(), values[1].pop()] == [[], []]
    if isinstance(event, e.GameCreated):  # the samples' boards have no shapes
        assert values[1 + [field.name for field in fields_of(e.GameCreated)].index("board")].pop() == b""
    return values


def as_pinned(shown):
    """Settings and seats gain fields from release to release, and so do some events."""
    blanks = {e.GameCreated: {"settings": None, "seats": None}, e.Configured: {"settings": None}}
    events = [attrs.evolve(x, **blanks.get(type(x), {})) for x in shown.events]
    return attrs.evolve(shown, events=[*map(without_later_fields, events)])


def test_every_sample_is_pinned():
    assert {path.stem for path in (ROOT / "replays").glob("*.warlog")} == set(HEADS)


def test_there_is_a_sample_for_each_mode_with_each_combat_system():
    settings = [read_replay(sample(name)).records[0].record.events[0].settings for name in HEADS]
    assert {(each.mode, each.combat) for each in settings} == set(product(Mode, CombatMode))


@pytest.mark.parametrize("name", HEADS)
def test_a_sample_still_passes_every_level(name):
    result = audit(read_replay(sample(name)))
    assert (result.verdict, result.head.hex()) == ("The audit passed.", HEADS[name])


@pytest.mark.parametrize("name", SHOWN)
def test_every_viewer_of_a_sample_is_still_shown_the_same(name):
    records = read_replay(sample(name)).records
    streams = [[*map(as_pinned, shown_to(viewer, records))] for viewer in (None, 0, 1, 2)]
    assert digest(pack_compact(streams)).hex() == SHOWN[name]


def test_the_sample_fork_starts_from_the_classic_sample():
    created = read_replay(sample("fork")).records[0].record.events[0]
    classic = Timeline(sealed.record for sealed in read_replay(sample("classic")).records)
    assert created.parent.head.hex() == HEADS["classic"]
    assert created.position == classic.state_at(created.parent.seq).position


def test_a_script_that_cannot_import_warlog_verifies_the_samples():
    without_warlog = (
        "import runpy, sys; sys.modules['warlog'] = None; runpy.run_path(sys.argv.pop(1), None, '__main__')"
    )
    command = [sys.executable, "-c", without_warlog, verify_from_docs.__file__, *map(sample, HEADS)]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert printed.split() == list(HEADS.values())


def verified(log, folder):
    write_replay(folder / "game.warlog", log.records)
    return verify_from_docs.verify((folder / "game.warlog").read_bytes())


@pytest.mark.parametrize("setup", Setup)
@pytest.mark.parametrize(("players", "deal"), [(2, Deal.FAIR), (5, Deal.RANDOM), (8, Deal.FAIR)])
def test_the_script_follows_small_decks_and_rewinds(players, deal, setup, tmp_path):
    table = Table(players, setup=setup, deal=deal, turn_seconds=9).start().play(records=300, mischief=0.2)
    assert verified(table.log, tmp_path) == table.head.hash.hex()


def test_the_script_catches_a_changed_die_and_a_swapped_card(tmp_path):
    with pytest.raises(SystemExit, match="bad roll"):
        verified(with_changed_die(honest())[0], tmp_path)
    drawn, seq = first(honest(), e.CardDrawn)
    with pytest.raises(SystemExit, match="bad card"):
        verified(with_event(honest(), seq, drawn, attrs.evolve(drawn, card=drawn.card ^ 1)), tmp_path)


def test_the_script_and_the_audit_catch_an_uneven_spread(tmp_path):
    spread, seq = first(honest(), e.ArmiesScattered)
    heaped = attrs.evolve(spread, territories=spread.territories[:1] * len(spread.territories))
    forged = with_event(honest(), seq, spread, heaped)
    with pytest.raises(SystemExit, match="bad scatter"):
        verified(forged, tmp_path)
    assert "are not scattered as the dice give" in audit(forged).verdict


def test_the_script_follows_people_and_hosts_and_refuses_a_copy_without_private_talk(tmp_path):
    table = evening().play(records=120)
    assert verified(table.log, tmp_path) == table.head.hash.hex()
    with pytest.raises(SystemExit, match="without its private talk"):
        verified(without_private_talk(table.log), tmp_path)


def test_the_published_vectors_hold():
    secret, nonces = bytes(range(32)), [b"Ann", b"", b"Bob"]
    key, dice = verify_from_docs.dice_key(secret, nonces), CommittedDice(secret, nonces)
    assert dict(re.findall(r"^\| ([\w ]+) \| `([0-9a-f]{32,})` \|$", DOC, re.M)) == {
        "commitment": commit(secret).hex(),
        "key": key.hex(),
        "salt of record 7": salt_for(secret, 7).hex(),
        "secret of seed 1": secret_from_seed(1).hex(),
    }
    rows = re.findall(r"^\| `(\w+)` \| (\d+) \| ([\d ]+) \|$", DOC, re.M)
    assert {purpose for purpose, _, _ in rows} == set(Purpose)
    for purpose, sides, draws in rows:
        for counter, published in enumerate(map(int, draws.split())):
            assert dice.draw(Purpose(purpose), counter, int(sides)) == published
            assert verify_from_docs.draw(key, purpose, counter, int(sides)) == published


def test_every_event_and_command_is_documented_with_its_fields():
    def fields(kind):
        return ", ".join(f"`{field.name}`" for field in fields_of(kind))

    for kind in get_args(e.Event):
        assert " ".join(f"| `{kind.tag}` | {fields(kind)} |".split()) in DOC
    for kind in set(get_args(c.Command)) - {c.Create}:
        assert (f"`{kind.tag}` ({fields(kind)})" if fields(kind) else f"`{kind.tag}`") in DOC
