"""A cache that cannot be trusted is noticed and rebuilt. Each fault is tried on each projection."""

import json
import shutil
import sys
from functools import cache
from pathlib import Path
from unittest.mock import Mock

import msgspec
import numpy as np
import pytest
from attrs import evolve as replace

from tests.review.games import Game
from tests.rules.tables import fold
from warlog.client.data.folder import Home
from warlog.evaluation.chances.model import WEIGHTS, read_weights
from warlog.local.games import all_games
from warlog.local.standings import LocalStandings
from warlog.log.replay_file import read_replay, write_replay
from warlog.log.timeline import playable
from warlog.maps import classic
from warlog.projections import summaries
from warlog.projections.cache import Cache
from warlog.projections.review import cached as review, game as reviewing
from warlog.projections.standings import cached as standings
from warlog.protocol.plan import Plan
from warlog.protocol.summary import summarize
from warlog.rules.errors import WarlogError
from warlog.rules.lobby import plan_seats
from warlog.rules.settings import Settings, Setup
from warlog.server.storage.store import Keys, Store, Write

FROZEN = Path(__file__).parents[1] / "frozen" / "data-2"


@cache
def game(*names):
    """Whatever the names, it has the same id."""
    return Game(Plan(classic(), Settings(setup=Setup.AUTO), plan_seats(2, ())), names).pass_round().ended(0)


def save(home, records):
    home.replays.mkdir(parents=True, exist_ok=True)
    write_replay(home.replay_of("game1"), records)
    return home


def review_in(home):
    return review.cached_review(playable(read_replay(home.replay_of("game1")))[1], home.cache, lambda _: None)


# How to show it, the module with its version, and the function that derives it.
PROJECTIONS = {
    "summaries": (all_games, summaries, (summaries, "summarize")),
    "review": (review_in, review, (reviewing, "review_game")),
    "standings": (lambda home: LocalStandings(home).table(), standings, (standings, "result_of")),
}


class Cached:
    """A projection of one game, shown once, so that its files are there."""

    def __init__(self, home, name, monkeypatch):
        self.home = save(home, game("Ann", "Bob"))
        self.show, self.module, (module, function) = PROJECTIONS[name]
        self.derive = Mock(wraps=getattr(module, function))
        monkeypatch.setattr(module, function, self.derive)
        self.right = self.show(home)
        self.files = [path for path in home.cache.rglob("*") if path.is_file()]
        assert self.files and "Ann" in repr(self.right)

    def derivations_to_show(self):
        self.derive.reset_mock()
        assert self.show(self.home) == self.right
        return self.derive.call_count

    def is_rebuilt_once(self):
        return (self.derivations_to_show(), self.derivations_to_show()) == (1, 0)


@pytest.fixture(params=PROJECTIONS)
def cached(request, data, monkeypatch):
    return Cached(Home(data), request.param, monkeypatch)


def test_a_sound_cache_is_used(cached):
    assert cached.derivations_to_show() == 0


