import gc
import tracemalloc

import pytest

from tests.server.bench import Bench
from tests.server.devices import Device, Evening, Screen, owner
from tests.server.live import live_server
from warlog.client.net.link import Link
from warlog.protocol import limits, messages as m
from warlog.protocol.group import Asking, Role, Standing
from warlog.rules import commands as c
from warlog.server.group.keys import RENEW_SECONDS, owner_key

HOURS = 3600


def test_a_stranger_learns_the_machine_s_name_and_nothing_else(bench):
    game = Evening(bench)

    stranger = Device(bench, "Eve").connect()
    stranger.send(m.ListGames("list"))

    assert stranger.heard == [stranger.goodbye]
    assert (stranger.goodbye.code, stranger.goodbye.retry) == ("not_let_in", False)
    assert "den" in stranger.goodbye.message
    assert not any(secret.encode() in b"".join(stranger.frames) for secret in ("Ann", game.id))


def test_the_invitation_makes_a_device_a_member_s_for_good(bench):
    phone = Device(bench, "Ann")
    assert phone.scan().group.standing is Standing.MEMBER

    bench.restart(downtime=7 * 24 * HOURS)

    assert phone.connect().is_in


def test_an_invitation_lasts_twelve_hours_and_screens_renew_it(bench):
    screen = Device(bench, "Ann").scan()
    first = screen.group.invitation

    bench.pass_time(RENEW_SECONDS)
    second = screen.group.invitation
    bench.restart(downtime=12 * HOURS - RENEW_SECONDS - 10)
    assert Device(bench, "Bob").connect(invitation=first).is_in
    bench.pass_time(20)

    assert "expired" in Device(bench, "Cy").connect(invitation=first).goodbye.message
    assert Device(bench, "Di").connect(invitation=second).is_in


@pytest.mark.parametrize(
    ("hello", "code"),
    [
        ({"invitation": "f" * 24}, "not_let_in"),
        ({"invitation": "-1"}, "not_let_in"),
        ({"invitation": "é" * 1_000}, "not_let_in"),
        ({"invitation": "0" * 5_000}, "bad_message"),
        ({"owner_key": "a guess"}, "not_let_in"),
        ({"tickets": (b"a guess",) * 200}, "not_let_in"),
        ({"code": "AAAA-AAAA"}, "bad_code"),
        ({"key": "short"}, "bad_token"),
        ({"asking": "\u3164"}, "bad_name"),
        ({"asking": "x" * 21}, "bad_name"),
    ],
)
def test_bad_input_at_the_door_is_refused_and_writes_nothing(bench, hello, code):
    Evening(bench)
    bench.wait(1)
    before = bench.hub.members.group

    assert Device(bench, "Eve").connect(**hello).goodbye.code == code
    assert bench.hub.members.group == before


def test_an_invitation_cannot_be_given_a_later_time(bench):
    invitation = bench.hub.invitation()
    later = f"{int(invitation[:8], 16) + 1:08x}{invitation[8:]}"

    assert Device(bench, "Eve").connect(invitation=later).goodbye.code == "not_let_in"


def test_any_member_lets_an_asker_in_by_the_same_two_words(bench):
    game, laptop = Evening(bench), Device(bench, "laptop")

    asker = laptop.connect(asking="Zoe")
    bench.wait(2 * limits.HEARTBEAT_SECONDS + 1)

    assert len(asker.heard) > 1
    (waiting,) = set(asker.heard)
    assert len(waiting.words.split()) == 2
    for member in game.players:
        assert [(r.name, r.words, r.asking) for r in member.group.requests] == [
            ("Zoe", waiting.words, Asking.TO_COME_IN)
        ]
    game.players[1].answer()
    assert asker.is_in
    assert game.players[0].group.requests == ()
    assert game.players[0].ask(m.AnswerRequest, waiting.words, Asking.TO_COME_IN, False).code == "no_request"
    bench.restart()
    assert laptop.connect().is_in


def test_a_no_holds_for_a_minute_and_names_nobody(bench):
    game, laptop = Evening(bench), Device(bench, "laptop")
    asker = laptop.connect(asking="Zoe")

    game.players[1].answer(agree=False)

    assert asker.goodbye.code == laptop.connect(asking="Zoe").goodbye.code == "request_refused"
    assert "Bob" not in asker.goodbye.message
    bench.pass_time(61)
    assert laptop.connect(asking="Zoe").all(m.Waiting)


