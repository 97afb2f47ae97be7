"""The pages on the protocol and the server say all that the code does."""

import ast
import asyncio
import re
from pathlib import Path
from typing import get_args

import pytest

from tests.server.live import live_server
from warlog.log.fields import fields_of
from warlog.log.record import RedactedRecord
from warlog.log.sizes import MAX_NESTING
from warlog.maps import classic
from warlog.maps.added import MAX_ADDED_MAPS
from warlog.protocol import limits, messages as m
from warlog.protocol.maps import ListedMap
from warlog.protocol.summary import Summary
from warlog.rules.board import Board, Card, Continent, Mission, Territory
from warlog.rules.combat import Roll
from warlog.rules.events import Event
from warlog.rules.lobby import MAX_NAME
from warlog.rules.settings import FLAGS, Settings
from warlog.rules.state import Conquest, Outcome, Parent, Position, Seat, TryResult
from warlog.rules.table_commands import MAX_CHAT
from warlog.server.game.games import MATCHED_GAMES

ROOT = Path(__file__).parents[2]
PROTOCOL, SERVER, LOG_FORMAT = (
    (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    for page in ("protocol", "server", "log-format")
)
PARTS = (
    Board,
    Continent,
    Territory,
    Card,
    Mission,
    Seat,
    Roll,
    Conquest,
    Outcome,
    Parent,
    TryResult,
    Position,
)


def is_documented(kind, page):
    name = getattr(kind, "tag", kind.__name__.lower().replace("redactedrecord", "shown"))
    fields = {field.name for field in fields_of(kind)} - {"id"}
    rows = re.findall(rf"^\| `{name}` \|(.*)$", page, re.MULTILINE)
    return any(fields <= set(re.findall(r"`(\w+)`", row)) for row in rows)


@pytest.mark.parametrize(
    ("kinds", "page"),
    [
        (
            [
                m.Hello,
                Summary,
                ListedMap,
                RedactedRecord,
                *get_args(m.Request | m.ServerMessage | m.WireCommand),
            ],
            PROTOCOL,
        ),
        (get_args(Event), LOG_FORMAT),
    ],
    ids=["messages and commands", "events"],
)
def test_every_tag_has_a_row_with_all_its_fields(kinds, page):
    assert [kind.__name__ for kind in kinds if not is_documented(kind, page)] == []


@pytest.mark.parametrize("kind", [*get_args(Event), RedactedRecord, *PARTS], ids=lambda kind: kind.__name__)
def test_fields_are_listed_in_the_order_of_the_compact_form(kind):
    name = (
        "`shown`"
        if kind is RedactedRecord
        else f"`{kind.tag}`"
        if hasattr(kind, "tag")
        else kind.__name__.lower().replace("tryresult", "try result")
    )
    (cell,) = re.findall(rf"^\| {name} \|([^|]*)\|", PROTOCOL if kind is RedactedRecord else LOG_FORMAT, re.M)

    listed = re.findall(r"`(\w+)`", re.sub(r"\(.*?\)", "", cell))
    assert listed == [field.name for field in fields_of(kind)]


def test_each_option_has_its_line_in_the_order_of_the_compact_form():
    rules = (ROOT / "docs" / "rules.md").read_text(encoding="utf-8")
    lines = re.findall(r"^\| `--([\w-]+)` \| `(\w+)` \| `?(\w+)", rules, re.MULTILINE)

    defaults = {f.name: "nil" if f.default is None else str(f.default).lower() for f in fields_of(Settings)}
    assert lines == [(flag, name, defaults[name]) for flag, name in FLAGS.items()]


def test_the_pages_state_the_sizes_of_messages():
    stated = [
        f"at most {limits.MAX_REQUEST_BYTES >> 20} MiB",
        f"messages of {limits.MAX_REPLY_BYTES >> 20} MiB",
        f"over {limits.PART_BYTES >> 10} KiB",
        f"{limits.PAGE_BYTES >> 10} KiB",
        f"the first {MATCHED_GAMES} ",
        f"over {MAX_NAME} characters",
    ]

    assert [text for text in stated if text not in PROTOCOL] == []


def codes_in(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Call):
            called = ast.unparse(node.func).rpartition(".")[2]
            if (place := {"Refusal": 0, "close": 0, "Goodbye": 0, "Refused": 1}.get(called)) is not None:
                yield from (
                    arg.value for arg in node.args[place : place + 1] if isinstance(arg, ast.Constant)
                )


def test_the_refusal_codes_are_those_that_a_server_can_send():
    sources = [*ROOT.glob("server/warlog/server/**/*.py"), *ROOT.glob("shared/warlog/rules/*.py")]
    section = PROTOCOL.partition("## Refusals")[2]
    first_cells = "".join(re.findall(r"^\|([^|]*)\|", section, re.MULTILINE))

    assert set(re.findall(r"`(\w+)`", first_cells)) == {code for path in sources for code in codes_in(path)}


def test_the_limits_are_stated_as_they_are():
    stated = [
        f"{limits.MAX_REQUEST_BYTES >> 20} MiB, {limits.MAX_REQUEST_VALUES:,} values and {MAX_NESTING} deep",
        f"{limits.MAX_HELLO_BYTES >> 10} KiB for the hello",
        f"{limits.CONTROL_FRAMES_PER_SECOND} a second, in bursts of {limits.CONTROL_FRAME_BURST}",
        f"a second | {limits.MESSAGES_PER_SECOND:,}, in bursts of {limits.MESSAGE_BURST:,}",
        f"Each {limits.BYTES_PER_MESSAGE} bytes",
        f"| {limits.TALK_PER_SECOND} a second",
        f"in bursts of {limits.TALK_BURST} |",
        f"{limits.MAX_WAITING_COMMANDS} on a connection, {limits.MAX_WAITING_PER_GAME} in a game",
        f"Connections | {limits.MAX_CONNECTIONS:,}, and {limits.MAX_CONNECTIONS_PER_ADDRESS} from",
        f"| {limits.HELLO_SECONDS:.0f} seconds to say hello",
        f"{limits.SILENCE_SECONDS:.0f} seconds, or {limits.MAX_UNSENT_BYTES >> 20} MiB",
        f"Open games | {limits.MAX_OPEN_GAMES},",
        f"after {limits.LOBBY_DAYS} days",
        f"| {limits.MAX_ENTRY_REQUESTS} waiting, for {limits.ENTRY_REQUEST_SECONDS / 60:.0f} minutes",
        f"one address: {limits.ENTRY_REQUESTS_PER_ADDRESS} waiting",
        f"{limits.ENTRY_REQUESTS_PER_MINUTE} a minute in bursts of {limits.ENTRY_REQUEST_BURST}",
        f"{limits.NEW_DEVICES_PER_HOUR} an hour from one address",
        f"Guests stop at {limits.MAX_GUEST_DEVICES:,}",
        f"device | {limits.MAX_PEOPLE_PER_DEVICE} |",
        f"{limits.OPEN_GAMES_PER_DEVICE} open, and {limits.NEW_GAMES_PER_HOUR} an hour",
        f"talk | {limits.MAX_COPY_BYTES >> 20} MiB",
        f"Added maps | {MAX_ADDED_MAPS} |",
        f"a lobby | {limits.MAP_BYTES_PER_LOG >> 20} MiB",
        f"line | {MAX_NAME} characters; {MAX_CHAT} |",
        f"moves | {limits.MAX_REPEATABLE_MOVES:,} in a turn",
        f"{limits.CROWDED_RECORDS:,} records or {limits.CROWDED_BYTES >> 20} MiB",
        f"Abandoned at {limits.MAX_RECORDS:,} or {limits.MAX_LOG_BYTES >> 20} MiB",
    ]

    assert [text for text in stated if text not in SERVER] == []


@pytest.mark.parametrize("is_invited", [False, True], ids=["on the server's machine", "by the invitation"])
async def test_the_example_client_plays_a_game_to_its_end(tmp_path, is_invited):
    example = {}
    exec(re.search(r"```python\n(.*?)```", PROTOCOL, re.DOTALL)[1], example)

    async with live_server(tmp_path, "sesame" if is_invited else "") as live:
        game = await live.new_game(1, bots=2, board=classic(), max_rounds=2)
        link = f"{live.address.browser_url}#key={live.service.invitation()}"
        outcome = await asyncio.to_thread(
            example["play"], link if is_invited else live.address.url, game.game
        )

        table = live.service.hub.games.tables[game.game]
        assert outcome == (table.state.outcome.winner, "round_limit")
        assert any(key.startswith("1 ") for key in table.journal.answered)
