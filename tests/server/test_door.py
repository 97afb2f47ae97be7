"""Hello, the password, and every limit."""

import msgpack
import pytest

from tests.server.bench import Bench, Caller, token_of
from warlog.log.codec import plain
from warlog.log.sizes import MAX_NESTING
from warlog.protocol import limits, messages as m
from warlog.protocol.plan import Plan
from warlog.protocol.wire import VERSION
from warlog.rules import commands as c
from warlog.rules.lobby import MAX_NAME
from warlog.rules.state import Ending, Stage
from warlog.rules.table_commands import MAX_CHAT
from warlog.server.game import games
from warlog.server.sessions.guards import FREE_GUESSES, LONGEST_WAIT


@pytest.fixture
def locked():
    with Bench(password="sesame") as bench:
        yield bench


@pytest.mark.parametrize(
    ("hello", "advice"),
    [
        ({"protocol": 1, "version": "1.0.0"}, "Upgrade warlog on this computer."),
        (
            {"protocol": 1, "version": "1.1.0", "up_to": 2, "features": ["fog"]},
            "Upgrade warlog on this computer.",
        ),
        ({"protocol": 9, "version": "7.7.7", "a later field": 1}, "Ask the host to upgrade."),
    ],
)
def test_a_client_of_another_protocol_is_told_both_releases_and_which_to_upgrade(bench, hello, advice):
    caller = Caller(bench)

    caller.send(msgpack.packb({"type": "hello"} | hello))

    (goodbye,) = caller.heard
    assert (goodbye.code, goodbye.retry) == ("version_mismatch", False)
    assert f"server runs warlog {VERSION}" in goodbye.message
    assert goodbye.message.endswith(f"you run warlog {hello['version']}. {advice}")


@pytest.mark.parametrize(("password", "code"), [("", "password_needed"), ("Sesame", "wrong_password")])
def test_the_password_guards_playing_watching_listing_and_exporting(locked, password, code):
    game = locked.game()
    game.host.do(c.Abandon())
    requests = [
        (m.ListGames,),
        (m.Export, game.id),
        (m.Follow, game.id),
        (m.Follow, game.id, token_of("Ann")),
        (m.JoinGame, game.id, token_of("Ann"), "Ann", b""),
    ]

    for number, request in enumerate(requests):
        stranger = locked.caller(f"stranger {number}", password)
        stranger.ask(*request)
        assert [(message.tag, message.code) for message in stranger.heard] == [("goodbye", code)]
        assert not isinstance(locked.caller().ask(*request), m.Refused | None)


def test_failed_tries_are_slowed_over_all_of_an_address_s_connections(locked):
    tries = [locked.caller("guesser", f"guess {number}") for number in range(50)]
    right = locked.caller("guesser", "sesame")

    assert sum(bool(caller.heard) for caller in (*tries, right)) == FREE_GUESSES
    assert locked.caller("friend").all(m.Welcome)
    locked.wait(limits.HELLO_SECONDS)
    assert FREE_GUESSES < [caller.goodbye.code for caller in tries].count("wrong_password") < 10
    assert right.goodbye.code == "too_many_tries"

    later = locked.caller("guesser")
    locked.wait(LONGEST_WAIT)
    assert later.all(m.Welcome)


def test_a_request_cannot_slip_in_while_its_password_waits(locked):
    waiting = [locked.caller(password="guess") for _ in range(FREE_GUESSES + 1)][-1]

    assert waiting.ask(m.ListGames) is None
    locked.wait(LONGEST_WAIT)
    assert [(message.tag, message.code) for message in waiting.heard] == [("goodbye", "wrong_password")]


def test_time_to_say_hello(bench):
    silent, polite = Caller(bench), bench.caller()

    bench.wait(limits.HELLO_SECONDS - 1)
    assert silent.goodbye is None
    bench.wait(1)
    assert (silent.goodbye.code, polite.goodbye) == ("no_hello", None)


def test_connections_from_one_address_and_in_all(bench):
    each = limits.MAX_CONNECTIONS_PER_ADDRESS
    callers = [bench.caller("crowd 0") for _ in range(each)]
    assert "one address" in bench.caller("crowd 0").goodbye.message

    callers += [bench.caller(f"crowd {number // each}") for number in range(each, limits.MAX_CONNECTIONS)]
    assert not any(caller.goodbye for caller in callers)
    assert bench.caller("latecomer").goodbye.code == "too_many_connections"

    callers[0].hang_up()
    assert bench.caller("latecomer").all(m.Welcome)