def test_a_request_ends_when_its_asker_goes_or_nobody_answers(bench):
    ann = Evening(bench).players[0]
    Device(bench, "Zoe").connect(asking="Zoe").hang_up()
    assert ann.group.requests == ()

    asker = Device(bench, "Yan").connect(asking="Yan")
    bench.pass_time(limits.ENTRY_REQUEST_SECONDS)

    assert (asker.goodbye.code, ann.group.requests) == ("no_answer", ())


def test_nothing_is_served_to_one_who_waits(bench):
    Evening(bench)
    asker = Device(bench, "Eve").connect(asking="Eve")

    asker.send(m.ListGames("list"))

    assert {type(message) for message in asker.heard} == {m.Waiting, m.Goodbye}


def test_a_television_shows_the_invitation_and_approves_nobody(bench):
    television = Device(bench, "television").scan(role=Role.TELEVISION)
    assert television.group.invitation == bench.hub.invitation()
    assert "invitation" in Device(bench, "Eve").connect(asking="Eve").goodbye.message

    Evening(bench)
    words = Device(bench, "Eve").connect(asking="Eve").heard[0].words

    assert television.group.requests == ()
    assert television.ask(m.AnswerRequest, words, Asking.TO_COME_IN, True).code == "no_request"


def test_a_flood_of_requests_is_refused_and_leaves_nothing_behind(bench):
    game = Evening(bench)

    def flood(start):
        for number in range(start, start + 300):
            asker = Device(bench, f"Eve {number}").connect(asking="Eve", address=f"10.0.0.{number % 100}")
            if asker.goodbye or number >= 40:
                asker.hang_up()
                asker._hand_in(None)
        bench.settle()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    flood(0)
    assert len(game.players[0].group.requests) == limits.MAX_ENTRY_REQUESTS
    tracemalloc.start()
    try:
        growth = -flood(300) + flood(600)
    finally:
        tracemalloc.stop()

    assert growth < 30_000
    game.phones[1].go_away()
    assert isinstance(Device(bench, "new").scan().ask(m.ClaimName, "Bob"), m.Asked)


def test_one_address_may_ask_only_so_often(bench):
    Evening(bench)
    codes = []
    for number in range(limits.ENTRY_REQUEST_BURST + 1):
        asker = Device(bench, f"Eve {number}").connect(asking="Eve", address="10.0.0.9")
        codes.append(asker.goodbye and asker.goodbye.code)
        asker.hang_up()

    assert codes == [None] * limits.ENTRY_REQUEST_BURST + ["too_many_requests"]


def test_a_server_with_a_password_takes_no_requests():
    with Bench(password="sesame") as bench:
        Evening(bench)
        laptop = Device(bench, "laptop")

        assert laptop.connect(asking="Zoe").goodbye.code == "password_needed"
        assert bench.caller(password="").goodbye.code == "password_needed"  # on the server's own machine
        assert laptop.connect(password="sesame").is_in
        assert laptop.connect().is_in


def test_games_that_were_played_behind_a_password_stay_shut_without_it():
    with Bench(password="sesame") as bench:
        game = Evening(bench)
        game.players[0].do(c.Abandon())
        bench.password = ""
        bench.restart()

        assert Device(bench, "Eve").connect(Role.PROGRAM).goodbye.code == "not_let_in"


def test_the_server_s_own_machine_is_no_way_in_for_later(bench):
    local = Screen(bench)
    local.send(m.Hello(limits.PROTOCOL_VERSION, role=Role.PERSON, key=Device(bench, "browser").hello["key"]))
    assert local.ask(m.Introduce, "Ann").name == "Ann"

    assert Device(bench, "browser").connect().goodbye.code == "not_let_in"  # as through a proxy


def test_a_guest_plays_but_is_no_member():
    with Bench(is_open=True) as bench:
        old = Evening(bench)
        old.players[0].do(c.Abandon())
        guest = Device(bench, "Gus")
        screen = guest.connect()
        guest.person = screen.ask(m.Introduce, "Gus").person
        made, token = guest.make_game(1, bots=1)
        guest.sit(own := made.game.game, token).do(c.Abandon())

        assert (screen.group.standing, screen.group.invitation) == (Standing.GUEST, "")
        assert screen.listed() == [own]
        assert screen.listed(old.id) == []
        assert {screen.ask(kind, old.id).code for kind in (m.Export, m.Follow, m.Spectate)} == {
            "unknown_game"
        }
        assert screen.ask(m.Export, own).records
        old.phones[1].go_away()
        Device(bench, "new").scan().ask(m.ClaimName, "Bob")
        assert (len(old.players[0].group.requests), screen.group.requests) == (1, ())
        bench.is_open = False
        bench.restart()
        assert guest.connect().goodbye.code == "not_let_in"


