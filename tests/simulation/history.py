"""An evening's evidence, decoded: what each log said when, and what went over each connection.

The server acts on a record at some moment between its being stored and its being settled. So what was true
at a time is a short list of states: what holds in any of them may be so, and what holds in all is sure.
"""

import hashlib
from bisect import bisect_left, bisect_right
from itertools import accumulate
from math import inf

import msgpack
from attrs import Factory, define, evolve as replace, frozen

from tests.simulation import sight
from tests.simulation.checker import read

GROUP_LOG = "+group"


class Log:
    def __init__(self, name, evidence, first, fold):
        self.name, self.records = name, read(evidence.logs.get(name, []))
        self.stored = [evidence.stored[name, record["seq"]] for record in self.records]
        settled = [evidence.settled.get((name, record["seq"]), inf) for record in self.records]
        self.settled = list(accumulate(reversed(settled), min))[::-1]  # a later record proves it too
        self._states = list(accumulate(self.records, fold, initial=first))
        self.last = self._states[-1]

    def before(self, seq):
        return self._states[seq]

    def after(self, seq):
        return self._states[seq + 1]

    def during(self, start, end=None):
        end = start if end is None else end
        return self._states[bisect_left(self.settled, start) : bisect_right(self.stored, end) + 1]

    def events(self, *kinds):
        return [(x["seq"], event) for x in self.records for event in x["events"] if event["type"] in kinds]


@define
class Group:
    names: dict = Factory(dict)  # by person
    bindings: dict = Factory(dict)  # the record that made each, by (device, person)
    confirmed: frozenset = frozenset()  # of those records
    put_out: frozenset = frozenset()  # the devices that the last record removed

    def people_of(self, device):
        return {person for known, person in self.bindings if known == device}


def fold_group(old, record):
    """A removal counts as its command has it, whatever events the server made of that."""
    names, bindings, confirmed, put_out = dict(old.names), dict(old.bindings), set(old.confirmed), set()
    ended = []
    match record["command"]:
        case {"type": "remove_person", "person": person}:
            ended = [pair for pair in bindings if pair[1] == person]
            names.pop(person, None)
        case {"type": "answer_new_device", "number": number, "was_me": False}:
            ended = [pair for pair, made in bindings.items() if made == number]
    put_out |= {device for device, _ in ended if len(old.people_of(device)) == 1}
    for event in record["events"]:
        match event:
            case {"type": "person_introduced", "person": person, "name": name}:
                names[person] = name
            case {"type": "device_bound", "device": device, "person": person}:
                bindings[device, person] = record["seq"]
            case {"type": "device_confirmed", "device": device, "person": person}:
                confirmed.add(bindings[device, person])
            case {"type": "device_unbound", "device": device, "person": person}:
                ended.append((device, person))
            case {"type": "device_removed", "device": device}:
                put_out.add(device)
    bindings = {pair: made for pair, made in bindings.items() if pair not in ended and pair[0] not in put_out}
    return Group(names, bindings, frozenset(confirmed), frozenset(put_out))


@frozen
class Seat:
    name: str = ""
    person: int | None = None
    player: int | None = None  # None while it is open, held or a bot's
    since: int = 0  # the record by which it was taken


@define
class Table:
    stage: str = "unmade"
    seats: list = Factory(list)
    askers: dict = Factory(dict)  # people who asked for a bot's seat, by their number as a player
    host: int | None = None
    has_host_left: bool = False
    stand_in: int | None = None
    stand_in_since: int = 0  # a record's time
    is_unattended: bool = False

    def seat_of(self, player):
        return next(
            (index for index, seat in enumerate(self.seats) if player and seat.player == player), None
        )


