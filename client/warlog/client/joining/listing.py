"""A game's status and date, for lists of games."""

from datetime import datetime

from warlog.protocol.summary import Summary
from warlog.rules.state import Ending, Stage
from warlog.rules.text import count, listing


def summary_status(game: Summary) -> str:
    if game.damaged:
        return "damaged"
    if game.stage is Stage.LOBBY:
        free, held = game.open_seats - game.held_seats, game.held_seats
        return f"{count(held, 'seat')} held" if held and not free else f"{count(free, 'seat')} open"
    if game.stage is Stage.PLAYING:
        return f"round {game.round}" if game.round else "setting up"
    if game.winner:
        return f"{listing(list(game.winners))} won"
    return "abandoned" if game.ending is Ending.ABANDONED else "drawn"


def summary_players(game: Summary) -> str:
    players = ", ".join(game.players) or "nobody yet"
    return f"{players} (second try)" if game.is_private else players


def summary_date(game: Summary) -> str:
    try:
        return f"{datetime.fromtimestamp(game.updated / 1000):%Y-%m-%d %H:%M}"
    except (OverflowError, OSError, ValueError):
        return "unknown date"
