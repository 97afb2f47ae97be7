"""The full screen's way from an address to a seat: the door, "Are you Ann?", and a table that is full."""

import asyncio

import pytest

from tests.client.scenes import BOARD
from tests.client.tui.driver import at_table, launcher_in, running
from tests.client.tui.test_game_night import OPEN_TABLE, offer_of
from tests.server.live import eventually, live_server
from warlog.client.data.folder import Home
from warlog.client.joining.dialogue import SILENT
from warlog.client.joining.door import ask_to_come_in
from warlog.client.joining.endpoint import Endpoint
from warlog.client.joining.game import join
from warlog.client.net.discovery import Found
from warlog.client.net.link import Link
from warlog.protocol import messages as m
from warlog.protocol.group import Asking
from warlog.rules import commands as c
from warlog.rules.errors import Refusal


def behind_a_door(data):
    """With a further name, the server takes its own machine for a proxy, and so for a stranger."""
    return launcher_in(data, allow_host=["games.example"]).start(OPEN_TABLE, ["Ann"], hosted=True)


def joining(folder, address, name=None, game=None):
    launcher = launcher_in(folder)
    endpoint = address and Endpoint(launcher.home, address)
    return running(launcher, lambda app: app.flows.join(endpoint, game, name, None, ""))


async def asked(link):
    await eventually(lambda: link.session.group.requests)
    return link.session.group.requests[0].words


async def agree(link):
    words = await asked(link)
    asking = link.session.group.requests[0].asking
    await link.ask(lambda id_: m.AnswerRequest(id_, words, asking, True), m.Done)


@pytest.mark.parametrize("searches", [False, True])
async def test_a_new_laptop_gives_a_name_shows_two_words_and_is_seated(data, tmp_path, monkeypatch, searches):
    async with behind_a_door(data) as host:
        with pytest.raises(Refusal) as refused:
            await Link(host.link.address).__aenter__()

        async def search(**_):
            yield Found("den", host.link.address, obstacle=refused.value)
            await asyncio.sleep(0.5)
            shown.append(bob.screen)

        shown = []

        monkeypatch.setattr("warlog.client.joining.lan.search", search)
        async with joining(tmp_path / "bob", None if searches else host.link.address) as bob:
            await bob.sees("What should the others call you?")
            await bob.press(*"Bob", "enter")
            await bob.sees("to let Bob in", await asked(host.link))
            await agree(host.link)
            await bob.sees("Bob (you)")
        assert len(shown) == searches and "ask to be let in" not in "".join(shown), "it invites a stray Enter"


async def test_a_refused_name_is_not_kept_and_another_can_be_given(data, tmp_path):
    async with behind_a_door(data) as host, joining(tmp_path / "bob", host.link.address) as bob:
        await bob.sees("What should the others call you?")
        await bob.press(*"Ann", "enter")
        words = await asked(host.link)
        await host.link.ask(lambda id_: m.AnswerRequest(id_, words, Asking.TO_COME_IN, False), m.Done)
        await bob.sees("You asked as Ann.")
        assert not Home(tmp_path / "bob").knows_name
        await bob.press("n")
        await bob.sees("What should the others call you?")
        await bob.press(*"Bob", "enter")
        await bob.sees("to let Bob in")
        await agree(host.link)
        await bob.sees("Bob (you)")


async def test_a_script_with_no_name_does_not_ask_as_the_member_who_has_its_login(
    data, tmp_path, monkeypatch
):
    monkeypatch.setattr("getpass.getuser", lambda: "ann")
    async with behind_a_door(data) as host:
        script = Endpoint(Home(tmp_path / "script"), host.link.address)
        entered = asyncio.ensure_future(ask_to_come_in(script, None, SILENT))
        await asked(host.link)
        assert host.link.session.group.requests[0].asking is Asking.TO_COME_IN
        await agree(host.link)
        await entered


async def test_giving_up_at_the_door_withdraws_the_request(data, tmp_path):
    async with behind_a_door(data) as host, joining(tmp_path / "bob", host.link.address, "Bob") as bob:
        await bob.sees(await asked(host.link), "give up")

        await bob.press("escape")

        await eventually(lambda: bob.app.flow_ended.is_set() and not host.link.session.group.requests)
        assert bob.app.failure is None


async def test_those_who_are_away_are_offered_before_any_bot(tmp_path):
    async with live_server(tmp_path) as live:
        game = await live.new_game(2, 1, board=BOARD, bot_delay_ms=60_000)
        ann = await live.join(game, "Ann", machine="host")
        async with join(live.venue("phone"), game, "Jürgen"):
            pass

        async with joining(tmp_path / "laptop", live.address) as back:
            await back.sees("1  I am Jürgen", "2  Ask for Bot-")
            await back.press("1")
            await back.sees("a friend to agree", await asked(ann.link))
            await agree(ann.link)
            await eventually(lambda: 1 in ann.link.session.status.connected)

        assert [seat.name for seat in ann.link.state.seats[:2]] == ["Ann", "Jürgen"]
        assert live.venue("laptop").home.name == "Jürgen"


async def test_a_late_friend_can_ask_for_a_seat_in_a_game_whose_host_is_away_and_withdraw(tmp_path):
    async with live_server(tmp_path) as live:
        games = [await live.new_game(1, 1, board=BOARD, bot_delay_ms=60_000) for _ in range(2)]
        await live.join(games[0], "Ann", machine="host")
        bob = await live.join(games[1], "Bob")

        async with joining(tmp_path / "zoe", live.address, "Zoe") as zoe:
            await zoe.sees("Choose another game")
            await zoe.press("g")
            await zoe.until(lambda: "Choose another game" in zoe.screen and zoe.app.screen.is_ready)
            await zoe.press("1")
            await zoe.sees("Waiting for the host's answer")

            await eventually(lambda: bob.link.state.seat_requests)
            assert bob.link.state.seat_requests[0].name == "Zoe"

            await zoe.until(lambda: zoe.app.screen.is_ready)
            await zoe.press("escape")
            await eventually(lambda: not bob.link.state.seat_requests)


async def test_a_host_whose_seat_is_opened_elsewhere_goes_on_serving(data):
    launcher = launcher_in(data)
    async with at_table(launcher, launcher.start(OPEN_TABLE, ["Ann"], hosted=True)) as ann:
        await ann.sees("Ann (you)")
        same_device = Endpoint(launcher.home, ann.joined.link.address)

        async with join(same_device, (await offer_of(ann.joined, data)).game, "Ann") as window:
            await ann.until(lambda: any("goes on serving" in each.message for each in ann.app._notifications))
            await window.link.submit(c.Say("from the phone"))
            await ann.sees("from the phone")
