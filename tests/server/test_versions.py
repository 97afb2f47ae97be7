"""Clients of different releases at one server.

Words are struck from the vocabulary, so that an option, a command, an event and two values of enums play the
part of later ones. tests/test_contributing.py does the like with a real option and the real 1.0.
"""

import sqlite3
from contextlib import closing

import msgpack
import pytest
from attrs import evolve as replace

from tests.rules.tables import RING
from tests.server.bench import HOST_TOKEN, Bench, Caller, token_of
from warlog.client.joining.forking import fork_plan
from warlog.log import codec, features, record, vocabulary
from warlog.log.audit import audit
from warlog.log.chain import read_chain
from warlog.log.replay_file import read_replay, write_replay
from warlog.protocol import messages as m
from warlog.rules import commands as c
from warlog.rules.errors import InputError
from warlog.rules.settings import BotLevel, Mode, Settings

LATER = {"settings.hints", "say", "said", "bot_level.hard", "mode.capital"}


def forget_words():
    codec._layout.cache_clear()
    features.possible_features.cache_clear()


@pytest.fixture
def bench(tmp_path):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vocabulary, "FORMAT_1", vocabulary.FORMAT_1 - LATER)
        forget_words()
        with (bench := Bench(tmp_path / "games.sqlite3")).store:
            yield bench
    forget_words()


def old_client(bench, **hello):
    caller = Caller(bench)
    caller.send(msgpack.packb({"type": "hello", "protocol": 1} | hello))
    return caller


def old_follower(game, name=None, host_token=None):
    caller = old_client(game.bench)
    if name:
        caller.ask(m.JoinGame, game.id, token_of(name), name, b"nonce")
    assert isinstance(caller.ask(m.Follow, game.id, name and token_of(name), host_token), m.Following)
    return caller


def with_hints(game):
    return c.Configure(replace(game.state.settings, hints=True))


def store_version(tmp_path):
    with closing(sqlite3.connect(tmp_path / "games.sqlite3")) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


@pytest.mark.parametrize(
    ("hello", "agreed"),
    [({}, 1), ({"up_to": 2}, 2), ({"up_to": 9}, 2), ({"protocol": 2}, 2), ({"features": ["say"]}, 1)],
)
def test_each_connection_gets_the_newest_protocol_that_both_speak(bench, hello, agreed):
    caller = old_client(bench, **hello)

    (welcome,) = caller.heard
    assert (welcome.protocol, set(welcome.features) >= LATER) == (agreed, agreed == 2)
    assert not caller.peer.features


@pytest.mark.parametrize(
    ("command", "used"),
    [
        (c.Configure(Settings(max_rounds=3)), ()),
        (c.Configure(Settings(hints=True)), ("settings.hints",)),
        (c.Configure(Settings(mode=Mode.CAPITAL)), ("mode.capital",)),
        (c.AddBot(BotLevel.EASY), ()),
        (c.AddBot(BotLevel.HARD), ("bot_level.hard",)),
        (c.Say("hello"), ("said", "say")),
    ],
)
def test_a_game_is_stored_in_the_oldest_format_that_holds_it(bench, tmp_path, command, used):
    game = bench.game(people=3, seated=1)
    assert store_version(tmp_path) == 1

    (game.players[0] if isinstance(command, c.Say) else game.host).do(command)

    assert game.records[-1].features == bench.store.summaries()[0].features == used
    assert (b"features" in game.stored[-1][0]) == bool(used)
    assert (b"hints" in game.stored[-1][0]) == ("settings.hints" in used)
    game.host.do(c.Abandon())
    write_replay(path := tmp_path / "game.warlog", read_chain(game.stored).records)
    assert store_version(tmp_path) == int.from_bytes(path.read_bytes()[8:10]) == (2 if used else 1)
    assert audit(read_replay(path)).ok
    assert game.host.state.settings == game.state.settings


def test_an_old_client_is_refused_every_way_into_a_newer_game(bench):
    game = bench.game(seated=1, hints=True)
    code = game.host.ask(m.IssueCode, 0).code
    old = old_client(bench)

    refusals = [
        old.ask(m.Follow, game.id),
        old.ask(m.Follow, game.id, token_of("Ann")),
        old.ask(m.JoinGame, game.id, token_of("Bob"), "Bob", b""),
        old.ask(m.RedeemCode, code, token_of("the old laptop")),
        old.ask(m.NewGame, token_of("a host"), RING, Settings(hints=True), 2, ()),
    ]
    assert isinstance(bench.caller().ask(m.RedeemCode, code, token_of("the new laptop")), m.GameFound)
    game.host.do(c.Abandon())
    bench.restart()
    refusals.append(old_client(bench).ask(m.Export, game.id))

    assert {refusal.code for refusal in refusals} == {"upgrade_needed"}
    assert all("uses hints" in refusal.message for refusal in refusals)
    assert old.records == []


