"""Verifies a game in levels. Each looks for its own kind of fault, and is reported on its own."""

from collections.abc import Sequence
from enum import StrEnum

from attrs import frozen

from warlog.log.audit_notes import game_notes, handover_notes
from warlog.log.chain import Fault, Log
from warlog.log.chance import chance_fault, secret_fault
from warlog.log.fingerprint import fingerprint
from warlog.log.private_talk import first_withheld
from warlog.log.receipts import Receipts, came_late, receipts_fault, seat_held, without_damage
from warlog.log.record import NO_HASH, Record
from warlog.rules import events as e
from warlog.rules.decide import RULES_REVISION, decide
from warlog.rules.dice import CommittedDice, Purpose
from warlog.rules.errors import Refusal
from warlog.rules.fold import apply_stored
from warlog.rules.state import State
from warlog.rules.text import count


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_CHECKED = "not checked"


@frozen
class Level:
    name: str
    status: Status
    sentence: str
    seq: int | None = None  # its first bad record


@frozen
class Audit:
    records: int
    head: bytes  # the hash of the last record that could be read
    levels: tuple[Level, ...]
    notes: tuple[str, ...]  # what is no fault but worth knowing

    @property
    def ok(self) -> bool:
        return self.first_bad_seq is None

    @property
    def first_bad_seq(self) -> int | None:
        return min((level.seq for level in self.levels if level.seq is not None), default=None)

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.head)

    @property
    def verdict(self) -> str:
        if not self.ok:
            first = next(level for level in self.levels if level.seq == self.first_bad_seq)
            return f"The audit failed. {first.sentence}"
        if any(level.name == "receipts" and level.status is Status.NOT_CHECKED for level in self.levels):
            return "The audit passed, but your receipts are damaged, so not all that you saw was compared."
        return "The audit passed."


def audit(log: Log, receipts: Sequence[Receipts] = ()) -> Audit:
    walk = _Walk(log)
    levels = [_chain(log), walk.dice(), walk.invariants(), walk.decisions()]
    if receipts:
        levels.append(walk.receipts(receipts))
    head = log.records[-1].hash if log.records else NO_HASH
    notes = game_notes(log, walk.state, walk.handovers) if walk.state else ()
    return Audit(len(log.records), head, tuple(levels), tuple(notes))


def _failed(name: str, fault: Fault) -> Level:
    return Level(name, Status.FAILED, f"Record {fault.seq}: {fault.reason.rstrip('.')}.", fault.seq)


def _chain(log: Log) -> Level:
    if (seq := first_withheld(log)) is not None:
        reason = "private talk was taken out here, so this is a copy and not the game's true log"
        return _failed("chain", Fault(seq, reason))
    if log.fault:
        return _failed("chain", log.fault)
    if not log.finished:
        reason = "it is missing, so the game is unfinished or its log was cut short"
        return _failed("chain", Fault(len(log.records), reason))
    whole = f"All {count(len(log.records), 'record')} are intact and in order, up to the end of the game."
    return Level("chain", Status.PASSED, whole)


