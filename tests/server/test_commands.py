"""From a command to its record: committed first, applied once, and never on a board that has changed."""

from random import Random

import pytest
from structlog.testing import capture_logs

from tests.rules.tables import any_move
from tests.server.bench import HOST_TOKEN, token_of
from warlog.log.audit import audit
from warlog.log.chain import read_chain
from warlog.protocol import messages as m
from warlog.rules import commands as c, events as e
from warlog.rules.redact import view
from warlog.rules.settings import Mode
from warlog.rules.state import Stage
from warlog.server.game import game_commands


def test_nothing_is_shown_or_acknowledged_before_its_commit(bench):
    game = bench.game()
    mover, before = game.mover, game.state.seq
    bench.held = True

    assert mover.submit(game.passive(), id="move") is None
    assert game.host.state.seq == before

    bench.held = False
    bench.settle()
    assert mover.replies("move") == [m.Committed("move", before + 1)]
    assert game.host.state.seq == len(game.stored) - 1 == before + 1


def test_a_disconnect_does_not_cancel_a_command(bench):
    game = bench.game()
    bench.held = True
    game.mover.submit(c.Say("first"))
    game.mover.submit(c.Say("second"))

    game.mover.hang_up()
    bench.held = False
    bench.settle()

    assert [said.text for said in game.events(e.Said)] == ["first", "second"]


def test_a_refused_command_writes_nothing(bench):
    game = bench.game()
    before = game.stored

    assert game.waiter.submit(c.EndTurn()).code == "not_your_turn"
    assert game.stored == before


@pytest.mark.parametrize("restart", [False, True])
def test_a_repeated_id_gets_its_first_answer_though_it_is_stale_by_now(bench, restart):
    game = bench.game()
    move, seen = game.place_one(), game.state.seq
    first = game.mover.submit(move, seen, id="once")
    game.mover.do(move)
    if restart:
        bench.restart()
        game.reconnect()

    assert game.mover.submit(move, seen, id="once") == first == m.Committed("once", seen + 1)
    assert game.state.seq == seen + 2


def test_a_repeat_of_the_last_command_is_answered_after_the_game_is_put_away(bench):
    game = bench.game()
    first = game.players[0].submit(c.Resign(), id="last")
    bench.restart()

    assert game.follow("Ann").submit(c.Resign(), id="last") == first


def test_nobody_s_ids_shadow_another_s(bench):
    game = bench.game()
    speakers = [(player, c.Say("hi")) for player in game.players]
    speakers += [(game.host, c.Pause(True)), (game.follow(), c.SpectatorSay("Sam", "hi"))]

    assert len({caller.submit(command, id="same").seq for caller, command in speakers}) == 4


def test_a_move_on_an_older_or_imagined_board_is_stale(bench):
    game = bench.game()
    move, seen = game.place_one(), game.state.seq
    game.mover.do(move)

    assert game.mover.submit(move, seen).code == "stale"
    assert game.mover.submit(move, seen + 2).code == "stale"
    game.mover.do(c.Undo())
    assert game.mover.submit(move, seen).code == "stale"


def test_talk_never_makes_a_move_stale(bench):
    game = bench.game()
    seen = game.state.seq
    game.waiter.do(c.Say("Hurry up"))
    game.follow().do(c.SpectatorSay("Sam", "Yes"))

    assert game.mover.submit(game.passive(), seen).seq == seen + 3


@pytest.mark.parametrize("mode", Mode)
def test_a_restart_at_any_moment_gives_the_same_state_and_the_same_dice(bench, mode):
    game, rng = bench.game(3, mode=mode, max_rounds=3), Random(1)

    while game.state.stage is Stage.PLAYING:
        game.mover.do(any_move(game.state, rng))
        before = game.state
        bench.restart()
        assert game.state == before
        game.reconnect()

    assert [player.state for player in game.players] == [view(game.state, seat) for seat in range(3)]
    assert audit(read_chain(game.stored)).ok


def test_following_goes_on_from_a_record_and_only_from_a_true_one(bench):
    game = bench.game()
    known, caller = game.host.records[1], bench.caller()

    assert caller.ask(m.Follow, game.id, None, None, 1, bytes(32)).code == "diverged"
    assert caller.ask(m.Follow, game.id, None, None, 99, known.hash).code == "diverged"
    caller.ask(m.Follow, game.id, None, None, 1, known.hash)
    assert caller.records == game.host.records[2:]


