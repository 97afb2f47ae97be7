"""The group on the full screen: questions, the host's role, and seats that move."""

import asyncio
import re
import time
from contextlib import asynccontextmanager

import pytest
from attrs import evolve as replace

from tests.client.gathering import claim, gathering, knock
from tests.client.scenes import BOARD, scene
from tests.client.tui.driver import at_table, launcher_in, playing
from tests.client.tui.test_game_night import OPEN_TABLE, hosting, offer_of
from warlog.client.data.folder import HostKey, new_token
from warlog.client.joining.dialogue import SILENT
from warlog.client.joining.game import join
from warlog.client.joining.own_seats import take_new_seats
from warlog.client.net.people import introduce
from warlog.client.net.requests import make_game
from warlog.protocol import messages as m
from warlog.protocol.group import Asking, Role
from warlog.rules import commands as c
from warlog.rules.choices import Choices
from warlog.rules.settings import BotLevel, Fog, Setup
from warlog.rules.state import Stage


@pytest.fixture
async def live(tmp_path):
    async with gathering(tmp_path) as live:
        yield live


def screen_of(live, game, name, machine=None):
    venue = live.venue(machine or name)
    return at_table(launcher_in(venue.home.folder), join(venue, game, name))


async def open_lobby(live):
    venue, token = live.venue("host"), new_token()
    async with venue.link() as link:
        game = await make_game(link, OPEN_TABLE, token)
    venue.home.keep(HostKey(game.game, token))
    return game


@asynccontextmanager
async def bob_at_anns_game(live, **settings):
    """Ann is the host, and Bob has the screen."""
    game = await live.new_game(board=BOARD, **settings)
    ann = await live.join(game, "Ann", "host")
    async with screen_of(live, game, "Bob") as bob:
        await bob.sees("R1")
        yield ann, bob


def waiting(joined):
    return [request.words for request in joined.link.session.group.requests]


async def test_whoever_answers_the_door_is_told_of_a_namesake_and_of_no_claim(live):
    async with bob_at_anns_game(live) as (ann, bob):
        for name, note in [("Bob", "That is your name too."), ("Ann", "Someone called Ann is")]:
            words, _ = await knock(live, name)
            await bob.sees(f"{name} asks to come in.", "Ctrl+O let in")
            assert note in bob.prose
            await bob.press("ctrl+n")
            await ann.link.until(lambda words=words: words not in waiting(ann))


async def test_a_request_leaves_the_keyboard_alone_and_only_its_own_key_answers(live):
    async with bob_at_anns_game(live) as (ann, bob):
        await bob.press("t", *"half a ")
        words, zoe = await knock(live, "[b]Zoe")
        await bob.sees("[b]Zoe asks to come in.", words, "invite others from now on", "Ctrl+O let in")
        await bob.goes_on(*"line", "enter")
        await ann.link.until(
            lambda: getattr(ann.link.session.records[-1].events[0], "text", "") == "half a line"
        )
        for key in ("y", "ctrl+y", "1", "escape"):
            await bob.press(key)
        assert waiting(bob.joined) == [words]

        await bob.press("?")
        await bob.sees("Typed commands", words)
        await bob.press("ctrl+o")
        await bob.until(zoe.done)
        assert zoe.result().session.group.invitation
        await bob.until(lambda: words not in bob.screen)
        assert "Typed commands" in bob.screen


async def test_a_doubled_key_does_not_answer_the_next_request(live, monkeypatch):
    async with bob_at_anns_game(live) as (ann, bob):
        first, zoe = await knock(live, "Zoe")
        second, _ = await knock(live, "Mallory")
        await bob.sees(first)
        monkeypatch.setattr("warlog.client.presentation.core.questions.GAP_SECONDS", 600)
        await bob.press("ctrl+o")
        await bob.until(lambda: zoe.done() and first not in waiting(bob.joined))
        await asyncio.sleep(0.5)  # on the fast clock, so the screen has had its chance to show the next
        await bob.press("ctrl+o")
        await bob.types("t", "done")
        await bob.sees("done")
        await bob.until(lambda: first not in waiting(ann))
        assert waiting(ann) == waiting(bob.joined) == [second]


