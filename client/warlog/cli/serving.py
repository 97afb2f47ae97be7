"""The commands that need no screen: a server, a new game on one, and a bot at one."""

from typing import Annotated

from cyclopts import Parameter

from warlog.cli.game_options import TableOptions
from warlog.cli.options import (
    BotSeats,
    DataFolder,
    Level,
    Password,
    ServerFlags,
    Where,
    Which,
    Whole,
    checked_name,
)
from warlog.cli.running import run_to_end, run_until_stopped
from warlog.client.data.folder import Home
from warlog.rules.errors import InputError
from warlog.rules.lobby import MAX_NAME
from warlog.rules.settings import BotLevel


def serve(*, server: ServerFlags | None = None, data: DataFolder = None) -> int:
    """Run a server for many games, without a screen. Unfinished games go on where they were."""
    from warlog.local import serving

    return run_until_stopped(serving.serve(Home(data), server or ServerFlags()), needs_terminal=False)


def new(
    addr: Where,
    /,
    *,
    players: Annotated[Whole, Parameter(help="Seats, the bots included.")],
    bots: BotSeats = 0,
    bot_level: Level = BotLevel.NORMAL,
    options: TableOptions | None = None,
    password: Password = "",
    data: DataFolder = None,
) -> int:
    """Create a game that starts when its seats are full, and print its id. This machine becomes its host."""
    from warlog.client.console.games import board_added_at, create_game
    from warlog.client.joining.endpoint import Endpoint

    if bots > players:
        raise InputError(f"{bots} bots do not fit in {players} seats. --players counts the bots too.")
    endpoint, table = Endpoint.typed(Home(data), addr, password), options or TableOptions()

    async def create() -> None:
        board = await board_added_at(endpoint, table.map) or table.board(endpoint.home)
        await create_game(endpoint, table.plan(board, players - bots, bots, bot_level))

    return run_to_end(create())


def bot(
    bot: Annotated[str, Parameter(help="random, easy, normal, hard, expert, or file.py:Class.")],
    addr: Where,
    /,
    *,
    game: Which = None,
    name: Annotated[str | None, Parameter(help="The name at the table.")] = None,
    password: Password = "",
    data: DataFolder = None,
) -> int:
    """Let a bot play one seat over the network. It reconnects by itself, and exits when the game ends."""
    from warlog.bots.roster import load_bot
    from warlog.client.console.bot import play_as_bot
    from warlog.client.joining.endpoint import Endpoint
    from warlog.client.joining.network_bot import make_bot

    player = make_bot(load_bot(bot))
    seat_name = checked_name(bot.rpartition(":")[2][:MAX_NAME] if name is None else name)
    return run_to_end(
        play_as_bot(Endpoint.typed(Home(data), addr, password), game, player, seat_name),
        "Stopped before the game ended. The same command takes the bot's seat back.",
    )
