"""A store with a finished game and an unfinished one, damaged in every place."""

import json
import shutil
import sqlite3
from contextlib import closing
from copy import copy
from pathlib import Path

import pytest

from tests.server.bench import Bench, token_of
from tests.server.live import live_server
from warlog.client.data.folder import Home, HostKey
from warlog.client.net.link import Link
from warlog.client.net.requests import download, list_games
from warlog.client.net.session import Credentials
from warlog.log.chain import read_chain
from warlog.rules import commands as c
from warlog.rules.errors import Refusal
from warlog.server.game.runtime import Runtime
from warlog.server.storage.repair import read_store, repair
from warlog.server.storage.store import Store


class Saved:
    def __init__(self, folder):
        self.path = Home(folder).server_store
        self.path.parent.mkdir(parents=True)
        with Bench(self.path) as bench:
            games = [bench.game(host_token=token_of(name)) for name in "AB"]
            for game in games * 60:
                game.mover.do(game.passive())
            games[0].host.do(c.Abandon())
            self.after_crash = {end: Path(f"{self.path}{end}").read_bytes() for end in ("", "-wal", "-shm")}
            self.over, self.live = (game.id for game in games)
            self.logs = {game.id: game.stored for game in games}

    def sql(self, statement):
        with closing(sqlite3.connect(self.path, isolation_level=None)) as database:
            return database.execute(statement).fetchall()

    def edit(self, change, ending=""):
        file = Path(f"{self.path}{ending}")
        file.write_bytes(change(file.read_bytes()))

    def crash(self):
        """The files as a killed server leaves them, with every move in the write-ahead log."""
        for ending, data in self.after_crash.items():
            Path(f"{self.path}{ending}").write_bytes(data)
        return self

    def outcomes(self):
        with Store(self.path) as store:
            return {game.game: (game.damaged, store.records(game.game)) for game in store.summaries()}

    def zero(self, page):
        if isinstance(page, str):
            [(page,)] = self.sql(f"SELECT rootpage FROM sqlite_master WHERE name = '{page}'")
        with self.path.open("r+b") as file:
            file.seek((page - 1) * 4096)
            file.write(bytes(4096))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return Saved(tmp_path_factory.mktemp("original"))


@pytest.fixture
def saved(original, data):
    saved = copy(original)
    saved.path = Home(data).server_store
    shutil.copytree(original.path.parent, saved.path.parent)
    return saved


def flip(at):
    return lambda data: data[:at] + bytes([data[at] ^ 0x10]) + data[at + 1 :]


DAMAGE = {
    "first page": lambda saved: saved.zero(1),
    "page count": lambda saved: saved.edit(flip(30)),
    "name of a column": lambda saved: saved.edit(lambda data: data.replace(b"summary", b"summ\xffry", 1)),
    "header of the wal": lambda saved: saved.crash().edit(flip(17), "-wal"),
    "middle of the wal": lambda saved: saved.crash().edit(flip(100_000), "-wal"),
    "all but the wal": lambda saved: saved.crash().edit(lambda data: b""),
    "games": lambda saved: saved.zero("games"),
    "index of games": lambda saved: saved.zero("sqlite_autoindex_games_1"),
    "index of records": lambda saved: saved.zero("sqlite_autoindex_records_1"),
    "summaries": lambda saved: saved.sql("UPDATE games SET summary = x'c1'"),
    "flags": lambda saved: saved.sql("UPDATE games SET finished = NOT finished"),
    "rows": lambda saved: saved.sql("DELETE FROM games"),
    "table": lambda saved: saved.sql("DROP TABLE games"),
}
LOSES_SECRETS = ("games", "rows", "table")


@pytest.mark.parametrize("what", DAMAGE)
def test_commands_that_read_find_every_game_and_change_nothing(saved, cli, tmp_path, what):
    DAMAGE[what](saved)
    before = saved.path.read_bytes()

    status, out, _ = cli("games", "--json")
    assert (status, {game["game"] for game in json.loads(out)}) == (0, {saved.over, saved.live})
    assert cli("audit", saved.over)[0] == cli("export", saved.over, "-o", tmp_path / "game.warlog")[0] == 0
    assert cli("audit", tmp_path / "game.warlog")[0] == 0
    assert cli("export", saved.live, "-o", tmp_path / "secrets.warlog")[0] != 0
    assert saved.path.read_bytes() == before


@pytest.mark.parametrize("what", DAMAGE)
async def test_a_server_mends_its_store_says_so_and_keeps_the_old_file(saved, what):
    DAMAGE[what](saved)
    before = saved.path.read_bytes()

    async with live_server(saved.path.parent) as live:
        assert "was damaged, and has been rebuilt" in live.service.repaired
        async with Link(live.address, Credentials(saved.over, host_token=token_of("A"))) as link:
            listed = {game.game: game.damaged for game in await list_games(link)}
            assert len((await download(link, saved.over)).records) == len(saved.logs[saved.over])
        assert listed == {saved.over: False, saved.live: what in LOSES_SECRETS}
        ann = Link(live.address, Credentials(saved.live, token_of("Ann")))
        if what in LOSES_SECRETS:
            with pytest.raises(Refusal, match="secret of that game's dice is lost"):
                await live.enter(ann)
        else:
            await (await live.enter(ann)).submit(c.Say("Still here"))
        await live.new_game()

    assert saved.path.with_name("games.sqlite3.damaged-1").read_bytes() == before
    assert repair(saved.path) is None


