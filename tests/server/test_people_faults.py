"""Ways round someone's consent, and faults of the disk in the middle of a move."""

import sqlite3

from tests.server.bench import Bench, token_of
from tests.server.devices import Device, Evening, owner
from warlog.protocol import messages as m
from warlog.rules import commands as c

NEW_TOKEN = token_of("the new phone")


def test_a_guest_who_is_host_gets_no_code_for_a_members_seat():
    with Bench(is_open=True) as bench:
        guest, ann = Device(bench, "a guest"), Device(bench, "Ann").introduce("Ann")
        guest.person = guest.connect().ask(m.Introduce, "Gus").person
        made, token = guest.make_game()
        host = guest.sit(made.game.game, token)
        ann.sit(made.game.game).hang_up()

        assert host.ask(m.IssueCode, 1).code == "not_member"
        assert isinstance(host.ask(m.IssueCode, 0), m.Code)


def test_a_code_that_is_redeemed_after_the_game_does_not_give_its_private_talk(bench):
    game = Evening(bench)
    game.players[1].do(c.Whisper(0, "between us"))
    code = game.players[0].ask(m.IssueCode, 1).code
    game.players[0].do(c.Abandon())
    game.phones[1].go_away()
    new = Device(bench, "new").connect(code=code)

    assert isinstance(new.ask(m.RedeemCode, code, NEW_TOKEN), m.GameFound)
    assert new.ask(m.Export, game.id).code == "private_log"


def test_a_used_code_works_on_no_other_device_even_with_the_same_token(bench):
    game = Evening(bench)
    code = game.players[0].ask(m.IssueCode, 1).code
    game.phones[1].go_away()
    first = Device(bench, "first").scan()

    assert isinstance(first.ask(m.RedeemCode, code, NEW_TOKEN), m.GameFound)
    assert Device(bench, "second").scan().ask(m.RedeemCode, code, NEW_TOKEN).code == "bad_code"
    assert isinstance(first.ask(m.RedeemCode, code, NEW_TOKEN), m.GameFound)


def test_a_code_that_met_a_full_disk_is_refused_once_its_player_is_back(bench):
    game = Evening(bench)
    code = game.players[0].ask(m.IssueCode, 1).code
    game.phones[1].go_away()
    new = Device(bench, "new").scan()
    bench.store.failure = "disk full"
    game.players[0].submit(c.Say("hello"))
    assert new.ask(m.RedeemCode, code, NEW_TOKEN).code == "storage_failed"
    bench.store.failure = None
    bench.wait(2)

    game.phones[1].follow(game.id)

    assert new.ask(m.RedeemCode, code, NEW_TOKEN).code == "seat_present"


def test_a_codes_token_works_after_a_commit_that_landed_and_seemed_to_fail(bench, monkeypatch):
    game, commit = Evening(bench), bench.store.commit
    code = game.players[1].ask(m.IssueCode, 1).code
    device = Device(bench, "new")

    def seems_to_fail(writes):
        commit(writes)
        if any(write.token for write in writes):
            monkeypatch.undo()
            raise sqlite3.OperationalError("disk I/O error")

    monkeypatch.setattr(bench.store, "commit", seems_to_fail)
    refusal = device.scan().ask(m.RedeemCode, code, NEW_TOKEN)

    assert (refusal.code, "cannot save" in refusal.message) == ("storage_failed", True)
    assert isinstance(device.connect().ask(m.RedeemCode, code, NEW_TOKEN), m.GameFound)
    assert device.follow(game.id, token=NEW_TOKEN).reply.person == game.phones[1].person


def test_a_yes_to_a_device_that_has_been_removed_since_is_void():
    with Bench(is_open=True) as bench:
        game = Evening(bench, people=3)
        game.phones[1].go_away()
        eve = Device(bench, "Eve").introduce("Eve")
        eve.connect().ask(m.ClaimName, "Bob")
        game.players[2].answer()

        owner(bench).connect().ask(m.RemoveMember, "Eve")

        as_guest = eve.connect()
        assert isinstance(as_guest.ask(m.ClaimName, "Bob"), m.Asked)
        assert as_guest.group.invitation == ""


def test_the_yes_of_someone_who_has_been_removed_since_is_void(bench):
    game = Evening(bench, people=3)
    game.phones[1].go_away()
    claimant = Device(bench, "an accomplice").scan()
    claimant.ask(m.ClaimName, "Bob")
    game.players[2].answer()

    owner(bench).connect().ask(m.RemoveMember, "Cy")

    assert isinstance(claimant.ask(m.ClaimName, "Bob"), m.Asked)
