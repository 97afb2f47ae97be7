"""The whole client, against servers that the test has taught to misbehave."""

import asyncio
import io
import json
from contextlib import asynccontextmanager
from http import HTTPStatus

import pytest
from attrs import evolve as replace
from websockets.asyncio.server import serve

from tests.protocol.frames import frame_of
from tests.rules.tables import Table
from tests.server.certificates import self_made
from tests.server.live import PATIENCE
from warlog.client.data.folder import Home
from warlog.client.data.receipts import stored_receipts
from warlog.client.joining.endpoint import Endpoint
from warlog.client.joining.game import attend, join
from warlog.client.net.address import Address
from warlog.client.net.link import Link, Unreachable
from warlog.client.net.requests import list_games
from warlog.client.net.session import Credentials
from warlog.log.audit import audit
from warlog.log.record import shown_to
from warlog.protocol import messages as m
from warlog.protocol.group import Role, Standing
from warlog.protocol.limits import PROTOCOL_VERSION
from warlog.protocol.summary import summarize
from warlog.protocol.wire import decode_hello, decode_request
from warlog.rules import commands as c
from warlog.rules.errors import Refusal, WarlogError
from warlog.rules.state import Stage


def ended(*talk):
    table = Table().start()
    for text in talk:
        table.do(0, c.Say(text))
    table.do(None, c.Abandon())
    return table


HONEST = ended("I will never attack you")
SUMMARY = summarize(HONEST.states[0], 0)


@asynccontextmanager
async def mock(games=(SUMMARY,), shown=HONEST, exported=HONEST, exporting=(), **options):
    """`exporting` gives, for each of the first exports, a function from its id to the answers."""
    exporting = iter(exporting)

    async def converse(connection):
        hello = decode_hello(await connection.recv())
        await connection.send(frame_of(m.Welcome(PROTOCOL_VERSION, "1", "mock")))
        if hello.role is Role.PERSON:
            await connection.send(frame_of(m.GroupStatus(Standing.MEMBER)))
        async for frame in connection:
            for message in answers(decode_request(frame)):
                await connection.send(frame_of(message))

    def answers(request):
        match request:
            case m.ListGames():
                return [m.Games(request.id, games)]
            case m.JoinGame():
                return [m.GameFound(request.id, games[0])]
            case m.SetAnswering():
                return [m.Done(request.id)]
            case m.Introduce(name=name):
                return [m.Introduced(request.id, 7, name)]
            case m.Follow(person=person):
                records = tuple(shown_to(0 if person else None, shown.records))
                return [
                    m.Following(request.id, 1 if person else None, person),
                    m.Records(records),
                    m.Status(0),
                ]
            case m.Export() if instead := next(exporting, None):
                return instead(request.id)
            case m.Export(start=start):
                return [m.Exported(request.id, tuple((s.body, s.hash) for s in exported.records[start:]))]

    async with (
        asyncio.timeout(PATIENCE),
        serve(converse, "127.0.0.1", 0, ssl=self_made(), **options) as server,
    ):
        yield Address("127.0.0.1", server.sockets[0].getsockname()[1])


async def test_games_that_no_true_server_would_list_are_left_out():
    lies = [{"game": game} for game in ("../../escape", "", "*", "C:\\x", "a" * 99)]
    lies += [{"updated": 2**62}, {"players": ("x" * 999,)}, {"open_seats": 99}, {"stage": Stage.OVER}]

    async with mock((*(replace(SUMMARY, **lie) for lie in lies), SUMMARY)) as address, Link(address) as link:
        assert await list_games(link) == [SUMMARY]


@pytest.mark.parametrize("command", ["games", "watch", "join"])
async def test_escapes_from_a_server_never_reach_the_terminal(cli, command):
    async with mock((replace(SUMMARY, players=("\x1b[2J\x1b]0;owned\a",)),)) as address:
        status, out, err = await asyncio.to_thread(cli, command, address)

    assert (status, out) == (1, "")
    assert "not warlog" in err
    assert "\x1b" not in err


async def test_a_redirect_is_not_followed():
    visits = []

    def redirect(connection, request):
        visits.append(request.path)
        response = connection.respond(HTTPStatus.FOUND, "")
        response.headers["Location"] = "/elsewhere"
        return response

    async with mock(process_request=redirect) as address:
        with pytest.raises(Unreachable, match="not as a warlog server"):
            await Link(address).__aenter__()

    assert visits == ["/"]


async def verdict_of(data, **behaviour):
    async with mock(**behaviour) as address, attend(Endpoint(Home(data), address), SUMMARY) as joined:
        return await joined.verdict