async def test_a_request_goes_when_another_answers_and_a_click_refuses_the_next(live):
    async with bob_at_anns_game(live) as (ann, bob):
        words, _ = await knock(live, "Zoe")
        _, television = await knock(live, "Television", Role.TELEVISION)
        await bob.sees(words)
        await ann.link.ask(lambda id_: m.AnswerRequest(id_, words, Asking.TO_COME_IN, True), m.Done)
        await bob.sees("A television asks", "invitation")
        assert "Zoe" not in bob.screen
        await bob.click_text("Ctrl+N refuse")
        await bob.until(television.done)
        assert television.exception().code == "request_refused"


async def test_everyone_sees_who_agreed_to_a_new_device_and_its_owner_can_remove_it(live):
    game = await live.new_game(board=BOARD)
    async with join(live.venue("Ann"), game, "Ann"):
        pass
    async with screen_of(live, game, "Bob") as bob:
        await bob.sees("R1")
        phone, claimed = await claim(live, "Ann")
        await bob.sees("A new device says that it is Ann.", "seat, cards")
        await bob.press("ctrl+o")
        await bob.until(claimed.done)
        await bob.until(lambda: "Ann moved to a new device (Bob agreed)" in bob.rows[-1])
    async with screen_of(live, game, "Ann") as ann:
        await ann.sees("Was that you?", "Bob agreed")
        await ann.press("ctrl+n")
        await ann.until(lambda: phone.failure or not phone.session.group.people)


async def test_a_lobby_whose_host_left_is_taken_over_and_called_off(live):
    game = await open_lobby(live)
    async with screen_of(live, game, "Ann", "host") as ann:
        await ann.sees("Ann (you)", "host")
        cy = await live.join(game, "Cy")
        await ann.press("q")
        await ann.sees("You stop being the host")
        await ann.press("ctrl+y")
        await ann.until(ann.app.flow_ended.is_set)
    async with screen_of(live, game, "Bob") as bob:
        await bob.sees("Ann, the host, has left.", "Press h to take over")
        assert "‹" not in bob.screen
        await bob.press("ctrl+o")
        await bob.sees("Bob took over as host", "Enter starts the game", "‹")
        await bob.press("k")
        await bob.sees("Call the game off?")
        await bob.press("ctrl+y")
        await cy.link.until(lambda: cy.link.is_over)
        assert cy.link.state.host.name == "Bob"


@pytest.mark.parametrize(("keys", "has_left"), [(("q", "y"), True), (("ctrl+c", "ctrl+c"), False)])
async def test_a_host_steps_down_by_choosing_to_leave_but_not_by_ctrl_c(live, keys, has_left):
    game = await live.new_game(board=BOARD)
    bob = await live.join(game, "Bob")
    async with screen_of(live, game, "Ann", "host") as ann:
        await ann.sees("R1")
        await ann.press(keys[0])
        await ann.sees("Leave the game?")
        assert ("You stop being the host" in ann.screen) == has_left
        await ann.press(keys[1])
        await ann.until(ann.app.flow_ended.is_set)
    await bob.link.until(lambda: len(bob.link.session.status.connected) == 1)
    assert bob.link.state.host.has_left == has_left


async def test_a_stuck_table_is_offered_a_stand_in_whose_powers_end_when_the_host_returns(live, monkeypatch):
    monkeypatch.setattr("warlog.protocol.limits.HOST_AWAY_SECONDS", 1)
    game = await live.new_game(board=BOARD)
    async with screen_of(live, game, "Bob") as bob:
        async with join(live.venue("host"), game, "Ann") as ann:
            await ann.started()
            await ann.link.submit(c.Pause(True))
        await bob.sees("Ann, the host, is away.", "Ctrl+O stand in")
        await bob.press("ctrl+n")
        await bob.until(lambda: "Ctrl+O" not in bob.screen)
        await bob.press("o")
        await bob.click_text("Stand in as host")
        await bob.sees("has Resume")
        await bob.press("o")
        await bob.sees("Call the last round")
        assert "Abandon" not in bob.screen
        await bob.press("escape")
        await bob.types(":", "abandon")
        await bob.sees("cannot abandon the game in the first day")
        monkeypatch.setattr("warlog.protocol.limits.ACTING_HOST_HOURS", -1)
        await bob.press("o")
        await bob.sees("Abandon the game")
        await bob.press("escape")
        await bob.press("v")
        await bob.sees("Ann: host, away", "Bob (you): acting host")
        await bob.press("escape")
        await live.join(game, "Ann", "host")
        await bob.sees("Chat is still open")


