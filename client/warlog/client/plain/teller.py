"""The output side of a game in plain text: what happened, and what the player can do next."""

from warlog.client.joining.game import JoinedGame
from warlog.client.net.link import Link
from warlog.client.plain.inviting import invite
from warlog.client.plain.keyboard import Keyboard
from warlog.client.presentation.core.feed import Feed
from warlog.client.presentation.text import describe, typed_lobby
from warlog.client.presentation.text.narration import Kind
from warlog.client.presentation.turn.setup import is_setting_up
from warlog.rules.events import SeatRequested
from warlog.rules.state import Stage
from warlog.rules.table_commands import awaited_voters
from warlog.rules.text import count

RECENT_RECORDS = 12
CLEAR_SCREEN = "\x1b[H\x1b[2J\x1b[3J"  # the scrollback too; only for people who share a terminal


def say(text: str) -> None:
    print(text, flush=True)


class Teller:
    def __init__(self, joined: JoinedGame, keyboard: Keyboard) -> None:
        self.joined, self.keyboard, self.link = joined, keyboard, joined.link
        self.feed = Feed(self.link.session.timeline, self.me, covers_mission=keyboard.is_person)
        self.told = -1 if self.link.seat is None else max(-1, self.link.state.seq - RECENT_RECORDS)
        self._seen_through_fog = dict.fromkeys(joined.links, self.told)
        self.prompted: object = None
        self.turn_shown = -1
        self.notice: str | None = None
        self.connected: set[int] | None = None
        self.busy = False  # a typed command is being carried out
        self.covered = False
        self.handed_to: int | None = None
        self.exposed: int | None = None  # whose secrets are on the screen
        self.automatic: set[int] = set()  # the seats whose setup is being finished for them

    @property
    def me(self) -> int | None:
        """Nobody is "You" at a shared keyboard."""
        return self.link.seat if len(self.joined.links) == 1 else None

    def acting(self) -> Link:
        state = self.link.state
        waited_for = (self.joined.link_of(seat) for seat in (*awaited_voters(state), state.to_move()))
        return next(filter(None, waited_for), self.link)

    def is_automatic(self, seat: int | None) -> bool:
        return seat in self.automatic and is_setting_up(self.link.state)

    def secrets(self, link: Link, seat: int) -> str:
        """At a shared keyboard, only for the player to move, and not while others have a vote."""
        is_theirs = link.state.to_move() == seat and not link.state.rewind_votes
        if self.me is None and self.keyboard.is_person and not is_theirs:
            return "At a shared keyboard, cards and missions are shown only on their holder's turn."
        self.exposed = seat
        return describe.cards_text(link.state, seat)

    async def report(self) -> None:
        say(f'Game {self.joined.game}. Type "help" for the commands.')
        invite(self.joined)
        if self.link.state.stage is Stage.LOBBY:
            say(describe.players_text(self.link.state, self.me, self.link.session.status))
        while True:
            self.catch_up()
            if self.link.is_over:
                return
            if not self.busy:
                await self.prompt()
            if self.told == self.link.state.seq:
                await self.link.changed()

    @property
    def shares_fog(self) -> bool:
        """Then each is told what they saw only when they have the keyboard."""
        return len(self.joined.links) > 1 and self.link.state.settings.has_fog and not self.link.is_over

    def catch_up(self) -> None:
        if not self.shares_fog:
            self.told = self._tell(self.feed, self.told)
        else:
            self.told, link = self.link.state.seq, self.joined.link_of(self.handed_to)
            if link and not self.covered:
                feed = Feed(link.session.timeline, None)
                self._seen_through_fog[link] = self._tell(feed, self._seen_through_fog[link])
        self.tell_status()

    def _tell(self, feed: Feed, told: int) -> int:
        for record in feed.timeline.records[told + 1 :]:
            state = feed.timeline.state_at(record.seq)
            for line in feed.lines(record.seq):
                text = line.plain(state, self.me)
                say(text if line.kind is Kind.TALK or text.endswith(".") else f"{text}.")
            for text in typed_lobby.news(record.events, state):
                say(text)
            if self.link.is_host and isinstance(asked := record.events[0], SeatRequested):
                say(f"Type admit {asked.name} or refuse {asked.name}.")
        return feed.timeline.last

    def tell_status(self) -> None:
        status, state = self.link.session.status, self.link.state
        notice = self.link.notice
        if notice != self.notice and not self.link.is_over:
            say(notice or "The game is back.")
        self.notice = notice
        if status and state.stage is Stage.PLAYING:
            connected = set(status.connected) & set(range(len(state.seats)))
            for seat in sorted(connected ^ (connected if self.connected is None else self.connected)):
                say(f"{state.name_of(seat)} is {'connected' if seat in connected else 'away'}.")
            self.connected = connected

    async def prompt(self) -> None:
        link = self.acting()
        await link.until(lambda: link.state.seq >= self.link.state.seq)
        state, seat = link.state, link.seat
        moment = (state.moved_at, state.rewind_votes, state.paused)
        if moment == self.prompted or seat is None or self.is_automatic(state.to_move()):
            return
        self.prompted = moment
        if state.stage is Stage.LOBBY:
            say(typed_lobby.prompt_text(state, link.is_host))
        elif seat in awaited_voters(state):
            clear = CLEAR_SCREEN * (self.me is None and self.keyboard.is_person)  # the mover's cards go
            say(f"{clear}{state.name_of(seat)}, do you agree to the rewind? Type yes or no.")
        elif state.to_move() == seat and not state.rewind_votes:
            if state.turns != self.turn_shown and self.needs_hand_over(seat):
                self.covered, self.exposed = True, None
                say(f"{CLEAR_SCREEN}Pass the keyboard to {state.name_of(seat)}, and press Enter.")
                return
            if state.turns != self.turn_shown:
                self.turn_shown = state.turns
                self.open_turn(link, seat)
            say(describe.prompt_text(state, seat, covers_mission=self.feed.covers_mission))
        elif (mover := state.to_move()) is not None and state.turns != self.turn_shown:
            self.turn_shown = state.turns
            say(f"It is {state.name_of(mover)}'s turn.")

    def needs_hand_over(self, seat: int) -> bool:
        """Setting up goes round too fast for one each time, unless somebody has looked at a secret."""
        if self.me is not None or not self.keyboard.is_person:
            self.handed_to = seat if self.shares_fog else None
            return False
        return self.exposed not in (None, seat) or not (
            self.handed_to == seat or (is_setting_up(self.link.state) and not self.shares_fog)
        )

    def open_turn(self, link: Link, seat: int) -> None:
        state, left = link.state, link.state.settings.turn_seconds
        say(describe.board_text(state, self.me))
        bell = "\a" if self.keyboard.is_person else ""
        say(
            f"{bell}Your turn, {state.name_of(seat)}."
            + (f" You have {count(left, 'second')}." if left else "")
        )
        if seat in (self.me, self.handed_to) and state.position.round:
            say(describe.cards_text(state, seat, covers_mission=self.feed.covers_mission))

    async def uncover(self) -> None:
        """The next player has the keyboard."""
        self.covered, self.handed_to, self.prompted = False, self.link.state.to_move(), None
        self.catch_up()
        await self.prompt()
