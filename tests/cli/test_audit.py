import json
from pathlib import Path

import pytest

from tests.log.forgery import honest, with_changed_die
from tests.rules.tables import Table
from warlog.log.replay_file import MAGIC, write_replay
from warlog.rules import commands as c

ROOT = Path(__file__).parents[2]


@pytest.fixture
def saved(tmp_path):
    def save(records):
        write_replay(tmp_path / "game.warlog", records)
        return tmp_path / "game.warlog"

    return save


def words(text):
    return " ".join(text.split())


def test_an_honest_game_passes(cli, saved):
    status, out, err = cli("audit", saved(honest().records), "--json")
    result = json.loads(out)
    assert (status, err) == (0, "")
    assert {key: result[key] for key in ("ok", "records", "head", "first_bad_seq")} == {
        "ok": True,
        "records": len(honest().records),
        "head": honest().head.hash.hex(),
        "first_bad_seq": None,
    }
    assert [level["status"] for level in result["levels"]] == ["passed"] * 4


def test_the_docs_show_what_it_prints(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    status, out, _ = cli("audit", ROOT / "replays" / "classic.warlog")
    assert status == 0
    assert "The audit passed." in out
    assert words(out) in words((ROOT / "docs" / "audit.md").read_text(encoding="utf-8"))


def test_a_forgery_exits_1_and_names_the_record(cli, saved):
    log, seq = with_changed_die(honest())
    status, out, _ = cli("audit", saved(log.records))
    assert status == 1
    assert f"Dice failed Record {seq}: a die shows" in words(out)
    assert "Fingerprint" not in out
    status, out, _ = cli("audit", saved(log.records), "--json")
    assert (status, json.loads(out)["ok"], json.loads(out)["first_bad_seq"]) == (1, False, seq)


@pytest.mark.parametrize("length", [0, 30])
def test_a_file_cut_short_exits_1(cli, saved, length):
    status, out, _ = cli("audit", saved(honest().records[:length]), "--json")
    assert (status, json.loads(out)["first_bad_seq"]) == (1, length)


@pytest.mark.parametrize(
    ("content", "cause"), [(b"hello", "not a warlog replay"), (MAGIC + b"\0\x04", "format 4")]
)
def test_an_unreadable_file_exits_2_with_a_sentence(cli, tmp_path, content, cause):
    (tmp_path / "game.warlog").write_bytes(content)
    status, out, err = cli("audit", tmp_path / "game.warlog")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_name_stays_text(cli, saved, monkeypatch):
    table = Table(2)
    for name in ("[/red]:x: 1", "[/red]:x: 2"):
        table.join(name)
    turn = table.start().state.position.turn
    with monkeypatch.context() as lawless:
        lawless.setattr("warlog.rules.decide.check_move", lambda *_: None)
        table.do(1 - turn, c.Place(table.state.position.territories_of(turn)[0], 1))
    table.do(None, c.Abandon())
    _, out, _ = cli("audit", saved(table.records))
    assert words(out).count(f"It is [/red]:x: {turn + 1}'s turn.") == 2
