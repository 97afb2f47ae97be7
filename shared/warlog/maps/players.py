"""How many players a map suits. It is advice: the rules seat up to one player for each territory."""

from warlog.rules.state import MAX_SEATS

_FEWEST_EACH = 5  # territories; with fewer, the deal decides too much
# The largest maps for two, three and four players. On a larger one, their turns are long and dull.
_LARGEST_FOR = 42, 48, 64


def suited_players(territories: int) -> range:
    most = max(2, min(MAX_SEATS, territories // _FEWEST_EACH))
    fewest = 2 + sum(territories > largest for largest in _LARGEST_FOR)
    return range(fewest, most + 1)


def players_text(territories: int) -> str:
    """As in "best for 2 to 4 players"."""
    suited = suited_players(territories)
    return f"{suited[0]} to {suited[-1]}" if len(suited) > 1 else str(suited[0])