async def test_a_consistently_rewritten_chain_is_caught_by_the_receipts(data, cli):
    rewritten = ended("I promise nothing")
    assert audit(rewritten.log).ok

    verdict = await verdict_of(data, exported=rewritten)

    assert verdict.audit.first_bad_seq == 5
    status, out, _ = cli("audit", verdict.saved, "--json")
    assert (status, json.loads(out)["first_bad_seq"]) == (1, 5)


async def test_receipts_outlive_the_run_and_a_forgery_never_replaces_a_true_copy(data):
    first = await verdict_of(data)
    true_copy, rewritten = first.saved.read_bytes(), ended("I promise nothing")

    second = await verdict_of(data, shown=rewritten, exported=rewritten)

    assert (first.audit.ok, second.audit.ok) == (True, False)
    assert first.saved.read_bytes() == true_copy


async def test_receipts_cut_short_by_a_crash_count_as_far_as_they_go(data):
    await verdict_of(data)
    (path,) = (data / "receipts").iterdir()
    path.write_bytes(path.read_bytes()[:-5])

    (receipts,) = stored_receipts(Home(data), "game")

    assert list(receipts.shown) == list(shown_to(None, HONEST.records[:-1]))


async def test_a_server_that_leaves_our_nonce_out_is_caught(data):
    async with mock() as address, join(Endpoint(Home(data), address), SUMMARY, "Ann") as joined:
        assert "nonce" in (await joined.verdict).audit.verdict


async def test_a_server_that_swaps_its_commitment_is_caught(data):
    promised = replace(SUMMARY, commitment=bytes(32))

    async with mock() as address, attend(Endpoint(Home(data), address), promised) as joined:
        assert "another secret" in (await joined.verdict).audit.verdict


def page_of(records):
    return lambda id_: [m.Exported(id_, tuple((sealed.body, sealed.hash) for sealed in records))]


def busy(id_):
    return [m.Refused(id_, "too_many_waiting", "Too many requests are waiting.")]


def too_slow(_):
    return [m.Goodbye("too_slow", "This connection asked for more than it read.", retry=True)]


NOTHING = page_of([])


@pytest.fixture
def no_pauses(monkeypatch):
    monkeypatch.setattr("warlog.client.net.requests.RETRY_PAUSES", (0,) * 4)


@pytest.mark.parametrize(
    "first", [[NOTHING] * 4, [busy] * 4, [too_slow] * 3, [page_of(HONEST.records[:2]), busy, NOTHING]]
)
async def test_a_log_that_does_not_come_at_once_is_asked_for_again(data, no_pauses, first):
    assert (await verdict_of(data, exporting=first)).audit.ok


@pytest.mark.parametrize("command", ["export", "watch", "watch --json", "bot"])
@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ([NOTHING] * 9, "sent nothing"),
        ([page_of(HONEST.records[:2]), *[NOTHING] * 9], "only 2 records"),
        ([busy] * 9, "Too many requests"),
        ([too_slow] * 9, "asked for more than it read"),
    ],
    ids=["nothing", "a part", "busy", "too_slow"],
)
async def test_a_log_that_never_comes_is_a_failure_with_its_cause(
    cli, data, no_pauses, monkeypatch, command, answers, cause
):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    async with mock(exporting=answers) as address:
        arguments = {"export": ["export", "game", address, "-o", data.parent / "game.warlog"]}
        arguments["bot"] = ["bot", "easy", address]
        status, out, err = await asyncio.to_thread(cli, *arguments.get(command, [*command.split(), address]))

    assert status == 1
    assert cause in out + err
    assert list(data.parent.rglob("*.warlog")) == []


async def test_a_follower_that_is_always_too_slow_for_the_next_record_gives_up():
    async def converse(connection):
        await connection.recv()
        for message in (m.Welcome(PROTOCOL_VERSION, "1", "mock"), *too_slow("")):
            await connection.send(frame_of(message))

    async with asyncio.timeout(PATIENCE), serve(converse, "127.0.0.1", 0, ssl=self_made()) as server:
        address = Address("127.0.0.1", server.sockets[0].getsockname()[1])
        with pytest.raises(Unreachable, match=r"cannot send this game.*asked for more than it read"):
            await Link(address, Credentials("game"), patience=float("inf")).__aenter__()


async def test_an_answer_that_does_not_fit_is_refused():
    async with mock() as address, Link(address) as link:
        with pytest.raises(Refusal, match="does not fit"):
            await link.ask(m.ListGames, m.Code)


async def test_a_fault_in_a_listener_wakes_those_who_wait():
    async with mock() as address, Link(address) as link:
        link.listeners.append(lambda: 1 / 0)
        await list_games(link)

        with pytest.raises(WarlogError, match="ZeroDivisionError"):
            await list_games(link)
