"""Release 1.0 stored a whole battle in one record, of up to many megabytes.

Decoding one in a single call would hold the interpreter, and so every game, for as long as that takes. Here
its rolls are cut out, and taken a slice at a time.
"""

from collections.abc import Iterator
from io import BytesIO

import msgpack
from attrs import evolve as replace

from warlog.log.codec import pack_compact
from warlog.log.decoder import STRICT
from warlog.log.record import Head, Sealed, digest
from warlog.log.upgrade import decode_record
from warlog.rules.combat import Roll
from warlog.rules.events import Attacked
from warlog.rules.evolve import evolve
from warlog.rules.fold import apply
from warlog.rules.stages import STAGE_ROLLS
from warlog.server.game.journal import Entry


def huge_battle(head: Head, body: bytes, kept_hash: bytes) -> Entry | None:
    """The entry that follows `head`, though its record lists no rolls. None if it is no battle of 1.0."""
    reader = msgpack.Unpacker(BytesIO(body))
    if head.state is None or head.state.settings.has_fog or not _find_rolls(reader):
        return None
    start, count = reader.tell(), reader.read_array_header()
    slices = list(_slices(reader, body, count))
    record = decode_record(body[:start] + _array(0) + body[reader.tell() :])
    attack, state = record.events[0], head.state
    if (digest(body), record.prev, record.seq) != (kept_hash, head.hash, state.seq + 1):
        raise ValueError("it does not follow from the record before")
    assert isinstance(attack, Attacked)
    shown = [_array(count)]
    for piece in slices:
        rolls: tuple[Roll, ...] = STRICT.decode(piece, tuple[Roll, ...])
        state = evolve(state, replace(attack, rolls=rolls))
        shown.append(pack_compact(rolls).removeprefix(_array(len(rolls))))
    after = Head(head.secret, apply(state, record.events), kept_hash)
    entry = Entry.of(head.state, Sealed(record, body, kept_hash), after)
    # In the compact form, the rolls follow the attack's tag and its first four numbers.
    lead = pack_compact(attack).removesuffix(_array(0) + pack_compact(attack.floor))
    views = {view: view.partition(lead + _array(0)) for view in entry.views}
    whole = {view: b"".join([front, lead, *shown, back]) for view, (front, _, back) in views.items()}
    return replace(entry, views=tuple(whole[view] for view in entry.views))


def _find_rolls(reader: msgpack.Unpacker) -> bool:
    """Reads up to the rolls of the record's first event."""

    def find(key: str) -> bool:
        for _ in range(reader.read_map_header()):
            if reader.unpack() == key:
                return True
            reader.skip()
        return False

    return find("events") and reader.read_array_header() > 0 and find("rolls")


def _slices(reader: msgpack.Unpacker, body: bytes, count: int) -> Iterator[bytes]:
    for done in range(0, count, STAGE_ROLLS):
        start, size = reader.tell(), min(STAGE_ROLLS, count - done)
        for _ in range(size):
            reader.skip()
        yield _array(size) + body[start : reader.tell()]


def _array(size: int) -> bytes:
    header: bytes = msgpack.Packer().pack_array_header(size)
    return header