async def test_the_menu_offers_a_code_for_ones_own_seat_and_none_for_someone_who_is_connected(live):
    game = await live.new_game(board=BOARD)
    async with screen_of(live, game, "Ann", "host") as ann, screen_of(live, game, "Bob") as bob:
        for person in (ann, bob):
            await person.sees("R1")
            await person.press("o")
            await person.sees("Move my seat")
        assert "Move Bob's" not in ann.screen
        await bob.press("escape")
        await bob.types(":", "code")
        await bob.sees("A code for Bob's seat", "--code ")


async def test_anyone_goes_on_after_everyone_ran_out_of_time(live):
    async with bob_at_anns_game(live, turn_seconds=5) as (ann, bob):
        await bob.sees("Everyone ran out of time, so the game is paused. Enter goes on.")
        paused_at = ann.link.state.seq
        await bob.press("enter")
        await bob.until(lambda: ann.link.state.seq > paused_at)
        assert not ann.link.session.timeline.state_at(paused_at + 1).paused


async def test_the_rematch_is_offered_over_the_review_and_the_reader_keeps_the_seat(live):
    async with bob_at_anns_game(live) as (ann, bob):
        await ann.link.submit(c.Whisper(1, "psst"))
        await ann.link.submit(c.Resign())
        await bob.sees("Leaving gives up your seat in a rematch", "It holds the whispers", "w review")
        await bob.press("w")
        await bob.sees("Review", "←→ player")
        again = await live.enter(await ann.rematch())
        await bob.sees("The rematch is open.", "←→ player")
        assert again.link.state.held_seats == ((1, "Bob"),)
        await bob.press("ctrl+o")
        await bob.until(lambda: again.link.state.seats[1].player is not None)
        await bob.until(lambda: "The rematch is open" not in bob.screen)


@pytest.mark.parametrize("in_lobby", [False, True], ids=["in the game", "in the lobby"])
async def test_a_shared_screen_goes_on_when_one_of_its_seats_is_opened_elsewhere(live, in_lobby):
    game, venue = await live.new_game(people=3 if in_lobby else 2, board=BOARD), live.venue("host")
    async with at_table(
        launcher_in(venue.home.folder), take_new_seats(venue, game, ["Ann", "Bob"], SILENT, seeded=False)
    ) as screen:
        await screen.sees("LOBBY" if in_lobby else "Pass the keyboard")
        first = screen.joined.link
        ann = await live.enter(venue.link(first.session.credentials, role=Role.PERSON))
        await screen.until(lambda: first.failure)
        if in_lobby:
            await live.join(game, "Cy")
        await ann.until(lambda: ann.state.stage is Stage.PLAYING)
        await ann.submit(c.Abandon())
        await screen.sees("ABANDONED", "The audit passed")


async def test_a_lent_screen_gives_the_seat_back_and_is_one_persons_again(live):
    game, venue = await live.new_game(board=BOARD), live.venue("host")
    seated = take_new_seats(venue, game, ["Ann", "Bob"], SILENT, seeded=False)
    async with at_table(launcher_in(venue.home.folder), seated) as screen:
        await screen.sees("Pass the keyboard")
        seats = screen.app.screen_stack[1].presenter.seats
        await screen.until(lambda: time.monotonic() > screen.app.screen._ignores_input_until)
        await screen.press("enter")
        await screen.sees("PLACE")
        borrower = screen.state.name_of(screen.state.to_move())
        await screen.press("o")
        await screen.click_text(f"Give {borrower}'s seat back")
        await screen.sees(f"stops being {borrower}")
        await screen.press("ctrl+y")
        await screen.sees("WAIT", "You")
        assert seats.may_show_secrets and borrower not in [
            each.name for each in screen.joined.link.session.group.people
        ]

        await screen.joined.link.submit(c.HandToBot(screen.state.to_move(), BotLevel.EASY))
        await screen.until(lambda: screen.state.to_move() == screen.joined.link.seat)
        await screen.sees("PLACE")
        assert "Pass the keyboard" not in screen.screen


