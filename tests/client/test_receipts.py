"""Damaged receipts blame nobody, and still catch a host who rewrote the log."""

from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest
from attrs import evolve as replace

from tests.rules.tables import Table, nonce_of
from warlog.client.data.folder import Home
from warlog.client.data.receipts import ReceiptBook, stored_receipts
from warlog.log.audit import Status, _Walk, audit
from warlog.log.codec import pack, plain
from warlog.log.receipt_file import Heading
from warlog.log.record import shown_to
from warlog.log.replay_file import read_replay, write_replay
from warlog.rules import commands as c
from warlog.rules.settings import Deal

FROZEN = Path(__file__).parents[1] / "frozen" / "data-1"


def ended(promise):
    table = Table(deal=Deal.RANDOM, inheritance=False).start()  # as release 1.0 played
    table.do(0, c.Say(promise))
    table.do(None, c.Abandon())
    return table


HONEST, REWRITTEN = ended("I will never attack you"), ended("I will never attack yov")


def as_format_1(entry):
    """With no checksum, and none of the fields that came later."""
    written = plain(entry)
    written.pop("caught_up", None)
    for created in (event for event in written.get("events", ()) if event["type"] == "game_created"):
        created["settings"] = dict(list(created["settings"].items())[:9])
        created["seats"] = [dict(list(seat.items())[:8]) for seat in created["seats"]]
    return pack(written)


@pytest.fixture(params=["today's", "1.0's"])
def path(request, data):
    """The receipts of the first player."""
    shown = list(HONEST.shown(0))
    commitment, nonce = HONEST.state.commitment, nonce_of("Ann")
    ReceiptBook(Home(data), "game", SimpleNamespace(player=1, records=shown), commitment, nonce).update()
    (path,) = (data / "receipts").iterdir()
    if request.param == "1.0's":
        path.write_bytes(b"".join(map(as_format_1, [Heading(commitment, 1, nonce, ()), *shown])))
    return path


def flipped(whole, bit):
    return (int.from_bytes(whole) ^ 1 << bit).to_bytes(len(whole))


def level_with(path, content, walk, game="game"):
    path.write_bytes(content)
    return walk.receipts(stored_receipts(Home(path.parents[1]), game))


def test_no_flipped_bit_accuses_the_host_or_hides_a_rewritten_log(path):
    whole, honest, rewritten = path.read_bytes(), _Walk(HONEST.log), _Walk(REWRITTEN.log)
    assert level_with(path, whole, honest).status is Status.PASSED
    assert level_with(path, whole, rewritten).status is Status.FAILED
    bits = range(8 * len(whole))

    for bit in [*Random(1).sample(bits, 200), *bits[:100:2], *bits[256:264], *bits[-600::7]]:
        level = level_with(path, flipped(whole, bit), honest)
        assert (level.status, "damaged" in level.sentence) == (Status.NOT_CHECKED, True), bit
        assert level_with(path, flipped(whole, bit), rewritten).status is Status.FAILED, bit


@pytest.mark.parametrize("junk", [bytes(64), b"\xff" * 64, b"\xc1"], ids=["zeros", "ones", "no msgpack"])
def test_a_damaged_stretch_is_called_damaged_by_the_command(path, cli, data, junk):
    whole = path.read_bytes()
    path.write_bytes(whole[:-300] + junk + whole[len(junk) - 300 :])
    write_replay(replay := data / "game.warlog", HONEST.records)

    status, out, _ = cli("audit", replay)

    assert status == 0
    assert "receipts are damaged" in out and "Upgrade" not in out


def test_a_file_cut_anywhere_is_not_damaged(path):
    whole, walk = path.read_bytes(), _Walk(HONEST.log)

    assert {level_with(path, whole[:-cut], walk).status for cut in range(1, 200)} == {Status.PASSED}


def test_a_host_who_showed_one_bit_other_than_the_log_is_caught_by_checked_receipts(data):
    shown = list(HONEST.shown(None))
    shown[-2] = replace(list(shown_to(None, REWRITTEN.records))[-2], hash=shown[-2].hash)
    session = SimpleNamespace(player=None, records=shown)
    ReceiptBook(Home(data), "game", session, HONEST.state.commitment, b"").update()

    assert audit(HONEST.log, stored_receipts(Home(data), "game")).first_bad_seq == shown[-2].seq


def test_the_receipts_that_release_1_0_wrote_are_whole_and_their_damage_is_told(data):
    (frozen,) = (FROZEN / "receipts").glob("w5guzguw.*")
    whole, walk = frozen.read_bytes(), _Walk(read_replay(FROZEN / "replays" / "w5guzguw.warlog"))
    (path := data / "receipts" / frozen.name).parent.mkdir(parents=True)

    assert level_with(path, whole, walk, "w5guzguw").status is Status.PASSED
    for bit in Random(2).sample(range(8 * len(whole)), 60):
        assert "damaged" in level_with(path, flipped(whole, bit), walk, "w5guzguw").sentence, bit
