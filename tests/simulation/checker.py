"""Judges a run from the stored bytes and the frames alone. It shares no code with what it judges."""

import hashlib
import json
from collections import Counter

import msgpack

MOVES = {"claim", "place", "choose_capital", "trade", "attack", "blitz", "move_in", "end_attacks"}
MOVES |= {"fortify", "end_turn", "undo"}
PRIVATE_FIELDS = {"card_drawn": "card", "mission_dealt": "mission", "capital_chosen": "territory"}


class Violation(Exception):
    def __init__(self, kind, detail):
        super().__init__(f"{kind}: {detail}")
        self.kind = kind


def require(holds, kind, detail):
    if not holds:
        raise Violation(kind, detail)


def judge(games, clients, logged):
    """`games` gives each stored game's (bytes, hash) pairs. Returns how often each event happened."""
    require(len(games) == 1, "applied twice", f"one request made {len(games)} games")
    log = read(games[0])
    check_once(log)
    for client in clients:
        frames = [(frame, msgpack.unpackb(frame)) for frame in client.sent_to_us]
        check_acknowledged(log, client, [message for _, message in frames])
        check_shown(log, client, [message for _, message in frames])
        check_no_keys(log, clients, frames)
    for client in clients:
        check_converged(log, client)
    check_server_log(log, clients, logged)
    return Counter(event["type"] for record in log for event in record["events"])


def read(stored):
    log, before = [], bytes(32)
    for seq, (body, kept_hash) in enumerate(stored):
        record = msgpack.unpackb(body) | {"hash": hashlib.sha256(body).digest()}
        whole = (record["seq"], record["prev"], record["hash"]) == (seq, before, kept_hash)
        require(whole, "broken chain", f"record {seq}")
        log.append(record)
        before = kept_hash
    return log


def check_once(log):
    causes = [record["command_id"] or record["command"].get("nonce") for record in log]
    twice = [cause for cause, times in Counter(filter(None, causes)).items() if times > 1]
    require(not twice, "applied twice", twice)


def check_acknowledged(log, client, messages):
    promised = [(message["id"], message["seq"]) for message in messages if message["type"] == "committed"]
    for request_id, seq in [*promised, *client.acknowledged.items()]:
        require(seq < len(log) and log[seq]["command_id"] == request_id, "lost", f"{request_id} at {seq}")
    for record in log:
        if request := client.submitted.get(record["command_id"]):
            command = record["command"]["type"]
            require(command == request.command.tag, "altered", request)
            require(record["seat"] == seat_of(log, client), "altered", f"{request} took another seat")
            between = {other["command"]["type"] for other in log[request.seen + 1 : record["seq"]]}
            require(command not in MOVES or not between & MOVES, "stale", request)
    granted = set()
    for message in messages:  # a repeat of what was acknowledged gets the same answer, never a refusal
        if message["type"] == "committed":
            granted.add(message["id"])
        require(message["type"] != "refused" or message["id"] not in granted, "denied", message)


def seat_of(log, client):
    joins = (event for record in log for event in record["events"] if event["type"] == "player_joined")
    return next((event["seat"] for event in joins if event["name"] == client.name), None)


def allowed(event, seat):
    """The most of an event that this seat may learn."""
    kind = event["type"]
    if kind in PRIVATE_FIELDS and event["seat"] != seat:
        return event | {PRIVATE_FIELDS[kind]: None}
    if kind == "eliminated" and event["by"] != seat:
        return event | {"cards": [None] * len(event["cards"])}
    return {"type": "withheld"} if kind == "spectator_said" and seat is not None else event


def compact(value):
    items = value.values() if isinstance(value, dict) else value
    return [compact(item) for item in items] if isinstance(value, dict | list) else value


def check_shown(log, client, messages):
    seat = seat_of(log, client)
    for shown in (shown for message in messages for shown in message.get("records", ())):
        seq = shown[0]
        require(seq < len(log) and log[seq]["hash"] == shown[-1], "lost", f"record {seq} was shown")
        due = {key: log[seq][key] for key in ("seq", "time", "seat", "events", "hash")}
        due["events"] = [allowed(event, seat) for event in log[seq]["events"]]
        require(shown == compact(due), "leak", f"{client.name} was sent {shown}")


def secret_of(log):
    endings = [event for event in log[-1]["events"] if event["type"] == "game_ended"]
    require(endings, "stuck", "the game never ended")
    return endings[0]["outcome"]["secret"]


def check_no_keys(log, clients, frames):
    """The secret comes with the last record. Salts and tokens never do."""
    secret = secret_of(log)
    for frame, message in frames:
        reveals = any(shown[0] == len(log) - 1 for shown in message.get("records", ()))
        require(reveals or not (secret in frame or secret.hex().encode() in frame), "leak", "the secret")
    everything = b"".join(frame for frame, _ in frames)
    keys = [*(record["salt"] for record in log), *(client.token.encode() for client in clients)]
    require(not any(key in everything for key in keys), "leak", "a salt or a token")


def check_converged(log, client):
    session = client.session
    require(not client.gave_up, "stuck", f"{client.name} gave up: {client.gave_up!r}")
    require(not client.waiting, "stuck", f"{client.name} still waits for an answer")
    seen = [shown.hash for shown in session.records]
    require(seen == [record["hash"] for record in log], "diverged", f"{client.name} has other records")
    require(session.state.seq == len(log) - 1, "diverged", f"{client.name} folded another number of records")


def check_same_board(states):
    def public(state):
        position = state.position
        return position.owners, position.armies, [len(hand) for hand in position.hands], state.outcome

    require(all(public(state) == public(states[0]) for state in states), "diverged", "the boards differ")


def check_server_log(log, clients, logged):
    require(not [entry for entry in logged if entry["log_level"] == "error"], "fault", logged[-3:])
    text, secret = json.dumps(logged, default=repr), secret_of(log)
    keys = [secret.hex(), json.dumps(repr(secret))[3:-2], *(client.token for client in clients)]
    require(not any(key in text for key in keys), "leak", "a key is in the server's log")
