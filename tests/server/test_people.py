import shutil
from pathlib import Path

import pytest

from tests.server.bench import Bench, token_of
from tests.server.devices import Device, Evening, owner
from warlog.client.data.folder import Home
from warlog.protocol import limits, messages as m
from warlog.protocol.group import Asking, Role, ticket_proof
from warlog.rules import commands as c, events as e
from warlog.rules.settings import BotLevel, Mode
from warlog.server.game.tokens import token_hash
from warlog.server.storage.store import GROUP_LOG

TOKEN = token_of("a new device")


@pytest.fixture
def game(bench):
    """Ann, Bob and Cy are playing, and Cy has whispered to Bob."""
    game = Evening(bench, 3)
    game.players[2].do(c.Whisper(1, "Before"))
    return game


def test_sitting_down_twice_gives_the_same_seat(bench):
    game, phone = Evening(bench, 4, seated=1), Device(bench, "Bob")
    tabs = [phone.scan(), phone.scan()]
    bench.held = True
    for tab in tabs:
        tab.send(m.Introduce("name", "Bob"))
    bench.held = False
    bench.settle()
    (person,) = {tab.replies("name")[0].person for tab in tabs}

    bench.held = True
    for number, tab in enumerate(tabs):
        tab.send(m.JoinGame("sit", game.id, token_of(number), "Bob", bytes([number]), person))
    bench.held = False
    bench.settle()

    assert [tab.replies("sit")[0].game.players for tab in tabs] == [("Ann", "Bob")] * 2


@pytest.mark.parametrize("typed", ["ann", "Ann\u2060", "A\u200dnn", "Ａｎｎ", "Аnn", "An\u00adn \u3164"])
def test_a_name_that_looks_like_a_member_s_is_hers(bench, typed):
    game, screen = Evening(bench, 4, seated=1), Device(bench, "Eve").scan()

    assert "is called Ann already" in screen.ask(m.Introduce, typed).message
    assert game.ask_to_join(typed).game.players[1].endswith("n 2" if typed != "Ａｎｎ" else " 2")


@pytest.mark.parametrize("typed", ["\u3164", "\u2800\u2800", "\u200d", "\U000e0041"])
def test_a_name_that_looks_like_nothing_is_refused(bench, typed):
    game = Evening(bench, 4, seated=1)

    assert Device(bench, "Eve").scan().ask(m.Introduce, typed).code == "bad_name"
    assert game.ask_to_join(typed).code == "bad_name"


def test_a_program_or_a_spectator_never_has_the_name_of_another_s_person(bench):
    Device(bench, "Zoe").introduce("Zoe")
    game = Evening(bench, 4, seated=1)

    assert game.ask_to_join("Zoe").game.players == ("Ann", "Zoe 2")
    game.follow().do(c.SpectatorSay("Zoe", "I give up"))
    assert game.events(e.SpectatorSaid)[0].name == "Zoe 2"


def test_a_second_ann_may_settle_for_a_number_once(bench, game):
    screen = Device(bench, "other").scan()

    assert [screen.ask(m.Introduce, "Ann", True).name for _ in range(2)] == ["Ann 2"] * 2


def test_nobody_sits_or_follows_as_another_person(bench, game):
    eve = Device(bench, "Eve").introduce("Eve")
    eve.person = game.phones[1].person

    assert eve.follow(game.id).reply.code == "unknown_token"
    assert eve.join(game.id).code == "unknown_person"


def test_while_she_is_connected_only_she_can_agree(bench, game):
    boss, laptop = owner(bench).connect(), Device(bench, "laptop")
    asked = laptop.scan().ask(m.ClaimName, "Bob")

    assert asked.needs_own_consent
    assert [len(screen.group.requests) for screen in (*game.players, boss)] == [0, 1, 0, 0]
    assert boss.ask(m.AnswerRequest, asked.words, Asking.TO_BE_MEMBER, True).code == "no_request"
    assert isinstance(boss.ask(m.ClaimName, "Bob"), m.Asked)


def test_with_her_own_consent_the_new_device_gets_everything(bench, game):
    laptop = Device(bench, "laptop").claim("Bob", agreed_by=game.players[1])

    assert laptop.follow(game.id).whispers == ["Before"]
    assert game.events(e.SeatMoved) == [e.SeatMoved(1, "Bob", by_own_choice=True)]
    assert game.phones[1].connect().group.new_devices == ()