def test_an_old_client_lists_a_newer_game_in_words_that_it_knows(bench):
    bench.game(mode=Mode.CAPITAL)

    (for_old,), (for_new,) = (who.ask(m.ListGames).games for who in (old_client(bench), bench.caller()))

    assert (for_old.mode, for_old.map) == (Mode.WORLD, f"{RING.name} (needs a newer warlog)")
    assert (for_new.mode, for_new.map) == (Mode.CAPITAL, RING.name)


def test_an_old_spectator_is_sent_away_before_the_record_that_makes_a_game_newer(bench):
    game = bench.game()
    spectator = old_follower(game)
    last = spectator.records[-1].seq

    game.mover.do(c.Say("in mid-play"))

    assert (spectator.goodbye.code, spectator.goodbye.retry) == ("upgrade_needed", False)
    assert spectator.records[-1].seq == last


def test_an_old_player_keeps_a_game_old_while_away_and_after_a_restart_until_they_upgrade(bench):
    game = bench.game(people=3, seated=1)
    old_follower(game, "Bob").hang_up()
    bench.restart()
    game.reconnect()
    before = game.stored

    refused = game.host.submit(with_hints(game))

    assert (refused.code, game.stored) == ("older_player", before)
    assert refused.message.startswith("Bob has an older warlog, without hints.")
    game.follow("Bob").hang_up()
    bench.restart()
    game.reconnect()
    game.host.do(with_hints(game))


def test_a_seat_moved_to_an_old_client_keeps_the_game_old(bench):
    game = bench.game()
    old_client(bench).ask(m.RedeemCode, game.host.ask(m.IssueCode, 1).code, token_of("the old laptop"))

    assert game.players[0].submit(c.Say("hello")).code == "older_player"


def test_an_old_player_who_is_out_counts_only_while_they_stay(bench):
    game = bench.game(people=3, seated=2)
    (cy := old_follower(game, "Cy")).do(c.Resign())
    assert game.players[0].submit(c.Say("hello")).code == "older_player"

    cy.hang_up()

    game.players[0].do(c.Say("hello"))


def test_what_an_old_client_had_waiting_neither_resets_an_option_nor_seats_it(bench):
    game = bench.game(seated=0)
    old_host, configure = old_follower(game, host_token=HOST_TOKEN), c.Configure(Settings(max_rounds=3))
    bench.held = True
    game.host.submit(with_hints(game))
    old_host.submit(configure)
    old_client(bench).ask(m.JoinGame, game.id, token_of("Bob"), "Bob", b"")

    bench.held = False
    bench.settle()

    assert game.state.settings.hints
    assert len(game.stored) == 2


@pytest.mark.parametrize("hints", [False, True])
def test_a_rematch_and_a_fork_have_only_the_features_that_they_use(bench, hints):
    game = bench.game(hints=hints)
    game.mover.do(c.Say("hello"))
    game.host.do(c.Abandon())
    expected = {"settings.hints"} if hints else set()

    rematch = game.players[0].ask(m.Rematch).game
    fork = fork_plan(read_chain(game.stored), game.state.seq, [None, None]).command("fork", b"")

    assert set(rematch.features) == features.features_of(fork) == expected


def test_a_later_release_s_game_asks_for_an_upgrade_and_closes_no_other(bench, tmp_path, monkeypatch):
    newer, other = bench.game(hints=True), bench.game(host_token=token_of("another host"))
    write_replay(path := tmp_path / "game.warlog", read_chain(newer.stored).records)
    monkeypatch.setattr(record, "possible_features", lambda _: frozenset())

    bench.restart()

    assert newer.follow().reply.code == "upgrade_needed"
    assert isinstance(other.follow().reply, m.Following)
    assert [game.damaged for game in bench.caller().ask(m.ListGames).games] == [False, False]
    with pytest.raises(InputError, match=r"uses hints.*Upgrade"):
        read_replay(path)
