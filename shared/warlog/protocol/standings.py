"""The group's table, as it is shown and as it crosses the wire."""

from attrs import frozen

from warlog.rules.board import Signed

RIVALS_SHOWN = 12  # of each player, those met most


@frozen
class Rated:
    name: str
    is_bot: bool  # then it stands for a whole level
    games: int
    wins: int
    rating: Signed
    luck: Signed  # the armies that the dice gave them; screens call it "dice"
    streak: Signed  # the latest wins in a row, or losses if negative; 0 after a draw
    best_streak: int
    history: tuple[tuple[int, Signed], ...]  # (the table's games so far, the rating then), thinned out
    head_to_head: tuple[tuple[str, int, int], ...]  # (a rival, games finished above them, and below)


@frozen
class Table:
    players: tuple[Rated, ...] = ()  # the best first
    tonight: tuple[tuple[str, int], ...] = ()  # (a name, and the games that it won)
