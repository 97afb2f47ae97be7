import sqlite3
from contextlib import closing

import pytest
from attrs import evolve as replace

from tests.rules.tables import Table
from warlog.protocol import messages as m
from warlog.protocol.summary import summarize
from warlog.rules import commands as c
from warlog.rules.errors import WarlogError
from warlog.server.storage.async_store import AsyncStore
from warlog.server.storage.store import Keys, Store, Write


def outsider(tmp_path):
    return closing(sqlite3.connect(tmp_path / "games.sqlite3", isolation_level=None))


def writes(game="game"):
    table = Table().start()
    steps = [
        Write(game, sealed, replace(summarize(state, 0), game=game))
        for sealed, state in zip(table.records, table.states, strict=True)
    ]
    return [replace(steps[0], keys=Keys(table.head.secret, b"host", game.encode())), *steps[1:]]


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE records SET body = x'00' WHERE seq = 1",
        "DELETE FROM records WHERE seq = 1",
        "DELETE FROM records",
        "INSERT OR REPLACE INTO records SELECT game, seq, x'00', hash FROM records",
        "INSERT INTO records SELECT * FROM records WHERE 1 ON CONFLICT DO UPDATE SET body = x'00'",
    ],
)
def test_the_database_itself_refuses_to_change_a_record(bench, tmp_path, statement):
    game = bench.game()
    before = game.stored

    with outsider(tmp_path) as database, pytest.raises(sqlite3.IntegrityError, match="records are never"):
        database.execute(statement)

    assert game.stored == before


def test_commits_go_through_a_synced_write_ahead_log(bench):
    settings = [
        bench.store.db.execute(f"PRAGMA {name}").fetchone() for name in ("journal_mode", "synchronous")
    ]

    assert settings == [("wal",), (2,)]


def test_a_failed_transaction_stores_nothing_and_leaves_the_store_usable(bench):
    first, second, third, *_ = writes()
    rival = replace(second, record=replace(second.record, body=b"other", hash=b"other"))
    bench.store.commit([first, second])

    with pytest.raises(sqlite3.IntegrityError):
        bench.store.commit([third, rival])
    assert len(bench.store.records("game")) == 2

    bench.store.commit([third])
    assert len(bench.store.records("game")) == 3


def test_repeating_a_write_that_landed_is_harmless(bench):
    steps = writes()

    bench.store.commit(steps[:2])
    bench.store.commit(steps)
    bench.store.commit(steps)

    assert bench.store.records("game") == [(step.record.body, step.record.hash) for step in steps]


@pytest.mark.parametrize("games", [2, 250])
def test_a_commit_of_records_alone_lands_whole_or_not_at_all(bench, games):
    first, second, *_ = (step.record for step in writes())
    steps = [Write(f"game-{number}", first) for number in range(games)]

    with pytest.raises(sqlite3.IntegrityError):
        bench.store.commit([*steps, Write("game-0", replace(first, hash=second.hash))])
    assert bench.store.records("game-0") == []

    bench.store.commit(steps)
    assert all(bench.store.records(step.game) == [(first.body, first.hash)] for step in steps)


def test_the_stored_summary_keeps_up_with_the_game(bench):
    game = bench.game(max_rounds=3)
    while not game.state.outcome:
        game.mover.do(game.passive())
        assert bench.store.summaries() == [replace(game.table.summary(), host_present=False)]


def test_the_stored_summary_says_when_a_slow_round_was_last_played(bench):
    game = bench.game()
    bench.skipped += 86_400

    game.mover.do(game.place_one())

    assert bench.store.summaries()[0].updated == bench.unix_ms()


def test_a_fault_after_a_commit_stops_that_game_and_says_so(bench, monkeypatch):
    game = bench.game()
    with monkeypatch.context() as patch:
        patch.setattr("warlog.server.game.journal.Journal.add", None)
        assert game.mover.submit(game.place_one()) is None

    bench.wait(0.25)

    assert [player.goodbye.code for player in game.players] == ["damaged"] * 2


def test_one_game_s_bad_write_does_not_fail_those_that_share_its_commit(bench):
    bad, good = writes("bad")[0], writes("good")[0]
    bench.store.commit([bad])
    rival = replace(bad, record=replace(bad.record, hash=b"other"))

    errors = AsyncStore(bench.store, bench.store)._commit_all([[rival], [good]])

    assert [error and str(error) for error in errors] == ["records are never replaced", None]
    assert len(bench.store.records("good")) == 1


def test_a_store_of_a_later_version_or_of_rubbish_is_refused(bench, tmp_path):
    with outsider(tmp_path) as database:
        database.execute("PRAGMA user_version = 99")
    (tmp_path / "rubbish").write_bytes(b"not a database" * 100)

    with pytest.raises(WarlogError, match=r"format 99.*Upgrade"):
        Store(tmp_path / "games.sqlite3")
    with pytest.raises(WarlogError, match="cannot be opened"):
        Store(tmp_path / "rubbish")


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE records SET body = x'c1c1' WHERE seq = 2 AND game = ?",
        "UPDATE records SET hash = 'text' WHERE seq = 0 AND game = ?",
        "DELETE FROM records WHERE seq = 1 AND game = ?",
        "DELETE FROM records WHERE game = ?",
        "UPDATE games SET secret = x'00' WHERE id = ?",
        "UPDATE games SET secret = 7, clock_used_ms = 'soon' WHERE id = ?",
    ],
)
def test_one_damaged_game_does_not_keep_the_others_from_loading(bench, tmp_path, damage):
    broken, sound = bench.game(), bench.game(host_token="the token of another host")
    with outsider(tmp_path) as database:
        database.executescript("DROP TRIGGER records_never_change; DROP TRIGGER records_never_go")
        database.execute(damage, (broken.id,))

    bench.restart()

    listed = bench.caller().ask(m.ListGames).games
    assert {game.game: game.damaged for game in listed} == {broken.id: True, sound.id: False}
    assert broken.follow("Ann").reply.code == "damaged"
    sound.reconnect()
    sound.mover.do(sound.passive())


def test_a_game_whose_summary_is_damaged_is_still_listed_and_played(bench, tmp_path):
    game = bench.game()
    with outsider(tmp_path) as database:
        database.execute("UPDATE games SET summary = x'c1'")

    bench.restart()

    assert [summary.players for summary in bench.caller().ask(m.ListGames).games] == [("Ann", "Bob")]
    game.follow("Ann").do(c.Say("Still here"))


def test_a_game_too_old_to_be_listed_is_found_by_its_id(bench, monkeypatch):
    monkeypatch.setattr("warlog.server.game.games.LISTED_GAMES", 1)
    games = [bench.game(host_token=f"the token of host {number}") for number in range(2)]
    for game in games:
        game.host.do(c.Abandon())
    bench.restart()
    oldest = games[0].id
    assert [summary.game for summary in bench.caller().ask(m.ListGames).games] == [games[1].id]
    assert [summary.game for summary in bench.caller().ask(m.ListGames, oldest[:6]).games] == [oldest]


def test_a_store_in_a_folder_that_cannot_be_written_is_read_without_touching_it(tmp_path, monkeypatch):
    Store(tmp_path / "games.sqlite3").close()
    monkeypatch.setattr("os.access", lambda *_: False)  # permissions do not bind root
    with Store(tmp_path / "games.sqlite3", read_only=True) as store:
        assert store.summaries() == []
        assert [path.name for path in tmp_path.iterdir()] == ["games.sqlite3"]