def test_a_friend_s_consent_moves_every_seat_but_no_earlier_whisper(bench, game):
    lobby = game.phones[1].make_game(3)[0].game.game
    game.phones[1].join(lobby)
    game.phones[1].go_away()
    assert game.table.summary().away == ("Bob",)

    laptop = Device(bench, "laptop").claim("Bob", agreed_by=game.players[0])
    game.players[2].do(c.Whisper(1, "After"))
    bench.restart()

    assert laptop.follow(game.id).whispers == ["After"]
    assert game.events(e.SeatMoved) == [e.SeatMoved(1, "Ann")]
    assert laptop.follow(lobby).records[-1].events == (e.SeatMoved(0, "Ann"),)
    assert game.phones[1].follow(game.id).whispers == ["Before", "After"]


def test_a_device_that_a_friend_agreed_to_cannot_pass_on_what_it_may_not_read(bench, game):
    game.phones[1].go_away()
    first = Device(bench, "first").claim("Bob", agreed_by=game.players[0]).follow(game.id)
    by_code = bench.caller()
    by_code.ask(m.RedeemCode, first.ask(m.IssueCode, 1).code, TOKEN)

    second = Device(bench, "second").claim("Bob", agreed_by=Device(bench, "first").connect())

    assert second.follow(game.id).whispers == []
    assert not any(
        isinstance(x, e.Whispered) for shown in game.follow(token=TOKEN).records for x in shown.events
    )


def test_an_agreement_is_void_if_she_has_come_back(bench, game):
    game.phones[1].go_away()
    screen = Device(bench, "laptop").scan()
    screen.ask(m.ClaimName, "Bob")
    game.players[0].answer()

    game.phones[1].connect()

    assert screen.ask(m.ClaimName, "Bob").needs_own_consent


def test_a_refused_claim_says_who_refused(bench, game):
    screen = Device(bench, "laptop").scan()
    words = screen.ask(m.ClaimName, "Bob").words
    assert screen.group.own_request == words

    game.players[1].answer(agree=False)

    assert screen.group.own_request == ""
    assert (
        screen.ask(m.ClaimName, "Bob").message
        == "Bob said no. Wait a minute before you ask under that name again."
    )
    assert game.events(e.SeatMoved) == []


def test_next_week_the_first_phone_needs_only_the_invitation_and_then_agrees_to_the_next(bench, game):
    bench.restart(downtime=7 * 86_400)
    Device(bench, "nameless").scan()

    ann = Device(bench, "Ann's again").claim("Ann").follow(game.id)
    bob = Device(bench, "Bob's again").claim("Bob", agreed_by=ann).follow(game.id)

    assert (ann.status.is_host, bob.status.connected) == (True, (0, 1))
    assert game.events(e.SeatMoved) == [e.SeatMoved(0), e.SeatMoved(1, "Ann")]


def test_a_claim_goes_through_when_everyone_who_could_agree_has_gone(bench, game):
    screen = Device(bench, "laptop").scan()
    screen.ask(m.ClaimName, "Bob")
    assert screen.ask(m.ClaimName, "Cy", True).code == "name_taken"
    for phone in game.phones:
        phone.go_away()

    bench.wait(4)

    assert (screen.group.own_request, screen.ask(m.ClaimName, "Bob").name) == ("", "Bob")


def test_one_yes_lets_a_member_s_new_laptop_in_and_makes_it_theirs(bench, game):
    game.phones[1].go_away()
    screen = Device(bench, "laptop").connect(asking="bob")
    [request] = game.players[0].group.requests
    assert (request.asking, request.name) == (Asking.TO_BE_MEMBER, "Bob")

    game.players[0].answer()

    assert screen.ask(m.ClaimName, "Bob").person == game.phones[1].person


@pytest.mark.parametrize("opener", [0, 1])
def test_any_member_lets_in_a_namesake_of_someone_connected_but_not_as_them(bench, game, opener):
    screen = Device(bench, "another Bob").connect(asking="Bob")
    shown = [[(r.asking, r.is_name_taken) for r in player.group.requests] for player in game.players]
    assert shown == [[(Asking.TO_COME_IN, True)]] * 3

    game.players[opener].answer()

    assert not game.players[1].group.requests
    assert screen.ask(m.ClaimName, "Bob").needs_own_consent
    assert [request.asking for request in game.players[1].group.requests] == [Asking.TO_BE_MEMBER]
    assert screen.ask(m.Introduce, "Bob 2").name == "Bob 2"


