"""One connection as the core sees it: a few replies waiting, and a cursor over a committed log."""

from collections.abc import Callable
from typing import Protocol

from warlog.log.codec import pack
from warlog.log.features import NO_FEATURES
from warlog.protocol import limits
from warlog.protocol.messages import Goodbye, Hello, Reply, Welcome
from warlog.server.guards import Allowance


class Followed(Protocol):
    def add_frames(self, peer: "Peer", frames: list[bytes]) -> None: ...

    def leave(self, peer: "Peer") -> None: ...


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
        self._unsent: list[bytes] = []
        self._unsent_bytes = 0

    def send(self, message: Reply | Welcome | Goodbye) -> None:
        if self.closing:
            return
        self._unsent.append(pack(message))
        self._unsent_bytes += len(self._unsent[-1])
        if self._unsent_bytes > limits.MAX_UNSENT_BYTES:
            self._unsent.clear()
            self._unsent_bytes = 0
            self.close("too_slow", "This connection asked for more than it read.", retry=True)
        self.wake()

    def close(self, code: str, message: str, *, retry: bool = False) -> None:
        """The shell hangs up once the waiting frames are out."""
        self.send(Goodbye(code, message, retry))
        self.closing = True
        self.unfollow()

    def unfollow(self) -> None:
        followed, self.followed = self.followed, None
        if followed:
            followed.leave(self)

    def take_frames(self) -> list[bytes]:
        """The waiting replies, and then at most a page of the log. If more is left, `wake` is called."""
        frames, self._unsent, self._unsent_bytes = self._unsent, [], 0
        if self.followed:
            self.followed.add_frames(self, frames)
        return frames
