"""Listing games, creating one on a server, and forgetting a seat."""

from typing import Any

from warlog.client.console.printing import print_json
from warlog.client.data.folder import Home, HostKey, new_token
from warlog.client.joining.endpoint import Endpoint
from warlog.client.joining.listing import summary_date, summary_players, summary_status
from warlog.client.joining.seating import by_prefix
from warlog.client.net.requests import added_board, list_added_maps, list_games, make_game
from warlog.log.codec import plain as plain_data
from warlog.protocol.plan import Plan
from warlog.protocol.summary import Summary
from warlog.rules.board import Board
from warlog.rules.errors import WarlogError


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
            players = summary_players(game)
            print(f"{game.game}  {summary_date(game)}  {summary_status(game):<14}  {game.map}: {players}")


def _as_json(game: Summary) -> dict[str, Any]:
    keys: dict[str, Any] = plain_data(game, bytes.hex)
    keys.pop("winning_team", None)
    return keys | {"winners": list(game.winners)}


async def board_added_at(endpoint: Endpoint, typed: str) -> Board | None:
    """The server's map of that name or title, unless this computer has one."""
    from warlog.maps.added import AddedMaps, may_name_added_map, name_meant

    if may_name_added_map(typed) and not AddedMaps(endpoint.home.maps).find(typed):
        async with endpoint.link() as link:
            if name := name_meant(typed, {each.name: each.title for each in await list_added_maps(link)}):
                return await added_board(link, name)
    return None


async def create_game(endpoint: Endpoint, plan: Plan) -> None:
    home, token = endpoint.home, new_token()
    async with endpoint.link() as link:
        game = await make_game(link, plan, token)
    print(game.game)  # first, since the game exists even if the key cannot be saved
    if not home.keep(HostKey(game.game, token, identity=link.identity)):
        raise WarlogError(f"{home.trouble} The game can be played, but this machine is not its host.")


def forget_seat(home: Home, game: str | None) -> None:
    ids = sorted({ticket.game for ticket in home.seats_elsewhere()})
    choice = f"one of {', '.join(ids[:8])}" if ids else "but this machine has none"
    game = by_prefix(ids, game or "", f"--forget takes the id of a game at someone else's server, {choice}.")
    home.forget_seats(game)
    print(f"Your seat in game {game} is forgotten. `warlog join` can still get it back.")
