"""Judges an evening with people from the stored bytes and the frames alone. It imports no warlog."""

import json
from collections import Counter

from tests.simulation.checker import require
from tests.simulation.history import History
from tests.simulation.knowledge import Knowledge
from tests.simulation.rights import Rights

HOST_COMMANDS = {"configure", "add_seat", "add_bot", "clear_seat", "start", "pause", "hand_to_bot"}
HOST_COMMANDS |= {"answer_seat_request", "call_last_round", "abandon"}
AWAY_SECONDS = 59  # a minute, less the server's tick
STAND_IN_MS = 24 * 3_600_000


def judge(evidence, left, logged):
    """`left` names those who stayed to the end. Returns how often each situation was reached."""
    history = History(evidence)
    for game in history.games.values():
        check_one_seat_each(history, game)
    rights = Rights(history)
    knowledge = Knowledge(history, rights)
    for line in history.lines:
        knowledge.check(line)
    check_moves_are_shown(history, rights)
    check_removals_are_done(history)
    check_commands(history)
    check_codes(history)
    check_ended(history, left)
    check_server_log(history, logged)
    return rights.seen + knowledge.seen + count_situations(history)


def check_one_seat_each(history, game):
    """A held seat counts. So does "Ann 2", unless the other Ann has been removed from the group."""
    for seq in range(len(game.records)):
        seats = [seat for seat in game.after(seq).seats if seat.name]
        people = [seat.person for seat in seats]
        require(None not in people and len(set(people)) == len(people), "two seats", (game.name, seq, seats))
        if seats != [seat for seat in game.before(seq).seats if seat.name]:
            names = history.group.during(game.stored[seq])[-1].names
            sitting = [seat.name.split()[0] for seat in seats if seat.person in names]
            require(len(set(sitting)) == len(sitting), "two seats", (game.name, seq, seats))


def check_moves_are_shown(history, rights):
    """In every game that she was playing, before the device had her seat, and true about who agreed."""
    for move in rights.moves:
        bound = history.group.stored[move.seq]
        for game in history.games.values():
            tables = game.during(move.asked, bound)
            if all(
                x.stage != "over" and any(s.person == move.person and s.player for s in x.seats)
                for x in tables
            ):
                notes = [
                    event
                    for seq, event in game.events("seat_moved")
                    if move.asked <= game.stored[seq] <= bound
                    if game.after(seq).seats[event["seat"]].person == move.person
                ]
                is_told = any(move.agreed_by == "herself" or not note["by_own_choice"] for note in notes)
                require(is_told, "unseen move", (game.name, move))


def check_removals_are_done(history):
    """What is answered with `done` is in the group's log by then."""
    for exchange in history.exchanges("remove_member", "forget_person", "answer_new_device"):
        if exchange.reply.get("type") != "done":
            continue
        request, line = exchange.request, exchange.line
        require(request["type"] != "remove_member" or line.is_owner, "usurped", request)
        groups = history.group.during(exchange.heard, exchange.answered)
        require(not all(_is_still_to_do(request, line, x) for x in groups), "not removed", request)


def _is_still_to_do(request, line, group):
    match request:
        case {"type": "remove_member", "name": name}:
            return name in group.names.values()
        case {"type": "forget_person", "person": person}:
            return (line.device, person) in group.bindings and line.role != "television"
    person = next((person for (_, person), made in group.bindings.items() if made == request["number"]), None)
    is_older = group.bindings.get((line.device, person), request["number"]) < request["number"]
    return is_older and request["number"] not in group.confirmed


def check_commands(history):
    """Each is stored once, as acknowledged, and came from a device that had the seat or the powers."""
    submits = {}
    for submit in history.exchanges("submit"):
        submits.setdefault(submit.request["id"], []).append(submit)
        if submit.reply.get("type") == "committed":
            records, seq = _game_of(history, submit.line).records, submit.reply["seq"]
            require(
                seq < len(records) and records[seq]["command_id"] == submit.request["id"],
                "lost",
                submit.reply,
            )
    for game in history.games.values():
        records = [record for record in game.records if record["command_id"]]
        require(len({record["command_id"] for record in records}) == len(records), "applied twice", game.name)
        for record in records:
            sent = [x for x in submits[record["command_id"]] if x.heard <= game.stored[record["seq"]]]
            is_allowed = any(_may_command(history, game, record, submit) for submit in sent)
            require(is_allowed, "usurped", (game.name, record["seq"], record["command"]))


