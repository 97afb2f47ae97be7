"""Checks each frame of an evening against what the device that was sent it may learn."""

import re
from collections import Counter

import msgpack

from tests.simulation.checker import is_due, require

PRIVATE_TALK = {"whispered", "said_to_team"}


def holds_talk(record):
    return any(event["type"] in PRIVATE_TALK for event in record["events"])


class Knowledge:
    def __init__(self, history, rights):
        self._history, self._rights = history, rights
        self.seen = Counter()
        names = {event["name"] for _, event in history.group.events("person_introduced")}
        self._insiders_words = names | history.games.keys()
        self._public = {}  # a spectator's copy of each record, by game and number
        self._makers = {
            (making.line.device, making.reply["game"]["game"])
            for making in history.exchanges("new_game", "rematch")
            if making.reply.get("type") == "game_found"
        }

    def check(self, line):
        is_in = False
        for time, message in line.sent:
            if message["type"] == "welcome":
                self._check_door(line, time)
                is_in = True
            elif not is_in:
                self._check_outside(line, message)
            elif message["type"] not in ("goodbye", "part"):
                self._check_inside(line, time, message)
        if line.sent:
            is_put_out = self._rights.is_put_out(line.device, line.welcomed, line.sent[-1][0])
            require(line.is_owner or not is_put_out, "leak", f"to a removed device: {line.sent[-1]}")
        is_invited = line.hello.get("invitation") and not self._rights.has_invitation(line)
        self.seen["bad invitation turned away"] += bool(is_invited and line.sent and not is_in)

    def _check_door(self, line, time):
        rights = self._rights
        is_member = rights.is_member(line, line.knocked) or rights.is_member(line, time)
        require(is_member or line.run.is_open or rights.has_code(line), "intruder", (time, line.hello))
        self.seen["guest let in"] += line.run.is_open and not is_member
        self.seen["television let in"] += line.role == "television"
        self.seen["let in by asking"] += line.sent[0][1]["type"] == "waiting"

    def _check_outside(self, line, message):
        """Nothing but the machine's name. A server with a password takes no requests."""
        is_waiting = message["type"] == "waiting" and not line.run.password
        require(is_waiting or message["type"] == "goodbye", "leak", f"at the door: {message}")
        words = re.findall(r"\w+", message.get("message", "") + " " + message.get("machine", ""))
        require(self._insiders_words.isdisjoint(words), "leak", f"at the door: {message}")

    def _check_inside(self, line, time, message):
        match message:
            case {"type": "records", "records": records}:
                for shown in records:
                    self._check_record(line, time, shown)
            case {"type": "following", "player": player}:
                game = self._history.games[line.following.request["game"]]
                require(player is None or self._seats(line, game, time), "leak", f"a seat at {time:.1f}")
                if all(table.stage == "over" for table in game.during(line.following.heard)):
                    self._check_finished_game(line, time, game.name)
            case {"type": "group_status"}:
                self._check_status(line, time, message)
            case {"type": "group_listed"}:
                require(line.is_owner, "leak", "the group's list went to someone other than the owner")
            case {"type": "introduced", "person": person}:
                require(self._history.may_serve(line, person, time), "leak", (time, message))
            case {"type": "games" | "game_found"}:
                for summary in message.get("games", [message.get("game")]):
                    if summary["stage"] == "over":
                        self._check_finished_game(line, time, summary["game"])
            case {"type": "exported", "id": request_id, "records": records}:
                game = next(x.request["game"] for x in line.exchanges if x.request["id"] == request_id)
                self._check_export(line, time, game, [msgpack.unpackb(body) for body, _ in records])

    def _seats(self, line, game, time):
        """The seat that the connection was given, if its device serves that seat's person."""
        player = line.following.reply["player"]
        return [
            (index, table.seats[index])
            for table in game.during(time)
            if (index := table.seat_of(player)) is not None
            if self._history.may_serve(line, table.seats[index].person, time)
        ]

    def _check_record(self, line, time, shown):
        """It is a spectator's copy, or else that of the device's own seat."""
        game, seq = self._history.games[line.following.request["game"]], shown[0]
        log, truths = game.records, self._history.truths[game.name]
        require(seq < len(log) and log[seq]["hash"] == shown[-1], "lost", f"record {seq} was shown")
        if line.role == "television" and log[seq]["command"]["type"] == "spectator_say":
            require(shown[3] == [["withheld"]], "leak", f"a television was sent {shown}")
            return
        if self._public.get((game.name, seq)) == shown or is_due(log, truths, shown, None, False):
            self._public[game.name, seq] = shown
            self._count_withheld(line, game, seq)
            return
        is_own = any(
            is_due(log, truths, shown, index, self._may_hear(line, game, seat, seq, time))
            for index, seat in self._seats(line, game, time)
        )
        require(is_own, "leak", (game.name, f"at {time:.1f}", shown))

    def _may_hear(self, line, game, seat, seq, time):
        if not holds_talk(game.records[seq]):
            return True
        if game.during(time)[-1].stage == "over" and self._rights.has_attended(line, game.name, time):
            return True
        return seq > seat.since and game.settled[seq] >= self._rights.talk_from(
            line.device, seat.person, time
        )

    def _count_withheld(self, line, game, seq):
        record = game.records[seq]
        if holds_talk(record) and record["seat"] == game.last.seat_of(line.following.reply["player"]):
            self.seen["own earlier whisper withheld"] += 1

    def _check_export(self, line, time, game, records):
        require(self._history.games[game].during(time)[-1].stage == "over", "leak", "an unfinished log")
        self._check_finished_game(line, time, game)
        if any(map(holds_talk, records)):
            require(
                self._rights.has_attended(line, game, time), "leak", f"{game}'s private talk at {time:.1f}"
            )
            self.seen["log with private talk sent"] += 1
        elif any(record["command"]["type"] == "withhold" for record in records):
            self.seen["log without its private talk sent"] += 1

    def _check_finished_game(self, line, time, game):
        """A guest sees none but their own."""
        rights = self._rights
        is_own = rights.has_attended(line, game, time) or (line.device, game) in self._makers
        require(is_own or rights.is_member(line, time), "leak", f"a guest saw {game} at {time:.1f}")

    def _check_status(self, line, time, status):
        history, is_member = self._history, self._rights.is_member(line, time)
        require(is_member or not status["invitation"], "leak", f"a guest saw the invitation at {time:.1f}")
        for each in (*status["people"], *status["seats"]):
            require(history.may_serve(line, each["person"], time), "leak", (time, each))
        own_names = {each["name"] for each in status["people"]}
        for request in status["requests"]:
            may_answer = line.role == "person" and (is_member or request["name"] in own_names)
            require(may_answer, "leak", (time, request))
        if (game := status["tonight"]) and all(x.stage == "over" for x in history.games[game].during(time)):
            self._check_finished_game(line, time, game)
        asked_about = {new["number"] for new in status["new_devices"]}
        for move in self._rights.moves:
            if move.agreed_by != "herself" and line.role == "person" and move.seq not in asked_about:
                is_due_here = all(_is_open_question(x, line, move) for x in history.group.during(time))
                require(not is_due_here, "unseen move", f'no "Was that you?" at {time:.1f} for {move}')


def _is_open_question(group, line, move):
    is_older = group.bindings.get((line.device, move.person), move.seq) < move.seq
    return is_older and move.seq in group.bindings.values() and move.seq not in group.confirmed
