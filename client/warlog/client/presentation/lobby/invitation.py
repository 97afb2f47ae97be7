"""The link that lets a friend in, and its QR code."""

from functools import lru_cache
from itertools import zip_longest
from urllib.parse import quote

from attrs import field, frozen

from warlog.client.joining.followed import FollowedGame
from warlog.client.net.address import is_this_machine
from warlog.protocol.messages import GroupStatus
from warlog.rules.text import listing

HOW_TO_RETURN = "On a phone, they scan the code and tap their name. In a terminal, they run warlog resume."
_MARGIN = 2  # the standard asks for four modules, which would not fit in 24 rows


@lru_cache(maxsize=8)
def qr_code(link: str) -> tuple[tuple[bool, ...], ...]:
    """Its rows of modules, dark ones True, without the quiet margin."""
    import segno

    return tuple(tuple(map(bool, row)) for row in segno.make_qr(link, error="l").matrix)


@frozen
class Invitation:
    root: str  # what someone without a camera types
    key: str = field(repr=False)
    game: str = ""

    @property
    def link(self) -> str:
        """A browser does not send what follows the #, so the key is in no request and no log."""
        page = f"{self.root}play/{self.game}" if self.game else self.root
        return f"{page}#key={quote(self.key, safe='')}"

    def blocks(self, width: int, height: int, *, only_ascii: bool = False) -> list[str]:
        """The QR code as text, with a block for each light module. Empty if it does not fit."""
        rows = _drawn(self.link, only_ascii)
        return rows if len(rows) <= height and len(rows[0]) <= width else []


def _drawn(link: str, only_ascii: bool) -> list[str]:
    code = qr_code(link)
    side, edge = (False,) * _MARGIN, [(False,) * (len(code) + 2 * _MARGIN)] * _MARGIN
    rows = [*edge, *(side + row + side for row in code), *edge]
    if only_ascii:  # no half blocks, so a square is two whole cells
        return ["".join("  " if dark else "██" for dark in row) for row in rows]
    pairs = zip_longest(rows[::2], rows[1::2], fillvalue=edge[0])
    return ["".join("█▀▄ "[2 * top + low] for top, low in zip(*pair, strict=True)) for pair in pairs]


def invitation_for(root: str, group: GroupStatus | None, game: str = "") -> Invitation | None:
    """None for a guest. The front page leads to tonight's game, so only another is named."""
    if group is None or not group.invitation:
        return None
    return Invitation(root, group.invitation, "" if game == group.tonight else game)


def invitation_to(joined: FollowedGame) -> Invitation | None:
    """Ask again for each drawing, since the server renews the key."""
    link, roots = joined.link, joined.browser_urls
    if not joined.own_server and not is_this_machine(link.address):
        roots = [link.address.browser_url]
    if not roots or link.state.is_private:
        return None
    return invitation_for(roots[0], link.session.group, "" if link.is_over else link.state.game)


def no_invitation_text(joined: FollowedGame) -> str:
    """Why `invitation_to` gives none, and what to do instead."""
    link = joined.link
    if link.state.is_private or (joined.own_server and not joined.addresses):
        return "This game is private, so nobody can be invited."
    if joined.own_server:
        return f"Friends join with: warlog join {joined.addresses[0]}"
    if link.session.group and link.session.group.invitation:
        return "The server runs on this computer, so `warlog invite` shows the invitation."
    return "Only a member of the group is shown its invitation."


def missing_text(joined: FollowedGame) -> str:
    """The people in a game on our own server who are not connected. Empty if all are."""
    link, status = joined.link, joined.link.session.status
    if not joined.others_depend_on_us or not status or status.seq < link.session.timeline.first_move:
        return ""
    names = [
        seat.name
        for index, seat in enumerate(link.state.seats)
        if seat.player is not None and not seat.bot and link.state.is_active(index)
        if index not in status.connected and not joined.link_of(index)
    ]
    return f"Still missing: {listing(names)}." if names else ""
