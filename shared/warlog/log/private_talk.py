"""A finished game's log without its whispers and team chat, for those who were not there."""

from attrs import evolve as replace

from warlog.log.chain import Log
from warlog.log.record import NO_HASH, Record, seal
from warlog.rules.commands import Withhold
from warlog.rules.events import PrivateTalk, Withheld


def holds_private_talk(log: Log) -> bool:
    return any(_is_private(sealed.record) for sealed in log.records)


def is_copy_without_talk(log: Log) -> bool:
    return first_withheld(log) is not None


def first_withheld(log: Log) -> int | None:
    """The first record that stands for private talk. A game's true log has none."""
    records = (sealed.record for sealed in log.records)
    return next((record.seq for record in records if isinstance(record.command, Withhold)), None)


def without_private_talk(log: Log) -> Log:
    """The records keep their numbers. They are sealed again, since a true hash would confirm a guess."""
    if not holds_private_talk(log):
        return log
    records, prev = [], NO_HASH
    for record in (sealed.record for sealed in log.records):
        if _is_private(record):
            record = replace(record, seat=None, command_id="", command=Withhold(), events=(Withheld(),))
        records.append(seal(replace(record, prev=prev)))
        prev = records[-1].hash
    return Log(tuple(records), log.fault)


def _is_private(record: Record) -> bool:
    return any(isinstance(event, PrivateTalk) for event in record.events)
