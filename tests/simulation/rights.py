"""Which devices are members', whose they are, and what private talk they may read.

The group's log says that a device became someone's. Whether it should have is worked out from the messages.
"""

from collections import Counter, defaultdict
from math import inf

from attrs import frozen

from tests.simulation.checker import require
from tests.simulation.history import Exchange, Line

INVITATION_SECONDS = 12 * 3600
CODE_SECONDS = 600


@frozen
class Agreement:
    """A yes to a device's request under that name, or a seat code that the device brought."""

    by: Line
    given: float
    device: bytes
    name: str
    redeeming: Exchange | None = None
    only_lets_in: bool = False


@frozen
class Move:
    """A device became that of a person who had one."""

    seq: int  # in the group's log
    person: int
    asked: float
    agreed_by: str  # herself, a friend or nobody


class Rights:
    def __init__(self, history):
        self._history, self._group = history, history.group
        self.seen, self.moves = Counter(), []
        self._invitations = {}  # when each was first shown
        self._let_in = defaultdict(list)  # times, by device
        self._attended = defaultdict(dict)  # by device and game: since when
        self._talk_from = defaultdict(list)  # by a binding's record: (since when, the earliest talk)
        self._codes = {
            x.reply["code"]: x for x in history.exchanges("issue_code") if x.reply.get("type") == "code"
        }
        for time, message in (each for line in history.lines for each in line.sent):
            if invitation := message.get("invitation"):
                self._invitations[invitation] = min(time, self._invitations.get(invitation, inf))
        for line in history.lines:
            if self.has_invitation(line) or self.has_password(line):
                self._let_in[line.device].append(line.knocked)
        self._agreements = sorted([*self._answers(), *self._redeemed_codes()], key=self._used_at)
        for agreement in self._agreements:
            if self._is_from_member(agreement):
                self._let_in[agreement.device].append(self._used_at(agreement))
        self._note_attendance()
        for seq, event in self._group.events("device_bound", "device_confirmed"):
            (self._check_bound if event["type"] == "device_bound" else self._check_confirmed)(seq, event)

    def has_invitation(self, line):
        """One that was shown, is young enough, and has not been replaced by the owner's removing someone."""
        shown = self._invitations.get(line.hello.get("invitation"), inf)
        removals = [x["seq"] for x in self._group.records if x["command"]["type"].startswith("remove_")]
        is_replaced = any(
            shown < self._group.stored[x] <= self._group.settled[x] < line.knocked for x in removals
        )
        return 0 <= line.knocked - shown <= INVITATION_SECONDS and not is_replaced

    def has_password(self, line):
        return bool(line.run.password) and line.hello.get("password") == line.run.password

    def has_code(self, line):
        issue = self._codes.get(line.hello.get("code"))
        return issue is not None and issue.line.run is line.run and line.knocked - issue.heard <= CODE_SECONDS

    def is_member(self, line, time):
        if line.is_owner or (line.is_own_machine and not line.run.password):
            return True
        let_in = max((each for each in self._let_in[line.device] if each <= time), default=None)
        return let_in is not None and not self.is_put_out(line.device, let_in, time)

    def is_put_out(self, device, start, end):
        log = self._group
        return any(
            device in log.after(seq).put_out and start < log.stored[seq] and log.settled[seq] < end
            for seq in range(len(log.records))
        )

    def has_attended(self, line, game, time):
        return line.is_owner or self._attended[line.device].get(game, inf) <= time

    def talk_from(self, device, person, time):
        """The time of the earliest private talk of theirs that the device may read in a game that is on."""
        made = {group.bindings.get((device, person)) for group in self._group.during(time)}
        return min(
            (first for seq in made for since, first in self._talk_from[seq] if since <= time), default=inf
        )

    def _answers(self):
        askers = defaultdict(set)
        for line in self._history.lines:
            for words in {message["words"] for _, message in line.sent if message["type"] == "waiting"}:
                askers[line.run, words].add((line.device, line.hello["asking"]))
        for claim in self._history.exchanges("claim_name"):
            if claim.reply.get("type") == "asked":
                askers[claim.line.run, claim.reply["words"]].add((claim.line.device, claim.request["name"]))
        for answer in self._history.exchanges("answer_request"):
            if answer.request["agree"] and answer.may_have_worked:
                only_lets_in = answer.request["asking"] != "to_be_member"
                for device, name in sorted(askers[answer.line.run, answer.request["words"]]):
                    yield Agreement(answer.line, answer.heard, device, name, only_lets_in=only_lets_in)

    def _redeemed_codes(self):
        """A code is good for the first device that it worked on."""
        spent_by = {}
        for redeeming in self._history.exchanges("redeem_code"):
            code, device = redeeming.request["code"], redeeming.line.device
            if redeeming.reply.get("type") == "game_found":
                spent_by.setdefault(code, device)
            is_unspent = spent_by.get(code, device) == device
            if is_unspent and redeeming.may_have_worked and (issue := self._codes.get(code)):
                game, index = self._game_of(issue), issue.request["seat"]
                # A seat may be "Bob 2" where its person is Bob.
                names = self._group.during(issue.heard)[-1].names
                seats = [table.seats[index] for table in game.during(issue.heard)]
                for name in sorted({names.get(seat.person, seat.name) for seat in seats}):
                    yield Agreement(issue.line, issue.heard, device, name, redeeming)

    def _game_of(self, exchange):
        return self._history.games[exchange.line.following.request["game"]]

    def _used_at(self, agreement):
        return agreement.redeeming.heard if agreement.redeeming else agreement.given

    def _is_from_member(self, agreement):
        return agreement.by.role != "television" and self.is_member(agreement.by, self._used_at(agreement))

    def _note_attendance(self):
        """To attend is to play or watch before the end. A television is nobody's, so it attends nothing."""
        came = [(x, x.request["game"]) for x in self._history.exchanges("follow", "spectate")]
        for redeeming in (agreement.redeeming for agreement in self._agreements if agreement.redeeming):
            came.append((redeeming, self._game_of(self._codes[redeeming.request["code"]]).name))
        for exchange, game in sorted(came, key=lambda each: each[0].heard):
            is_on = any(table.stage != "over" for table in self._history.games[game].during(exchange.heard))
            if is_on and exchange.may_have_worked and exchange.line.role != "television":
                self._attended[exchange.line.device].setdefault(game, exchange.heard)

    def _check_bound(self, seq, event):
        device, person, time = event["device"], event["person"], self._group.stored[seq]
        before, name = self._group.before(seq), self._group.after(seq).names[person]
        if person not in before.names:
            require(name not in before.names.values(), "two seats", f"there are two people called {name}")
            self._talk_from[seq].append((time, -inf))
            return
        claims = [
            claim
            for claim in self._history.exchanges("claim_name", "redeem_code")
            if claim.line.device == device and claim.heard <= time <= claim.line.run.ended
            if claim.may_have_worked and claim.reply.get("type") != "asked"
            if time <= claim.answered or claim.reply["type"] == "refused"
        ]
        require(claims, "no consent", f"a device became {name}'s at {time:.1f} without asking")
        for claim in claims:  # any may be the cause, and one that was never answered may have failed
            agreed_by, own = self._consent_to(claim, person, name, time)
            if agreed_by:
                break
        require(agreed_by, "no consent", f"a device became {name}'s at {time:.1f}")
        asked = claim.heard
        self._talk_from[seq].append((time, asked))
        for giver in own:
            self._pass_on(giver, device, person, seq, time)
        self.moves.append(Move(seq, person, asked, agreed_by))
        how = "seat code" if claim.request["type"] == "redeem_code" else "I am Ann"
        self.seen[f"{how}, agreed by {agreed_by}"] += 1

    def _consent_to(self, claim, person, name, time):
        """Who agreed, if anyone did, and those of her own devices on which she did."""
        device, asked = claim.line.device, claim.heard
        agreements = [
            each
            for each in self._agreements
            if (each.device, each.name, each.by.run) == (device, name, claim.line.run)
            if not each.only_lets_in
            if self._used_at(each) <= time and not self.is_put_out(each.by.device, each.given, asked)
        ]
        own = [each.by.device for each in agreements if self._history.may_serve(each.by, person, asked, time)]
        return "herself" if own else self._agreed_without_her(claim, person, agreements, time), own

    def _agreed_without_her(self, claim, person, agreements, time):
        history, asker, start = self._history, claim.line, claim.heard
        present = [x for x in history.lines if x.role == "person" and x.welcomed < start and time < x.closed]
        if any(history.surely_serves(line, person, start, time) for line in present):
            return None
        if any(map(self._is_from_member, agreements)):
            return "a friend"
        others = [line for line in present if line.device != asker.device]
        could_be_asked = any(self._is_sure_member(line, start, time) for line in others)
        return "nobody" if asker.is_owner or (self.is_member(asker, start) and not could_be_asked) else None

    def _is_sure_member(self, line, start, end):
        """It has a name, and has been told that it is a member."""
        is_told = any(x.get("standing", "guest") != "guest" for time, x in line.sent if time < start)
        return is_told and all(group.people_of(line.device) for group in self._group.during(start, end))

    def _check_confirmed(self, seq, event):
        device, person, time = event["device"], event["person"], self._group.stored[seq]
        bindings = self._group.before(seq).bindings
        made = bindings[device, person]
        givers = [
            x.line.device
            for x in self._history.exchanges("answer_new_device")
            if x.heard <= time and x.request["was_me"] and x.request["number"] == made
            if bindings.get((x.line.device, person), inf) < made
        ]
        require(givers, "no consent", f"no older device said at {time:.1f} that it was them")
        for giver in givers:
            self._pass_on(giver, device, person, made, time)

    def _pass_on(self, giver, taker, person, binding, time):
        """With her own yes, a device may read what the one on which she gave it may, and no more."""
        self._talk_from[binding].append((time, self.talk_from(giver, person, time)))
        for game, since in list(self._attended[giver].items()):
            if since <= time:
                self._attended[taker][game] = min(time, self._attended[taker].get(game, inf))
