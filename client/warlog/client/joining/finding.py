"""Finds the game that someone means, at one server, and gets through its door."""

from collections.abc import Callable, Sequence

from attrs import frozen

from warlog.client.joining.dialogue import Dialogue
from warlog.client.joining.door import ask_to_come_in
from warlog.client.joining.endpoint import Endpoint
from warlog.client.joining.listing import summary_status
from warlog.client.joining.naming import is_among
from warlog.client.joining.seating import by_prefix
from warlog.client.net.requests import list_games
from warlog.protocol.group import Role
from warlog.protocol.summary import Summary
from warlog.rules.errors import InputError, Refusal, WarlogError
from warlog.rules.state import Stage


@frozen
class Offer:
    """A game that was found, and its server."""

    endpoint: Endpoint
    game: Summary

    def __str__(self) -> str:
        game, endpoint = self.game, self.endpoint
        place = f"{endpoint.server_name} ({endpoint.address})" if endpoint.server_name else endpoint.address
        return f"{', '.join(game.players) or 'Nobody yet'}: {summary_status(game)}, on {place}"


@frozen
class Wish:
    """Which game someone is looking for."""

    game: str | None = None  # the start of its id
    name: str | None = None
    watching: bool = False
    can_choose: bool = False  # a person, who is also offered the games in which they could ask for a seat


def likely_games(games: Sequence[Summary], endpoint: Endpoint, wish: Wish) -> list[Summary]:
    """The games that the user most likely means. If only one is left, there is no need to ask."""
    has_seat, name = endpoint.tickets, wish.name or endpoint.home.name
    likely = unfinished = [game for game in games if game.stage is not Stage.OVER and not game.damaged]
    preferences: list[Callable[[Summary], object]] = [lambda game: game.host_present]
    if not wish.watching:
        preferences.insert(0, lambda game: game.open_seats or has_seat(game))
        preferences += [has_seat, lambda game: is_among(name, game.away)]
    for prefer in preferences:
        likely = [game for game in likely if prefer(game)] or likely
    if wish.can_choose and not any(has_seat(game) and game.host_present for game in likely):
        likely = likely + [game for game in unfinished if game.host_present and game not in likely]
    # Someone who comes just too late still gets to see how it ended.
    return likely or [game for game in games if wish.watching or has_seat(game)][:1]


async def offers_at(endpoint: Endpoint, wanted: str | None, *, watching: bool) -> list[Offer]:
    """For a command that only asks a question: it fails if this device has not been let in."""
    return await _offers_at(endpoint, Wish(wanted, watching=watching))


async def enter_and_find(endpoint: Endpoint, wish: Wish, dialogue: Dialogue) -> list[Offer]:
    """Asks to be let in, if that is needed."""
    try:
        return await _offers_at(endpoint, wish)
    except Refusal as refusal:
        if refusal.code != "not_let_in":
            raise
    return await _offers_at(await ask_to_come_in(endpoint, wish.name, dialogue), wish)


async def _offers_at(endpoint: Endpoint, wish: Wish) -> list[Offer]:
    """The games that may be meant. It raises an error if there is none."""
    wanted = endpoint.linked_game if wish.game is None else wish.game
    # An invitation that names no game is to tonight's, which only a person is told.
    means_tonight = wanted is None and endpoint.address.invitation
    async with endpoint.link(role=Role.PERSON if means_tonight else Role.PROGRAM) as link:
        endpoint, games = endpoint.pinned_to(link), await list_games(link, (wanted or "").lower())
    if wanted is not None:
        nowhere = f'{endpoint.address} has no game "{wanted}". `warlog games {endpoint.address}` lists them.'
        chosen = by_prefix([game.game for game in games], wanted, nowhere)
        return [Offer(endpoint, game) for game in games if game.game == chosen]
    if not (likely := likely_games(games, endpoint, wish)):
        raise WarlogError(f"{endpoint.address} has no game going on. Start one there with `warlog new`.")
    tonight = [game for game in likely if link.session.group and game.game == link.session.group.tonight]
    return [Offer(endpoint, game) for game in tonight or likely]


async def unfinished_at(endpoint: Endpoint) -> list[Offer]:
    async with endpoint.link() as link:
        games = await list_games(link)
    return [Offer(endpoint, game) for game in games if game.stage is not Stage.OVER and not game.damaged]


async def choose_offer(offers: Sequence[Offer], dialogue: Dialogue) -> Offer:
    if len(offers) == 1:
        return offers[0]
    if not dialogue.can_ask:
        ids = ", ".join(offer.game.game for offer in offers[:8])
        raise InputError(f"There are {len(offers)} games to choose from ({ids}). Pick one with --game.")
    return offers[await choose_number("Which game?", list(map(str, offers)), dialogue)]


async def choose_number(title: str, labels: Sequence[str], dialogue: Dialogue) -> int:
    return int(await dialogue.choose(title, "", {str(n): label for n, label in enumerate(labels, 1)})) - 1
