import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.server.bench import HOST_TOKEN, Bench, Game
from warlog.log.audit import audit
from warlog.log.chain import read_chain
from warlog.log.record import FORMAT
from warlog.rules import commands as c
from warlog.rules.errors import WarlogError
from warlog.rules.state import Stage
from warlog.server.storage import migrations
from warlog.server.storage.repair import repair
from warlog.server.storage.store import Store

FROZEN = Path(__file__).parents[1] / "frozen"
# Release 1.1 wrote the last: a rematch that Cy has declined and Zed has joined, with Ann and Bob awaited.
STORES = ["data-1/server/games.sqlite3", "data-2/server/games.sqlite3", "rematch-1.1.sqlite3"]


def copy_of(name, folder):
    return shutil.copyfile(FROZEN / name, folder / "games.sqlite3")


def query(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def shape(path):
    names = query(path, "SELECT type, name FROM sqlite_master ORDER BY name")
    columns = [query(path, f"PRAGMA table_info({name})") for kind, name in names if kind == "table"]
    return query(path, "PRAGMA user_version"), names, columns


@pytest.mark.parametrize("name", STORES)
def test_a_migrated_store_has_the_shape_of_a_new_one_and_every_old_record(name, tmp_path):
    path = copy_of(name, tmp_path)
    before = query(path, "SELECT * FROM records")

    Store(path).close()
    Store(tmp_path / "new").close()

    assert shape(path) == shape(tmp_path / "new")
    assert query(path, "SELECT * FROM records")[: len(before)] == before


@pytest.mark.parametrize("name", STORES)
def test_reading_a_store_does_not_migrate_it(name, tmp_path):
    with Store(path := copy_of(name, tmp_path), read_only=True) as store:
        assert all(read_chain(store.records(summary.game)).records for summary in store.summaries())

    assert path.read_bytes() == (FROZEN / name).read_bytes()


def test_the_seats_that_release_1_1_held_become_events(tmp_path):
    with Bench(copy_of(STORES[-1], tmp_path)) as bench:
        game = Game(bench, *bench.store.unfinished(), HOST_TOKEN)
        assert game.host.status.held == ((1, "Bob"), (2, "Ann"))
        assert game.ask_to_join("Yan").code == "game_full"

        game.join("Ann")
        game.join("Bob")

        assert game.state.stage is Stage.PLAYING
        assert {seat.name: seat.colour for seat in game.state.seats} == {"Ann": 0, "Bob": 1, "Zed": 2}
        game.host.do(c.Abandon())
        assert audit(read_chain(game.stored)).verdict == "The audit passed."


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE holds SET name = CAST(x'ff' AS TEXT) WHERE name = 'Bob'",
        "UPDATE holds SET name = char(27) WHERE name = 'Bob'",
        "UPDATE holds SET name = x'00' WHERE name = 'Bob'",
        "UPDATE games SET secret = 'text'",
        "UPDATE games SET secret = x'00'",
        "DROP TABLE holds",
    ],
)
def test_a_damaged_lobby_loses_its_holds_and_the_store_opens(tmp_path, damage):
    path = copy_of(STORES[-1], tmp_path)
    before = query(path, "SELECT * FROM records")
    query(path, "PRAGMA user_version = 2")
    query(path, damage)

    Store(path).close()

    assert query(path, "PRAGMA user_version") == [(migrations.STORE_VERSION,)]
    assert query(path, "SELECT * FROM records") == before


def test_a_new_format_comes_with_a_migration():
    """Or the last release would open the store, and call its new games damaged."""
    assert migrations.STORE_VERSION >= FORMAT


def test_a_migration_that_fails_changes_nothing(tmp_path, monkeypatch):
    path = copy_of(STORES[-1], tmp_path)
    before = shape(path), query(path, "SELECT * FROM records")
    monkeypatch.setattr(migrations, "MIGRATIONS", [*migrations.MIGRATIONS, lambda db: db.execute("nonsense")])

    with pytest.raises(WarlogError, match="cannot be opened"):
        Store(path, up_to=len(migrations.MIGRATIONS))

    assert (shape(path), query(path, "SELECT * FROM records")) == before


@pytest.mark.parametrize("store", STORES)
def test_an_old_store_is_not_taken_for_a_damaged_one(tmp_path, store):
    path = copy_of(store, tmp_path)
    assert repair(path) is None
    Store(path).close()
    assert repair(path) is None


def test_an_old_store_that_is_damaged_is_mended_first_and_keeps_its_held_seats(tmp_path):
    path = copy_of(STORES[-1], tmp_path)
    query(path, "UPDATE games SET summary = x'c1'")

    assert "has been rebuilt" in repair(path)

    with Bench(path) as bench:
        game = Game(bench, *bench.store.unfinished(), HOST_TOKEN)
        assert game.host.status.held == ((1, "Bob"), (2, "Ann"))
