"""The audit of a game in which seats and the host's role changed hands, and of a copy without its talk."""

import pytest
from attrs import evolve as replace

from tests.log.forgery import with_record
from tests.log.test_audit import failures, level
from tests.rules.tables import Table, nonce_of
from warlog.log.audit import audit
from warlog.log.private_talk import without_private_talk
from warlog.log.receipt_file import Heading, entry_bytes, read_receipts
from warlog.log.record import shown_to
from warlog.log.replay_file import write_replay
from warlog.rules import commands as c, events as e

ANN, BOB, CY = range(3)
ANNS_PLAYER, BOBS_PLAYER = 1, 2
EARLY_WHISPER, MOVE, LATE_WHISPER = 6, 7, 8
AGREED = c.MoveSeat(ANNS_PLAYER, "Bob")


def evening(move=AGREED):
    """Bob whispers to Ann, before and after `move`."""
    table = Table(3)
    for person, name in enumerate(("Ann", "Bob", "Cy")):
        table.do(None, c.Join(name, nonce_of(name), person))
    table.do(None, c.NameHost(ANN, "Ann"))
    table.start()
    table.do(BOB, c.Whisper(ANN, "A truce?"))
    table.do(None, move)
    table.do(BOB, c.Whisper(ANN, "Is that still you?"))
    return table


def ended(move=AGREED):
    table = evening(move)
    table.do(None, c.Abandon())
    return table


def anns_receipts(table, *, came_after=MOVE, talk_from=MOVE, nonce=b""):
    """As they are read back from their file."""
    heading = Heading(table.state.commitment, ANNS_PLAYER, nonce, (), came_after + 1)
    return read_receipts(b"".join(map(entry_bytes, [heading, *shown_to(ANN, table.records, talk_from)])))


@pytest.mark.parametrize(
    ("move", "consent"),
    [
        (AGREED, "Bob agreed."),
        (c.MoveSeat(ANNS_PLAYER, "Ann", by_own_choice=True), "It was the player's own choice."),
        (c.MoveSeat(ANNS_PLAYER), "The log names nobody who agreed."),
    ],
)
def test_a_moved_seat_is_noted_with_who_agreed(move, consent):
    result = audit(ended(move).log)
    assert result.ok
    assert result.notes[:-1] == (f"Ann's seat moved to another device at record {MOVE}. {consent}",)


def test_a_seat_that_moved_in_the_lobby_is_noted_under_the_name_that_it_had():
    table = Table(4)
    table.join("Zed")
    table.do(None, c.MoveSeat(1, "Bob"))
    table.do(None, c.ClearSeat(0))
    assert audit(table.start().play(records=0).log).notes[0].startswith("Zed's seat moved")


def test_each_change_of_host_is_noted_but_not_the_first_host():
    table = evening()
    table.do(BOB, c.TakeHost(standing_in=True))
    table.do(None, c.NoteHost(is_here=True))
    table.do(ANN, c.StepDown())
    table.do(CY, c.TakeHost(standing_in=False))
    table.do(None, c.Abandon())

    assert audit(table.log).notes[1:-1] == (
        "Bob stood in for Ann as host at record 9.",
        "Ann came back as host at record 10.",
        "Cy took over from Ann as host at record 12.",
    )


@pytest.mark.parametrize("talk_from", [0, MOVE])
def test_a_new_device_passes_with_or_without_the_earlier_talk_and_is_promised_no_nonce(talk_from):
    table = ended()
    kept = anns_receipts(table, talk_from=talk_from)

    found = level(table.log, "receipts", kept)

    assert (kept.shown[EARLY_WHISPER].events == (e.Withheld(),)) == (talk_from == MOVE)
    assert found.status == "passed"
    assert "no nonce from here" in found.sentence and "your nonce" not in found.sentence


def test_a_device_that_came_after_the_end_passes_without_any_private_talk():
    table = ended(c.Pause(True))
    last = table.state.seq
    assert failures(table.log, anns_receipts(table, came_after=last, talk_from=last)) == {}


@pytest.mark.parametrize(
    ("move", "device", "bad"),
    [
        (AGREED, {"talk_from": LATE_WHISPER + 1}, LATE_WHISPER),
        (AGREED, {"came_after": MOVE - 1}, EARLY_WHISPER),
        (c.MoveSeat(BOBS_PLAYER, "Ann"), {}, EARLY_WHISPER),
        (c.MoveSeat(ANNS_PLAYER, "Ann", by_own_choice=True), {}, EARLY_WHISPER),
        (c.Pause(True), {}, EARLY_WHISPER),
    ],
    ids=["after the move", "from the old device", "another seat moved", "own choice", "no move"],
)
def test_talk_that_was_kept_back_for_no_such_reason_is_caught(move, device, bad):
    table = ended(move)
    assert failures(table.log, anns_receipts(table, **device)) == {"receipts": bad}


def test_talk_that_a_new_device_never_read_cannot_be_rewritten():
    table, lie = ended(), "Attack Cy"
    forged = with_record(
        table, EARLY_WHISPER, command=c.Whisper(ANN, lie), events=(e.Whispered(BOB, ANN, lie),)
    )
    assert failures(forged) == {}
    assert failures(forged, anns_receipts(table)) == {"receipts": EARLY_WHISPER}


def test_the_device_that_sent_the_nonce_is_still_protected_after_a_move():
    table = ended()
    sender = anns_receipts(table, came_after=1, talk_from=0, nonce=nonce_of("Ann"))

    assert "your nonce is in the dice" in level(table.log, "receipts", sender, anns_receipts(table)).sentence
    assert failures(table.log, replace(sender, nonce=b"another"), anns_receipts(table)) == {"receipts": 1}


def test_a_copy_without_private_talk_is_said_not_to_be_the_true_log(cli, tmp_path):
    table = ended()
    copy = without_private_talk(table.log)
    write_replay(tmp_path / "copy.warlog", copy.records)

    status, out, _ = cli("audit", tmp_path / "copy.warlog")

    assert (status, "Fingerprint" in out) == (1, False)
    assert "a copy and not the game's true log" in " ".join(out.split())
    assert failures(copy, anns_receipts(table)) == {"chain": EARLY_WHISPER}
