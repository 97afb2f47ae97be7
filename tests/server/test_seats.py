"""Who gets a seat, who keeps it, and what the host can do about it."""

import pytest

from tests.server.bench import HOST_TOKEN, Game, token_of
from warlog.protocol import messages as m
from warlog.rules import commands as c, events as e
from warlog.rules.settings import BotLevel, Settings
from warlog.rules.state import Ending, Stage
from warlog.server.sessions.seat_codes import CODE_SECONDS

NEW_TOKEN = "the token of the other laptop"
HOST_COMMANDS = [
    c.Configure(Settings()),
    c.AddSeat(),
    c.AddBot(BotLevel.EASY),
    c.ClearSeat(0),
    c.WaitForStart(),
    c.Start(),
    c.Pause(True),
    c.GiveHints(0, True),
    c.HandToBot(0, BotLevel.EASY),
    c.AnswerSeatRequest(1, True),
    c.CallLastRound(),
    c.Abandon(),
]


def test_only_its_token_takes_a_seat_whatever_the_name(bench):
    game = bench.game()

    assert game.ask_to_join("Ann", NEW_TOKEN).code == "game_full"
    assert game.follow(token=NEW_TOKEN).reply.code == "unknown_token"
    assert game.follow(token="short").reply.code == "bad_token"
    assert game.follow(token=HOST_TOKEN).reply.code == "unknown_token"
    assert game.ask_to_join("Zed", token_of("Ann")).game.players == ("Ann", "Bob")
    assert game.players[0].goodbye is None


def test_a_token_is_good_for_one_game_only(bench):
    bench.game()
    other = bench.game(seated=0, host_token="the token of another host")

    assert other.follow("Ann").reply.code == "unknown_token"
    assert other.follow(host_token=HOST_TOKEN).reply.code == "not_host"


def test_a_full_lobby_says_so(bench):
    refusal = bench.game(starts_when_full=False).ask_to_join("Cy")

    assert (refusal.code, "full" in refusal.message) == ("game_full", True)


def test_a_newer_connection_replaces_the_older(bench):
    game = bench.game()
    old, new = game.players[0], game.follow("Ann")

    assert (old.goodbye.code, old.goodbye.retry) == ("replaced", False)
    assert old.submit(c.Resign()) is None
    assert new.status.connected == (0, 1)
    new.do(c.Say("Back"))


def test_a_late_word_from_an_older_connection_does_not_unseat_the_newer(bench):
    game, late = bench.game(), bench.caller()
    bench.wait(1)
    new = game.follow("Ann")

    assert isinstance(late.ask(m.Follow, game.id, token_of("Ann")), m.Following)

    assert (late.goodbye.code, new.goodbye) == ("replaced", None)


def test_everyone_sees_who_is_connected(bench):
    game = bench.game()
    spectator = game.follow()
    game.players[0].hang_up()

    for caller in (game.host, game.players[1], spectator):
        status = caller.all(m.Status)[-1]
        assert (status.connected, status.spectators) == ((1,), 2)


def test_host_actions_need_the_host_s_token(bench):
    game = bench.game(3, seated=2)
    before = game.stored
    assert {type(command) for command in HOST_COMMANDS} == set(c.HostCommand.__args__)

    for caller in (game.players[0], game.follow()):
        assert {caller.submit(command).code for command in HOST_COMMANDS} == {"not_host"}
        assert caller.ask(m.IssueCode, 1).code == "not_host"
    assert game.follow(host_token=token_of("Ann")).reply.code == "not_host"
    assert game.stored == before


def test_the_host_s_powers_do_not_travel_to_another_game(bench):
    game, other = bench.game(), bench.game(host_token="the token of another host")

    game.host.ask(m.Follow, other.id)

    assert game.host.ask(m.Submit, 0, c.Abandon()).code == "not_host"


def test_neither_a_spectator_nor_the_host_moves_for_a_seat(bench):
    game = bench.game()

    assert {caller.submit(game.passive()).code for caller in (game.host, game.follow())} == {"no_seat"}
    assert bench.caller().ask(m.Submit, 0, c.Resign()).code == "not_following"


@pytest.mark.parametrize(
    "command",
    [c.TimeOut(), c.TakeBack(0), c.Join("Zed", b""), c.HoldSeat(0, "Zed"), c.ReleaseSeat(0), c.MoveSeat(1)],
)
def test_the_server_s_own_commands_mean_nothing_on_the_wire(bench, command):
    assert bench.game(turn_seconds=60).host.submit(command).code == "bad_message"


def test_a_removed_player_is_told_and_the_token_is_void(bench):
    game = bench.game(3, seated=2)

    game.host.do(c.ClearSeat(0))

    assert game.players[0].goodbye.code == "removed"
    assert game.follow("Ann").reply.code == "unknown_token"
    assert game.ask_to_join("Ann").code == "removed"


def test_whoever_leaves_the_lobby_sees_that_it_is_done(bench):
    ann = bench.game(3, seated=2).players[0]

    assert ann.do(c.Leave()) == ann.state.seq
    assert ann.goodbye is None
    assert ann.submit(c.SetReady(True)).code == "no_seat"


def test_a_token_follows_its_person_when_seats_shift(bench):
    game = bench.game(4, seated=3, starts_when_full=False)
    game.host.do(c.ClearSeat(0))
    game.host.do(c.Start())

    game.players[2].do(c.Say("Me"))

    assert game.state.name_of(game.events(e.Said)[0].seat) == "Cy"