def test_resume_says_why_a_game_cannot_go_on(saved, cli, tmp_path):
    Home(tmp_path / "data").keep(HostKey(saved.live, token_of("B"), "127.0.0.1", 0))
    saved.zero("games")

    status, _, err = cli("resume", "--plain")

    assert (status, "dice is lost" in " ".join(err.split())) == (1, True)


def test_whichever_page_is_zeroed_a_log_is_whole_or_known_to_be_damaged(saved, tmp_path):
    shutil.copy(saved.path, whole := tmp_path / "whole")
    outcomes = set()
    for page in range(1, whole.stat().st_size // 4096 + 1):
        shutil.copy(whole, saved.path)
        saved.zero(page)
        read_store(saved.path, Store.summaries, lambda _: None)
        repair(saved.path)
        with Store(saved.path) as store:
            assert store.db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            damaged = {summary.game: summary.damaged for summary in store.summaries()}
            for game, log in saved.logs.items():
                assert len(store.records(game)) == len(log)
                # SQLite cannot tell when the last page of a long record is gone, but its hash can.
                assert damaged[game] or store.records(game) == log or read_chain(store.records(game)).fault
                outcomes.add(damaged[game])

    assert outcomes == {True, False}


def test_wherever_the_file_is_cut_what_is_left_is_kept_and_no_game_goes_back_in_time(saved):
    whole, kept = saved.path.read_bytes(), []
    for size in [*range(2 * 4096, len(whole), 2 * 4096), len(whole) - 4000, len(whole) - 1]:
        saved.path.write_bytes(whole[:size])
        warnings = []

        assert len(read_store(saved.path, Store.summaries, warnings.append)) == 2 and warnings
        assert "Its end was missing" in repair(saved.path)
        assert repair(saved.path) is None
        outcomes = saved.outcomes()
        assert all(damaged or records == saved.logs[game] for game, (damaged, records) in outcomes.items())
        kept.append(sum(len(read_chain(records).records) for _, records in outcomes.values()))

    assert kept == sorted(kept) and kept[-1] > 120


@pytest.mark.parametrize("left", [b"S", b"SQLite format 3\0", b"not a store" * 999], ids=len)
def test_a_file_with_no_game_left_is_reported_and_set_aside(saved, cli, left):
    saved.path.write_bytes(left)

    assert "no game can be read from it" in cli("games")[2]
    assert "No game could be read" in repair(saved.path)
    assert (saved.outcomes(), saved.path.with_name("games.sqlite3.damaged-1").read_bytes()) == ({}, left)


@pytest.mark.parametrize(
    "damage",
    [
        lambda saved: saved.sql("PRAGMA user_version = 2"),
        lambda saved: saved.edit(flip(60)),
        lambda saved: saved.edit(flip(18)),
        lambda saved: saved.edit(lambda data: data.replace(b"NEW.game", b"NEW.gane")),
        lambda saved: (saved.crash().edit(flip(100_000), "-wal"), Path(f"{saved.path}-shm").unlink()),
    ],
    ids=["lower version", "huge version", "read-only mark", "trigger", "wal without its index"],
)
def test_damage_that_sqlite_s_own_check_misses_is_mended_without_loss(saved, damage):
    damage(saved)

    assert "has been rebuilt" in repair(saved.path)
    assert saved.outcomes() == {game: (False, log) for game, log in saved.logs.items()}


def test_a_write_that_a_crash_tore_is_no_damage(saved):
    saved.crash().edit(lambda wal: wal + flip(50)(wal[-4120:]), "-wal")

    assert repair(saved.path) is None
    assert saved.outcomes() == {game: (False, log) for game, log in saved.logs.items()}


def test_a_wal_that_has_lost_its_end_is_reported(saved):
    saved.crash().edit(lambda wal: wal[:-50_000], "-wal")
    assert "the latest moves and games may be lost" in repair(saved.path)


def test_a_repair_that_is_interrupted_loses_nothing(saved, monkeypatch):
    def crash(mended, path):
        Path(f"{path}-wal").unlink()
        raise KeyboardInterrupt

    DAMAGE["middle of the wal"](saved)
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr("warlog.server.storage.repair._swap", crash)
        repair(saved.path)

    repair(saved.path)
    assert saved.outcomes() == {game: (False, log) for game, log in saved.logs.items()}


def test_the_index_of_an_earlier_wal_is_no_damage(saved):
    with closing(sqlite3.connect(saved.crash().path, isolation_level=None)) as database:
        database.execute("PRAGMA wal_checkpoint")
        database.execute("UPDATE games SET clock_used_ms = 5")
        saved.after_crash |= {end: Path(f"{saved.path}{end}").read_bytes() for end in ("", "-wal")}

    assert repair(saved.crash().path) is None


def test_a_clock_that_was_set_back_is_not_taken_for_lost_moves(tmp_path):
    path = tmp_path / "games.sqlite3"
    with Bench(path) as bench:
        game, runtime = bench.game(), next(each for each in vars(bench).values() if isinstance(each, Runtime))
        game.mover.do(game.passive())
        runtime.unix_ms = lambda now=runtime.unix_ms: now() - 60_000
        game.mover.do(game.passive())
    path.write_bytes(path.read_bytes() + b"x")

    assert "cannot go on" not in repair(path)
