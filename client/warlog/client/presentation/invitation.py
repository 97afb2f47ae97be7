"""The link that a phone's camera reads."""

from functools import lru_cache
from urllib.parse import quote


def invitation_link(root: str, password: str, game: str = "") -> str:
    """A browser keeps what follows the # to itself, so the password is in no request and no log."""
    return root + f"play/{game}" * bool(game) + f"#password={quote(password, safe='')}" * bool(password)


@lru_cache(maxsize=8)
def qr_code(link: str) -> tuple[tuple[bool, ...], ...]:
    """Its rows of modules, dark ones True, without the quiet margin."""
    import segno

    return tuple(tuple(map(bool, row)) for row in segno.make_qr(link, error="l").matrix)
