"""Folds the group's log. A store from before there were groups has an empty one."""

from contextlib import suppress

from attrs import evolve as replace

from warlog.log.codec import DecodeError
from warlog.log.decoder import STRICT
from warlog.log.record import NO_HASH, digest
from warlog.server.group.events import DeviceBound
from warlog.server.group.evolve import apply
from warlog.server.group.record import GroupHead, GroupRecord
from warlog.server.group.state import Group
from warlog.server.storage.store import GROUP_LOG, Store


def read_group(store: Store) -> Group:
    return read_head(store).group


def read_head(store: Store) -> GroupHead:
    """A damaged record is skipped, as is whatever builds on it, so that the rest of the group can play."""
    group, last_hash = Group(), NO_HASH
    for body, last_hash in store.records(GROUP_LOG):
        with suppress(DecodeError, KeyError):
            if digest(body) == last_hash:
                record: GroupRecord = STRICT.decode(body, GroupRecord)
                after = apply(group, record.seq, record.time, record.events)
                if _names_known_people(after, record):
                    group = after
    return GroupHead(replace(group, seq=store.last_seq(GROUP_LOG)), last_hash)


def _names_known_people(group: Group, record: GroupRecord) -> bool:
    return all(event.person in group.people for event in record.events if isinstance(event, DeviceBound))