def test_a_guest_gets_no_member_s_name_for_nothing_and_keeps_none_from_a_member():
    with Bench(is_open=True) as bench:
        Device(bench, "Ann").introduce("Ann")
        squatter = Device(bench, "Eve")
        assert isinstance(squatter.connect().ask(m.ClaimName, "Ann"), m.Asked)
        squatter.connect().ask(m.Introduce, "Bob")
        squatter.go_away()

        Device(bench, "Bob").claim("Bob")

        assert squatter.connect().group.people == ()


def test_removing_a_person_puts_their_devices_out_and_replaces_the_invitation(bench):
    game, boss = Evening(bench, 3, seated=2), owner(bench).connect()
    invitation = bench.hub.invitation()
    assert game.players[0].ask(m.RemoveMember, "Bob").code == "not_owner"

    assert isinstance(boss.ask(m.RemoveMember, "bob"), m.Done)

    assert game.players[1].goodbye.code == "put_out"
    assert game.phones[1].connect(invitation=invitation).goodbye.code == "not_let_in"
    assert game.players[0].group.invitation == bench.hub.invitation() != invitation
    assert [person.name for person in boss.ask(m.ListGroup).people] == ["Ann"]
    assert game.table.summary().players == ("Ann",)


def test_a_removed_person_keeps_no_way_back_in(bench):
    eve, boss = Device(bench, "Eve").introduce("Eve").introduce("Eve again"), owner(bench).connect()
    game, keyless, racing = Evening(bench), eve.scan(key=""), eve.connect()
    assert keyless.group.invitation == ""

    bench.held = True
    boss.send(m.RemoveMember("remove", "Eve"))
    racing.send(m.Spectate("race", game.id))
    bench.held = False
    bench.settle()

    assert (keyless.goodbye.code, eve.connect().goodbye.code) == ("put_out", "not_let_in")


def test_removing_a_borrower_leaves_the_lender_in(bench):
    game = Evening(bench)
    game.phones[0].claim("Bob", agreed_by=game.players[1])

    owner(bench).connect().ask(m.RemoveMember, "Bob")

    assert [person.name for person in game.players[0].group.people] == ["Ann"]
    assert game.players[0].ask(m.IssueCode, 1).code == "no_player"


def test_a_seat_code_is_a_way_in_only_for_redeeming_it(bench):
    code = Evening(bench).players[0].ask(m.IssueCode, 0).code

    assert Device(bench, "laptop").connect(code=code).ask(m.ListGames).code == "not_let_in"


def test_a_device_that_serves_nobody_is_removed_by_its_label(bench):
    television, boss = Device(bench, "tv").scan(role=Role.TELEVISION), owner(bench).connect()
    assert [device.label for device in boss.ask(m.ListGroup).other_devices] == ["Television"]
    assert boss.ask(m.RemoveMember, "radio").code == "unknown_person"

    boss.ask(m.RemoveMember, "television")

    assert television.goodbye.code == "put_out"


def test_a_full_disk_keeps_nobody_out_who_has_the_invitation(bench):
    game = Evening(bench)
    bench.store.failure = "disk is full"

    screen = Device(bench, "Zoe").scan()

    assert isinstance(screen.ask(m.Follow, game.id), m.Following)
    assert screen.ask(m.Introduce, "Zoe").code == "storage_failed"
    bench.store.failure = None
    bench.wait(2)
    assert screen.ask(m.Introduce, "Zoe").name == "Zoe"


async def test_the_owner_s_key_that_a_browser_is_handed_ends_with_the_server(tmp_path):
    async def standing(live, key):
        hello = m.Hello(limits.PROTOCOL_VERSION, role=Role.PERSON, owner_key=key)
        async with Link(live.address, greeting=lambda _: hello) as link:
            return link.session.group.standing

    async with live_server(tmp_path) as live:
        keys = live.service.owner_key, owner_key(tmp_path / "games.sqlite3")
        assert [await standing(live, key) for key in keys] == [Standing.OWNER, Standing.OWNER]
    async with live_server(tmp_path) as live:
        assert [await standing(live, key) for key in keys] == [Standing.MEMBER, Standing.OWNER]
