"""Carries out what someone asked for on a page. Each errand is safe to repeat."""

from contextlib import suppress
from functools import partial

from warlog.client.joining.naming import has_seat_in
from warlog.client.net.people import claim_name, introduce
from warlog.client.net.requests import game_in, list_games, make_game
from warlog.client.net.session import Credentials
from warlog.client.web.intents import Claim, Errand
from warlog.client.web.visit import Visit
from warlog.maps import classic
from warlog.protocol import messages as m
from warlog.protocol.group import Person
from warlog.protocol.plan import Plan
from warlog.protocol.summary import Summary
from warlog.rules.commands import Abandon
from warlog.rules.errors import InputError, Refusal
from warlog.rules.lobby import plan_seats
from warlog.rules.names import name_key
from warlog.rules.settings import Settings
from warlog.rules.state import MAX_SEATS, Stage
from warlog.rules.text import clean, listing

KEPT_TRIES = 3  # unfinished, with the new one


async def take_seat(
    visit: Visit, game: str, name: str, *, person: int | None = None, token: str = ""
) -> None:
    nonce = visit.opening.nonce.encode()[:32]
    join = partial(m.JoinGame, game=game, token=token, name=name, nonce=nonce, person=person)
    await visit.link.ask(join, m.GameFound)


async def sit(visit: Visit, errand: Errand, game: Summary) -> Person:
    """Takes a seat in a lobby, or asks for a bot's. The person may turn out to have one already."""
    if errand.is_player and not has_seat_in(game, name := clean(errand.name)):  # or it would be a new person
        players = listing(list(dict.fromkeys((*game.players, *game.away))))
        raise InputError(f"Nobody in this game is called {name}. The players are {players}.")
    person = await _identify(visit, errand)
    if all(seat.person == person.person for seat in visit.seats_in(game.game)):  # else it is a friend's name
        visit.name_own_person(person)
    if any(seat.person == person.person and not seat.is_held for seat in visit.seats_in(game.game)):
        return person
    if game.stage is Stage.LOBBY:
        await take_seat(visit, game.game, person.name, person=person.person)
    elif game.stage is Stage.PLAYING and errand.seat is not None:
        ask = partial(m.AskForSeat, token="", name=person.name, seat=errand.seat, person=person.person)
        async with visit.device.link(Credentials(game.game)) as watching:
            await watching.ask(ask, m.Committed)
    return person


async def run(visit: Visit, errand: Errand, game: Summary | None) -> str | None:
    """Any errand but that to sit down. Returns the game to go to, if it leads to one."""
    match errand.wish:
        case "create":
            return await _create(visit, errand)
        case "redeem":
            return await _redeem(visit, errand)
        case "retry" if game:
            return await _retry(visit, errand, game.game)
        case "withdraw" if game:
            await _withdraw(visit, game.game)
        case "forget":
            await _forget(visit, errand)
    return None


async def _create(visit: Visit, errand: Errand) -> str:
    """The page keeps no host token: the powers are its person's, on any device."""
    person = await _identify(visit, errand)
    plan = Plan(classic(), Settings(), plan_seats(MAX_SEATS, []), starts_when_full=False)
    game = (await make_game(visit.link, plan, errand.token)).game
    await take_seat(visit, game, person.name, person=person.person)
    async with visit.device.link(Credentials(game, host_token=errand.token, person=person.person)):
        visit.name_own_person(person)
    return game


async def _redeem(visit: Visit, errand: Errand) -> str:
    """A seat that belongs to no person moves to the errand's token."""
    request = partial(m.RedeemCode, code=clean(errand.code), token=errand.token)
    game = game_in(await visit.link.ask(request, m.GameFound)).game
    visit.tab.add(redeemed=(game, errand.token))
    return game


async def _retry(visit: Visit, errand: Errand, game: str) -> str:
    """The seat has only a token, since its name may be somebody else's."""
    plan = await visit.common.replays.retry_plan(visit.link, game, errand.seq)
    await _end_old_tries(visit, dict(errand.hosted))
    token, host = f"seat {errand.token}", f"host {errand.token}"
    fork = (await visit.common.fork(visit.opening.key, plan, host)).game
    await take_seat(visit, fork, next(seat.name for seat in plan.seats if seat.is_open), token=token)
    visit.save_claim(fork, Claim((token,), host))
    return fork


async def _end_old_tries(visit: Visit, host_tokens: dict[str, str]) -> None:
    """Few are played to the end, and a device may have only so many open games."""
    games = (game for game in await list_games(visit.link) if game.game in host_tokens)
    tries = [game for game in games if game.is_private and game.stage is not Stage.OVER]
    for old in sorted(tries, key=lambda game: -game.updated)[KEPT_TRIES - 1 :]:
        with suppress(Refusal):  # it may have ended meanwhile
            async with visit.device.link(Credentials(old.game, host_token=host_tokens[old.game])) as link:
                await link.submit(Abandon())


async def _withdraw(visit: Visit, game: str) -> None:
    for person in visit.group.people:
        try:
            await visit.link.ask(partial(m.WithdrawSeatRequest, game=game, person=person.person), m.Done)
        except Refusal as refusal:
            if refusal.code != "no_request":
                raise


async def _forget(visit: Visit, errand: Errand) -> None:
    for person in visit.group.people:
        if name_key(person.name) == name_key(errand.name):
            await visit.link.ask(partial(m.ForgetPerson, person=person.person), m.Done)
    visit.name_own_person(visit.own_person)


async def _identify(visit: Visit, errand: Errand) -> Person:
    """If the name is another member's, this asks "Are you Ann?", and the page answers with a new errand."""
    link, name = visit.link, clean(errand.name)

    def show_words(asked: m.Asked) -> None:
        who = (
            f"Agree on the device where {name} is connected. Once that one is off, any friend can agree."
            if asked.needs_own_consent
            else f"Any friend who is connected can agree that you are {name}."
        )
        visit.front.show(
            page="waiting", waiting={"words": asked.words, "text": f"{who} Look for these words."}
        )

    try:
        return await (claim_name(link, name, show_words) if errand.is_member else introduce(link, name))
    except Refusal as refusal:
        if refusal.code == "name_taken" and not errand.is_member:
            visit.front.show(page="identity", takenName=name)
            await link.until(lambda: False)
        raise