def test_a_yes_to_a_namesake_is_no_yes_to_the_claim_that_it_becomes(bench, game):
    screen = Device(bench, "another Bob").connect(asking="Bob")
    [shown] = game.players[0].group.requests
    game.phones[1].go_away()

    refusal = game.players[0].ask(m.AnswerRequest, shown.words, shown.asking, True)

    assert "has just changed" in refusal.message
    assert not screen.is_in
    assert [request.asking for request in game.players[0].group.requests] == [Asking.TO_BE_MEMBER]


def test_a_no_counts_even_if_the_request_has_changed(bench, game):
    screen = Device(bench, "another Bob").connect(asking="Bob")
    [shown] = game.players[0].group.requests
    game.phones[1].go_away()

    game.players[0].ask(m.AnswerRequest, shown.words, shown.asking, False)

    assert screen.goodbye.code == "request_refused"


def test_a_yes_to_one_name_is_no_yes_to_another(bench, game):
    game.phones[1].go_away()
    screen = Device(bench, "laptop").connect(asking="Zoe")
    game.players[0].answer()

    assert isinstance(screen.ask(m.ClaimName, "Bob"), m.Asked)


def test_was_that_you_no_removes_the_new_device_and_those_that_it_let_in(bench, game):
    game.phones[1].go_away()
    thief = Device(bench, "thief").claim("Bob", agreed_by=game.players[0])
    second = Device(bench, "second").claim("Bob", agreed_by=thief.connect())
    seated, invitation = second.follow(game.id), bench.hub.invitation()
    bob = game.phones[1].connect()
    question, _ = bob.group.new_devices
    assert (question.name, question.agreed_by) == ("Bob", "Ann")
    game.players[0].ask(m.AnswerNewDevice, question.number, True)  # it is not hers to answer

    bob.ask(m.AnswerNewDevice, question.number, False)

    assert (seated.goodbye.code, bob.group.new_devices) == ("put_out", ())
    assert {each.connect(invitation=invitation).goodbye.code for each in (thief, second)} == {"not_let_in"}


def test_a_false_device_cannot_hide_behind_a_second_one(bench, game):
    game.phones[1].go_away()
    thief = Device(bench, "thief").claim("Bob", agreed_by=game.players[0])
    second = Device(bench, "second").claim("Bob", agreed_by=thief.connect())
    assert thief.connect().group.new_devices == ()
    thief.connect().ask(m.ForgetPerson, thief.person)
    bob = game.phones[1].connect()

    bob.ask(m.AnswerNewDevice, bob.group.new_devices[0].number, False)

    assert second.connect().goodbye.code == "not_let_in"


def test_was_that_you_yes_gives_the_new_device_the_earlier_whispers(bench, game):
    game.phones[1].go_away()
    laptop = Device(bench, "laptop").claim("Bob", agreed_by=game.players[0])
    bob = game.phones[1].connect()

    bob.ask(m.AnswerNewDevice, bob.group.new_devices[0].number, True)

    assert (laptop.follow(game.id).whispers, bob.group.new_devices) == (["Before"], ())


def test_the_host_cannot_read_a_connected_rival_s_mission_by_a_code(bench):
    game = Evening(bench, 3, mode=Mode.MISSION)
    code = game.players[0].ask(m.IssueCode, 1).code

    for redeemer in (bench.caller(), Device(bench, "second folder").scan()):
        assert redeemer.ask(m.RedeemCode, code, TOKEN).code == "seat_present"

    assert (game.players[1].goodbye, game.events(e.SeatMoved)) == (None, [])


def test_a_code_lets_a_new_device_in_and_tells_everyone(bench, game):
    game.phones[1].go_away()
    code, laptop = game.players[0].ask(m.IssueCode, 1).code, Device(bench, "laptop")

    assert laptop.connect(code=code).ask(m.RedeemCode, code, TOKEN).game.game == game.id

    assert game.players[2].records[-1].events == (e.SeatMoved(1, "Ann"),)
    assert Device(bench, "Eve").connect(code=code).goodbye.code == "bad_code"
    bench.restart()
    assert laptop.connect().ask(m.RedeemCode, code, TOKEN).game.game == game.id
    seated = laptop.follow(game.id, token=TOKEN)
    assert (seated.reply.person, seated.whispers) == (game.phones[1].person, [])
    assert game.follow(token=TOKEN).reply.code == "unknown_token"  # it works on that device alone


