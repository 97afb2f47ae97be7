from warlog.log.codec import pack, pack_compact
from warlog.protocol.messages import Records
from warlog.protocol.wire import records_frame


def frame_of(message):
    """Any message as a server would send it."""
    if isinstance(message, Records):
        return records_frame([pack_compact(shown) for shown in message.records])
    return pack(message)