def test_when_commits_fail_everyone_is_told_and_play_resumes_by_itself(bench):
    game = bench.game()
    mover, before = game.mover, game.state.seq
    bench.store.failure = "database or disk is full"

    assert mover.submit(game.passive(), id="move") is None
    bench.wait(5)
    assert (mover.replies("move"), game.state.seq) == ([], before)
    assert all("disk is full" in caller.all(m.Status)[-1].trouble for caller in (game.host, *game.players))

    bench.store.failure = None
    bench.wait(1)
    assert mover.replies("move") == [m.Committed("move", before + 1)]
    assert game.host.all(m.Status)[-1].trouble is None


def test_when_commits_fail_a_player_can_return_but_nothing_new_is_promised(bench):
    game = bench.game(3, seated=2)
    bench.store.failure = "database or disk is full"
    game.players[0].submit(c.Say("Hello?"))

    assert isinstance(game.ask_to_join("Bob"), m.GameFound)
    assert game.ask_to_join("Cy").code == "storage_failed"
    assert game.follow().ask(m.AskForSeat, token_of("Zoe"), "Zoe", 0).code == "storage_failed"
    assert bench.new_game(host_token="the token of another host").code == "storage_failed"
    assert len(bench.caller().ask(m.ListGames).games) == 1


def test_a_repeated_request_for_a_seat_gets_its_first_answer_while_commits_fail(bench):
    game = bench.game(bots=1, bot_delay_ms=60_000)
    late = game.follow()
    first = late.ask(m.AskForSeat, token_of("Zoe"), "Zoe", 2, id="ask")
    bench.store.failure = "database or disk is full"
    game.players[0].submit(c.Say("Hello?"))

    assert (
        late.ask(m.AskForSeat, token_of("Zoe"), "Zoe", 2, id="ask")
        == first
        == m.Committed("ask", game.state.seq)
    )


def test_repeating_a_new_game_or_a_join_makes_no_second_one(bench):
    game = bench.game(3, seated=1)
    bench.restart()

    assert bench.new_game().game.game == game.id
    assert game.ask_to_join("Ann").game.players == ("Ann",)


def test_a_fault_in_one_command_is_refused_and_the_game_goes_on(bench, monkeypatch):
    game = bench.game()
    with monkeypatch.context() as patch:
        patch.setattr(game_commands, "decide_entry", lambda *_: 1 / 0)
        assert game.mover.submit(game.passive()).code == "server_fault"

    game.mover.do(game.passive())


def test_a_failing_bot_plays_passively_and_its_error_is_not_quoted(bench, monkeypatch):
    class Broken:
        def choose(self, view):
            raise ValueError("I hold Peru")

    monkeypatch.setattr("warlog.bots.seated.builtin", lambda level: Broken())
    with capture_logs() as logged:
        game = bench.game(0, bots=2, max_rounds=2)

    assert game.state.stage is Stage.OVER
    assert "bot failed" in str(logged)
    assert "Peru" not in str(logged)


def test_bots_keep_to_the_delay(bench):
    game = bench.game(0, bots=2, bot_delay_ms=2000)
    before = game.state.seq

    bench.wait(1.75)
    assert game.state.seq == before
    bench.wait(0.25)
    assert game.state.seq == before + 1


def test_a_live_game_s_secrets_are_in_no_reply_no_log_line_and_no_record(bench, tmp_path):
    with capture_logs() as logged:
        game, stranger = bench.game(3, mode=Mode.MISSION), bench.caller()
        assert stranger.ask(m.Export, game.id).code == "not_finished"
        stranger.ask(m.ListGames)
        stranger.ask(m.Follow, game.id, "a token that nobody has")
        stranger.ask(m.Follow, game.id)
    secret, tokens = game.table.keys.secret, [HOST_TOKEN.encode(), token_of("Ann").encode()]
    salts = [record.salt for record in game.records]

    told = b"".join(stranger.frames) + repr(logged).encode()
    assert [key for key in (secret, secret.hex().encode(), *salts, *tokens) if key in told] == []
    assert set(stranger.state.position.missions) == {None}
    assert not any(secret in body for body, _ in game.stored)
    on_disk = b"".join(path.read_bytes() for path in tmp_path.glob("games.sqlite3*"))
    assert secret in on_disk
    assert not any(token in on_disk for token in tokens)
