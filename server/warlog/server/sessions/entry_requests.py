"""Devices that wait for a member's yes: to come in, or to be someone's. None of it outlasts a restart."""

import hmac
from collections.abc import Callable

from attrs import define, frozen

from warlog.log.fingerprint import WORDS
from warlog.protocol import limits
from warlog.protocol.group import Asking, EntryRequest, Role
from warlog.rules.errors import Refusal
from warlog.rules.names import name_key
from warlog.server.game.runtime import Runtime
from warlog.server.sessions.consent import Approver, Consent
from warlog.server.sessions.guards import Allowances
from warlog.server.sessions.members import Members
from warlog.server.sessions.peer import Peer

REFUSED_SECONDS = 60.0  # for which the same request gets the same no
AGREED_SECONDS = 600.0
ALONE_SECONDS = 3.0  # a page that reloads is gone for less

_SAID_NO = "said no. Wait a minute before you ask under that name again."


@frozen
class _Answer:
    outcome: Approver | Refusal
    until: float


@define
class _Waiting:
    words: str
    name: str
    is_outside: bool
    since: float
    heard_at: float  # when there was last somebody to ask
    on_answer: Callable[[Approver | Refusal], None]


class EntryRequests:
    def __init__(self, runtime: Runtime, members: Members, consent: Consent) -> None:
        self._runtime, self._members, self._consent = runtime, members, consent
        self._salt = runtime.entropy(16)
        self._waiting: dict[Peer, _Waiting] = {}
        self._answers: dict[tuple[bytes | None, str], _Answer] = {}  # by device and name
        self._rates = Allowances(limits.ENTRY_REQUESTS_PER_MINUTE / 60, limits.ENTRY_REQUEST_BURST)

    def ask(
        self,
        peer: Peer,
        name: str,
        on_answer: Callable[[Approver | Refusal], None] = lambda _: None,
    ) -> str:
        """Returns the two words. They are the same when a device asks again, as after a reload."""
        key, now = _key(peer, name), self._runtime.now()
        if key in self._answers and isinstance(refusal := self._answers[key].outcome, Refusal):
            if refusal.code == "no_answer":  # it is told once, and may then try again
                del self._answers[key]
            raise Refusal(refusal.code, refusal.message)
        signature = hmac.digest(self._salt, repr(key).encode(), "sha256")
        words = f"{WORDS[signature[0]]} {WORDS[signature[1]]}"
        if self.words_of(peer) != words:
            self._check_room(peer, words)
            self._waiting[peer] = _Waiting(words, name, not peer.welcomed, now, now, on_answer)
        return words

    def _check_room(self, peer: Peer, words: str) -> None:
        """Those outside have a queue of their own, so that strangers cannot crowd out a friend's claim."""
        queue = {p: each for p, each in self._waiting.items() if each.is_outside != peer.welcomed}
        nearby = [other for other in queue if other.address == peer.address]
        is_full = len(queue) >= limits.MAX_ENTRY_REQUESTS
        is_greedy = len(nearby) >= limits.ENTRY_REQUESTS_PER_ADDRESS
        is_lookalike = any(
            each.words == words and other.visitor.device != peer.visitor.device
            for other, each in self._waiting.items()
        )
        is_limited = not peer.has_no_limits
        if is_full or is_lookalike or (is_limited and (is_greedy or not self._may_ask(peer))):
            raise Refusal(
                "too_many_requests", "Too many are asking. Try in a minute, or scan the invitation."
            )

    def _may_ask(self, peer: Peer) -> bool:
        return self._rates.spend(peer.address, self._runtime.now())

    def withdraw(self, peer: Peer) -> None:
        self._waiting.pop(peer, None)

    def words(self) -> tuple[str, ...]:
        return tuple(waiting.words for waiting in self._waiting.values())

    def words_of(self, peer: Peer) -> str:
        return self._waiting[peer].words if peer in self._waiting else ""

    def agreement(self, peer: Peer, name: str) -> Approver | None:
        """Whoever has said yes to this device under this name, at the door or inside."""
        answer = self._answers.get(_key(peer, name))
        return answer.outcome if answer and isinstance(answer.outcome, Approver) else None

    def use_up(self, peer: Peer, name: str) -> None:
        self._answers.pop(_key(peer, name), None)

    def void_agreements_of(self, device: bytes) -> None:
        """Each yes that it gave or was given. An unused one would be a way back in after a removal."""
        self._answers = {
            key: answer
            for key, answer in self._answers.items()
            if not (isinstance(answer.outcome, Approver) and device in (answer.outcome.device, key[0]))
        }

    def has_doorkeeper(self) -> bool:
        return any(
            peer.can_answer and self._members.is_member(peer) for peer in self._members.people_screens()
        )

    def by_approver(self) -> dict[Peer, dict[str, EntryRequest]]:
        """The requests that each connection may answer, by their words."""
        shown: dict[Peer, dict[str, EntryRequest]] = {}
        for asker, waiting in self._waiting.items():
            words, name = waiting.words, self._consent.spelling_of(waiting.name)
            is_taken = self._consent.is_taken(name) and self._consent.is_connected(name)
            for peer, asking in self._approvers(asker, waiting).items():
                shown.setdefault(peer, {})[words] = EntryRequest(words, name, asking, is_taken)
        return shown

    def _approvers(self, asker: Peer, waiting: _Waiting) -> dict[Peer, Asking]:
        """Any member opens the door. Under the name of someone who is away, one yes also agrees to a claim.

        Under the name of someone who is here, it is as likely a namesake, who has claimed nothing yet.
        """
        consent, name = self._consent, waiting.name
        others = [p for p in self._members.people_screens() if p.visitor.device != asker.visitor.device]
        doorkeepers = [peer for peer in others if self._members.is_member(peer)]
        if asker.visitor.role is Role.TELEVISION:
            return dict.fromkeys(doorkeepers, Asking.AS_TELEVISION)
        at_door = dict.fromkeys(doorkeepers if waiting.is_outside else (), Asking.TO_COME_IN)
        if waiting.is_outside and (not consent.is_taken(name) or consent.is_connected(name)):
            return at_door
        possible, may_agree = doorkeepers if waiting.is_outside else others, consent.may_agree(name)
        vouchers = [peer for peer in possible if may_agree(consent.approver_at(peer))]
        return at_door | dict.fromkeys(vouchers, Asking.TO_BE_MEMBER)

    def answer(self, peer: Peer, words: str, asking: Asking, agree: bool) -> None:
        if (request := self.by_approver().get(peer, {}).get(words)) is None:
            raise Refusal("no_request", "That request is not waiting for your answer any more.")
        if agree and asking != request.asking:
            raise Refusal("no_request", "That request has just changed. Read it again before you answer.")
        approver = self._consent.approver_at(peer)
        no = Refusal("request_refused", f"{approver.name or 'Someone at the table'} {_SAID_NO}")
        for asker, waiting in list(self._waiting.items()):
            if waiting.words == words:
                self._settle(asker, approver if agree else _told_to(waiting, no))
                if agree and request.asking is not Asking.TO_BE_MEMBER:  # that yes was only to come in
                    self.use_up(asker, waiting.name)

    def _settle(self, asker: Peer, outcome: Approver | Refusal) -> None:
        waiting = self._waiting.pop(asker)
        seconds = AGREED_SECONDS if isinstance(outcome, Approver) else REFUSED_SECONDS
        self._answers[_key(asker, waiting.name)] = _Answer(outcome, self._runtime.now() + seconds)
        waiting.on_answer(outcome)

    def tick(self) -> None:
        now = self._runtime.now()
        self._answers = {key: answer for key, answer in self._answers.items() if answer.until > now}
        for asker, waiting in list(self._waiting.items()):
            if now - waiting.since >= limits.ENTRY_REQUEST_SECONDS:
                self._give_up(
                    asker, Refusal("no_answer", "Nobody answered. Ask again, or scan the invitation.")
                )
            elif self._may_be_answered(asker, waiting):
                waiting.heard_at = now
            elif now - waiting.heard_at >= ALONE_SECONDS:
                self._end_unheard(asker, waiting)

    def _may_be_answered(self, asker: Peer, waiting: _Waiting) -> bool:
        if waiting.is_outside:
            return self.has_doorkeeper()
        if self._consent.needs_nobody(asker, waiting.name):
            return False
        approvers = self._approvers(asker, waiting)
        return not approvers or any(peer.can_answer for peer in approvers)  # with none, one may yet come

    def _end_unheard(self, asker: Peer, waiting: _Waiting) -> None:
        if waiting.is_outside:
            text = "Nobody is connected any more who could let you in. Get the invitation from the host."
            self._give_up(asker, Refusal("nobody_to_ask", text))
        elif self._consent.needs_nobody(asker, waiting.name):
            self.withdraw(asker)  # its client asks again, and is then let through
        else:
            text = "The only window that could agree takes no more input. Close it, and ask again."
            self._give_up(asker, Refusal("no_answer", text))

    def _give_up(self, asker: Peer, refusal: Refusal) -> None:
        waiting = self._waiting[asker]
        self._settle(asker, refusal)
        if waiting.is_outside:  # it has been told
            self.use_up(asker, waiting.name)


def _key(peer: Peer, name: str) -> tuple[bytes | None, str]:
    return peer.visitor.device, name_key(name)


def _told_to(waiting: _Waiting, refusal: Refusal) -> Refusal:
    """Someone outside learns no member's name."""
    return Refusal(refusal.code, f"Someone at the table {_SAID_NO}") if waiting.is_outside else refusal
