"""Each released protocol is frozen as one recorded evening, which today's server and client must still hold.

A line has `who` (a connection), and a frame in hex under `sent` or `received`. Never edit a recording.
"""

import json
from collections import Counter
from contextlib import suppress
from hashlib import shake_256
from pathlib import Path

import msgpack
import pytest
from attrs import astuple, evolve as replace, frozen

from tests.server.bench import Bench, Caller
from warlog.client.net.session import Credentials, Session
from warlog.log import record
from warlog.log.audit import audit
from warlog.log.chain import read_chain
from warlog.log.codec import DecodeError, pack
from warlog.log.receipts import Receipts
from warlog.protocol import messages as m
from warlog.protocol.wire import decode_request, decode_server_message
from warlog.rules import events as e
from warlog.server.sessions.peer import Peer

RECORDINGS = sorted((Path(__file__).parents[1] / "frozen").glob("protocol-*.jsonl"))
WORDING = {"version", "message"}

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


def learned(received):
    """What a connection learns, however it is cut into messages."""
    found = {"exported": [], "records": [], "status": None, "replies": []}
    for message in map(msgpack.unpackb, received):
        if message["type"] in ("exported", "records"):
            found[message["type"]] += message["records"]
        elif message["type"] == "status":
            found["status"] = message
        else:
            found["replies"].append(message)
    return found


def as_read(now, then):
    """`now` without its wording, and without new keys in maps, which an old client passes by.

    Everything else must be the same. Records are arrays and stored bytes, so they must be to the last hash.
    """
    if isinstance(now, dict) and isinstance(then, dict):
        if now.get("type") == "welcome" and "features" in then:  # a later server may know more
            now = now | {"features": [word for word in now["features"] if word in then["features"]]}
        return {
            key: then[key] if key in WORDING else as_read(now[key], then[key]) for key in now if key in then
        }
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [as_read(*pair) for pair in zip(now, then, strict=True)]
    return now


def differences(path):
    """Sends the clients' half to today's server. Gives each connection's parts that come out otherwise."""
    bench, callers = SameLuck(":memory:"), {}
    with bench.store:
        for who, frame in frames(path, "sent"):
            (callers.get(who) or callers.setdefault(who, Caller(bench, who))).send(frame)
            for caller in callers.values():
                while taken := caller.peer.take_frames():
                    caller.frames += taken
    found = []
    for who, caller in callers.items():
        now = learned(caller.frames)
        then = learned(frame for to, frame in frames(path, "received") if to == who)
        found += [(who, part) for part in then if as_read(now[part], then[part]) != then[part]]
    return found


@each_recording
def test_the_server_gives_an_old_client_the_same_answers(path):
    assert differences(path) == []


@frozen
class LongerRecord(record.Record):
    flourish: int = 0


def with_event(event):
    return lambda made: replace(made, events=(*made.events, event))


def in_records(change):
    return lambda patch: patch.setattr(record, "seal", lambda made, seal=record.seal: seal(change(made)))


def in_frames(change):
    def take_frames(peer, take=Peer.take_frames):
        return [msgpack.packb(sent) for frame in take(peer) for sent in change(msgpack.unpackb(frame))]

    return lambda patch: patch.setattr(Peer, "take_frames", take_frames)


def on(kind, change):
    return in_frames(lambda message: change(message) if message["type"] == kind else [message])


def with_unknown_event(page):
    return [page | {"records": [[*r[:3], [*r[3], ["flourished"]], r[4]] for r in page["records"]]}]


PLANTED = {
    "one more event in each record": (in_records(with_event(e.DeckRefilled())), "exported"),
    "one more field in each record": (
        in_records(lambda made: LongerRecord(*astuple(made, recurse=False), flourish=1)),
        "exported",
    ),
    "another rules revision": (in_records(lambda made: replace(made, rules=2)), "exported"),
    "an unknown event in the stream": (on("records", with_unknown_event), "records"),
    "no stream": (on("records", lambda page: []), "records"),
    "a short export": (on("exported", lambda page: [page | {"records": page["records"][:-1]}]), "exported"),
    "an unknown message": (on("following", lambda reply: [reply, {"type": "flourish"}]), "replies"),
    "a field left out": (on("code", lambda reply: [{"type": "code", "id": reply["id"]}]), "replies"),
    "another protocol": (on("welcome", lambda welcome: [welcome | {"protocol": 2}]), "replies"),
}


@pytest.mark.parametrize(("plant", "part"), PLANTED.values(), ids=PLANTED)
def test_a_change_that_would_break_an_old_client_is_noticed(plant, part, monkeypatch):
    plant(monkeypatch)
    assert part in {part for _, part in differences(RECORDINGS[0])}


def test_a_new_field_in_a_reply_is_no_such_change(monkeypatch):
    on("committed", lambda reply: [reply | {"flourish": 1}])(monkeypatch)
    assert differences(RECORDINGS[0]) == []


@each_recording
def test_the_client_writes_each_request_as_an_old_server_expects_it(path):
    requests = []
    for _, frame in frames(path, "sent"):
        with suppress(DecodeError):  # a hello, or one that was recorded for its refusal
            requests.append((decode_request(frame), frame))

    assert len({type(request) for request, _ in requests}) >= 9
    assert [request for request, frame in requests if pack(request) != frame] == []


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
