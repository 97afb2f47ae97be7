from functools import partial

import pytest

from tests.server.bench import HOST_TOKEN, Game
from tests.server.live import eventually, live_server
from warlog.log.audit import audit
from warlog.log.chain import read_chain
from warlog.protocol import messages as m
from warlog.protocol.limits import HEARTBEAT_SECONDS
from warlog.rules import commands as c, events as e
from warlog.rules.errors import Refusal
from warlog.rules.settings import BotLevel, Deal
from warlog.rules.state import Stage
from warlog.server.game.rematch import ABSENCE_SECONDS


@pytest.fixture
def old(bench):
    """Ann, Bob and Cy have just finished a game."""
    game = bench.game(3)
    game.host.do(c.Abandon())
    return game


def rematch(old, asker=1):
    return Game(old.bench, old.players[asker].ask(m.Rematch).game.game, HOST_TOKEN)


def accept(old, new, index):
    old.players[index].ask(m.Rematch)
    old.players[index].hang_up(on_purpose=True)
    old.bench.wait(0.5)
    new.join(old.state.name_of(index))


def held(game):
    return [name for _, name in game.host.status.held]


def test_a_newcomer_gets_no_seat_while_those_who_played_make_up_their_minds(bench, old):
    new = rematch(old)
    accept(old, new, 1)
    bench.wait(10 * ABSENCE_SECONDS)

    refusal = new.ask_to_join("Zed")
    assert (refusal.code, "waiting for Ann and Cy" in refusal.message) == ("game_full", True)
    assert new.host.status.held == ((0, "Ann"), (2, "Cy"))

    accept(old, new, 2)
    accept(old, new, 0)
    assert (new.state.stage, [seat.name for seat in new.state.seats]) == (Stage.PLAYING, ["Ann", "Bob", "Cy"])


def test_a_newcomer_cannot_take_the_name_of_someone_who_is_still_at_the_old_table(old):
    assert "held for the Ann who" in rematch(old).ask_to_join("ann").message


def test_whoever_was_cut_off_comes_back_by_name(old):
    new = rematch(old)
    old.players[0].hang_up()
    old.bench.wait(ABSENCE_SECONDS - 1)

    assert new.ask_to_join("Zed").code == "game_full"
    assert isinstance(new.ask_to_join("ANN"), m.GameFound)


DECLINES = {
    "says no": lambda old, new: old.players[2].ask(m.DeclineRematch),
    "quits": lambda old, new: old.players[2].hang_up(on_purpose=True),
    "stays away": lambda old, new: (old.players[2].hang_up(), old.bench.wait(ABSENCE_SECONDS + 1)),
    "is passed over by the host": lambda old, new: new.host.do(c.ClearSeat(2)),
}


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("how", DECLINES)
def test_a_seat_opens_when_its_player(bench, old, how, restart):
    new = rematch(old)
    DECLINES[how](old, new)
    bench.wait(0.25)
    if restart:
        bench.restart(downtime=86_400)
        bench.wait(2 * ABSENCE_SECONDS)
        new.reconnect()
        old.reconnect()
    assert held(new) == ["Ann", "Bob"]

    new.join("Zed")
    assert new.ask_to_join("Yan").code == "game_full"
    accept(old, new, 0)
    accept(old, new, 1)

    assert {seat.name: seat.colour for seat in new.state.seats} == {"Ann": 0, "Bob": 1, "Zed": 2}
    new.host.do(c.Abandon())
    assert audit(read_chain(new.stored)).verdict == "The audit passed."
    assert new.events(e.SeatReleased)[0] == e.SeatReleased(2)


def test_no_seat_is_held_for_someone_who_had_left_unless_they_came_back(bench, old):
    for player in (old.players[0], old.players[2]):
        player.hang_up(on_purpose=True)
    old.follow("Cy")

    assert held(rematch(old)) == ["Bob", "Cy"]


def test_whoever_missed_the_end_of_the_game_has_a_seat_for_one_minute(bench):
    old = bench.game(3)
    old.players[2].hang_up()
    bench.wait(2 * ABSENCE_SECONDS)
    old.host.do(c.Abandon())
    new = rematch(old)

    bench.wait(ABSENCE_SECONDS - 1)
    assert held(new) == ["Ann", "Bob", "Cy"]
    bench.wait(2)
    assert held(new) == ["Ann", "Bob"]


def test_only_a_player_whom_the_rematch_started_without_is_left_out(bench, old):
    new = rematch(old)
    for index, name in enumerate(("Ann", "Bob")):
        old.players[index].ask(m.Rematch)
        new.join(name)
    bench.wait(HEARTBEAT_SECONDS)
    assert not any(player.status.is_left_out for player in old.players)

    new.host.do(c.Start())
    bench.wait(HEARTBEAT_SECONDS + 1)
    assert [player.status.is_left_out for player in old.players] == [False, False, True]


