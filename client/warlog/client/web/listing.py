"""The front page, and the list of games that it shares with the page that offers seats."""

from warlog.client.joining.listing import summary_date, summary_status
from warlog.client.joining.naming import has_room
from warlog.client.net.requests import list_games
from warlog.client.web import schema
from warlog.client.web.visit import Visit
from warlog.protocol.summary import Summary
from warlog.rules.state import Stage

LISTED_GAMES = 50


async def games_to_list(visit: Visit) -> list[Summary]:
    """Tonight's comes first. A lobby that was called off is left out."""
    games = [game for game in await list_games(visit.link) if game.round or game.stage is not Stage.OVER]
    return sorted(games, key=lambda game: game.game != visit.group.tonight)[:LISTED_GAMES]


def listed(visit: Visit, game: Summary) -> schema.ListedGame:
    tonight = "Tonight's game" if game.game == visit.group.tonight else ""
    return {
        "game": game.game,
        "map": game.map,
        "players": game.players,
        "status": summary_status(game),
        "date": summary_date(game),
        "open": has_room(game),
        "over": game.stage is Stage.OVER,
        "mine": bool(visit.seats_in(game.game)),
        "label": "Private second try" if game.is_private else tonight,
    }


async def home(visit: Visit) -> None:
    """It leads to tonight's game. Once that is over, it leads only its players to the result."""
    while True:
        games, names = await games_to_list(visit), [person.name for person in visit.group.people]
        if games and games[0].game == visit.group.tonight and not visit.opening.stay:
            tonight = games[0]
            if tonight.stage is not Stage.OVER or set(names) & set(tonight.players):
                return visit.redirect(f"/play/{tonight.game}")
        visit.tab.add(errandDone=True)  # a name that was given at the door has no seat to go to
        visit.front.show(page="home", games=[listed(visit, game) for game in games], people=names)
        await visit.wait_for_news()
