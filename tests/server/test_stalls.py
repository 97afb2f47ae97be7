"""Whatever is slow is cut up or done off the loop. The benchmarks time it."""

import threading

import pytest

from tests.rules.tables import RING, ring
from tests.server.armies import BLITZ, one_huge_record, standoff
from tests.server.bench import HOST_TOKEN, Game
from tests.server.live import eventually, live_server
from warlog.client.net.link import Link
from warlog.client.net.requests import download, list_games
from warlog.client.net.session import Credentials, Session
from warlog.log import record
from warlog.log.audit import audit
from warlog.log.chain import read_chain
from warlog.log.codec import pack
from warlog.protocol import limits, messages as m
from warlog.rules import commands as c, events as e, stages
from warlog.rules.state import Phase
from warlog.server.game.journal import Journal
from warlog.server.game.tokens import token_hash
from warlog.server.sessions import hub
from warlog.server.storage.store import Store


def battle(bench, attackers=400, defenders=200, **settings):
    table = bench.run(
        bench.hub.games.make(standoff(attackers, defenders, **settings), token_hash(HOST_TOKEN))
    )
    game = Game(bench, table.state.game, HOST_TOKEN)
    game.players = [game.join("Ann"), game.join("Bob")]
    return game


@pytest.fixture
def short_stages(monkeypatch):
    monkeypatch.setattr(stages, "STAGE_ROLLS", 20)


def test_a_huge_blitz_is_fought_to_its_end_in_small_records_that_pass_the_audit(bench):
    game = battle(bench, 8_000, 4_000)
    whole = one_huge_record("whole", 8_000, 4_000)[4].record.record.events[0].rolls

    reply = game.mover.submit(BLITZ)

    assert (reply.seq, game.state.position.phase) == (game.state.seq, Phase.MOVE_IN)
    parts = [event.rolls for event in game.events(e.Attacked)]
    assert max(map(len, parts)) < 1_100 < len(whole) / 3
    assert sum(roll.defender_losses for rolls in parts for roll in rolls) == 4_000
    game.host.do(c.Abandon())
    assert audit(read_chain(game.stored)).verdict == "The audit passed."


def test_others_are_heard_between_the_stages_and_a_pause_ends_the_battle(bench, short_stages):
    game = battle(bench)
    bench.held = True
    game.mover.submit(BLITZ, id="blitz")
    game.waiter.submit(c.Say("Spare me"))
    game.host.submit(c.Pause(True))
    bench.held = False
    bench.settle()

    assert [type(r.command) for r in game.records[-3:]] == [c.Blitz, c.Say, c.Pause]
    assert game.mover.replies("blitz") == [m.Committed("blitz", game.state.seq - 2)]


def test_a_blitz_repeated_after_a_crash_between_its_stages_is_not_fought_twice(bench, short_stages):
    game = battle(bench)
    bench.held, seen = True, game.state.seq
    game.mover.submit(BLITZ, id="blitz")
    bench.step(4)
    bench.held = False
    bench.restart()
    game.reconnect()

    assert game.mover.submit(BLITZ, seen, id="blitz") == m.Committed("blitz", seen + 1)
    assert game.state.seq == seen + 2


def test_a_battle_begun_in_time_is_finished_before_the_clock_strikes(bench, short_stages):
    game = battle(bench, turn_seconds=5)
    bench.held = True
    game.mover.submit(BLITZ)
    bench.wait(6)
    bench.held = False
    bench.settle()

    assert game.events(e.Conquered)
    assert isinstance(game.records[-1].command, c.TimeOut)


def test_a_log_too_heavy_for_a_replay_file_ends_its_game(bench, short_stages, monkeypatch):
    game = battle(bench)
    monkeypatch.setattr(limits, "MAX_LOG_BYTES", sum(len(body) for body, _ in game.stored) + 1)

    assert isinstance(game.mover.submit(BLITZ), m.Committed)
    assert [type(r.command) for r in game.records[-2:]] == [c.Blitz, c.Abandon]