class _Walk:
    """One fold of the log, in which each level keeps its first fault."""

    def __init__(self, log: Log) -> None:
        self.log = log
        self.state: State | None = None
        self.bad_draw: Fault | None = None
        self.bad_state: Fault | None = None
        self.bad_decision: Fault | None = None
        self.handovers: list[str] = []
        self.secret = self._revealed_secret()
        for sealed in log.records:
            self._check(sealed.record)
            if self.bad_state:
                break

    def _revealed_secret(self) -> bytes | None:
        if not self.log.finished:
            return None
        first, last = self.log.records[0].record, self.log.records[-1].record
        secret = next(event.outcome.secret for event in last.events if isinstance(event, e.GameEnded))
        created = next((event for event in first.events if isinstance(event, e.GameCreated)), None)
        if created and (fault := secret_fault(created, secret, last.seq)):
            self.bad_draw = fault
            return None
        return secret

    def _check(self, record: Record) -> None:
        before, secret = self.state, self.secret
        if secret is not None:
            if not self.bad_draw and (reason := chance_fault(before, record, secret)):
                self.bad_draw = Fault(record.seq, reason)
            if not self.bad_decision and (reason := _decision_fault(before, record, secret)):
                self.bad_decision = Fault(record.seq, reason)
        try:
            self.state = apply_stored(before, record.events)
        except ValueError as error:
            self.bad_state = Fault(record.seq, str(error))
        else:
            self.handovers += handover_notes(before, record) if before else ()

    def dice(self) -> Level:
        passed = "Every roll, deal and draw follows from the committed secret and the players' nonces."
        return self._level("dice", self.bad_draw, self._obstacle(), passed)

    def invariants(self) -> Level:
        obstacle = None if self.log.finished else "They hold as far as the log can be read."
        passed = "Land, armies and cards add up after every record."
        return self._level("invariants", self.bad_state, obstacle, passed)

    def decisions(self) -> Level:
        passed = "Every command was legal and led to just what the log says."
        return self._level("decisions", self.bad_decision, self._obstacle(), passed)

    def receipts(self, kept: Sequence[Receipts]) -> Level:
        if self.state is None or self.log.fault or self.bad_state:
            return Level("receipts", Status.NOT_CHECKED, "The log is too damaged to be compared with them.")
        if first_withheld(self.log) is not None:
            return Level("receipts", Status.NOT_CHECKED, "Only the true log can be compared with them.")
        kept = [without_damage(receipts, self.log, self.state) for receipts in kept]
        faults = filter(None, (receipts_fault(receipts, self.log, self.state) for receipts in kept))
        shown = count(len({shown.seq for receipts in kept for shown in receipts.shown}), "record")
        passed = f"The log matches the {shown} shown here{_about_nonce(kept, self.log, self.state)}"
        whole = any(len(each.shown) == len(self.log.records) and not each.damaged for each in kept)
        damage = None
        if any(receipts.damaged for receipts in kept) and not whole:
            damage = f"Your receipts on this machine are damaged. The log matches the {shown} left in them."
        return self._level("receipts", min(faults, key=lambda fault: fault.seq, default=None), damage, passed)

    def _obstacle(self) -> str | None:
        if self.secret is None:
            return "This takes the game's true secret, which its last record should reveal."
        return f"Nothing after record {self.bad_state.seq} can be followed." if self.bad_state else None

    def _level(self, name: str, fault: Fault | None, obstacle: str | None, passed: str) -> Level:
        if fault:
            return _failed(name, fault)
        return Level(name, Status.NOT_CHECKED, obstacle) if obstacle else Level(name, Status.PASSED, passed)


def _about_nonce(kept: Sequence[Receipts], log: Log, last: State) -> str:
    """How the sentence of receipts that passed ends."""
    early = [receipts for receipts in kept if not came_late(receipts, log)]
    seated = [(each, seat) for each in early if (seat := seat_held(each, last)) is not None]
    if any(receipts.nonce for receipts, _ in seated):
        return ", and your nonce is in the dice."
    if len(early) < len(kept):
        return ". You came after the dice were fixed, so they hold no nonce of yours."
    if any(last.seats[seat].nonce for _, seat in seated):
        return ". Your seat was taken before this machine came to it, so the dice hold no nonce from here."
    return "."


class _TooManyDice(Exception):
    pass


class _RationedDice(CommittedDice):
    """Rolls no more than the record does, or a forged blitz of a billion armies would take days."""

    def __init__(self, before: State | None, record: Record, secret: bytes) -> None:
        super().__init__(secret, (seat.nonce for seat in before.seats) if before else ())
        rolls = (roll for event in record.events if isinstance(event, e.Attacked) for roll in event.rolls)
        self._left = sum(len(roll.attack) + len(roll.defence) for roll in rolls)

    def draw(self, purpose: Purpose, counter: int, sides: int) -> int:
        if purpose is Purpose.ROLL:
            if not self._left:
                raise _TooManyDice
            self._left -= 1
        return super().draw(purpose, counter, sides)


def _decision_fault(before: State | None, record: Record, secret: bytes) -> str | None:
    if record.rules != RULES_REVISION:  # a forger could claim any revision, so this is no excuse
        return f"it claims rules revision {record.rules}, and this warlog knows only {RULES_REVISION}"
    try:
        if (
            decide(before, record.seat, record.command, _RationedDice(before, record, secret))
            == record.events
        ):
            return None
    except Refusal as refusal:
        return f"the rules refuse its command. {refusal.message}"
    except _TooManyDice:
        pass
    return "its command leads to something other than the log says"