def test_a_code_moves_a_seat_once(bench):
    game = bench.game()
    code = game.players[0].ask(m.IssueCode, 0).code

    assert bench.caller().ask(m.RedeemCode, code.lower().replace("-", " "), NEW_TOKEN).game.game == game.id
    assert game.players[0].goodbye.code == "seat_moved"
    assert game.players[1].records[-1].events == (e.SeatMoved(0, by_own_choice=True),)
    assert bench.caller().ask(m.RedeemCode, code, "the token of a latecomer").code == "bad_code"
    bench.restart()
    assert bench.caller().ask(m.RedeemCode, code, NEW_TOKEN).game.game == game.id
    assert game.follow("Ann").reply.code == "unknown_token"
    assert game.follow(token=NEW_TOKEN).status.connected == (0,)


def test_a_code_still_moves_a_seat_after_the_end_and_leaves_the_log_closed(bench):
    game = bench.game()
    code = game.players[0].ask(m.IssueCode, 0).code
    game.host.do(c.Abandon())
    log = game.stored

    assert bench.caller().ask(m.RedeemCode, code, NEW_TOKEN).game.game == game.id
    assert (game.players[0].goodbye.code, game.stored) == ("seat_moved", log)
    bench.restart()
    assert isinstance(game.follow(token=NEW_TOKEN).ask(m.Rematch), m.GameFound)


def test_a_code_expires_and_gives_way_to_a_newer_one(bench):
    game = bench.game(bots=1, bot_delay_ms=60_000)
    first, second = (game.host.ask(m.IssueCode, 0).code for _ in range(2))

    assert bench.caller().ask(m.RedeemCode, first, NEW_TOKEN).code == "bad_code"
    bench.skipped += CODE_SECONDS
    assert bench.caller().ask(m.RedeemCode, second, NEW_TOKEN).code == "bad_code"
    assert [game.host.ask(m.IssueCode, seat).code for seat in (2, 3)] == ["no_player", "unknown_seat"]


def test_a_bot_stands_in_for_an_absent_player_until_they_return(bench):
    game = bench.game()
    seat = game.state.position.turn
    assert game.host.submit(c.HandToBot(seat, BotLevel.EASY)).code == "seat_present"

    game.mover.hang_up()
    game.host.do(c.HandToBot(seat, BotLevel.EASY))
    assert game.state.position.turn == 1 - seat
    assert game.state.position.hands[seat] != ()

    back = game.follow(game.state.name_of(seat))
    assert back.state.seats[seat].bot is None
    assert back.state.position.hands[seat] == game.state.position.hands[seat]
    while game.state.position.turn != seat:
        game.mover.do(game.passive())
    assert isinstance(back.submit(game.passive()), m.Committed)


def test_a_pause_stops_people_and_bots_but_not_talk(bench):
    game = bench.game(1, bots=1, bot_delay_ms=1000)
    while game.state.position.turn == 0:
        game.mover.do(game.passive())
    game.host.do(c.Pause(True))
    paused_at = game.players[0].do(c.Say("Pizza"))

    bench.wait(5)
    assert game.players[0].submit(c.EndTurn()).code == "paused"
    assert game.state.seq == paused_at

    resumed_at = game.host.do(c.Pause(False))
    bench.wait(1)
    assert game.state.seq > resumed_at


def test_abandoning_reveals_the_secret_and_opens_the_log(bench):
    game = bench.game()

    game.host.do(c.Abandon())

    outcome = game.players[0].state.outcome
    assert (outcome.ending, outcome.secret) == (Ending.ABANDONED, game.table.keys.secret)
    assert list(bench.caller().ask(m.Export, game.id).records) == game.stored


def test_spectators_have_a_channel_of_their_own(bench):
    game = bench.game()
    sam, other, ann = game.follow(), game.follow(), game.players[0]

    sam.do(c.SpectatorSay("Sam", "Ann is bluffing"))
    ann.do(c.Say("Who, me?"))

    assert [shown.events for shown in other.records[-2:]] == [
        (e.SpectatorSaid("Sam", "Ann is bluffing"),),
        (e.Said(0, "Who, me?"),),
    ]
    assert ann.records[-2].events == (e.Withheld(),)
    assert ann.submit(c.SpectatorSay("Sam", "Let me in")).code == "not_spectator"
    assert sam.submit(c.Say("Attack Peru")).code == "no_seat"


def test_a_finished_game_has_one_rematch_with_the_same_table_and_host(bench):
    game = bench.game(bots=1, max_rounds=9, bot_delay_ms=60_000)
    spectator = game.follow()
    assert game.players[0].ask(m.Rematch).code == "not_finished"
    game.host.do(c.Abandon())
    assert spectator.ask(m.Rematch).code == "no_seat"

    again = game.players[0].ask(m.Rematch).game.game
    assert spectator.all(m.Status)[-1].rematch == spectator.ask(m.Rematch).game.game == again != game.id
    bench.restart()
    assert game.follow("Bob").ask(m.Rematch).game.game == again

    rematch = Game(bench, again, HOST_TOKEN)
    rematch.join("Bob")
    rematch.join("Ann")
    assert rematch.state.stage is Stage.PLAYING
    assert [seat.name for seat in rematch.state.seats] == [seat.name for seat in game.state.seats]
    assert rematch.state.settings == game.state.settings
    assert rematch.state.commitment != game.state.commitment
    rematch.host.do(c.Pause(True))


def test_a_crowd_of_spectators_is_announced_once_and_not_one_by_one(bench):
    game = bench.game()
    before = len(game.mover.all(m.Status))

    for _ in range(20):
        assert game.follow().all(m.Status)
        assert len(game.mover.all(m.Status)) == before
    bench.wait(0.5)

    assert [status.spectators for status in game.mover.all(m.Status)[before:]] == [21]
