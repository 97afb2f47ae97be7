"""What an export says and shows of whispers and team chat."""

import gzip
import json
import re
from base64 import b64decode
from pathlib import Path

import pytest

from tests.e2e.machines import eventually
from warlog.client.web.offline_page import offline_page
from warlog.client.web.recording import Recording
from warlog.log.audit import audit
from warlog.log.private_talk import without_private_talk
from warlog.log.replay_file import read_replay, write_replay
from warlog.log.timeline import playable
from warlog.protocol.summary import summarize
from warlog.server.storage.store import Keys, Store, Write

SAMPLE = Path(__file__).parents[2] / "replays" / "whispers.warlog"
PRIVATE = ["A truce in Europe?", "Until round three.", "Bob believes me."]
PUBLIC = "I heard that."
LOG = read_replay(SAMPLE)
COPY = without_private_talk(LOG)


def unpacked(data):
    """The bytes, and all that is inside any base64 and gzip in them, however deep."""
    found = [data]
    for packed in re.findall(rb"[A-Za-z0-9+/]{24,}={0,2}", data):
        if len(packed) % 4 == 0:
            inner = b64decode(packed)
            found.append(unpacked(gzip.decompress(inner) if inner.startswith(b"\x1f\x8b\x08") else inner))
    return b"\n".join(found)


def found_in(page, *texts):
    everything = unpacked(page)
    return [text for text in texts if text.encode() in everything]


def test_a_page_has_the_private_talk_and_the_fingerprint_only_if_asked(cli, tmp_path):
    true, of_copy = audit(LOG), audit(COPY)
    sought = [PUBLIC, "The audit passed.", *PRIVATE, true.fingerprint, true.head.hex(), of_copy.fingerprint]

    assert cli("export", SAMPLE, "-o", tmp_path / "all.html", "--whispers") == (0, "", "")
    assert cli("export", SAMPLE, "-o", tmp_path / "shared.html") == (0, "", "")

    assert found_in((tmp_path / "all.html").read_bytes(), *sought) == sought[:-2]
    assert found_in((tmp_path / "shared.html").read_bytes(), *sought) == sought[:2]


def test_the_page_of_a_copy_claims_no_audit_and_no_fingerprint(data):
    page = offline_page(Recording(COPY, data))
    sought = [PUBLIC, "can be audited", "The audit passed", "The audit failed", audit(COPY).fingerprint]
    assert found_in(page, *sought) == sought[:2]


@pytest.mark.parametrize("how", [["-o", "game.warlog"], ["-o", "game.jsonl"], ["--json"]])
def test_saving_a_log_says_that_it_holds_private_talk(cli, tmp_path, monkeypatch, how):
    monkeypatch.chdir(tmp_path)

    status, out, err = cli("export", SAMPLE, *how)

    assert (status, "holds private talk" in err) == (0, True)
    assert found_in(out.encode() or Path(how[1]).read_bytes(), *PRIVATE) == PRIVATE


@pytest.mark.parametrize("how", [["-o", "game.warlog"], ["--json"], ["-o", "game.html", "--whispers"]])
def test_a_copy_is_never_passed_on_as_the_whole_game(cli, tmp_path, monkeypatch, how):
    monkeypatch.chdir(tmp_path)
    write_replay(Path("copy.warlog"), COPY.records)

    status, out, err = cli("export", "copy.warlog", *how)

    assert (status, out, "not the game's true log" in err, list(tmp_path.glob("game.*"))) == (1, "", True, [])


@pytest.fixture
def served(home):
    """The sample's id, and the address of a server that has it."""
    end = playable(LOG)[1].state
    (home.data / "server").mkdir(parents=True)
    with Store(home.data / "server" / "games.sqlite3") as store:
        last = Write(end.game, summary=summarize(end, 0), keys=Keys(end.outcome.secret, b"", b"sample"))
        store.commit([*(Write(end.game, sealed) for sealed in LOG.records), last])
    home.serve(port := home.town.port())
    return end.game, f"127.0.0.1:{port}"


def test_a_member_who_was_not_there_gets_only_the_page_without_private_talk(cli, served, tmp_path):
    export, page = ["export", *served, "--data", tmp_path / "member"], tmp_path / "game.html"

    for how in (["--json"], ["-o", tmp_path / "game.warlog"], ["-o", page, "--whispers"]):
        status, out, err = cli(*export, *how)
        assert (status, out, "only to those who were there" in err) == (1, "", True)
    assert list(tmp_path.glob("game.*")) == []

    assert cli(*export, "-o", page) == (0, "", "")
    assert found_in(page.read_bytes(), PUBLIC, *PRIVATE, audit(LOG).fingerprint) == [PUBLIC]


def test_the_owner_gets_the_whole_log_from_the_server(cli, served, tmp_path):
    assert cli("export", *served, "-o", tmp_path / "game.warlog")[0] == 0
    assert read_replay(tmp_path / "game.warlog") == LOG


def test_a_moved_seat_passes_the_audit_on_both_machines_and_only_one_sent_the_nonce(cli, home):
    town, port = home.town, home.town.port()
    old, new, address = town.machine("old"), town.machine("new"), f"127.0.0.1:{port}"
    ann = home.start("host", "--players", 2, "--name", "Ann", "--bind", "127.0.0.1", "--port", port)
    game = ann.says(r"Game (\w+)\.")[1]
    bob = old.start("join", address, "--name", "Bob")
    ann.says("Turn order")
    ann.type("whisper Bob A truce?")
    bob.says("A truce")
    bob.kill()
    eventually(lambda: json.loads(cli("games", address, "--json")[1])[0]["away"] == ["Bob"])
    ann.type("code Bob")
    bob = new.start("join", address, "--code", ann.says(r"--code (\S+)")[1])
    bob.says("Turn order")
    bob.type("resign")
    bob.ends()

    copy = new.data / "replays" / f"{game}.warlog"
    first, second = (json.loads(cli("audit", copy, "--json", "--data", each.data)[1]) for each in (old, new))

    assert "A truce" not in bob.out and first["ok"] and second["ok"]
    assert "your nonce is in the dice" in first["levels"][-1]["detail"]
    assert "no nonce from here" in second["levels"][-1]["detail"]
    assert re.fullmatch(r"Bob's seat moved to another device at record \d+\. Ann agreed\.", *second["notes"])
