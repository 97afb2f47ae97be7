"""Taking, keeping and losing seats at a real server."""

import asyncio
import errno
import socket
import threading
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest
from attrs import evolve as replace

from tests.rules.tables import RING
from tests.server.live import PATIENCE, eventually, live_server
from warlog.bots.simple import EasyBot
from warlog.client.data.device import saved_password
from warlog.client.data.folder import Home
from warlog.client.joining.endpoint import Endpoint
from warlog.client.joining.finding import offers_at
from warlog.client.joining.forking import fork_for_people, retry_plan
from warlog.client.joining.game import attend, join, join_by_code
from warlog.client.joining.network_bot import play_seat
from warlog.client.joining.resuming import rejoin
from warlog.client.joining.seating import new_ticket, seating_at
from warlog.client.net.address import Address
from warlog.client.net.discovery import Found, _first_answer
from warlog.client.net.link import Link, Unreachable
from warlog.client.net.people import claim_name, introduce
from warlog.local.launcher import LocalLauncher
from warlog.local.options import ServerOptions
from warlog.log.replay_file import read_replay
from warlog.protocol import limits, messages as m
from warlog.protocol.group import Role
from warlog.protocol.plan import Plan
from warlog.rules import commands as c
from warlog.rules.errors import InputError, Refusal, WarlogError
from warlog.rules.lobby import plan_seats
from warlog.rules.settings import BotLevel, Settings
from warlog.rules.state import Stage

REPLAY = Path(__file__).parents[3] / "replays" / "classic.warlog"


async def test_a_returning_player_gets_their_own_seat_whatever_name_they_give(tmp_path):
    async with live_server(tmp_path) as live:
        game = await live.new_game()
        await live.join(game, "Ann")
        async with join(live.venue("Bob"), game, "Bob"):
            pass
        (offer,) = await offers_at(live.venue("Bob"), None, watching=False)

        assert (await live.join(offer.game, "Ann", machine="Bob")).link.seat == 1
        with pytest.raises(Refusal, match="every seat is taken"):
            await live.join(offer.game, "Zed", machine="stranger")
        assert live.venue("stranger").home.tickets() == []


async def test_two_people_at_one_computer_get_two_seats_and_a_second_window_takes_over(tmp_path):
    async with live_server(tmp_path) as live:
        game = await live.new_game(3)
        ann, bob = [await live.join(game, name, machine="shared") for name in ("Ann", "Bob")]

        again = await live.join(game, "ann", machine="shared")

        assert [joined.link.seat for joined in (ann, bob, again)] == [0, 1, 0]
        assert "another window" in str(await ann.verdict)


async def test_a_third_person_at_a_shared_computer_throws_nobody_out(tmp_path):
    async with live_server(tmp_path) as live:
        game = await live.new_game()
        seated = [await live.join(game, name, machine="shared") for name in ("Ann", "Bob")]
        (offer,) = await offers_at(live.venue("shared"), None, watching=False)

        with pytest.raises(Refusal, match="every seat is taken"):
            await live.join(offer.game, "Carl", machine="shared")

        assert live.venue("shared").home.name == "Bob"
        for joined in seated:
            await joined.link.submit(c.Say("still here"))


@pytest.mark.parametrize("is_there", [True, False])
async def test_another_name_gets_no_seat_that_may_be_someone_else_s(tmp_path, is_there):
    async with live_server(tmp_path) as live, AsyncExitStack() as ann:
        game = await live.new_game()
        await ann.enter_async_context(join(live.venue("shared"), game, "Ann"))
        async with join(live.venue("Bob" if is_there else "shared"), game, "Bob"):
            pass
        if not is_there:
            await ann.aclose()

        with pytest.raises(Refusal, match="every seat is taken"):
            await live.join(replace(game, open_seats=0), "Carl", machine="shared")


@pytest.mark.parametrize("way", ["join", "resume"])
@pytest.mark.parametrize(
    ("present", "remembered", "seat"),
    [("", "Bob", 1), ("", "Ann", 0), ("Ann Bob", "Bob", 1), ("Bob", "Bob", 0), ("", "Carl", None)],
)
async def test_without_a_name_an_idle_seat_comes_first_and_then_the_remembered_name(
    tmp_path, way, present, remembered, seat
):
    async with live_server(tmp_path) as live:
        game, venue = await live.new_game(), live.venue("shared")
        for name in ("Ann", "Bob"):
            async with join(venue, game, name):
                pass
        for name in present.split():
            await live.join(game, name, machine="shared")
        venue.home.remember_name(remembered)
        back = (
            join(venue, replace(game, open_seats=0), None) if way == "join" else rejoin(venue.home, game.game)
        )

        if seat is None:
            with pytest.raises(InputError, match="seats of Ann and Bob"):
                await live.enter(back)
        else:
            assert (await live.enter(back)).link.seat == seat


