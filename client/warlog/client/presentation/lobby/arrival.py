"""From a chosen game to its table. At a full one, a person is offered every other way to take part."""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from warlog.client.joining.dialogue import Dialogue
from warlog.client.joining.finding import Offer, choose_offer, unfinished_at
from warlog.client.joining.game import JoinedGame, Seated, attend, join, join_by_code
from warlog.client.joining.late import join_late, public_state
from warlog.client.joining.naming import claim
from warlog.client.presentation.text.describe import seats_for_latecomers
from warlog.protocol.group import Role
from warlog.rules.errors import Refusal


@asynccontextmanager
async def arrive(offer: Offer, name: str | None, dialogue: Dialogue) -> AsyncIterator[JoinedGame]:
    async with AsyncExitStack() as stack:
        try:
            joined = await stack.enter_async_context(join(offer.endpoint, offer.game, name, dialogue))
        except Refusal as refusal:
            if refusal.code != "game_full" or not dialogue.can_ask:
                raise
            joined = await stack.enter_async_context(await _other_way(offer, name, refusal.message, dialogue))
        yield joined


async def _other_way(offer: Offer, name: str | None, why: str, dialogue: Dialogue) -> Seated:
    """The seats of those who are away come before any bot's."""
    endpoint, offers = offer.endpoint, await unfinished_at(offer.endpoint)
    game = next((each.game for each in offers if each.game.game == offer.game.game), offer.game)
    others = [each for each in offers if each.game is not game]
    seats: list[tuple[str, Callable[[], Seated]]] = [
        (f"I am {away}", partial(_as_member, offer, away, dialogue)) for away in game.away
    ]
    for seat, label in seats_for_latecomers(await public_state(endpoint, game)).items():
        seats.append((label, partial(join_late, endpoint, game, name, seat, dialogue)))
    labels = {str(number): label for number, (label, _) in enumerate(seats, 1)}
    labels |= {"w": "Watch it", "c": "Enter a code from the host"}
    labels |= {"g": "Choose another game"} if others else {}
    match await dialogue.choose("The game is full", why, labels):
        case "w":
            return attend(endpoint, game)
        case "c":
            return _by_typed_code(offer, dialogue)
        case "g":
            return arrive(await choose_offer(others, dialogue), name, dialogue)
        case number:
            return seats[int(number) - 1][1]()


@asynccontextmanager
async def _as_member(offer: Offer, name: str, dialogue: Dialogue) -> AsyncIterator[JoinedGame]:
    async with offer.endpoint.link(role=Role.PERSON) as link:
        person = await claim(link, name, dialogue)
    async with join(offer.endpoint, offer.game, person.name, dialogue) as joined:
        yield joined


@asynccontextmanager
async def _by_typed_code(offer: Offer, dialogue: Dialogue) -> AsyncIterator[JoinedGame]:
    question = "The code on the host's screen:"
    async with AsyncExitStack() as stack:
        while True:
            code = await dialogue.ask("Move a seat here", question)
            try:
                joined = await stack.enter_async_context(join_by_code(offer.endpoint, code))
                break
            except Refusal as refusal:
                if refusal.code != "bad_code":
                    raise
                question = refusal.message
        yield joined