@pytest.mark.parametrize("in_lobby", [False, True], ids=["in the game", "in the lobby"])
async def test_someone_in_the_wrong_seat_leaves_it_to_its_owner_and_gives_another_name(live, in_lobby):
    game = await live.new_game(people=3 if in_lobby else 2, board=BOARD)
    cy = await live.join(game, "Cy", "host")
    async with screen_of(live, game, "Ann", "laptop") as bob:
        await bob.sees("LOBBY" if in_lobby else "R1")
        await bob.press("n" if in_lobby else "o")
        if not in_lobby:
            await bob.click_text("I am not Ann")
        await bob.sees("You are not Ann?")
        await bob.press("ctrl+y")
        await bob.sees("What should the others call you?")
        home = live.venue("laptop").home
        assert not (home.knows_name or home.tickets())
        await bob.press(*"Bob", "enter")
        await bob.sees("R1" if in_lobby else "The game is full")
        names = ["Cy", "Ann", "Bob"] if in_lobby else ["Cy", "Ann"]
        await bob.until(lambda: [seat.name for seat in cy.link.state.seats] == names)
        assert 1 not in cy.link.session.status.connected


@pytest.mark.parametrize(
    ("options", "told"),
    [
        (None, "Ann, the host, is not in the lobby. After a minute, anyone can stand in."),
        ({}, "Ann, the host, is away. After a minute, anyone can stand in."),
        ({"turn_seconds": 300}, "Ann, the host, is away. After 5 minutes, anyone can stand in."),
    ],
    ids=["in the lobby", "in the game", "with a clock"],
)
async def test_a_table_that_waits_for_its_host_is_told_what_comes_next(live, options, told):
    game = await (open_lobby(live) if options is None else live.new_game(board=BOARD, **options))
    async with screen_of(live, game, "Bob") as bob:
        async with join(live.venue("host"), game, "Ann") as ann:
            await bob.sees("Ann")
            link = bob.joined.link
            while link.state.to_move() == link.seat:
                await link.submit(Choices(link.state, link.seat).passive())
            assert ann.link.is_host and "stand in" not in bob.screen
        await bob.sees(told)
        await live.join(game, "Ann", "host")
        await bob.until(lambda: "stand in" not in bob.screen)


async def test_an_absent_host_is_mentioned_while_the_rest_is_placed(live):
    game = await live.new_game(board=BOARD, setup=Setup.DEAL)
    async with screen_of(live, game, "Bob") as bob:
        async with join(live.venue("host"), game, "Ann"):
            await bob.sees("place the rest for me")
            await bob.press("x")
            await bob.sees("The rest is being placed for you.")
        await bob.sees("anyone can stand in", "x stop")


async def test_a_full_lobby_starts_without_a_warning_that_nobody_could_have_avoided(live):
    game = await live.new_game(people=3, board=BOARD)
    await live.join(game, "Bob")
    async with screen_of(live, game, "Ann", "host") as ann:
        await ann.sees("LOBBY", "Bob")
        await ann.press("enter")
        await ann.sees("R1")


async def test_enter_is_not_spent_on_skipping_a_record_that_moved_nothing(data, monkeypatch):
    async with playing(data, scene()) as ann:
        await ann.sees("PLACE")
        before = ann.state.moved_at
        monkeypatch.setattr("warlog.client.presentation.turn.pacing.Pacer.advance", lambda _: None)
        await ann.joined.link.submit(c.Say("not on the screen yet"))
        await ann.press("enter")
        await ann.until(lambda: ann.state.moved_at > before)


async def test_a_question_counts_those_behind_it_and_promises_no_seat_that_is_not_there(live):
    async with bob_at_anns_game(live) as (_, bob):
        async with live.venue("Cy").link(role=Role.PERSON) as link:
            await introduce(link, "Cy")
        await claim(live, "Cy")
        await bob.sees("A new device says that it is Cy.", "any seat")
        await knock(live, "Zoe")
        await bob.until(lambda: "it is Cy." in bob.prose and "1 more is waiting." in bob.prose)
        await knock(live, "Yan")
        await bob.until(lambda: "it is Cy." in bob.prose and "2 more are waiting." in bob.prose)


