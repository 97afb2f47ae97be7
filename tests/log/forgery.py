"""A dishonest host, who knows the secret and recomputes the whole chain."""

from functools import cache

from attrs import evolve as replace

from tests.rules.tables import Table
from warlog.log.chain import read_chain
from warlog.log.record import NO_HASH, salt_for, seal
from warlog.rules.events import Attacked
from warlog.rules.settings import Mode, Setup


@cache
def honest():
    """A finished game with every kind of draw. Tests must not play on in it."""
    return Table(4, secret=5, setup=Setup.AUTO, mode=Mode.MISSION).start().play(seed=3, mischief=0.05)


def records_of(table):
    return [sealed.record for sealed in table.records]


def rechained(records, secret):
    stored, prev = [], NO_HASH
    for seq, record in enumerate(records):
        sealed = seal(replace(record, seq=seq, prev=prev, salt=salt_for(secret, seq)))
        stored.append((sealed.body, sealed.hash))
        prev = sealed.hash
    return read_chain(stored)


def first(table, kind):
    """The first event of a kind, and its record's number."""
    records = records_of(table)
    return next((event, r.seq) for r in records for event in r.events if isinstance(event, kind))


def with_record(table, seq, **changes):
    records = records_of(table)
    records[seq] = replace(records[seq], **changes)
    return rechained(records, table.head.secret)


def with_event(table, seq, old, new):
    events = tuple(new if event is old else event for event in table.records[seq].record.events)
    return with_record(table, seq, events=events)


def with_changed_die(table):
    """Another face for the attacker's first die, with the losses left as they were."""
    attack, seq = first(table, Attacked)
    roll, *later = attack.rolls
    forged = replace(roll, attack=(roll.attack[0] % 6 + 1, *roll.attack[1:]))
    return with_event(table, seq, attack, replace(attack, rolls=(forged, *later))), seq
