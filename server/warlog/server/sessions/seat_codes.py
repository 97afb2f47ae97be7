"""A seat code is someone's agreement to move a seat, given in advance. A restart voids them all."""

from attrs import define

from warlog.rules.errors import Refusal
from warlog.server.game.runtime import Runtime
from warlog.server.game.tokens import readable
from warlog.server.sessions.consent import Approver

CODE_SECONDS = 600


@define
class SeatCode:
    game: str
    player: int
    approver: Approver
    is_own: bool  # it was issued from that very seat
    text: str
    expires: float
    redeemed_by: bytes | None = None


class SeatCodes:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._issued: dict[tuple[str, int], SeatCode] = {}

    def issue(self, game: str, player: int, approver: Approver, *, is_own: bool) -> str:
        """A seat's new code replaces its old one."""
        text, now = readable(self._runtime.entropy(8)), self._runtime.now()
        self._issued = {seat: code for seat, code in self._issued.items() if code.expires > now}
        self._issued[game, player] = SeatCode(game, player, approver, is_own, text, now + CODE_SECONDS)
        return f"{text[:4]}-{text[4:]}".upper()

    def is_unused(self, typed: str) -> bool:
        return (code := self._find(typed)) is not None and code.redeemed_by is None

    def for_token(self, typed: str, token: bytes) -> SeatCode:
        """Only the token that spent a code may present it again. Give it as a `device_token`."""
        if (code := self._find(typed)) is None or code.redeemed_by not in (None, token):
            raise self.bad_code()
        return code

    def void_those_of(self, device: bytes) -> None:
        self._issued = {seat: code for seat, code in self._issued.items() if code.approver.device != device}

    def bad_code(self) -> Refusal:
        return Refusal("bad_code", "That code is wrong, used or expired. Ask the host for a new one.")

    def _find(self, typed: str) -> SeatCode | None:
        text, now = typed.lower().replace("-", "").replace(" ", ""), self._runtime.now()
        return next(
            (code for code in self._issued.values() if code.text == text and now < code.expires), None
        )
