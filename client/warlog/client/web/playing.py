"""The /play page: it offers seats until this browser has one, and then shows the game from it."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from functools import partial

from warlog.client.net.link import Link
from warlog.client.net.requests import game_in
from warlog.client.presentation.core.actions import Do
from warlog.client.presentation.text.describe import seats_for_latecomers
from warlog.client.web.errands import take_seat
from warlog.client.web.game import BrowserGame, present
from warlog.client.web.intents import Claim, PageAction, Resume
from warlog.client.web.listing import games_to_list, listed
from warlog.client.web.notice import show_notice
from warlog.client.web.seats import OwnSeats, has_moved, seats_kept
from warlog.client.web.visit import Visit, first_of
from warlog.protocol import messages as m
from warlog.protocol.group import Person
from warlog.protocol.summary import Summary
from warlog.rules.commands import Leave
from warlog.rules.errors import Refusal, WarlogError
from warlog.rules.state import Stage, State
from warlog.rules.text import listing


async def play(visit: Visit, game: Summary, chosen: Person | None) -> None:
    seats, is_adding = OwnSeats(visit, game.game, chosen), visit.opening.stay and chosen is None
    while True:
        async with AsyncExitStack() as stack:
            if not is_adding and (links := await seats.follow(stack)):
                visit.front.clear_page()
                return await _play_seats(visit, seats, links)
        if seats.elsewhere:
            await _wait_for_was_that_you(visit, seats.elsewhere)
            continue
        if game.stage is Stage.OVER:
            return visit.redirect(f"/watch/{game.game}")
        async with seats_kept(visit, game.game):
            game, is_adding = await _offer_seats(visit, game), False


async def _wait_for_was_that_you(visit: Visit, elsewhere: list[str]) -> None:
    """A No puts the other device out, and so frees the seat. With no such question open, this raises."""
    replaced = Refusal("replaced", f"Another device is playing as {listing(elsewhere)}.")
    if not (asked := visit.group.new_devices):
        raise replaced
    show_notice(visit.tab, replaced)
    await visit.link.until(lambda: visit.group.new_devices != asked)


async def _offer_seats(visit: Visit, game: Summary) -> Summary:
    """Returns when this browser has gained a seat, or the game is over."""
    async with AsyncExitStack() as stack:
        had, shared, was_asking = visit.seats_in(game.game) if visit.opening.stay else [], None, False
        while True:
            if game.stage is Stage.PLAYING and not (shared or game.is_private):
                shared = await stack.enter_async_context(visit.common.shared_screens.subscribe(game.game))
            state = await shared.state() if shared else None
            people = {person.person: person.name for person in visit.group.people}
            if state and any(request.person in people for request in state.seat_requests):
                was_asking, text = (
                    True,
                    "The host has been asked. You get the seat even if you watch meanwhile.",
                )
                visit.front.show(page="waiting", waiting={"words": "", "text": text})
            else:
                if was_asking and state and all(state.player_of(person) is None for person in people):
                    visit.show_error(WarlogError("The host has not given you that seat. You can watch."))
                was_asking = False
                await _show_offers(visit, game, state)
            await visit.wait_for_news()
            game = await visit.summary(game.game)
            if game.stage is Stage.OVER or set(visit.seats_in(game.game)) - set(had):
                return game


async def _show_offers(visit: Visit, game: Summary, state: State | None) -> None:
    others = [each for each in await games_to_list(visit) if each.stage is not Stage.OVER]
    own_names = {person.name for person in visit.group.people}
    visit.front.show(
        page="join",
        games=[listed(visit, each) for each in (game, *(each for each in others if each.game != game.game))],
        away=[name for name in game.away if name not in own_names],
        lateSeats=[*seats_for_latecomers(state).items()] if state else [],
    )


async def _play_seats(visit: Visit, seats: OwnSeats, links: list[Link]) -> None:
    """When one of several seats moves away, the screen starts afresh for those who are left."""
    names = {link: link.state.name_of(link.seat) for link in links if link.seat is not None}
    resume = visit.opening.resume
    while True:
        if (own := visit.own_person) and own.name != visit.opening.name:
            visit.name_own_person(own)
        visit.front.show(seated=[names[link] for link in links if link in names])
        try:
            await first_of(
                show_game(visit, links, names.get(links[0], ""), seats.claim, resume),
                *map(_until_moved, links if links[1:] else ()),
            )
        except WarlogError:
            await seats.give_back_moved(links)
            raise
        moved = next(filter(has_moved, links), None)
        if moved is None or not links[1:]:
            return
        await seats.give_back_moved([moved])
        links, resume = [link for link in links if link is not moved], None
        visit.front.toast(f"{names.get(moved, 'A player')} has left this screen.")


async def _until_moved(link: Link) -> None:
    with suppress(WarlogError):
        await link.until(lambda: link.failure)
    if not has_moved(link):
        await asyncio.Future()


async def show_game(
    visit: Visit,
    links: list[Link],
    name: str,
    claim: Claim,
    resume: Resume | None = None,
    first: Sequence[PageAction] = (),
) -> None:
    """Until the viewer leaves, for the rematch or for the list of games."""
    async with BrowserGame(links, name) as followed:
        visit.followed = followed
        try:
            way_out = await present(visit.front, followed, visit.common.pictures, resume, first)
        finally:
            visit.followed = None
        if isinstance(way_out, WarlogError):
            raise way_out
        if way_out is Do.DISOWN:  # the seat stays its person's
            visit.name_own_person(None)
            return visit.redirect(f"/play/{followed.game}")
        if way_out in (Do.REMATCH, Do.CHANGED_REMATCH):
            return await _join_rematch(visit, followed, claim, waits_for_start=way_out is Do.CHANGED_REMATCH)
        for link in followed.links:
            await _give_up_seat(link)
    return visit.redirect("/#all")


async def _give_up_seat(link: Link) -> None:
    """In a lobby, or in the rematch of a finished game. A game in progress keeps it."""
    with suppress(WarlogError):
        if link.seat is not None and link.state.stage is Stage.LOBBY:
            await link.submit(Leave())
        elif link.seat is not None and link.is_over:
            await link.ask(m.DeclineRematch, m.GameFound)


async def _join_rematch(visit: Visit, followed: BrowserGame, claim: Claim, *, waits_for_start: bool) -> None:
    """People find their seats held. Tokens go along only where there is no person to have the rights."""
    request = partial(m.Rematch, waits_for_start=waits_for_start)
    game = game_in(await followed.link.ask(request, m.GameFound)).game
    seated = [link for link in followed.links if link.plays_in_rematch]
    for link in seated:
        assert link.session.credentials and link.seat is not None
        name, person = link.state.name_of(link.seat), link.session.person
        if person is None and link.state.parent and (own := visit.own_person):  # that name was not theirs
            name, person = own.name, own.person
        with suppress(Refusal):  # the rematch's page says what is left
            await take_seat(visit, game, name, person=person, token=link.session.credentials.token or "")
    if claim.tokens or not seated:
        visit.save_claim(game, claim)
    visit.redirect(f"/{'play' if seated else 'watch'}/{game}")