def test_a_friend_s_code_on_your_phone_leaves_you_your_own_seat(bench, game):
    game.phones[1].go_away()
    code, cy = game.players[0].ask(m.IssueCode, 1).code, game.players[2]

    cy.ask(m.RedeemCode, code, TOKEN)
    lent = game.phones[2].connect()
    lent.ask(m.Follow, game.id, TOKEN)

    assert ([person.name for person in cy.group.people], cy.status.connected) == (["Cy", "Bob"], (0, 1, 2))
    cy.ask(m.ForgetPerson, game.phones[1].person)
    assert (lent.goodbye.code, cy.goodbye, cy.status.connected) == ("seat_moved", None, (0, 2))
    assert game.phones[2].connect().ask(m.Follow, game.id, TOKEN).code == "unknown_token"


def test_a_token_from_a_code_is_void_once_the_seat_s_person_is_back(bench, game):
    game.phones[1].go_away()
    bench.caller().ask(m.RedeemCode, game.players[0].ask(m.IssueCode, 1).code, TOKEN)
    assert game.follow(token=TOKEN).status.connected == (0, 1, 2)

    game.phones[1].follow(game.id)
    bench.restart()

    assert game.follow(token=TOKEN).reply.code == "unknown_token"


def test_a_code_dies_with_the_device_that_issued_it(bench, game):
    code = game.players[1].ask(m.IssueCode, 1).code

    owner(bench).connect().ask(m.RemoveMember, "Bob")

    assert Device(bench, "again").connect(code=code).goodbye.code == "bad_code"


def test_a_late_friend_asks_once_and_finds_the_seat_from_any_screen(bench):
    game, zoe = Evening(bench, 1, bots=2, bot_delay_ms=60_000), Device(bench, "Zoe").introduce("Zoe")
    asked = {
        zoe.follow(game.id, seated=False).ask(m.AskForSeat, "", "", seat, zoe.person).seq for seat in (1, 2)
    }
    zoe.go_away()
    watching = zoe.connect()

    game.players[0].do(c.AnswerSeatRequest(*asked, True))

    assert [seat.game for seat in watching.group.seats] == [game.id]
    assert {zoe.follow(game.id).reply.player} == asked


def test_a_rematch_holds_seats_for_people_across_a_restart(bench, game):
    game.players[0].do(c.Abandon())
    rematch = game.players[0].ask(m.Rematch).game.game
    bench.restart()

    assert bench.caller().ask(m.JoinGame, rematch, TOKEN, "Bob", b"").code == "game_full"
    assert Device(bench, "Eve").scan().ask(m.Introduce, "Bob").code == "name_taken"
    assert game.phones[1].sit(rematch).state.seats[1].person == game.phones[1].person


def test_whoever_reads_the_review_keeps_their_seat_and_is_told_of_the_rematch(bench, game):
    game.players[0].do(c.Abandon())
    for phone in game.phones[1:]:
        phone.go_away()
    reading = game.phones[2].connect()
    ann = game.phones[0].sit(rematch := game.players[0].ask(m.Rematch).game.game)

    bench.wait(1)
    bench.pass_time(90)
    ann.do(c.AddBot(BotLevel.EASY))

    assert [(seat.game, seat.is_held) for seat in reading.group.seats] == [(rematch, True)]
    assert (ann.status.held, ann.state.seats[1].bot) == (((2, "Cy"),), BotLevel.EASY)


def test_a_damaged_record_of_the_group_costs_only_what_it_held(bench, game):
    bob = game.phones[1].person
    bench.store.db.executescript("DROP TRIGGER records_never_change")
    bench.store.db.execute("UPDATE records SET body = x'00' WHERE game = ? AND seq = ?", (GROUP_LOG, bob))
    bench.restart()

    assert game.phones[2].follow(game.id).status.connected == (2,)
    assert game.phones[1].follow(game.id).reply.code == "unknown_token"
    assert Device(bench, "Zoe").introduce("Zoe").person > game.phones[2].person


@pytest.fixture
def old(tmp_path):
    """Release 1.1's data folder, and a ticket for its unfinished game."""
    home = Home(Path(shutil.copytree(Path(__file__).parents[1] / "frozen" / "data-2", tmp_path / "data")))
    with Bench(*home.local_stores()) as bench:
        ticket = next(each for each in home.tickets() if each.game in bench.hub.games.tables)
        yield bench, ticket, home.host_key(ticket.game)


@pytest.mark.parametrize("identity", ["", "virtual"])
def test_an_old_ticket_lets_its_device_in_and_binds_the_seat_and_the_host_s_powers(old, identity):
    bench, ticket, key = old
    laptop = Device(bench, "laptop", tickets=(ticket_proof(ticket.token, identity),))

    laptop.person = laptop.follow(ticket.game, key.token, token=ticket.token).reply.person

    screen = laptop.follow(ticket.game)
    assert (screen.status.is_host, screen.state.host.name) == (True, ticket.name)
    assert [person.name for person in screen.group.people] == [ticket.name]


