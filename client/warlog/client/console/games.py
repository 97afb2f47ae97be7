"""What `warlog games` prints."""

from typing import Any

from warlog.client.console.printing import print_json
from warlog.client.joining.game import Endpoint
from warlog.client.joining.listing import summary_date, summary_status
from warlog.client.net.requests import list_games
from warlog.log.codec import plain as plain_data
from warlog.protocol.summary import Summary


async def print_games_at(endpoint: Endpoint, as_json: bool) -> None:
    async with endpoint.link() as link:
        print_games(await list_games(link), as_json)


def print_games(games: list[Summary], as_json: bool) -> None:
    if as_json:
        print_json([_as_json(game) for game in games])
    elif not games:
        print("There are no games yet.")
    else:
        for game in games:
            players = ", ".join(game.players) or "nobody yet"
            print(f"{game.game}  {summary_date(game)}  {summary_status(game):<14}  {game.map}: {players}")


def _as_json(game: Summary) -> dict[str, Any]:
    keys: dict[str, Any] = plain_data(game, bytes.hex)
    keys.pop("winning_team", None)
    return keys | {"winners": list(game.winners)}