@pytest.mark.parametrize("ends_by", ["key", "return"])
async def test_a_resumed_game_shows_the_code_and_who_is_missing(data, tmp_path, ends_by):
    launcher, seated = hosting(data, scene(names=("Ann", "Bob", None)))
    async with seated as host:
        offer = await offer_of(host, tmp_path / "bob")
        async with join(offer.endpoint, offer.game, "Bob"):
            await host.started()
    async with at_table(launcher, launcher.resume(host.game)) as ann:
        await ann.sees("Still missing: Bob.", "#key=", "▀")
        if ends_by == "key":
            await ann.press("e")
            await ann.sees("PLACE", "Bob?")
        else:
            offer = await offer_of(ann.joined, tmp_path / "bob")
            async with join(offer.endpoint, offer.game, "Bob"):
                await ann.until(lambda: "Still missing" not in ann.screen and "PLACE" in ann.screen)


async def test_the_cover_names_someone_who_is_still_at_the_shared_screen(live):
    game, venue = await live.new_game(people=3, board=BOARD, fog=Fog.FULL), live.venue("host")
    seated = take_new_seats(venue, game, ["Ann", "Bob", "Cy"], SILENT, seeded=False)
    async with at_table(launcher_in(venue.home.folder), seated) as screen:
        await screen.sees("Pass the keyboard")
        mover = screen.joined.link_of(screen.state.to_move())
        await live.enter(venue.link(mover.session.credentials, role=Role.PERSON))
        await screen.until(lambda: mover.seat not in screen.app.screen_stack[1].presenter.seats.numbers)
        following = screen.state.name_of(screen.state.position.order[1])
        await screen.until(lambda: re.search(f"keyboard to .{following}", screen.screen))
        await screen.press("enter")
        await screen.sees("WAIT")


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
async def test_a_second_try_is_labelled_and_invites_nobody(data, size):
    async with playing(data, replace(scene(), is_private=True), size) as ann:
        await ann.sees("PLACE", "Second try")
        await ann.types(":", "invite")
        await ann.sees("This game is private")


async def test_someone_who_missed_the_rematch_is_told_how_to_get_a_seat(live):
    game = await live.new_game(3, board=BOARD)
    ann, cy = await live.join(game, "Ann", "host"), await live.join(game, "Cy")
    async with screen_of(live, game, "Bob") as bob:
        await bob.sees("R1")
        await ann.link.submit(c.Abandon())
        await cy.verdict
        again = await live.enter(await ann.rematch())
        await live.enter(await cy.rematch())
        await again.link.submit(c.ClearSeat([seat.held for seat in again.link.state.seats].index(True)))
        await again.link.submit(c.AddBot(BotLevel.RANDOM))
        await bob.sees("The rematch started without you.", "watch the rematch")
        await bob.press("a")
        await bob.until(lambda: any("`warlog join`" in each.message for each in bob.app._notifications))


async def test_the_rematch_is_joined_from_the_middle_of_a_second_try(live):
    async with bob_at_anns_game(live) as (ann, bob):
        await ann.link.submit(c.Resign())
        await bob.sees("p replay")
        await bob.press("p")
        await bob.sees("REPLAY")
        await bob.press("t")
        await bob.sees("Second try")
        again = await live.enter(await ann.rematch())
        await bob.sees("The rematch is open.")
        await bob.press("ctrl+o")
        await bob.until(lambda: again.link.state.seats[1].player is not None)
        await bob.until(
            lambda: (
                len(bob.app.askers) == 1 and len(bob.app.screen_stack) == 2 and "Second try" not in bob.screen
            )
        )


async def test_the_chosen_audience_is_still_chosen_after_resuming(data):
    launcher, plan = launcher_in(data), scene(names=("Ann", None, None, None), teams=2)
    plan = replace(plan, seats=tuple(replace(seat, team=n % 2) for n, seat in enumerate(plan.seats)))
    async with at_table(launcher, launcher.start(plan, ["Ann"], hosted=False)) as ann:
        await ann.sees("PLACE")
        await ann.press("t", "tab")
        await ann.sees("to team")
    launcher = launcher_in(data)
    async with at_table(launcher, launcher.resume(ann.joined.game)) as ann:
        await ann.sees("PLACE")
        await ann.press("t")
        await ann.sees("to team")
