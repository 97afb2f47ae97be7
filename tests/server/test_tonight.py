"""Which game runs and shows, and what one device may make."""

import pytest
from attrs import evolve as replace

from tests.rules.tables import RING
from tests.server.bench import Bench, token_of
from tests.server.devices import Device, Evening, owner
from warlog.protocol import limits, messages as m
from warlog.protocol.group import Role
from warlog.protocol.plan import Plan
from warlog.rules import commands as c, events as e
from warlog.rules.lobby import plan_seats
from warlog.rules.settings import BotLevel, Fog, Settings, Setup
from warlog.rules.state import Stage
from warlog.server.group.tonight import EMPTY_SECONDS

PLAN = Plan(RING, Settings(setup=Setup.AUTO), plan_seats(1, [BotLevel.EASY]))


def television(bench):
    return Device(bench, "television").scan(role=Role.TELEVISION)


def second_try(phone):
    making = phone.bench.hub.making.new_game(
        phone.connect().peer, replace(PLAN, is_private=True), token_of("try")
    )
    return phone.bench.run(making).state.game


def test_tonight_s_game_changes_only_when_it_empties(bench):
    first, screen = Evening(bench), television(bench)
    assert screen.group.tonight == first.id
    bigger = Evening(bench, 3, names=["Xi", "Yan", "Zoe"])
    bench.pass_time(60)
    assert screen.group.tonight == first.id

    for phone in first.phones:
        phone.go_away()
    assert screen.group.tonight == first.id  # they may only be reloading
    bench.pass_time(EMPTY_SECONDS)

    assert screen.group.tonight == bigger.id


def test_with_nobody_connected_it_is_the_newest(bench):
    screen, phone = television(bench), Device(bench, "Ann").introduce("Ann")
    for _ in range(2):
        newest = phone.make_game()[0].game.game
        assert screen.group.tonight == newest


def test_a_television_that_reconnects_shows_the_result_and_then_the_rematch(bench):
    stale = Device(bench, "Zoe").introduce("Zoe").make_game()[0].game.game
    bench.wait(1)
    game = Evening(bench)
    bench.wait(1)
    game.players[1].do(c.Resign())
    bench.pass_time(120)
    assert television(bench).group.tonight == game.id != stale

    rematch = game.players[1].ask(m.Rematch).game.game

    assert television(bench).group.tonight == rematch


def test_a_result_stays_when_everyone_has_gone_until_there_is_a_new_game(bench):
    game = Evening(bench)
    bench.wait(1)
    game.players[1].do(c.Resign())
    bench.wait(1)
    for phone in game.phones:
        phone.go_away()
    bench.pass_time(600)
    assert television(bench).group.tonight == game.id

    new = game.phones[0].make_game()[0].game.game

    assert television(bench).group.tonight == new


def test_a_restart_keeps_tonight_s_game_for_its_players_but_not_against_a_new_one(bench):
    game = Evening(bench)
    bench.wait(1)
    other = Evening(bench, names=["Yan", "Zoe"])
    bench.restart(downtime=1)
    other.reconnect()
    assert television(bench).group.tonight == game.id

    bench.restart()
    new = game.phones[0].make_game()[0].game.game
    assert television(bench).group.tonight == new


@pytest.mark.parametrize("open_spectating", [False, True])
def test_a_television_is_sent_only_what_every_player_may_know(bench, open_spectating):
    game, screen = (
        Evening(bench, 4, teams=2, fog=Fog.FULL, open_spectating=open_spectating),
        television(bench),
    )
    spectator = game.follow()
    screen.ask(m.Follow, game.id)

    spectator.do(c.SpectatorSay("Sam", "Bob is bluffing"))
    game.players[0].do(c.SayToTeam("Bob is bluffing"))
    for _ in range(12):
        game.mover.do(game.passive())

    assert b"bluffing" not in b"".join(screen.frames)
    assert (screen.state.seq, set(screen.state.position.armies)) == (game.state.seq, {None})
    assert spectator.state.position.is_fogged != open_spectating


def test_a_second_try_is_its_maker_s_alone(bench):
    screen, ann, bob = television(bench), *(Device(bench, name).introduce(name) for name in ("Ann", "Bob"))
    private = second_try(ann)
    assert bob.join(private).code == "unknown_game"

    assert ann.sit(private).state.is_private

    assert screen.group.tonight is None
    assert [device.connect().listed() for device in (ann, bob, owner(bench))] == [[private], [], []]
    assert (bob.connect().listed(private), bob.follow(private, seated=False).reply.code) == (
        [],
        "unknown_game",
    )


def test_a_second_try_closes_after_a_day_untouched(bench):
    ann = Device(bench, "Ann").introduce("Ann")
    ann.sit(private := second_try(ann))
    bench.wait(30)
    ann.go_away()

    bench.pass_time(86_000)
    assert not bench.store.is_finished(private)
    bench.pass_time(500)
    assert bench.store.is_finished(private)