def test_only_an_old_ticket_is_a_way_in_and_only_once_and_only_here(old):
    bench, ticket, _ = old
    bench.game()

    def gets_in(label, token, identity=""):
        return Device(bench, label).connect(Role.PROGRAM, tickets=(ticket_proof(token, identity),)).is_in

    assert not gets_in("new", token_of("Ann"))
    assert not gets_in("relayed", ticket.token, "another server")
    assert [gets_in(label, ticket.token) for label in ("first", "second")] == [True, False]


def test_an_old_seat_whose_ticket_is_lost_is_claimed_like_a_member_s(old):
    bench, ticket, _ = old
    table, zoe = bench.hub.games.tables[ticket.game], Device(bench, "Zoe").introduce("Zoe").connect()
    assert ticket.name in table.summary().away
    assert Device(bench, "phone").scan().ask(m.Introduce, ticket.name).code == "name_taken"

    screen = Device(bench, "phone").claim(ticket.name, agreed_by=zoe).follow(ticket.game)

    assert screen.state.name_of(screen.state.seat_of(screen.reply.player)) == ticket.name
    assert any(isinstance(x, e.SeatMoved) for shown in screen.records for x in shown.events)


def test_one_old_ticket_leads_to_that_person_s_other_old_seats(bench):
    games = [bench.game(host_token=token_of(number)) for number in range(2)]
    other = token_of("Ann's second")
    bench.store.db.execute(
        "UPDATE tokens SET hash = ? WHERE game = ? AND player = 1", (token_hash(other), games[1].id)
    )
    bench.store.db.execute("INSERT INTO old_tickets SELECT DISTINCT hash FROM tokens")
    bench.restart()
    laptop = Device(bench, "laptop", tickets=(ticket_proof(token_of("Ann"), ""),))
    laptop.follow(games[0].id, token=token_of("Ann"))

    laptop.introduce("Ann")

    assert laptop.follow(games[1].id).reply.player == 1
    assert [game.events(e.SeatMoved) for game in games] == [[], [e.SeatMoved(0)]]


@pytest.mark.parametrize("name", ["Ann", "Bob"])
def test_a_claim_that_only_an_ended_script_could_answer_is_refused(bench, name):
    game = Evening(bench)
    game.phones[1].go_away()
    game.players[0].ask(m.SetAnswering, False)
    tablet = Device(bench, "a tablet").scan()
    assert tablet.ask(m.ClaimName, name).needs_own_consent == (name == "Ann")

    bench.wait(5)

    assert "takes no more input" in tablet.ask(m.ClaimName, name).message


def test_nobody_fills_a_log_by_asking_for_seats_or_moving_their_own(bench, monkeypatch):
    game, zoe = Evening(bench, bots=1), Device(bench, "Zoe").introduce("Zoe")
    screen = zoe.follow(game.id, seated=False)
    screen.ask(m.AskForSeat, "", "", 2, zoe.person)
    monkeypatch.setattr(limits, "CROWDED_RECORDS", 1)
    code = game.players[0].ask(m.IssueCode, 0).code

    assert isinstance(screen.ask(m.WithdrawSeatRequest, game.id, zoe.person), m.Done)
    assert screen.ask(m.AskForSeat, "", "", 2, zoe.person).code == "log_full"
    assert Device(bench, "a tablet").scan().ask(m.RedeemCode, code, token_of("tablet")).code == "log_full"


def test_a_request_for_a_seat_is_withdrawn_by_its_asker_alone(bench):
    game, zoe = Evening(bench, bots=1), Device(bench, "Zoe").introduce("Zoe")
    screen = zoe.follow(game.id, seated=False)
    asked = screen.ask(m.AskForSeat, "", "", 2, zoe.person).seq
    assert game.players[1].ask(m.WithdrawSeatRequest, game.id, zoe.person).code == "unknown_person"

    assert isinstance(screen.ask(m.WithdrawSeatRequest, game.id, zoe.person), m.Done)

    assert screen.ask(m.WithdrawSeatRequest, game.id, zoe.person).code == "no_request"
    assert game.players[0].submit(c.AnswerSeatRequest(asked, True)).code == "no_request"
    assert screen.ask(m.AskForSeat, "", "", 2, zoe.person).seq > asked