async def test_a_code_works_again_for_a_client_that_died_before_the_answer(tmp_path, monkeypatch):
    async with live_server(tmp_path) as live:
        game = await live.new_game()
        _, bob = await live.join(game, "Ann", machine="host"), await live.join(game, "Bob")
        code = (await bob.link.ask(lambda id_: m.IssueCode(id_, 1), m.Code)).code
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
            patch.setattr("warlog.client.joining.seating.game_in", lambda _: 1 / 0)
            await live.enter(join_by_code(live.venue("laptop"), code))

        moved = await live.enter(join_by_code(live.venue("laptop"), code.lower()))

        assert moved.link.seat == 1
        assert [ticket.name for ticket in live.venue("laptop").home.tickets()] == ["Bob"]
        assert list((tmp_path / "laptop" / "tickets").glob("*.code")) == []


async def test_a_seat_remembers_its_server_and_the_password(tmp_path):
    async with live_server(tmp_path, "sesame") as live:
        game, home = await live.new_game(), live.venue("Ann").home
        async with join(live.venue("Ann"), game, "Ann"):
            pass

        assert (await live.enter(rejoin(home, game.game))).link.seat == 0
        assert saved_password(home, live.address.fingerprint) == "sesame"
        assert saved_password(home, "0" * 64) == saved_password(home, "") == ""


@pytest.mark.parametrize(
    "command", [["games"], ["join"], ["watch"], ["export", "abc", "--json"], ["bot", "easy"]]
)
async def test_every_command_explains_a_missing_password(tmp_path, cli, command):
    async with live_server(tmp_path, "sesame") as live:
        status, _, error = await asyncio.to_thread(cli, *command[:2], live.address, *command[2:])

    assert status == 1
    assert (
        error == "warlog: This server needs a password. Ask the host for it, and give it with --password.\n"
    )


async def test_a_wrong_password_is_not_tried_again(tmp_path):
    async with live_server(tmp_path, "sesame") as live:
        with pytest.raises(Refusal, match="password is wrong"):
            await live.enter(Link(replace(live.address, password="guess"), patience=PATIENCE))


async def test_a_server_that_is_not_there_is_explained():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))

        with pytest.raises(Unreachable, match=r"No server answers at 127.0.0.1:\d+.*firewall"):
            await Link(Address(*closed.getsockname())).__aenter__()


@pytest.mark.parametrize(("platform", "cause"), [("darwin", "Local Network"), ("linux", "firewall")])
async def test_a_mac_that_may_not_use_the_network_does_not_blame_the_host(monkeypatch, platform, cause):
    def dial():
        raise OSError(errno.EHOSTUNREACH, "No route to host")

    monkeypatch.setattr("warlog.client.net.diagnosis.sys", SimpleNamespace(platform=platform))
    with pytest.raises(Unreachable, match=cause):
        await Link(Address("127.0.0.1", 1), dial=dial).__aenter__()