def test_the_host_s_repeated_command_opens_a_seat_once_and_a_new_one_removes_it(bench, old):
    new = rematch(old)
    new.host.submit(c.ClearSeat(0), id="open")
    bench.restart()
    new.reconnect()

    assert isinstance(new.host.submit(c.ClearSeat(0), id="open"), m.Committed)
    assert (len(new.state.seats), held(new)) == (3, ["Bob", "Cy"])
    new.host.do(c.ClearSeat(0))
    assert (len(new.state.seats), held(new)) == (2, ["Bob", "Cy"])


def test_holds_are_in_the_log_and_outlast_new_options(old):
    new = rematch(old)
    new.host.do(c.Configure(new.state.settings))

    assert new.events(e.SeatHeld) == [e.SeatHeld(0, "Ann"), e.SeatHeld(1, "Bob"), e.SeatHeld(2, "Cy")]
    assert held(new) == [seat.name for seat in new.host.state.seats if seat.held] == ["Ann", "Bob", "Cy"]


@pytest.mark.parametrize("asks_at_the_result", [True, False])
def test_a_full_rematch_waits_for_a_host_who_asks_for_that(bench, old, asks_at_the_result):
    new, waiting = rematch(old), partial(m.Rematch, waits_for_start=True)
    assert old.players[1].ask(waiting).code == "not_host"
    if asks_at_the_result:
        assert old.host.ask(waiting).game.game == old.host.ask(waiting).game.game == new.state.game
    else:
        new.host.do(c.WaitForStart())
    for index in range(3):
        accept(old, new, index)
    bench.restart()
    new.reconnect()
    assert (new.state.stage, new.events(e.StartDeferred)) == (Stage.LOBBY, [e.StartDeferred()])

    new.host.do(c.Start())
    new.host.do(c.Abandon())
    assert audit(read_chain(new.stored)).verdict == "The audit passed."


def test_a_rematch_that_is_called_off_holds_no_seats(old):
    new = rematch(old)

    new.host.do(c.Abandon())

    assert (held(new), new.ask_to_join("Ann").code) == ([], "game_over")


def test_a_bot_never_takes_a_held_seat(old):
    new = rematch(old)
    new.host.do(c.ClearSeat(0))

    for _ in range(6):
        new.host.do(c.AddBot(BotLevel.EASY))

    assert (held(new), len(new.state.seats)) == (["Bob", "Cy"], 8)
    assert "held for Bob and Cy" in new.host.submit(c.AddBot(BotLevel.EASY)).message


def test_a_seat_given_up_in_the_lobby_is_anyone_s(old):
    new = rematch(old)
    new.join("Bob").do(c.Leave())

    assert isinstance(new.ask_to_join("Zed"), m.GameFound)


async def test_a_real_client_that_quits_gives_up_its_seat_and_one_that_stays_keeps_it(tmp_path):
    async with live_server(tmp_path) as live:
        game = await live.new_game(3)
        ann, bob, cy = [await live.join(game, *who) for who in (("Ann", "host"), ("Bob",), ("Cy",))]
        await ann.link.submit(c.Abandon())
        again = await live.enter(await ann.rematch())
        summary = live.service.hub.games.tables[again.game].summary()
        with pytest.raises(Refusal, match="waiting for Bob and Cy"):
            await live.join(summary, "Zed")

        await cy.link.__aexit__()
        await eventually(lambda: again.link.session.status.held == ((1, "Bob"),))
        await live.join(summary, "Zed")
        await live.enter(await bob.rematch())
        await again.link.until(lambda: again.link.state.stage is Stage.PLAYING)


@pytest.mark.parametrize(("name", "has_hints"), [("Cy", True), ("Zed", False)])
def test_a_rematch_keeps_hints_for_the_person_and_not_for_the_seat(bench, name, has_hints):
    old = bench.game(3)
    old.host.do(c.GiveHints(2, True))
    old.host.do(c.Abandon())
    new = rematch(old)
    if has_hints:
        accept(old, new, 2)
    else:
        new.host.do(c.ClearSeat(2))
        new.join(name)
    assert (new.state.seats[2].name, new.state.seats[2].hints) == (name, has_hints)


def test_the_rematch_of_a_game_with_the_old_rules_takes_todays(bench):
    old = bench.game(2, deal=Deal.RANDOM, inheritance=False)
    old.host.do(c.Abandon())
    settings = rematch(old).state.settings
    assert (settings.deal, settings.inheritance) == (Deal.FAIR, True)
