"""Judges a run from the stored bytes and the frames alone. It shares no code with what it judges."""

import hashlib
import json
from collections import Counter

import msgpack

from tests.simulation import sight
from tests.simulation.sight import allowed, fog_event_is_allowed

MOVES = {"claim", "place", "choose_capital", "trade", "attack", "blitz", "move_in", "end_attacks"}
MOVES |= {"fortify", "end_turn", "undo"}
SEATINGS = {"player_joined", "seat_taken_over"}
FOG_EVENTS = {"land_revealed", "land_hidden", "land_changed", "surveyed"}
SUMMARY_KEYS = {
    "game",
    "stage",
    "map",
    "mode",
    "players",
    "open_seats",
    "round",
    "winner",
    "ending",
    "updated",
}
SUMMARY_KEYS |= {"commitment", "host_present", "damaged", "winning_team"}
SUMMARY_KEYS |= {"is_private", "is_fork", "held_seats", "away"}


class Violation(Exception):
    def __init__(self, kind, detail):
        super().__init__(f"{kind}: {detail}")
        self.kind = kind


def require(holds, kind, detail):
    if not holds:
        raise Violation(kind, detail)


def judge(games, clients, logged, bots_saw):
    """`games` gives each stored game's (bytes, hash) pairs. Returns how often each event happened."""
    require(len(games) == 1, "applied twice", f"one request made {len(games)} games")
    log = read(games[0])
    check_once(log)
    truths = sight.truths(log)
    check_knowledge(truths, bots_saw)
    sent = [[(frame, msgpack.unpackb(frame)) for frame in client.sent_to_us] for client in clients]
    for client, frames in zip(clients, sent, strict=True):
        messages = [message for _, message in frames]
        check_acknowledged(log, client, messages)
        check_shown(log, truths, client, messages)
        check_replies(log, truths, client, messages)
    for client, frames in zip(clients, sent, strict=True):
        check_no_keys(log, clients, frames)
        check_converged(log, client)
        check_knowledge(truths, looks_of(log, client))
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
    causes += [record["command"]["name"] for record in log if record["command"]["type"] == "request_seat"]
    twice = [cause for cause, times in Counter(filter(None, causes)).items() if times > 1]
    require(not twice, "applied twice", twice)


def check_acknowledged(log, client, messages):
    promised = [(message["id"], message["seq"]) for message in messages if message["type"] == "committed"]
    for request_id, seq in [*promised, *client.acknowledged.items()]:
        stored_id = request_id if request_id in client.submitted else ""  # asking for a seat stores none
        require(seq < len(log) and log[seq]["command_id"] == stored_id, "lost", f"{request_id} at {seq}")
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
    joins = (event for record in log for event in record["events"] if event["type"] in SEATINGS)
    return next((event["seat"] for event in joins if event["name"] == client.name), None)


def seated_at(log, client):
    """The record from which a late friend has their seat."""
    firsts = ((record["seq"], record["events"][0]) for record in log)
    return next((seq for seq, x in firsts if x["type"] == "seat_taken_over" and x["name"] == client.name), 0)


def compact(value):
    items = value.values() if isinstance(value, dict) else value
    return [compact(item) for item in items] if isinstance(value, dict | list) else value


def check_shown(log, truths, client, messages):
    seat, since = seat_of(log, client), seated_at(log, client)
    checked = []
    for shown in (
        shown for message in messages if message["type"] == "records" for shown in message["records"]
    ):
        seq = shown[0]
        require(seq < len(log) and log[seq]["hash"] == shown[-1], "lost", f"record {seq} was shown")
        if shown in checked:
            continue
        checked.append(shown)
        require(is_due(log, truths, shown, seat, seq > since), "leak", (client.name, "was sent", shown))


def is_due(log, truths, shown, seat, may_hear_talk):
    """Whether a record, in compact form, is just that seat's copy."""
    seq = shown[0]
    before, after = truths[max(0, seq - 1)], truths[seq]
    news = [event for event in shown[3] if event[0] in FOG_EVENTS]
    if not all(fog_event_is_allowed(event, seat, before, after) for event in news):
        return False
    looking = before if before.playing else after
    due = {key: log[seq][key] for key in ("seq", "time", "seat", "events", "hash")}
    due["events"] = [*filter(None, (allowed(x, seat, looking, may_hear_talk) for x in log[seq]["events"]))]
    if not due["events"] and not news:
        due |= {"seat": None, "events": [{"type": "withheld"}]}
    rest = [event for event in shown[3] if event not in news]
    return [*shown[:3], rest, shown[4]] == compact(due)


def check_replies(log, truths, client, messages):
    """Refusals and the list of games come beside the stream, and must say no more than it."""
    created = log[0]["events"][0]
    names = {seat["name"] for seat in created["seats"] if seat["name"]}
    names |= {event["name"] for record in log for event in record["events"] if event["type"] in SEATINGS}
    for message in messages:
        request = client.submitted.get(message.get("id"))
        if message["type"] == "refused" and request and message["code"] == "not_yours":
            board = truths[request.seen].board(seat_of(log, client))
            land = [getattr(request.command, key, None) for key in ("territory", "source", "target")]
            if all(territory is None or board[territory][0] is None for territory in land):
                require(not any(name in message["message"] for name in names), "leak", message)
        for game in message.get("games", ()):
            told = game.keys() <= SUMMARY_KEYS and game["map"] == created["board"]["name"]
            told = told and {*game["players"], *game["away"]} <= names
            told = told and (game["stage"] == "over" or not game["winner"])
            require(told, "leak", game)


def check_knowledge(truths, looks):
    """`looks` has what a client or a bot knew: (record, seat, owners, armies). No more, and no less."""
    for seq, seat, owners, armies in looks:
        for knew, due in zip(zip(owners, armies, strict=True), truths[seq].board(seat), strict=True):
            if list(knew) != due:
                too_much = knew.count(None) < due.count(None)
                raise Violation("leak" if too_much else "diverged", f"seat {seat} at {seq}: {knew}")


def looks_of(log, client):
    timeline, seat = client.session.timeline, seat_of(log, client)
    positions = (timeline.state_at(seq).position for seq in range(len(timeline)))
    return [(seq, seat, position.owners, position.armies) for seq, position in enumerate(positions)]


def secret_of(log):
    endings = [event for event in log[-1]["events"] if event["type"] == "game_ended"]
    require(endings, "stuck", "the game never ended")
    return endings[0]["outcome"]["secret"]


def check_no_keys(log, clients, frames):
    """The secret comes with the last record, and salts in a copy of the finished log. Tokens never come."""
    secret = secret_of(log)
    frames = [(frame, m) for frame, m in frames if m["type"] != "exported" or log[-1]["hash"] not in frame]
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