async def test_a_proxy_in_the_environment_is_not_used(tmp_path, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for name in ("ws_proxy", "http_proxy", "https_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{closed.getsockname()[1]}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)

        async with live_server(tmp_path) as live:
            assert (await live.new_game()).open_seats == 2


async def test_a_seat_that_came_by_a_code_passes_its_audit_and_claims_no_nonce(tmp_path):
    async with live_server(tmp_path) as live:
        game = await live.new_game()
        _, bob = await live.join(game, "Ann", machine="host"), await live.join(game, "Bob")
        code = (await bob.link.ask(lambda id_: m.IssueCode(id_, 1), m.Code)).code

        moved = await live.enter(join_by_code(live.venue("laptop"), code))
        await moved.link.submit(c.Resign())

        assert (await bob.verdict).code in ("replaced", "seat_moved")
        assert (verdict := (await moved.verdict).audit).ok
        assert "your nonce is in the dice" not in verdict.levels[-1].sentence


@pytest.mark.parametrize("people", [2, 3])  # the quicker one starts the game, or does not
async def test_of_two_devices_that_sit_down_at_once_only_the_quicker_claims_a_nonce(tmp_path, people):
    async with live_server(tmp_path) as live:
        game, laptop, desktop = await live.new_game(people), live.venue("laptop"), live.venue("desktop")
        async with laptop.link(role=Role.PERSON) as link:
            ann = (await introduce(link, "Ann")).person
        await eventually(lambda: not live.service.hub.members.connected_people())
        async with desktop.link(role=Role.PERSON) as link:
            await claim_name(link, "Ann", print)
        bob = await live.join(game, "Bob", machine="host")

        with ExitStack() as held:
            async with seating_at(laptop, game, held) as quick, seating_at(desktop, game, held) as slow:
                unaware = SimpleNamespace(
                    session=SimpleNamespace(group=slow.link.session.group), ask=slow.link.ask
                )
                first = await quick.present(new_ticket(quick.endpoint, game, "Ann", ann))
                second = await replace(slow, link=unaware).present(
                    new_ticket(slow.endpoint, game, "Ann", ann)
                )
        if people == 3:
            await live.join(game, "Cy")
        await bob.started()
        await bob.link.submit(c.Abandon())

        for venue, ticket, due in (
            (laptop, first, "your nonce is in"),
            (desktop, second, "no nonce from here"),
        ):
            async with attend(venue, game, [ticket]) as joined:
                audit = (await joined.verdict).audit
            assert audit.ok and due in audit.levels[-1].sentence, audit.verdict


async def test_a_rematch_seats_the_same_people_and_a_spectator_can_follow(tmp_path):
    async with live_server(tmp_path) as live:
        game = await live.new_game(max_rounds=2)
        players = [await live.join(game, "Ann", machine="host"), await live.join(game, "Bob")]
        sam = await live.watch(game)
        await asyncio.gather(*(play_seat(each.link, EasyBot()) for each in players))
        assert all([(await each.verdict).audit.ok for each in (*players, sam)])
        assert live.venue("Bob").home.tickets() == []

        again = [await live.enter(await each.rematch()) for each in (*players, sam)]

        await again[2].link.until(lambda: again[2].link.state.stage is Stage.PLAYING)
        assert {each.game for each in again} == {again[0].game} != {game.game}
        assert [(each.link.seat, each.link.is_host) for each in again] == [
            (0, True),
            (1, False),
            (None, False),
        ]


@pytest.mark.parametrize(
    ("choose", "cause"),
    [
        (lambda view: 1 / 0, "ZeroDivisionError.*test_joining.py"),
        (lambda view: "attack", "not a move"),
        (lambda view: c.Undo(), "undo"),
        (lambda view: c.Place(0, 1.0), "whole numbers"),
    ],
)
async def test_a_faulty_network_bot_stops_with_the_cause_and_keeps_its_seat(tmp_path, choose, cause):
    bot = EasyBot()
    bot.choose = choose
    async with live_server(tmp_path) as live:
        joined = await live.join(await live.new_game(1, bots=1, setup="deal"), "Ann")

        with pytest.raises(WarlogError, match=cause):
            await play_seat(joined.link, bot)

        assert len(live.venue("Ann").home.tickets()) == 1


async def test_a_network_bot_that_hangs_still_leaves_when_the_game_ends(tmp_path):
    bot, thinking, released = EasyBot(), threading.Event(), threading.Event()
    bot.choose = lambda view: (thinking.set(), released.wait())
    async with live_server(tmp_path) as live:
        joined = await live.join(await live.new_game(1, bots=1, setup="deal"), "Ann")
        playing = asyncio.create_task(play_seat(joined.link, bot))
        await asyncio.to_thread(thinking.wait, PATIENCE)

        await joined.link.submit(c.Resign())

        await asyncio.wait_for(playing, PATIENCE)
        assert not released.is_set() and joined.link.is_over
    released.set()


async def test_a_host_whose_folder_cannot_be_made_keeps_their_powers_into_the_rematch(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (tmp_path / "a file").touch()
    launcher = LocalLauncher(Home(tmp_path / "a file" / "data"))
    plan = Plan(RING, Settings(), plan_seats(1, [BotLevel.EASY]), seed=1)
    warnings = []

    async with asyncio.timeout(PATIENCE), launcher.start(plan, ["Ann"], hosted=False) as ann:
        ann.on_warning(warnings.append)
        await ann.link.submit(c.Abandon())
        verdict = await ann.verdict
        async with await ann.rematch() as again:
            assert again.link.is_host and again.resume_command

    assert [level.status for level in verdict.audit.levels] == ["passed"] * 5
    assert len(warnings) == 1 and "cannot be written" in warnings[0]
    assert f"This game is kept in {next(tmp_path.glob('warlog-*'))}" in warnings[0]


async def test_resuming_searches_for_a_game_that_has_moved(tmp_path, monkeypatch):
    async with live_server(tmp_path / "new") as live, live_server(tmp_path / "old") as stranger:
        game, home = await live.new_game(), live.venue("Ann").home
        async with join(live.venue("Ann"), game, "Ann"):
            home.keep(replace(home.tickets()[0], address=replace(live.address, port=stranger.address.port)))

        async def search():
            yield Found("old", stranger.address, (game,))
            yield Found("new", live.address, (game,))

        monkeypatch.setattr("warlog.client.joining.endpoint.search", search)
        monkeypatch.setattr("warlog.client.joining.endpoint.is_this_machine", lambda _: False)

        assert (await live.enter(rejoin(home, game.game))).link.seat == 0
        assert home.tickets()[0].address == live.address


async def test_an_announced_address_that_leads_to_another_server_is_passed_over(tmp_path):
    async with live_server(tmp_path / "one") as announced, live_server(tmp_path / "two") as other:
        misleading = replace(other.address, fingerprint=announced.address.fingerprint)

        assert (await _first_answer("den", [misleading])).obstacle
        found = await _first_answer("den", [misleading, announced.address])
        assert (found.address, found.obstacle) == (announced.address, None)


async def test_a_network_bot_outlasts_a_passing_refusal(tmp_path, monkeypatch):
    async with live_server(tmp_path) as live:
        link = (await live.join(await live.new_game(1, bots=1, setup="deal", max_rounds=1), "Ann")).link
        bot, asked = EasyBot(), []

        def choose(view):
            asked.append(view.phase)
            monkeypatch.setattr(limits, "MAX_WAITING_PER_GAME", len(asked) - 1)
            return EasyBot.choose(bot, view)

        bot.choose = choose
        await play_seat(link, bot)

        assert link.is_over
        assert asked[0] == asked[1]


async def test_without_a_game_s_id_the_sensible_one_is_chosen(tmp_path):
    async with live_server(tmp_path) as live:
        started, waiting = await live.new_game(1, bots=1, setup="deal"), await live.new_game()
        await live.join(started, "Ann")

        async def offered(machine, watching):
            return {
                offer.game.game for offer in await offers_at(live.venue(machine), None, watching=watching)
            }

        assert await offered("Ann", watching=False) == {started.game}
        assert await offered("Bob", watching=False) == {waiting.game}
        assert await offered("Bob", watching=True) == {started.game, waiting.game}


@pytest.mark.parametrize("name", [None, "Ann"])
async def test_scripts_that_all_give_one_name_at_once_get_a_seat_each(tmp_path, name):
    async with live_server(tmp_path) as live:
        game = await live.new_game(6)

        joined = await asyncio.gather(*(live.join(game, name, machine=f"script {n}") for n in range(6)))

        assert sorted(each.link.seat for each in joined) == list(range(6))


async def test_a_stale_ticket_does_not_spoil_the_audit_of_a_seat_that_was_taken_again_elsewhere(tmp_path):
    async with live_server(tmp_path) as live:
        game = await live.new_game(3)
        host = await live.join(game, "Bob", machine="host")
        async with join(live.venue("laptop"), game, "Ann") as laptop:
            code = (await laptop.link.ask(lambda id_: m.IssueCode(id_, 1), m.Code)).code
        async with join_by_code(live.venue("phone"), code) as phone:
            await phone.link.submit(c.Leave())
        async with join(live.venue("phone"), game, "Ann"):
            await live.join(game, "Cy")

        again = await live.join(game, "Ann", machine="laptop")
        await host.link.submit(c.Abandon())

        assert again.link.seat == 1 and (await again.verdict).audit.ok


async def test_a_hosted_fork_makes_nobody_of_its_names_and_its_rematch_seats_the_real_people(tmp_path):
    log = read_replay(REPLAY)
    plan, names = fork_for_people(log, 100, ["1", "2"], BotLevel.EASY)
    homes = Home(tmp_path / "ann"), Home(tmp_path / "zoe")
    for home, name in zip(homes, ("Ann", "Zoe"), strict=True):
        home.remember_name(name)
    launcher = LocalLauncher(homes[0], ServerOptions(bind="127.0.0.1", port=0))

    async with asyncio.timeout(PATIENCE), AsyncExitStack() as stack:
        ann = await stack.enter_async_context(launcher.start(plan, names[:1], hosted=True))
        (offer,) = await offers_at(Endpoint(homes[1], ann.link.address), None, watching=False)
        zoe = await stack.enter_async_context(join(offer.endpoint, offer.game, names[1]))
        assert [each.link.state.name_of(each.link.seat) for each in (ann, zoe)] == names
        await ann.link.submit(c.Abandon())
        await zoe.verdict
        again = [await stack.enter_async_context(await each.rematch()) for each in (ann, zoe)]

        assert [[one.name for one in each.link.session.group.people] for each in again] == [["Ann"], ["Zoe"]]
    assert retry_plan(log, 100)[0].is_private and not plan.is_private
