"""Each released protocol is frozen as one recorded evening, which today's server and client must still hold.

A line has `who` (a connection), and a frame in hex under `sent` or `received`. Never edit a recording.
"""

import json
from collections import Counter, defaultdict
from hashlib import shake_256
from pathlib import Path

import msgpack
import pytest

from tests.server.bench import Bench, Caller
from warlog.client.net.session import Credentials, Session
from warlog.log.audit import audit
from warlog.log.chain import read_chain
from warlog.log.receipts import Receipts
from warlog.protocol import messages as m
from warlog.protocol.wire import decode_request, decode_server_message

RECORDINGS = sorted((Path(__file__).parents[1] / "frozen").glob("protocol-*.jsonl"))
MAY_CHANGE = {"version", "message", "rules"}

each_recording = pytest.mark.parametrize("path", RECORDINGS, ids=lambda path: path.stem)


class SameLuck(Bench):
    """The secrets, ids and codes of the recording."""

    def __init__(self, path):
        self._drawn = Counter()
        super().__init__(path)

    def entropy(self, size):
        self._drawn[size] += 1
        return shake_256(f"{size} {self._drawn[size]}".encode()).digest(size)


def frames(path, direction):
    lines = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [(line["who"], bytes.fromhex(line[direction])) for line in lines if direction in line]


def digest_of(received):
    """What a connection learns, however it is cut into messages."""
    found = defaultdict(list)
    for message in map(msgpack.unpackb, received):
        if message["type"] == "exported":
            found["exported"] += [msgpack.unpackb(body) for body, _ in message["records"]]
        elif message["type"] == "records":
            found["records"] += message["records"]
        elif message["type"] == "status":
            found["status"] = message
        else:
            found["replies"].append(message)
    return found


def cut_down(now, then):
    """`now` without what later versions may add or change: fields, wording, and so the records' hashes."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: then[key] if key in MAY_CHANGE else cut_down(now.get(key), then[key]) for key in then}
    if isinstance(now, list) and isinstance(then, list):
        return [cut_down(*pair) for pair in zip(now, then, strict=False)]
    is_hash = isinstance(now, bytes) and isinstance(then, bytes) and len(now) == len(then) == 32
    return then if is_hash else now


@each_recording
def test_the_server_gives_an_old_client_the_same_answers(path, tmp_path):
    bench, callers = SameLuck(tmp_path / "games.sqlite3"), {}
    for who, frame in frames(path, "sent"):
        request = msgpack.unpackb(frame)
        if request.get("hash"):  # a client quotes the hash that it was shown
            kept = bench.store.records(request["game"])[request["seq"]][1]
            frame = frame.replace(request["hash"], kept)
        (callers.get(who) or callers.setdefault(who, Caller(bench, who))).send(frame)
        assert all(caller.heard for caller in callers.values())

    for who, caller in callers.items():
        then = digest_of(frame for to, frame in frames(path, "received") if to == who)
        assert cut_down(digest_of(caller.frames), then) == then, who


@each_recording
def test_the_client_follows_an_old_server_to_the_end_and_audits_it(path):
    heard = [frame for who, frame in frames(path, "received") if who == "Ann"]
    messages = list(map(decode_server_message, heard))
    game = next(message.game for message in messages if isinstance(message, m.GameFound))
    sent = [frame for who, frame in frames(path, "sent") if who == "Ann"][1:]
    nonce = next(request.nonce for request in map(decode_request, sent) if isinstance(request, m.JoinGame))

    session = Session("today", credentials=Credentials(game.game, "a token"))
    session.opened(0)
    for frame in heard:
        session.receive(frame, 0)

    log = read_chain(pair for page in messages if isinstance(page, m.Exported) for pair in page.records)
    result = audit(log, [Receipts(game.commitment, session.player, nonce, tuple(session.records))])
    assert [level.status for level in result.levels] == ["passed"] * 5
    assert session.state.outcome and session.state.seq + 1 == result.records
