"""The menu, the lobby and a table of several computers."""

import asyncio

from attrs import evolve as replace

from tests.client.scenes import BOARD, scene
from tests.client.tui.driver import at_table, launcher_in, playing, running
from warlog.client.data.folder import Home, Ticket
from warlog.client.joining.endpoint import Endpoint
from warlog.client.joining.finding import offers_at
from warlog.client.joining.game import attend, join
from warlog.client.joining.late import join_late
from warlog.protocol.plan import Plan
from warlog.rules import commands as c
from warlog.rules.lobby import plan_seats
from warlog.rules.settings import Mode, Settings
from warlog.rules.state import Stage
from warlog.server.service import Service

OPEN_TABLE = Plan(BOARD, Settings(bot_delay_ms=0), plan_seats(6, []), starts_when_full=False, seed=1)


async def offer_of(joined, folder):
    return (await offers_at(Endpoint(Home(folder), joined.link.address), None, watching=True))[0]


def hosting(data, plan, password=""):
    launcher = launcher_in(data)
    return launcher, launcher.start(plan, ["Ann"], hosted=True, password=password)


async def test_the_menu_starts_a_game_and_offers_it_again_after_leaving(data):
    async with running(launcher_in(data), lambda app: app.flows.menu()) as ann:
        await ann.sees("Play against bots", "Host a game", "Join a game", "Resume", "Replays")
        await ann.press("n")
        await ann.sees("What should the others call you?")
        await ann.press(*"Ann", "enter")
        await ann.sees("Your name: Ann")
        await ann.press("p")
        await ann.sees("Strength")
        await ann.press("left", "left", "enter")
        await ann.sees("SET UP")
        await ann.press("q")
        await ann.sees("The game is saved")
        await ann.press("y")
        await ann.click_text("Resume (1 unfinished)")
        await ann.click_text("setting up: Ann, Bot-Ada")
        await ann.sees("SET UP")
    assert Home(data).name == "Ann"


async def test_the_lobby_invites_friends_only_once_the_host_is_on_a_network(data, monkeypatch):
    async with at_table(*hosting(data, OPEN_TABLE)) as ann:
        await ann.sees("The server is on no network", str(ann.joined.link.address))
        monkeypatch.setattr(Service, "hosts", lambda _: ["192.0.2.7"])  # only shown; it listens on loopback
        await ann.sees("Friends run warlog join", "192.0.2.7")


async def test_the_host_arranges_the_lobby_and_starts(data, tmp_path):
    async with at_table(*hosting(data, OPEN_TABLE)) as ann:
        await ann.sees("LOBBY", str(ann.joined.link.address), "Wait for 1 more player")
        offer = await offer_of(ann.joined, tmp_path / "bob")
        async with (
            join(offer.endpoint, offer.game, "Bob") as bob,
            join(offer.endpoint, offer.game, "Cy") as cy,
        ):
            await bob.link.submit(c.Say("evening all"))
            await ann.sees("Bob: evening all", "Cy", "not ready")
            await ann.press("x")
            await ann.click_text("Cy   ")
            await ann.sees("Remove Cy?")
            await ann.press("ctrl+y")
            await ann.until(lambda: cy.link.failure)
            assert cy.link.failure.code == "removed"
            await ann.press("left")
            await ann.sees("‹ Quick", "About half an hour")
            await ann.press("left", "down")
            await ann.until(lambda: ann.state.settings == Settings())
            titles = set()
            for _ in range(3):
                before = ann.state.board.name
                await ann.press("right", "enter")
                await ann.until(lambda before=before: ann.state.board.name != before)
                titles.add(ann.state.board.name)
            assert len(titles) == 3
            await ann.press("down", "right", "b")
            await ann.click_text("hard ")
            await ann.sees("hard bot", "mission")
            await ann.press("c", "enter")
            await ann.sees("Bob is not ready.")
            await ann.press("y")
            await bob.link.until(lambda: bob.link.state.stage is Stage.PLAYING)
            state = bob.link.state
            assert [seat.name for seat in state.seats] == ["Ann", "Bob", "Bot-Ada"]
            assert (state.settings.mode, state.seats[0].colour) == (Mode.MISSION, 2)


