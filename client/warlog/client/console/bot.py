"""`warlog bot`: a bot in this process takes a seat on a server."""

from attrs import evolve as replace

from warlog.bots import Bot
from warlog.client.console.asking import LineDialogue
from warlog.client.console.printing import warn
from warlog.client.joining.dialogue import SILENT
from warlog.client.joining.endpoint import Endpoint
from warlog.client.joining.finding import Wish, choose_offer, enter_and_find
from warlog.client.joining.game import exit_status, join, verdict_text
from warlog.client.joining.network_bot import play_seat
from warlog.client.presentation.text.narration import outcome_text
from warlog.rules.state import Stage

BOT_PATIENCE = 10.0  # seconds: scripts often start a bot before its server


async def play_as_bot(endpoint: Endpoint, wanted: str | None, bot: Bot, name: str) -> int:
    offers = await enter_and_find(
        replace(endpoint, patience=BOT_PATIENCE), Wish(wanted, name), LineDialogue()
    )
    offer = await choose_offer(offers, SILENT)
    endpoint, game = offer.endpoint, offer.game
    if game.stage is Stage.OVER and not endpoint.tickets(game):
        print("That game is over.")
        return 0
    async with join(endpoint, game, name, for_bot=True) as joined:
        joined.on_warning(warn)
        print(f"The bot has a seat in game {game.game}, and plays until it ends.", flush=True)
        await play_seat(joined.link, bot)
        verdict = await joined.verdict
        print(outcome_text(joined.link.state, None), verdict_text(verdict))
        return exit_status(verdict)