def test_a_short_game_is_back_after_a_restart_while_a_long_one_is_still_folding(bench, monkeypatch):
    long, short = bench.game(), bench.game(host_token="the token of another host")
    for _ in range(40):
        long.mover.do(long.passive())
    monkeypatch.setattr(limits, "PAGE_BYTES", 1)
    bench.held = True
    bench.restart()
    waiting = long.follow("Ann")
    while not bench.hub.games.tables:
        bench.step()

    assert list(bench.hub.games.tables) == [short.id]
    bench.wait(limits.HEARTBEAT_SECONDS)
    assert waiting.heard[1:] == [m.Part(b"", last=False)]
    bench.held = False
    bench.settle()
    assert len(waiting.records) == len(long.stored)


def test_someone_who_hangs_up_while_a_game_is_folded_is_not_seated(bench):
    game = bench.game()
    bench.held = True
    bench.restart()
    game.follow("Ann").hang_up()
    bench.held = False
    bench.settle()

    assert game.table.audience.followers == []


async def test_nothing_slow_runs_on_the_loop(tmp_path, monkeypatch):
    on_loop, off_loop = set(), set()

    def watch(owner, name, label):
        def watched(*arguments):
            if found := label(*arguments):
                (on_loop if threading.current_thread() is threading.main_thread() else off_loop).add(found)
            return real(*arguments)

        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, watched)

    with Store(tmp_path / "games.sqlite3") as store:
        store.commit(one_huge_record("old", 50, 20))
    slow = c.Create | c.Configure | c.Start | c.TimeOut | c.Blitz
    watch(record, "decide", lambda _, __, command, ___: isinstance(command, slow) and command.tag)
    watch(hub, "decode_request", lambda frame: len(frame) > 5_000 and "decode")
    watch(Journal, "add_stored", lambda *_: "fold")
    watch(Store, "records", lambda *_: "page")
    watch(Store, "summaries", lambda *_: "list")
    async with live_server(tmp_path) as live:
        game = await live.new_game(board=ring(200), turn_seconds=1)
        host = await live.join(game, "Ann", "host")
        await host.link.submit(c.Configure(host.link.state.settings, RING))
        await live.join(game, "Bob")
        fight = await live.service.make_game(standoff(100, 50), HOST_TOKEN)
        ann, _ = await live.join(fight, "Ann"), await live.join(fight, "Bob")
        await ann.link.until(lambda: ann.link.state.turns)
        await ann.link.submit(BLITZ)
        async with Link(live.address, Credentials("old")) as link:
            await download(link, "old")
            await list_games(link)
        await eventually(lambda: "time_out" in on_loop | off_loop)

    assert on_loop == set()
    assert off_loop == {"create", "configure", "start", "time_out", "blitz", "decode", "fold", "page", "list"}


async def test_a_record_larger_than_any_message_is_followed_and_exported(tmp_path, monkeypatch):
    monkeypatch.setattr("warlog.client.net.tls.MAX_REPLY_BYTES", 12_000)
    monkeypatch.setattr("warlog.protocol.wire.PART_BYTES", 10_000)
    monkeypatch.setattr(limits, "PART_BYTES", 10_000)
    monkeypatch.setattr(limits, "MAX_UNSENT_BYTES", 20_000)
    with Store(tmp_path / "games.sqlite3") as store:
        store.commit(one_huge_record("old", 6_000, 3_000))
        stored = store.records("old")

    async with live_server(tmp_path) as live, Link(live.address, Credentials("old")) as link:
        log = await download(link, "old")

        assert [shown.hash for shown in link.session.records] == [kept for _, kept in stored]
    assert [(sealed.body, sealed.hash) for sealed in log.records] == stored


def test_a_huge_record_taken_in_slices_gives_what_it_would_whole(bench):
    bench.store.commit(one_huge_record("old", 30_000, 15_000))
    stored, whole = bench.store.records("old"), Journal(b"")
    for sealed in read_chain(stored).records:
        whole.add_stored(sealed)

    sliced = Game(bench, "old", None).table.journal

    assert len(stored[4][0]) > 2**20
    assert sliced.state == whole.state
    assert [sliced.frame(4, seat) for seat in (None, 0)] == [whole.frame(4, seat) for seat in (None, 0)]


def test_a_client_goes_on_waiting_for_a_server_that_says_it_is_at_work():
    session = Session("id", credentials=Credentials("game"))
    session.opened(0)
    session.receive(pack(m.Welcome(limits.PROTOCOL_VERSION, "test", "server")), 0)
    for now in range(3, 60, 3):
        session.receive(pack(m.Part(b"", last=False)), now)
        session.check(now)

    assert not session.is_current