async def test_a_guest_is_asked_for_the_password_and_a_name_and_marks_ready(data, tmp_path):
    async with hosting(data, OPEN_TABLE, "sesame")[1] as host:
        guest = launcher_in(tmp_path / "bob")
        venue = Endpoint(guest.home, replace(host.link.address, password=""))
        async with running(guest, lambda app: app.flows.join(venue, None, None, None, "")) as bob:
            await bob.sees("needs a password")
            await bob.press(*"oops", "enter")
            await bob.sees("That password is wrong")
            await bob.press(*"sesame", "enter")
            await bob.sees("What should the others call you?")
            await bob.press(*"Bob", "enter")
            await bob.sees("when you are ready")
            await bob.press("enter")
            await host.link.until(lambda: host.link.state.seats[1].ready)
            await bob.press("q")
            await bob.sees("You give up your seat.")
            await bob.press("ctrl+y")
            await host.link.until(lambda: host.link.state.seats[1].is_open)
            await bob.app.flow_ended.wait()
        assert guest.unfinished() == []


async def test_a_seat_whose_host_is_gone_is_forgotten_only_on_request(data, tmp_path):
    async with hosting(tmp_path / "ann", OPEN_TABLE)[1] as host:
        Home(data).keep(Ticket("lost", "token", "Bob", b"", b"", host.link.address))
        async with running(launcher_in(data), lambda app: app.flows.menu()) as bob:
            for key in "kf":
                await bob.click_text("Resume (1 unfinished)")
                await bob.click_text("as Bob")
                await bob.sees("The game was not found")
                await bob.press(key)
            await bob.sees("no longer offer to resume")
            await bob.press("ctrl+y")
            await bob.until(lambda: not Home(data).tickets())


async def test_a_folder_that_cannot_be_written_is_named_and_leaving_says_where_the_game_is(tmp_path):
    (tmp_path / "a file").touch()
    async with playing(tmp_path / "a file" / "data", scene()) as ann:
        await ann.sees("PLACE")
        assert ["cannot be written" in told.message for told in ann.app._notifications] == [True]
        await ann.press("q")
        await ann.sees("The game is saved.", "--data")


async def test_the_host_sees_who_is_away_and_can_help_them(data, tmp_path):
    async with at_table(*hosting(data, scene(names=("Ann", "Bob", None)))) as ann:
        offer = await offer_of(ann.joined, tmp_path / "bob")
        async with join(offer.endpoint, offer.game, "Bob"):
            await ann.sees("PLACE")
        await ann.press("enter", "e", "e")
        await ann.sees("Bob is away.")
        await ann.press("o")
        await ann.click_text("Move Bob's seat")
        await ann.sees("--code ")
        await ann.press("enter", "o")
        await ann.click_text("Let a bot play for Bob")
        await ann.click_text("easy ")
        await ann.sees("PLACE", "R2", "Bob=")
        await ann.press("o")
        await ann.click_text("Pause the game")
        await ann.sees("The host has paused the game.")
        await ann.press("ctrl+c")
        await ann.sees("You are the host")


async def test_a_spectator_looks_back_and_returns_to_live(data, tmp_path):
    async with hosting(data, scene(hands=[(42, 43)]))[1] as host:
        offer = await offer_of(host, tmp_path / "sam")
        async with at_table(
            launcher_in(tmp_path / "sam"), attend(offer.endpoint, offer.game), (120, 36)
        ) as sam:
            await sam.sees("LIVE")
            await host.link.submit(c.Place(20, 1))
            await sam.sees("▲31")
            await sam.press("left")
            await host.link.submit(c.Place(20, 1))
            await sam.sees("EARLIER", "▲30")
            await sam.press("end")
            await sam.sees("LIVE", "▲32")
            await sam.types("t", "go on")
            await sam.sees("(watching): go on")
            assert "Wild" not in sam.screen


async def test_a_late_friend_is_answered_by_a_key_that_does_not_stop_a_campaign(data, tmp_path, monkeypatch):
    monkeypatch.setattr("warlog.client.presentation.turn.player.CAMPAIGN_PAUSE", 600)
    async with at_table(*hosting(data, scene())) as ann:
        offer = await offer_of(ann.joined, tmp_path / "zoe")

        async def come_late():
            async with join_late(offer.endpoint, offer.game, "Zoe", 1) as zoe:
                return zoe.link.state.name_of(zoe.link.seat)

        asking = asyncio.create_task(come_late())
        await ann.sees("Zoe has come late")
        await ann.press("enter", "p", "a", "a", "enter")
        await ann.sees("Any key stops it", "Ctrl+O give the seat")
        await ann.press("ctrl+o")
        await ann.until(asking.done)
        assert asking.result() == "Zoe"
        await ann.until(lambda: "Zoe has come late" not in ann.screen)
        assert "Any key stops it" in ann.screen
