"""Finds and follows the seats that one browser has in a game. It may serve several people."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from attrs import evolve as replace

from warlog.client.net.link import Link
from warlog.client.net.session import Credentials
from warlog.client.web.errands import take_seat
from warlog.client.web.intents import Claim
from warlog.client.web.visit import Visit
from warlog.protocol import messages as m
from warlog.protocol.group import Person, Standing
from warlog.protocol.summary import Summary
from warlog.rules.errors import Refusal, is_refused
from warlog.rules.state import Stage

SEAT_TAKEN_ELSEWHERE = ("replaced", "seat_moved")
_NO_SEAT = ("removed", "seat_moved", "unknown_token")


class OwnSeats:
    def __init__(self, visit: Visit, game: str, chosen: Person | None = None) -> None:
        """`chosen` has just asked for their seat here, so they get it even from another device."""
        self._visit, self._game, self._chosen = visit, game, chosen
        self.claim = visit.opening.claim
        self.elsewhere: list[str] = []  # the names of its people who are playing on another device

    async def follow(self, stack: AsyncExitStack) -> list[Link]:
        """A link for each seat that no other device is using. A seat that a rematch holds is taken first."""
        visit, here = self._visit, self._people_in_own_tabs()
        game, self.elsewhere = await visit.summary(self._game), []
        if not (self.claim.tokens or self._people_in(game)):
            return []
        visit.common.seated[visit] = []
        stack.callback(visit.common.seated.pop, visit)
        links = await self._follow_tokens(stack)
        chosen, self._chosen = self._chosen, None
        insists = visit.opening.errand is not None and visit.opening.errand.wish == "play_here"
        for person in self._people_in(game):
            if any(link.session.person == person.person for link in links):
                continue
            if person != chosen and person.person not in here and await self._is_in_seat(person, game):
                if await self.give_back(person.person):
                    continue
                if not insists:
                    self.elsewhere.append(person.name)
                    continue
            if any(seat.person == person.person and seat.is_held for seat in visit.seats_in(self._game)):
                await take_seat(visit, self._game, person.name, person=person.person)
            links += await self._follow(stack, Credentials(self._game, person=person.person))
        own = visit.own_person
        links.sort(key=lambda link: own is None or link.session.person != own.person)
        return links

    def _own_tabs(self) -> list[Visit]:
        """This browser's seated visits to this game, the newest last. A dead socket's may be among them."""
        key, seated = self._visit.opening.key, self._visit.common.seated
        return [visit for visit in seated if visit.opening.key == key and visit.game_in_path == self._game]

    def _people_in_own_tabs(self) -> set[int | None]:
        links = (link for visit in self._own_tabs() for link in self._visit.common.seated[visit])
        return {link.session.person for link in links if not has_moved(link)}

    async def _is_in_seat(self, person: Person, game: Summary) -> bool:
        """A summary calls nobody away whose game is over. So then the game itself is asked."""
        if person.name in game.away:
            return False
        async with self._visit.device.link(Credentials(self._game)) as link:
            await link.until(lambda: link.session.status)
            assert link.session.status
            return any(
                link.state.seats[seat].person == person.person for seat in link.session.status.connected
            )

    async def give_back_moved(self, links: list[Link]) -> None:
        """A seat that a newer tab of this browser has taken is still on this device."""
        if self._own_tabs()[-1:] == [self._visit]:
            for link in filter(has_moved, links):
                await self.give_back(link.session.person)

    async def give_back(self, person: int | None) -> bool:
        """If that person had only borrowed this device, it stops serving them, and this returns True.

        The owner's people share its keyboard, and go back and forth between it and a browser.
        """
        visit, own = self._visit, self._visit.own_person
        borrowers = [each.person for each in visit.group.people if each != own]
        if person is None or person not in borrowers or visit.group.standing is Standing.OWNER:
            return False
        await visit.link.ask(partial(m.ForgetPerson, person=person), m.Done)
        return True

    def _people_in(self, game: Summary) -> list[Person]:
        """The group's status lists no seats of a finished game, so those are found by name."""
        people, seated = self._visit.group.people, {seat.person for seat in self._visit.seats_in(game.game)}
        if game.stage is Stage.OVER:
            return [person for person in people if person.name in game.players]
        return [person for person in people if person.person in seated]

    async def _follow_tokens(self, stack: AsyncExitStack) -> list[Link]:
        """The page forgets each token that is no good, or whose seat now belongs to a person."""
        links, kept = list[Link](), list[str]()
        for token in self.claim.tokens:
            for link in await self._follow(stack, Credentials(self._game, token)):
                links.append(link)
                kept += [token] if link.session.person is None else []
        if self.claim.tokens != tuple(kept):
            self.claim = Claim(tuple(kept), self.claim.host)
            self._visit.save_claim(self._game, self.claim)
        return links

    async def _follow(self, stack: AsyncExitStack, credentials: Credentials) -> list[Link]:
        link = self._visit.device.link(replace(credentials, host_token=self.claim.host))
        self._visit.common.seated[self._visit].append(link)
        try:
            return [await stack.enter_async_context(link)]
        except Refusal as refusal:
            if refusal.code not in _NO_SEAT:
                raise
            return []


def has_moved(link: Link) -> bool:
    return is_refused(link.failure, *SEAT_TAKEN_ELSEWHERE)


@asynccontextmanager
async def seats_kept(visit: Visit, game: str) -> AsyncIterator[None]:
    """While a friend is being added on this device, those who play on it are not away."""
    async with AsyncExitStack() as stack:
        if visit.opening.stay:
            await OwnSeats(visit, game).follow(stack)
        yield
