"""`warlog bot`: a bot in this process takes a seat on a server."""

from attrs import evolve as replace

from warlog.bots import Bot
from warlog.client.console.printing import warn
from warlog.client.joining.finding import offers_at, only_one
from warlog.client.joining.game import Endpoint, exit_status, join, verdict_text
from warlog.client.joining.network_bot import play_seat
from warlog.client.presentation.text.narration import outcome_text
from warlog.rules.state import Stage

BOT_PATIENCE = 10.0  # seconds: scripts often start a bot before its server


async def play_as_bot(endpoint: Endpoint, wanted: str | None, bot: Bot, name: str) -> int:
    endpoint = replace(endpoint, patience=BOT_PATIENCE)
    game = only_one(await offers_at(endpoint, wanted, watching=False)).game
    if game.stage is Stage.OVER and not endpoint.home.tickets(game.game):
        print("That game is over.")
        return 0
    async with join(endpoint, game, name, for_bot=True) as joined:
        joined.on_warning(warn)
        print(f"The bot has a seat in game {game.game}, and plays until it ends.", flush=True)
        await play_seat(joined.link, bot)
        verdict = await joined.verdict
        print(outcome_text(joined.link.state, None), verdict_text(verdict))
        return exit_status(verdict)
