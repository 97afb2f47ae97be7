import pytest

from tests.server.devices import Device, Evening, owner
from warlog.protocol import messages as m
from warlog.protocol.group import Role
from warlog.protocol.messages import HostVacancy
from warlog.rules import commands as c, events as e
from warlog.rules.settings import BotLevel
from warlog.rules.state import Ending, Stage

STAND_IN, TAKE_OVER = c.TakeHost(standing_in=True), c.TakeHost(standing_in=False)


def powers(screens):
    return [screen.status.is_host for screen in screens]


def test_the_powers_follow_the_host_to_another_device_and_into_the_rematch(bench):
    game = Evening(bench)
    assert (game.state.host.name, powers(game.players)) == ("Ann", [True, False])

    laptop = Device(bench, "laptop").claim("Ann", agreed_by=game.players[0])
    laptop.follow(game.id).do(c.Abandon())
    rematch = game.players[1].ask(m.Rematch).game.game

    assert powers([game.phones[1].sit(rematch), laptop.sit(rematch)]) == [False, True]


def test_a_table_whose_host_has_lost_their_browser_can_finish(bench):
    game = Evening(bench, max_rounds=30)
    bob = game.players[1]
    bench.wait(1)
    game.phones[0].go_away()
    bench.pass_time(55)
    assert (bob.status.host_vacancy, bob.submit(STAND_IN).code) == (None, "host_present")

    bench.pass_time(5)
    assert (bob.all(m.Status)[-1].host_vacancy, bob.submit(TAKE_OVER).code) == (
        HostVacancy.STAND_IN,
        "host_present",
    )
    for command in (STAND_IN, c.HandToBot(0, BotLevel.EASY), c.CallLastRound()):
        bob.do(command)

    assert (bob.status.host_vacancy, bob.state.acting_host.name) == (None, "Bob")


def test_a_stand_in_cannot_abandon_the_game_in_the_first_day(bench):
    game = Evening(bench)
    game.phones[0].go_away()
    bench.pass_time(60)
    game.players[1].do(STAND_IN)

    bench.restart(downtime=23 * 3600)
    bob = game.phones[1].follow(game.id)
    assert bob.submit(c.Abandon()).code == "too_soon"
    bench.pass_time(3600)
    bob.do(c.Abandon())


def test_a_stand_in_gives_way_when_the_host_returns(bench):
    game = Evening(bench)
    game.phones[0].go_away()
    bench.pass_time(60)
    game.players[1].do(STAND_IN)

    ann = game.phones[0].follow(game.id)

    assert (powers([ann, game.players[1]]), game.events(e.HostReturned)) == (
        [True, False],
        [e.HostReturned()],
    )


def test_a_longer_turn_clock_is_how_long_the_host_may_be_away(bench):
    game = Evening(bench, turn_seconds=600)
    game.players[0].do(c.Pause(True))
    game.phones[0].go_away()

    bench.pass_time(590)
    assert game.players[1].status.host_vacancy is None
    bench.pass_time(10)
    assert game.players[1].status.host_vacancy is HostVacancy.STAND_IN


@pytest.mark.parametrize(("people", "leaving"), [(3, c.Leave()), (2, c.StepDown())])
def test_anyone_seated_takes_over_from_a_host_who_has_left(bench, people, leaving):
    game = Evening(bench, people, seated=2)
    bob = game.players[1]
    assert bob.submit(c.StepDown()).code == "not_host"

    game.players[0].do(leaving)
    assert bob.all(m.Status)[-1].host_vacancy is HostVacancy.TAKE_OVER
    bob.do(TAKE_OVER)

    assert powers([game.phones[0].follow(game.id, seated=False), bob]) == [False, True]
    bob.do(c.Abandon())


def test_a_host_who_comes_back_before_anyone_takes_over_is_still_the_host(bench):
    game = Evening(bench)
    game.players[0].do(c.StepDown())

    game.phones[0].follow(game.id)

    assert (game.players[1].status.host_vacancy, game.players[1].submit(TAKE_OVER).code) == (
        None,
        "host_present",
    )


def test_a_rematch_whose_host_has_gone_home_can_be_taken_over_at_once(bench):
    game = Evening(bench)
    game.players[0].do(c.Abandon())
    game.players[0].hang_up(on_purpose=True)

    bob = game.phones[1].sit(game.players[1].ask(m.Rematch).game.game)

    for command in (TAKE_OVER, c.AddBot(BotLevel.EASY)):
        bob.do(command)
    assert bob.state.stage is Stage.PLAYING


def test_a_host_who_was_still_away_at_the_end_is_not_waited_for_again(bench):
    game = Evening(bench)
    game.phones[0].go_away()
    bench.pass_time(60)
    for command in (STAND_IN, c.Resign()):
        game.players[1].do(command)

    bob = game.phones[1].sit(game.players[1].ask(m.Rematch).game.game)

    assert (bob.status.host_vacancy, bob.status.held) == (HostVacancy.TAKE_OVER, ((0, "Ann"),))


def test_a_lobby_closes_when_its_last_person_leaves(bench):
    game = Evening(bench, 4, seated=2)
    game.join("A program")
    game.players[0].do(c.Leave())
    assert game.state.stage is Stage.LOBBY

    game.players[1].do(c.Leave())

    assert (game.state.outcome.ending, game.players[0].group.tonight) == (Ending.ABANDONED, None)


def test_a_rematch_that_everyone_has_left_closes_when_its_last_hold_runs_out(bench):
    game = Evening(bench)
    game.players[0].do(c.Abandon())
    game.phones[1].go_away()
    ann = game.phones[0].sit(game.players[0].ask(m.Rematch).game.game)
    ann.do(c.Leave())
    bench.wait(1)
    assert ann.state.stage is Stage.LOBBY

    bench.pass_time(61)

    assert ann.state.stage is Stage.OVER


def test_the_owner_always_has_the_powers_but_does_not_keep_a_stand_in_away(bench):
    game = Evening(bench)
    boss = owner(bench).follow(game.id)
    game.phones[0].go_away()

    bench.pass_time(60)

    assert game.players[1].status.host_vacancy is HostVacancy.STAND_IN
    boss.do(c.Abandon())


@pytest.mark.parametrize("role", [Role.TELEVISION, Role.PROGRAM])
def test_a_television_or_a_bot_on_the_host_s_laptop_is_not_the_host(bench, role):
    game = Evening(bench)

    assert not game.phones[0].follow(game.id, seated=False, role=role).status.is_host
