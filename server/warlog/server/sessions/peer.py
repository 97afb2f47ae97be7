"""One connection as the core sees it: a few replies waiting, and a cursor over a committed log."""

from collections.abc import Callable, Iterator
from typing import Protocol

from warlog.log.codec import pack
from warlog.log.features import NO_FEATURES
from warlog.protocol import limits
from warlog.protocol.messages import Goodbye, Hello, Part, Reply, Welcome
from warlog.protocol.wire import in_parts
from warlog.server.sessions.guards import Allowance


class Followed(Protocol):
    def add_frames(self, peer: "Peer", frames: list[bytes]) -> None: ...

    def leave(self, peer: "Peer") -> None: ...

    def note_goodbye(self, peer: "Peer") -> None: ...


class Peer:
    """The shell pulls frames as fast as the socket takes them, so a slow reader piles up nothing."""

    def __init__(self, address: str, opened_at: float, wake: Callable[[], None]) -> None:
        self.address = address
        self.opened_at = opened_at
        self.wake = wake
        self.allowance = Allowance(limits.MESSAGES_PER_SECOND, limits.MESSAGE_BURST)
        self.hello: Hello | None = None
        self.welcomed = False
        self.features = NO_FEATURES  # those that its client has
        self.closing = False
        self.followed: Followed | None = None
        self.player: int | None = None
        self.seat: int | None = None
        self.is_host = False
        self.cursor = 0
        self.needs_status = False
        self.has_copy = False
        self.waiting_commands = 0
        self.suspended = 0  # requests that wait for work off the loop; the shell hands in no more meanwhile
        self.on_resume: Callable[[], None] = lambda: None
        self._parts: Iterator[bytes] | None = None
        self._unsent: list[bytes] = []
        self._unsent_bytes = 0

    @property
    def takes_parts(self) -> bool:
        return Part.tag in self.features

    def suspend(self) -> None:
        self.suspended += 1

    def resume(self) -> None:
        self.suspended -= 1
        self.on_resume()

    def send(self, message: Reply | Welcome | Part) -> None:
        self.send_packed(pack(message))

    def send_packed(self, frame: bytes) -> None:
        """One message may be of any size. Only a pile of them is too much."""
        if self._unsent_bytes > limits.MAX_UNSENT_BYTES:
            self._unsent, self._unsent_bytes = [], 0
            self.close("too_slow", "This connection asked for more than it read.", retry=True)
        if not self.closing:
            self._unsent.append(frame)
            self._unsent_bytes += len(frame)
            self.wake()

    def close(self, code: str, message: str, *, retry: bool = False) -> None:
        """The shell hangs up once the waiting frames are out."""
        if not self.closing:
            self._unsent.append(pack(Goodbye(code, message, retry)))
            self.closing, self._parts = True, None
            self.wake()
            self.on_resume()
        self.unfollow()

    def unfollow(self) -> None:
        followed, self.followed = self.followed, None
        if followed:
            followed.leave(self)

    def take_frames(self) -> list[bytes]:
        """The waiting replies, and then at most a page of the log. If more is left, `wake` is called."""
        if self._parts and (part := next(self._parts, None)):
            self.wake()
            return [part]
        frames, self._unsent, self._unsent_bytes, self._parts = self._unsent, [], 0, None
        if self.followed:
            self.followed.add_frames(self, frames)
        if self.closing or sum(map(len, frames)) <= limits.PART_BYTES or not self.takes_parts:
            return frames
        self._parts = (part for frame in frames for part in in_parts(frame))
        return self.take_frames()