def fold_table(old, record):
    table = replace(old, seats=list(old.seats))
    seats, seq = table.seats, record["seq"]
    for event in record["events"]:
        match event:
            case {"type": "game_created", "seats": created}:
                table.stage, seats[:] = "lobby", [Seat() for _ in created]
            case {"type": "game_started" | "game_ended" as kind}:
                table.stage = "playing" if kind == "game_started" else "over"
            case {"type": "seat_added"}:
                seats.append(Seat())
            case {"type": "seat_removed", "seat": index}:
                del seats[index]
            case {"type": "seat_opened" | "seat_released", "seat": index}:
                seats[index] = Seat()
            case {"type": "player_joined" | "seat_held", "seat": index, "name": name, "person": person}:
                seats[index] = Seat(name, person, event.get("player"), seq)
            case {"type": "seat_requested", "player": player, "person": person}:
                table.askers = table.askers | {player: person}
            case {"type": "seat_taken_over", "seat": index, "asker": player, "name": name}:
                seats[index] = Seat(name, table.askers[player], player, seq)
            case {"type": "host_named", "person": person}:
                table.host, table.has_host_left, table.stand_in = person, False, None
            case {"type": "acting_host_named", "person": person}:
                table.stand_in, table.stand_in_since = person, record["time"]
            case {"type": "host_left"}:
                table.has_host_left = True
            case {"type": "host_returned"}:
                table.has_host_left, table.stand_in = False, None
            case {"type": "pause_changed", "is_unattended": is_unattended}:
                table.is_unattended = is_unattended
    return table


@define(eq=False)
class Exchange:
    """A request, and its reply if one went out."""

    line: "Line"
    heard: float
    request: dict
    answered: float = inf
    reply: dict = Factory(dict)

    @property
    def may_have_worked(self):
        """What was refused for a failing disk may still land."""
        return self.reply.get("type") != "refused" or self.reply["code"] == "storage_failed"


class Line:
    """One connection, from its hello on."""

    def __init__(self, connection, owner_key):
        self.run, self.is_own_machine = connection.run, connection.is_own_machine
        self.closed = min(connection.closed, connection.run.ended)
        heard = [(time, msgpack.unpackb(frame)) for time, frame in connection.heard]
        self.sent = [(time, msgpack.unpackb(frame)) for time, frame in connection.sent]
        self.knocked, self.hello = heard[0] if heard and heard[0][1]["type"] == "hello" else (inf, {})
        self.device = hashlib.sha256(self.hello.get("key", "").encode()).digest()
        self.role, self.is_owner = self.hello.get("role"), self.hello.get("owner_key") == owner_key
        self.welcomed = next((time for time, message in self.sent if message["type"] == "welcome"), inf)
        self.exchanges = [Exchange(self, time, request) for time, request in heard if "id" in request]
        unanswered = {}
        for exchange in self.exchanges:
            unanswered.setdefault(exchange.request["id"], []).append(exchange)
        for time, message in self.sent:
            if waiting := unanswered.get(message.get("id")):
                exchange = waiting.pop(0)
                exchange.answered, exchange.reply = time, message
        self.following = next((x for x in self.exchanges if x.reply.get("type") == "following"), None)


class History:
    def __init__(self, evidence):
        self.group = Log(GROUP_LOG, evidence, Group(), fold_group)
        self.games = {x: Log(x, evidence, Table(), fold_table) for x in evidence.logs if x != GROUP_LOG}
        self.truths = {name: sight.truths(game.records) for name, game in self.games.items()}
        self.lines = [Line(connection, evidence.owner_key) for connection in evidence.connections]
        self._exchanges = sorted((x for line in self.lines for x in line.exchanges), key=lambda x: x.heard)

    def exchanges(self, *kinds):
        return [exchange for exchange in self._exchanges if exchange.request["type"] in kinds]

    def may_serve(self, line, person, start, end=None):
        """A television serves nobody."""
        is_bound = any((line.device, person) in group.bindings for group in self.group.during(start, end))
        return is_bound and line.role != "television"

    def surely_serves(self, line, person, start, end=None):
        return all((line.device, person) in group.bindings for group in self.group.during(start, end))