def nested(depth):
    return [nested(depth - 1)] if depth else 0


@pytest.mark.parametrize(
    ("frame", "reason"),
    [
        (bytes(limits.MAX_REQUEST_BYTES + 1), "over the limit"),
        (msgpack.packb({"type": "list_games", "id": "1", "x": nested(MAX_NESTING)}), "nested"),
        (msgpack.packb({"type": "list_games", "id": "1" * (limits.MAX_ID_LENGTH + 1)}), "an id is"),
        (msgpack.packb({"type": "list_games", "id": "1", "x": [[0] * 1000] * 101}), "values"),
        (b"\xc1", "not valid msgpack"),
        ('{"type": "list_games", "id": "1"}', "text"),
    ],
    ids=["size", "nesting", "id", "values", "rubbish", "text"],
)
def test_what_is_no_message_ends_the_connection_with_a_reason(bench, frame, reason):
    caller = bench.caller()

    caller.send(frame)

    assert caller.goodbye.code == "bad_message"
    assert reason in caller.goodbye.message


def test_a_message_cannot_name_a_seat_or_a_seed(bench):
    game = bench.game()
    forged = plain(m.Submit("forged", game.state.seq, c.Resign())) | {"seat": 1}
    state = game.state
    seeded = plain(m.NewGame("seeded", "x" * 16, state.board, state.settings, 2, ())) | {"seed": 1}

    for request in (forged, seeded):
        game.players[0].send(msgpack.packb(request))
        assert game.players[0].replies(request["id"])[0].code == "bad_message"