def test_the_clock_waits_for_a_player_and_not_for_a_spectator(bench):
    game = Evening(bench, turn_seconds=30)
    bench.restart()
    Device(bench, "Sam").introduce("Sam").follow(game.id, seated=False)

    bench.wait(40)

    assert game.events(e.TimedOut) == []


def test_a_game_pauses_when_everyone_has_timed_out_and_goes_on_when_one_returns(bench):
    game = Evening(bench, bots=1, turn_seconds=30)
    for phone in game.phones:
        phone.go_away()

    bench.wait(150)
    bench.restart()
    assert (len(game.events(e.TimedOut)), game.state.is_unattended) == (2, True)

    game.phones[1].follow(game.id)
    assert not game.state.paused
    bench.wait(35)
    assert (len(game.events(e.TimedOut)), game.state.paused) == (3, False)


def test_a_program_at_the_table_is_not_somebody_who_is_there(bench):
    game = Evening(bench, 3, seated=2, turn_seconds=30)
    game.join("Sloth")
    bench.restart()
    program = game.follow("Sloth")
    bench.wait(40)
    assert game.events(e.TimedOut) == []

    game.phones[0].follow(game.id).hang_up()
    for _ in range(6):
        program.do(c.Say("Beep"))
        bench.wait(31)

    assert game.state.is_unattended
    assert len(game.events(e.TimedOut)) <= 3


def test_a_game_of_programs_gives_way_to_one_of_people(bench):
    programs, screen = bench.game(3), television(bench)
    assert screen.group.tonight == programs.id

    people = Evening(bench)

    assert screen.group.tonight == people.id


def test_any_player_who_stayed_connected_ends_that_pause_but_not_the_host_s(bench):
    game = Evening(bench, turn_seconds=30)
    bob = game.players[1]
    for command in (c.Pause(False), c.Say("Back")):
        bench.wait(65)
        assert game.state.is_unattended
        bob.do(command)
        assert not game.state.paused

    game.players[0].do(c.Pause(True))
    assert bob.submit(c.Pause(False)).code == "not_host"


def test_one_player_who_still_moves_keeps_the_game_going(bench):
    game = Evening(bench, turn_seconds=30)
    for _ in range(4):
        game.players[0].do(c.Say("Still here"))
        bench.wait(31)

    assert game.events(e.PauseChanged) == []


def test_a_device_has_a_share_of_open_games_and_of_new_ones(bench):
    eve = Device(bench, "Eve").introduce("Eve")
    made = [eve.make_game() for _ in range(limits.OPEN_GAMES_PER_DEVICE)]
    bench.restart()
    assert "open games" in eve.make_game()[0].message
    assert isinstance(Device(bench, "Ann").introduce("Ann").make_game()[0], m.GameFound)

    for _ in range(limits.NEW_GAMES_PER_HOUR - limits.OPEN_GAMES_PER_DEVICE + 1):
        reply, token = made.pop()
        eve.follow(reply.game.game, token, seated=False).do(c.Abandon())
        made.append(eve.make_game())

    assert "an hour" in made[-1][0].message
    bench.pass_time(3600)
    assert isinstance(eve.make_game()[0], m.GameFound)


def test_guests_get_no_more_games_by_making_up_keys():
    with Bench(is_open=True) as bench:
        replies = [
            Device(bench, "one address", key=token_of(number)).make_game()[0]
            for number in range(limits.OPEN_GAMES_PER_DEVICE + 1)
        ]

        assert [type(reply) for reply in replies[-2:]] == [m.GameFound, m.Refused]


def test_a_server_that_is_full_of_lobbies_still_makes_a_rematch(bench, monkeypatch):
    game = Evening(bench)
    game.players[1].do(c.Resign())
    monkeypatch.setattr(limits, "MAX_OPEN_GAMES", 8)
    replies = [bench.new_game(host_token=token_of(number)) for number in range(9)]
    assert [type(reply) for reply in replies[-2:]] == [m.GameFound, m.Refused]

    assert game.players[0].ask(m.Rematch).game.stage is Stage.LOBBY


def test_the_owner_ends_a_game_takes_it_out_of_the_lists_and_puts_it_back(bench):
    game, boss = Evening(bench), owner(bench).connect()
    assert game.players[0].ask(m.RemoveGame, game.id).code == "not_owner"

    boss.ask(m.RemoveGame, game.id)

    assert (game.players[1].state.stage, boss.group.tonight) == (Stage.OVER, None)
    assert boss.listed() == game.players[1].listed() == []
    assert boss.ask(m.Export, game.id).records
    assert "has removed this game" in game.players[0].ask(m.Rematch).message
    boss.ask(m.RemoveGame, game.id, True)
    assert game.players[1].listed() == [game.id]
