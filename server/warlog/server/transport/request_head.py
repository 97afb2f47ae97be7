"""One limit for all of a request's headers, in place of websockets' 8 KiB for each.

Cookies know no ports, so a browser also sends us those of every other program on this computer.
"""

from collections.abc import Generator
from http import HTTPStatus

from websockets.http11 import Response
from websockets.server import ServerProtocol
from websockets.streams import StreamReader
from websockets.typing import StatusLike

from warlog.protocol.limits import MAX_HEADER_BYTES

_TOO_LARGE = (
    f"This request's headers are over the limit of {MAX_HEADER_BYTES // 2**10} KiB, or too many. "
    "Delete the browser's cookies for this address, or use a private window.\n"
)


class _HeadReader(StreamReader):
    room = MAX_HEADER_BYTES

    def read_line(
        self, m: int, too_long_exc_type: type[Exception] = RuntimeError
    ) -> Generator[None, None, bytearray]:
        line = yield from super().read_line(self.room, too_long_exc_type)
        self.room -= len(line)
        return line


class LargeHeadProtocol(ServerProtocol):
    def parse(self) -> Generator[None]:
        self.reader = _HeadReader()
        return super().parse()

    def reject(self, status: StatusLike, text: str) -> Response:
        is_too_large = status == HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE
        return super().reject(status, _TOO_LARGE if is_too_large else text)