def _may_command(history, game, record, submit):
    line, command, time = submit.line, record["command"], submit.heard
    before = game.before(record["seq"])
    if record["seat"] is not None and not history.may_serve(line, before.seats[record["seat"]].person, time):
        return False
    if command["type"] == "take_host":
        return before.has_host_left or (command["standing_in"] and not _was_host_here(history, game, time))
    if command["type"] not in HOST_COMMANDS or _is_host(history, game, submit):
        return True
    tables = game.during(time)
    if command == {"type": "pause", "paused": False} and any(table.is_unattended for table in tables):
        return line.following.reply["player"] is not None
    is_early = record["time"] - before.stand_in_since < STAND_IN_MS
    if command["type"] == "abandon" and is_early and all(table.stage == "playing" for table in tables):
        return False
    return any(history.may_serve(line, table.stand_in, time) for table in tables)


def _game_of(history, line):
    return history.games[line.following.request["game"]]


def _is_host(history, game, exchange):
    line, time = exchange.line, exchange.heard
    tokens = {making.request["host_token"] for making in history.exchanges("new_game")}
    is_maker = line.following.request["host_token"] in tokens
    return line.is_owner or is_maker or any(history.may_serve(line, x.host, time) for x in game.during(time))


def _was_host_here(history, game, time):
    """In the minute before, and for long enough that the server must have noticed."""
    named = [(seq, event) for seq, event in game.events("host_named") if game.stored[seq] <= time]
    if not named:
        return False
    since, host = game.settled[named[-1][0]], named[-1][1]["person"]
    for line in history.lines:
        if line.following and line.following.request["game"] == game.name and line.role == "person":
            came, went = line.following.answered, min(line.closed, time)
            is_lately = went > time - AWAY_SECONDS and went - max(came, since) > 1
            if is_lately and history.surely_serves(line, host, came, went):
                return True
    return False


def check_codes(history):
    """Anyone may have one for their own seat, and whoever has the host's powers for any."""
    for issue in history.exchanges("issue_code"):
        if issue.reply.get("type") == "code":
            game, index = _game_of(history, issue.line), issue.request["seat"]
            people = [
                x for table in game.during(issue.heard) for x in (table.seats[index].person, table.stand_in)
            ]
            is_own = any(history.may_serve(issue.line, person, issue.heard) for person in people)
            require(is_own or _is_host(history, game, issue), "usurped", issue.request)


def check_ended(history, left):
    """Each of those who are left is back in the group, and has no seat in an unfinished game."""
    group = history.group.last
    for name in left:
        person = next((person for person, known in group.names.items() if known == name), None)
        is_in = any(x.role == "person" and (x.device, person) in group.bindings for x in history.lines)
        require(is_in, "stuck", f"{name} never got in again")
        for game in history.games.values():
            is_waiting = game.last.stage != "over" and any(seat.person == person for seat in game.last.seats)
            require(not is_waiting, "stuck", f"{name} could not end {game.name}")


def check_server_log(history, logged):
    require(not (errors := [entry for entry in logged if entry["log_level"] == "error"]), "fault", errors[:1])
    keys = {line.hello.get(field) for line in history.lines for field in ("key", "invitation", "code")}
    text = json.dumps(logged, default=repr)
    require(not any(key in text for key in keys if key), "leak", "a key is in the server's log")


def count_situations(history):
    seen = Counter()
    for game in history.games.values():
        seen["records"] += len(game.records)
        seen["stand-in named"] += len(game.events("acting_host_named"))
        seen["host returned"] += len(game.events("host_returned"))
        seen["host taken over"] += sum(game.before(seq).has_host_left for seq, _ in game.events("host_named"))
        seen["bot's seat taken over"] += len(game.events("seat_taken_over"))
        seen["seat move in a game's log"] += len(game.events("seat_moved"))
        seen["game ended under a stand-in"] += game.last.stage == "over" and game.last.stand_in is not None
    for command in (record["command"] for record in history.group.records):
        if command["type"] == "answer_new_device":
            seen[f"Was that you? {'Yes' if command['was_me'] else 'No'}"] += 1
        seen["person removed"] += command["type"] == "remove_person"
        seen["lent device given back"] += command["type"] == "unbind"
    for _, message in (each for line in history.lines for each in line.sent):
        if message["type"] in ("refused", "goodbye"):
            seen[f"{message['type']}: {message['code']}"] += 1
    return seen