DAMAGE = {
    "empty": lambda data: b"",
    "cut short": lambda data: data[:-1],
    "garbage": lambda data: b"\xc1 not a cache" * 9,
    "deep nesting": lambda data: data[:32] + b"\x91" * 9000,
    "a flipped bit that still parses": lambda data: data.replace(b"Ann", b"Aon"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_rebuilt(cached, damage):
    for path in cached.files:
        path.write_bytes(DAMAGE[damage](path.read_bytes()))
    assert cached.is_rebuilt_once()


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize(("name", "logs_read"), [("results", 1), ("standings", 0)])
def test_each_file_of_the_standings_is_rebuilt_by_itself(data, monkeypatch, damage, name, logs_read):
    cached, path = Cached(Home(data), "standings", monkeypatch), data / "cache" / name
    path.write_bytes(DAMAGE[damage](sound := path.read_bytes()))
    assert (cached.derivations_to_show(), path.read_bytes()) == (logs_read, sound)


def test_a_file_of_the_wrong_shape_is_rebuilt_though_its_checksum_is_right(cached, monkeypatch):
    shutil.rmtree(cached.home.cache)
    write = Cache._replace

    def write_another_shape(self, entries):
        write(self, dict.fromkeys(entries, "another shape"))
        self.entries = entries

    with monkeypatch.context() as earlier_code:
        earlier_code.setattr(Cache, "_replace", write_another_shape)
        cached.show(cached.home)
    assert cached.is_rebuilt_once()


def test_the_cache_of_another_release_is_rebuilt(cached, monkeypatch):
    monkeypatch.setattr("warlog.projections.cache.RELEASE", "99.0")
    assert cached.is_rebuilt_once()


def test_the_cache_of_another_version_of_the_projection_is_rebuilt(cached, monkeypatch):
    monkeypatch.setattr(cached.module, "VERSION", "the next")
    assert cached.is_rebuilt_once()


def test_the_cache_of_another_log_with_the_same_id_is_rebuilt(cached, tmp_path):
    other = save(Home(tmp_path / "other"), game("Cyril", "Di"))
    assert "Cyril" in repr(cached.show(other))
    shutil.copytree(other.cache, cached.home.cache, dirs_exist_ok=True)
    assert cached.is_rebuilt_once()


@pytest.mark.parametrize("obstacle", ["a file for the folder", "a folder for each file"])
def test_a_cache_that_cannot_be_written_only_costs_time(cached, obstacle):
    shutil.rmtree(cached.home.cache)
    if obstacle == "a file for the folder":
        cached.home.cache.touch()
    else:
        for path in cached.files:
            path.mkdir(parents=True)
    assert cached.derivations_to_show() == cached.derivations_to_show() == 1


def serve(home, records):
    """Replaces the server's store by one that holds this game."""
    shutil.rmtree(home.server_store.parent, ignore_errors=True)
    home.server_store.parent.mkdir(parents=True)
    summary = summarize(fold(sealed.record.events for sealed in records), 0)
    with Store(home.server_store) as store:
        store.commit([Write("game1", records[0], summary, keys=Keys(b"", b"", b""))])
        store.commit([Write("game1", sealed) for sealed in records[1:]])
    return home


def ranked(home):
    return [player.name for player in LocalStandings(home).table().players]


def test_another_log_under_the_same_id_in_a_server_s_store_is_noticed(data):
    assert ranked(serve(Home(data), game("Ann", "Bob"))) == ["Ann", "Bob"]
    assert ranked(serve(Home(data), game("Amy", "Ben"))) == ["Amy", "Ben"]


@pytest.mark.parametrize("damage", ["DROP TABLE games", "DELETE FROM games"])
@pytest.mark.parametrize("shown_before", [False, True])
def test_a_store_that_lost_its_list_of_games_is_counted_from_its_logs(data, damage, shown_before):
    home = serve(Home(data), game("Ann", "Bob"))
    if shown_before:
        ranked(home)
    with Store(home.server_store) as store:
        store.db.execute(damage)
    assert ranked(home) == ["Ann", "Bob"]


def test_a_damaged_game_counts_again_once_its_store_is_restored(data):
    records = game("Ann", "Bob")
    assert ranked(serve(Home(data), [records[0], replace(records[1], body=b"lost"), *records[2:]])) == []
    assert ranked(serve(Home(data), records)) == ["Ann", "Bob"]


def test_a_store_that_cannot_be_read_does_not_hide_the_other_games(data):
    home = save(Home(data), game("Ann", "Bob"))
    home.server_store.parent.mkdir()
    home.server_store.write_bytes(b"not a store" * 999)
    assert ranked(home) == ["Ann", "Bob"]


def test_no_flipped_bit_and_no_cut_gives_a_wrong_value(tmp_path):
    path = tmp_path / "cache"
    Cache(path, list[int], "1").get("key", lambda: [1, 2, 3])
    sound = path.read_bytes()
    assert Cache(path, list[int], "1").entries == {"key": [1, 2, 3]}
    flipped = ((int.from_bytes(sound) ^ 1 << bit).to_bytes(len(sound)) for bit in range(8 * len(sound)))
    for damaged in (*flipped, *(sound[:length] for length in range(len(sound)))):
        path.write_bytes(damaged)
        assert Cache(path, list[int], "1").entries == {}


def test_a_log_that_could_not_be_read_is_tried_again(tmp_path):
    wanted = {"good": lambda: 1, "locked": Mock(side_effect=[WarlogError("It is locked."), 2])}
    assert Cache(tmp_path / "cache", int, "1").get_all(wanted) == {"good": 1}
    assert Cache(tmp_path / "cache", int, "1").get_all(wanted) == {"good": 1, "locked": 2}


def test_a_server_that_cannot_write_its_cache_still_reads_each_game_once(data, monkeypatch):
    home = save(Home(data), game("Ann", "Bob"))
    home.cache.touch()
    monkeypatch.setattr(standings, "result_of", result_of := Mock(wraps=standings.result_of))
    served = LocalStandings(home)
    assert served.table() == served.table() and result_of.call_count == 1


def test_a_review_is_rebuilt_when_the_model_has_changed(data, monkeypatch, tmp_path):
    cached = Cached(Home(data), "review", monkeypatch)
    np.savez(tmp_path / "weights.npz", **read_weights(WEIGHTS))  # the same numbers, in a file that differs
    monkeypatch.setattr("warlog.evaluation.chances.model.WEIGHTS", tmp_path / "weights.npz")
    assert cached.is_rebuilt_once()


def test_the_files_of_release_1_1_are_replaced_or_deleted(data, cli):
    shutil.copytree(FROZEN, data)
    home = save(Home(data), game("Ann", "Bob"))
    (home.cache / "reviews").mkdir()
    (home.cache / "reviews" / f"{'0a' * 12}.json").write_text('{"game": "old"}', encoding="utf-8")
    (home.cache / "replays").write_bytes(msgspec.msgpack.encode({"entries": []}))
    old = {path.read_bytes() for path in home.cache.rglob("*") if path.is_file()}
    (own := home.cache / "reviews" / "my notes.json").write_text("mine", encoding="utf-8")

    def shown():
        commands = ["games"], ["standings"], ["review", "game1"]
        return [json.loads(cli(*command, "--json")[1]) for command in commands]

    first = shown()
    assert len(old) == 4 and own.exists()
    assert old.isdisjoint(path.read_bytes() for path in home.cache.rglob("*") if path.is_file())
    shutil.rmtree(home.cache)
    assert shown() == first


@pytest.mark.skipif(sys.platform == "win32", reason="no file can have such a name")
def test_control_codes_in_a_replay_s_name_are_not_printed(data, cli):
    [path] = save(Home(data), game("Ann", "Bob")).replays.iterdir()
    path.rename(path.with_name("a\x1b[2J.warlog"))
    assert cli("games")[1].startswith("a ")


def test_a_file_name_that_is_not_unicode_stops_nothing(tmp_path):
    assert Cache(tmp_path / "cache", str, "1").get("key", lambda: "caf\udce9") == "caf\udce9"
