"""One connection as the hub sees it: a few replies waiting, and the game that it follows."""

from collections.abc import Callable, Iterator

from warlog.log.codec import pack
from warlog.protocol import limits
from warlog.protocol.messages import Goodbye, GroupStatus, Part, Reply, Waiting, Welcome
from warlog.protocol.rate_limit import RateLimit
from warlog.protocol.wire import in_parts
from warlog.rules.errors import Refusal
from warlog.server.game.audience import Follower
from warlog.server.game.table import Table
from warlog.server.sessions.visitor import Visitor


class Peer:
    """The transport pulls frames as fast as the socket takes them, so a slow reader piles up nothing."""

    def __init__(
        self, address: str, opened_at: float, wake: Callable[[], None], is_own_machine: bool
    ) -> None:
        self.address, self.is_own_machine = address, is_own_machine
        self.visitor = Visitor()
        self.group_status: GroupStatus | None = None  # the last that it was sent
        self.opened_at = opened_at
        self.wake = wake
        self.rate_limit = RateLimit(limits.MESSAGES_PER_SECOND, limits.MESSAGE_BURST)
        self.said_hello = False
        self.welcomed = False
        self.closing = False
        self.can_answer = True  # if not, nobody is kept waiting for its yes
        self.is_being_served = False  # while the hub works on one of its requests
        self.waiting_commands = 0  # queued in a game, and not yet answered
        self.following: tuple[Table, Follower] | None = None
        self._looks_on: Table | None = None
        self._parts: Iterator[bytes] | None = None
        self._unsent: list[bytes] = []
        self._unsent_bytes = 0

    @property
    def has_no_limits(self) -> bool:
        return self.is_own_machine or self.visitor.is_owner

    def followed(self) -> tuple[Table, Follower]:
        if self.following is None:
            raise Refusal("not_following", "Follow a game first.")
        return self.following

    def follow(self, table: Table, follower: Follower) -> None:
        self.unfollow()
        self.following = table, follower
        table.admit(follower)

    def look_on(self, table: Table) -> None:
        """It counts as a spectator, and is sent nothing."""
        self.unfollow()
        self._looks_on = table
        table.audience.count_onlooker(1)

    def unfollow(self) -> None:
        if self.following:
            (table, follower), self.following = self.following, None
            table.audience.leave(follower)
        if self._looks_on:
            self._looks_on.audience.count_onlooker(-1)
            self._looks_on = None

    def send(self, message: Reply | Welcome | Waiting | GroupStatus | Part | bytes) -> None:
        """Bytes are a message that is packed already. One may be of any size, but a pile is limited."""
        if self._unsent_bytes > limits.MAX_UNSENT_BYTES:
            self._unsent, self._unsent_bytes = [], 0
            self.close("too_slow", "This connection asked for more than it read.", retry=True)
        if not self.closing:
            self._unsent.append(frame := message if isinstance(message, bytes) else pack(message))
            self._unsent_bytes += len(frame)
            self.wake()

    def close(self, code: str, message: str, *, retry: bool = False) -> None:
        """The transport hangs up once the waiting frames are out."""
        if not self.closing:
            self._unsent.append(pack(Goodbye(code, message, retry)))
            self.closing, self._parts = True, None
            self.wake()
        self.unfollow()

    def take_frames(self) -> list[bytes]:
        """The waiting replies, and then at most a page of the log. If more is left, `wake` is called."""
        if self._parts and (part := next(self._parts, None)):
            self.wake()
            return [part]
        frames, self._unsent, self._unsent_bytes, self._parts = self._unsent, [], 0, None
        if self.following:
            table, follower = self.following
            frames += table.frames_for(follower)
        if self.closing or sum(map(len, frames)) <= limits.PART_BYTES:
            return frames
        self._parts = (part for frame in frames for part in in_parts(frame))
        return self.take_frames()
