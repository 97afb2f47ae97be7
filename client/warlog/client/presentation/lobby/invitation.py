"""The link that a phone's camera reads."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest
from urllib.parse import quote

from attrs import frozen

from warlog.client.net.link import Link

_MARGIN = 2  # the standard asks for four modules, which would not fit in 24 rows


def invitation_link(root: str, password: str, game: str = "") -> str:
    """A browser does not send what follows the #, so the password is in no request and no log."""
    page = f"{root}play/{game}" if game else root
    return f"{page}#password={quote(password, safe='')}" if password else page


@lru_cache(maxsize=8)
def qr_code(link: str) -> tuple[tuple[bool, ...], ...]:
    """Its rows of modules, dark ones True, without the quiet margin."""
    import segno

    return tuple(tuple(map(bool, row)) for row in segno.make_qr(link, error="l").matrix)


@frozen
class Invitation:
    root: str  # what someone without a camera types
    password: str = ""
    game: str = ""

    def blocks(self, width: int, height: int, *, only_ascii: bool = False) -> list[str]:
        """The QR code as text, with a block for each light module. Empty if it does not fit.

        If only the password makes it too large, that is left out, and the page asks for it.
        """
        for password in (self.password, ""):
            rows = _drawn(invitation_link(self.root, password, self.game), only_ascii)
            if len(rows) <= height and len(rows[0]) <= width:
                return rows
        return []


def _drawn(link: str, only_ascii: bool) -> list[str]:
    code = qr_code(link)
    side, edge = (False,) * _MARGIN, [(False,) * (len(code) + 2 * _MARGIN)] * _MARGIN
    rows = [*edge, *(side + row + side for row in code), *edge]
    if only_ascii:  # no half blocks, so a square is two whole cells
        return ["".join("  " if dark else "██" for dark in row) for row in rows]
    pairs = zip_longest(rows[::2], rows[1::2], fillvalue=edge[0])
    return ["".join("█▀▄ "[2 * top + low] for top, low in zip(*pair, strict=True)) for pair in pairs]


def invitation_to(roots: Sequence[str], link: Link) -> Invitation | None:
    return Invitation(roots[0], link.address.password, link.state.game) if roots else None