def test_a_flood_is_dropped_and_a_fast_client_is_not(bench, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGE_BURST", 100)
    fast, flooder = bench.caller(), bench.caller()

    for number in range(300):
        bench.skipped += 1.01 / limits.MESSAGES_PER_SECOND
        fast.send(m.Rematch(str(number)))
        for _ in range(2):
            flooder.send(m.Rematch(str(number)))

    assert (fast.goodbye, flooder.goodbye.code) == (None, "too_fast")


def test_malformed_requests_use_up_the_rate_far_sooner(bench):
    caller = bench.caller()

    for number in range(limits.MESSAGE_BURST // 100):
        caller.send(msgpack.packb({"type": "rematch", "id": str(number), "unknown": 1}))

    assert caller.goodbye.code == "too_fast"


def test_talk_is_rationed_for_each_player_and_a_repeat_is_still_answered(bench):
    ann, bob = bench.game().players
    first = ann.submit(c.Say("spam"), id="first")

    replies = [ann.submit(c.Say("spam"), seen=0) for _ in range(limits.TALK_BURST)]

    assert [reply.code for reply in replies if isinstance(reply, m.Refused)] == ["too_fast"]
    assert ann.submit(c.Say("spam"), id="first") == first
    bob.do(c.Say("Quiet, Ann"))
    bench.wait(1)
    ann.do(c.Say("Sorry"))


@pytest.mark.parametrize("text", ["\x1b[2J", "two\nlines", "\u202egnp.exe", "bell\a", "\x9b31m"])
def test_names_and_chat_carry_no_control_codes(bench, text):
    game = bench.game(3, seated=1)

    assert game.ask_to_join(text).code == "bad_message"
    assert game.players[0].submit(c.Say(text)).code == "bad_message"


def test_names_and_chat_are_limited_in_characters_of_any_script(bench):
    game = bench.game(3, seated=1)

    assert game.ask_to_join("李" * (MAX_NAME + 1)).code == "bad_name"
    assert game.players[0].submit(c.Say("李" * (MAX_CHAT + 1))).code == "bad_chat"
    game.join("李" * MAX_NAME).do(c.Say("李" * MAX_CHAT))


def test_open_games_are_limited_for_all_but_the_server_s_own_user(bench, monkeypatch):
    monkeypatch.setattr(limits, "MAX_OPEN_GAMES", 2)
    first, second = (bench.game(host_token=token_of(name)) for name in "AB")
    assert bench.new_game().code == "too_many_games"

    first.host.do(c.Abandon())
    assert isinstance(bench.new_game(), m.GameFound)

    plan = Plan(second.state.board, second.state.settings, bench.game(seated=0).state.seats)
    assert bench.run(bench.hub.games.make(plan, b"own", own=True)).state.stage is Stage.LOBBY


def test_a_forgotten_lobby_gives_up_its_place_and_a_forgotten_game_waits(bench):
    lobby, started = bench.game(seated=1), bench.game(host_token=token_of("another host"))

    bench.restart(downtime=limits.LOBBY_DAYS * 86_400 - 2)
    bench.wait(1)
    assert lobby.state.stage is Stage.LOBBY
    bench.wait(2)
    assert (lobby.state.stage, started.state.stage) == (Stage.OVER, Stage.PLAYING)


def test_a_finished_game_leaves_memory_and_stays_listed(bench):
    game = bench.game()
    assert bench.caller().ask(m.ListGames).games[0].stage is Stage.PLAYING
    game.host.do(c.Abandon())
    for caller in (game.host, *game.players):
        caller.hang_up()

    bench.wait(games.KEEP_FINISHED_SECONDS + 1)

    assert bench.hub.games.tables == {}
    assert bench.caller().ask(m.ListGames).games[0].ending is Ending.ABANDONED
    assert game.follow().state.stage is Stage.OVER


def test_waiting_commands_are_limited_for_a_connection_and_for_a_game(bench, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WAITING_PER_GAME", limits.MAX_WAITING_COMMANDS + 5)
    game = bench.game()
    name, move, seen = game.state.name_of(game.state.position.turn), game.place_one(), game.state.seq
    bench.held = True

    def room(caller):
        return next(
            n
            for n in range(1000)
            if (reply := caller.submit(move, seen)) and reply.code == "too_many_waiting"
        )

    assert room(game.mover) == limits.MAX_WAITING_COMMANDS
    assert room(game.follow(name)) == 5


def test_a_client_that_asks_and_never_reads_is_dropped(bench, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNSENT_BYTES", 10_000)
    bench.game()
    deaf = bench.caller()

    for number in range(200):
        deaf.send(m.ListGames(str(number)))

    assert [message.code for message in deaf.heard] == ["too_slow"]


def test_a_follower_that_never_reads_piles_up_nothing_and_misses_nothing(bench):
    game = bench.game(0, bots=2, max_rounds=20, bot_delay_ms=1)
    stalled = game.follow()

    bench.wait(10)

    assert stalled.peer._unsent_bytes == 0
    assert len(stalled.records) == len(game.stored) > 30


def test_large_records_come_in_pages(bench, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_BYTES", 1000)
    game = bench.game()
    for _ in range(20):
        game.players[0].do(c.Say("x" * MAX_CHAT))
    game.host.do(c.Abandon())
    late, copied = game.follow(), []

    while page := late.ask(m.Export, game.id, len(copied)).records:
        copied += page

    assert (copied, len(late.records)) == (game.stored, len(game.stored))
    assert max(map(len, late.frames)) < 1200 + max(len(body) for body, _ in copied)


def test_nobody_can_end_a_game_by_filling_its_log(bench, monkeypatch):
    monkeypatch.setattr(limits, "MAX_REPEATABLE_MOVES", 3)
    monkeypatch.setattr(limits, "CROWDED_RECORDS", 10)
    game = bench.game()
    for _ in range(3):
        game.mover.do(game.place_one())
        game.mover.do(c.Undo())
    game.mover.do(game.passive())

    assert game.mover.submit(c.Undo()).code == "too_many_moves"
    assert game.waiter.submit(c.Say("spam")).code == "log_full"
    assert game.follow().submit(c.SpectatorSay("Sam", "spam")).code == "log_full"
    game.mover.do(c.EndTurn())
    game.mover.do(game.passive())
    game.mover.do(c.Undo())


def test_an_endless_game_is_abandoned_at_the_limit_of_records(bench, monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORDS", 8)

    game = bench.game(0, bots=3)

    assert (len(game.stored), game.state.outcome.ending) == (8, Ending.ABANDONED)


def test_a_stopping_server_tells_everyone_and_lets_nobody_back_in(bench):
    game = bench.game()

    bench.hub.shut_down()

    goodbyes = [caller.goodbye for caller in (*game.players, bench.caller())]
    assert {(goodbye.code, goodbye.retry) for goodbye in goodbyes} == {("shutdown", True)}


@pytest.mark.parametrize(("address", "let_in"), [("192.0.2.1", False), ("127.0.0.1", True), ("::1", True)])
def test_only_the_server_s_own_machine_may_pass_the_limit_for_an_address(bench, monkeypatch, address, let_in):
    monkeypatch.setattr(limits, "MAX_CONNECTIONS_PER_ADDRESS", 1)
    bench.caller(address)

    assert (bench.caller(address).goodbye is None) == let_in
