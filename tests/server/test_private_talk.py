"""Who may read what was whispered in a finished game."""

import pytest

from tests.server.devices import Device, Evening, owner
from warlog.log.audit import audit
from warlog.log.chain import read_chain
from warlog.log.private_talk import is_copy_without_talk
from warlog.log.timeline import playable
from warlog.protocol import limits, messages as m
from warlog.protocol.group import Role
from warlog.rules import commands as c
from warlog.server.storage.store import GROUP_LOG

SECRET = "Attack Cy together"


@pytest.fixture(params=[c.Whisper(1, SECRET), c.SayToTeam(SECRET)], ids=lambda talk: talk.tag)
def game(bench, request):
    game = Evening(bench, 4, teams=2)
    game.watcher, game.television = Device(bench, "Sam").introduce("Sam"), Device(bench, "television")
    game.watcher.connect().ask(m.Spectate, game.id)
    game.television.scan(role=Role.TELEVISION).ask(m.Follow, game.id)
    game.players[0].do(request.param)
    game.players[0].do(c.Abandon())
    bench.restart()
    return game


def exported(screen, game, or_without_talk=False):
    stored = []
    while page := screen.ask(m.Export, game, len(stored), or_without_talk).records:
        stored += page
    return stored


def test_those_who_played_or_watched_get_the_log_and_so_does_the_owner(bench, game):
    for device in (game.phones[2], game.watcher, owner(bench)):
        assert exported(device.connect(Role.PROGRAM), game.id, True) == game.stored


def test_nobody_else_does_even_by_looking_at_the_finished_game(bench, game):
    zoe = Device(bench, "Zoe").introduce("Zoe")
    zoe.connect().ask(m.Spectate, game.id)

    for screen in (zoe.follow(game.id, seated=False), game.television.connect(), game.follow()):
        assert screen.ask(m.Export, game.id).code == "private_log"
        assert SECRET.encode() not in b"".join(screen.frames)


def test_other_members_get_the_same_game_without_the_talk(bench, game, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_BYTES", 500)

    stored = exported(Device(bench, "Zoe").scan(), game.id, or_without_talk=True)

    log, timeline = playable(read_chain(stored))
    assert (log.fault, is_copy_without_talk(log), timeline.state) == (None, True, game.state)
    assert not audit(log).ok
    assert not any(text in body for body, _ in stored for text in (SECRET.encode(), game.stored[-2][1]))


def test_a_new_device_gets_the_talk_of_no_game_in_which_it_did_not_sit(bench, game):
    screen = Device(bench, "laptop").claim("Ann").follow(game.id)

    assert screen.ask(m.Export, game.id).code == "private_log"
    assert (screen.reply.player is not None, SECRET.encode() in b"".join(screen.frames)) == (True, False)


def test_unless_she_agreed_herself(bench, game):
    laptop = Device(bench, "laptop").claim("Ann", agreed_by=game.phones[0].connect())

    assert exported(laptop.connect(), game.id) == game.stored


def test_a_borrowed_phone_keeps_nothing_of_the_borrower_s_games(bench, game):
    eve = Device(bench, "Eve").introduce("Eve").claim("Ann", agreed_by=game.phones[0].connect())

    eve.connect().ask(m.ForgetPerson, eve.person)

    assert eve.connect().ask(m.Export, game.id).code == "private_log"


def test_a_borrower_takes_nothing_of_the_lender_s_games(bench, game):
    eve = Device(bench, "Eve").introduce("Eve")
    lender = game.phones[0].claim("Eve", agreed_by=eve.connect())
    eve.go_away()

    new = Device(bench, "Eve's new").claim("Eve", agreed_by=lender.connect())

    assert new.connect().ask(m.Export, game.id).code == "private_log"


def test_a_program_proves_by_its_token_that_it_played(bench):
    game = bench.game()
    game.players[0].do(c.Whisper(1, SECRET))
    game.host.do(c.Abandon())

    assert exported(game.host, game.id) == exported(game.follow("Ann"), game.id) == game.stored
    assert bench.caller().ask(m.Export, game.id).code == "private_log"


def test_a_log_with_only_open_chat_goes_to_any_member(bench):
    game = Evening(bench)
    game.players[0].do(c.Say("whispered"))
    game.players[0].do(c.Abandon())

    assert exported(Device(bench, "Zoe").scan(), game.id) == game.stored


def test_the_group_s_own_log_is_no_game(bench, game):
    boss = owner(bench).connect()

    assert {boss.ask(kind, GROUP_LOG).code for kind in (m.Export, m.Follow, m.RemoveGame)} == {"unknown_game"}
