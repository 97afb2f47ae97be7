"""The output of a game in plain text: every record once, and what the player can do next."""

from warlog.client.joining.game import JoinedGame
from warlog.client.net.link import Link
from warlog.client.plain.lobby import lobby_cautions
from warlog.client.plain.looking_back import recap_text, sentence, told_again
from warlog.client.plain.streams import say
from warlog.client.presentation.core.commands import seat_called_you
from warlog.client.presentation.core.feed import Feed
from warlog.client.presentation.core.hosting import stand_in_note
from warlog.client.presentation.core.questions import Questions
from warlog.client.presentation.core.recap import Recap, recap_of
from warlog.client.presentation.text import describe, typed_lobby
from warlog.client.presentation.text.durations import duration_text
from warlog.client.presentation.turn.prompts import how_to_return
from warlog.rules.errors import InputError
from warlog.rules.state import Stage
from warlog.rules.table_commands import awaited_voters

RECENT_RECORDS = 12
_JUST_BEGUN = 5  # seconds
CLEAR_SCREEN = "\x1b[H\x1b[2J\x1b[3J"  # the scrollback too; only for people who share a terminal


def tell_questions(questions: Questions) -> None:
    for question in questions.ended():
        say(f'{question.name} ("{question.words}") no longer waits for your answer.')
    for question in questions.unseen():
        say(f"{question.sentences} {question.how_to_type}")


def _time_left(link: Link) -> str:
    """Someone who comes back to a long turn has less than the whole of it."""
    if not (whole := link.state.settings.turn_seconds):
        return ""
    status, left = link.session.status, link.seconds_left()
    if status is None or status.seq < link.state.moved_at or left is None or whole - left < _JUST_BEGUN:
        left = whole  # the server's clock comes after the record that starts it
    return f" You have {duration_text(int(left))}."


class Transcript:
    def __init__(self, joined: JoinedGame, *, for_person: bool) -> None:
        self._joined, self._for_person = joined, for_person
        self._told = -1 if self._link.seat is None else max(-1, self._link.state.seq - RECENT_RECORDS)
        self._told_through_fog = dict.fromkeys(joined.links, self._told)
        self.reader: Link | None = None  # who has a shared keyboard
        self._prompted: object = None
        self._turn_shown = -1
        self._notice: str | None = None
        self._connected: set[int] | None = None
        self._stand_in_note = ""
        self._cautions: list[str] = []  # of the lobby
        self._knows_of_odds = not for_person
        self._is_back = True  # and has yet to be told what they missed

    @property
    def _is_shared(self) -> bool:
        return len(self._joined.links) > 1

    @property
    def _me(self) -> int | None:
        return seat_called_you(self._joined)

    @property
    def _link(self) -> Link:
        return self._joined.link

    @property
    def _shares_fog(self) -> bool:
        """Then each person is told what they saw, and only while they have the keyboard."""
        return self._is_shared and self._link.state.settings.has_fog and not self._link.is_over

    def tell_news(self) -> None:
        if not self._shares_fog:
            feed = Feed(self._link.session.timeline, self._me, covers_mission=self._for_person)
            self._told = self._tell_records(feed, self._told)
        else:
            self._told = self._link.state.seq
            if reader := self.reader:
                feed = Feed(reader.session.timeline, None)
                self._told_through_fog[reader] = self._tell_records(feed, self._told_through_fog[reader])
        self._tell_connections()
        self._tell_cautions()

    def _tell_records(self, feed: Feed, told: int) -> int:
        for record in feed.timeline.records[told + 1 :]:
            state = feed.timeline.state_at(record.seq)
            for line in feed.lines(record.seq):
                say(sentence(line, state, self._me))
            for text in typed_lobby.news(record.events, state):
                say(text)
        return feed.timeline.last

    def _tell_connections(self) -> None:
        status, state, notice = self._link.session.status, self._link.state, self._link.notice
        if notice != self._notice and not self._link.is_over:
            way_back = how_to_return(self._link, self._joined.resume_command)
            say(f"{notice} {way_back}".rstrip() if notice else "The game is back.")
            self._is_back = notice is None
        self._notice = notice
        if status and state.stage is Stage.PLAYING:
            connected = set(status.connected) & set(range(len(state.seats)))
            for seat in sorted(set() if self._connected is None else connected ^ self._connected):
                say(f"{state.name_of(seat)} is {'connected' if seat in connected else 'away'}.")
            self._connected = connected
        if (note := stand_in_note(self._link)) and note != self._stand_in_note:
            say(f"The host is away. {note}")
        self._stand_in_note = note

    def _tell_cautions(self) -> None:
        cautions = lobby_cautions(self._link)
        for text in cautions:
            if text not in self._cautions:
                say(text)
        self._cautions = cautions

    def repeat_prompt(self) -> None:
        self._prompted = None

    def prompt(self, link: Link) -> None:
        """For the person on that link, once for each position."""
        state, seat = link.state, link.seat
        opens_turn = state.to_move() == seat and state.turns != self._turn_shown and not state.rewind_votes
        if self._is_back and not (opens_turn or self._is_shared):
            self._tell_recap(link)
        self._is_back = False
        position = (
            state.moved_at,
            state.rewind_votes,
            state.paused,
            link.is_host and state.stage is Stage.LOBBY,
        )
        if position == self._prompted or seat is None:
            return
        self._prompted = position
        if state.stage is Stage.LOBBY:
            say(typed_lobby.prompt_text(state, link.is_host))
        elif state.is_unattended:
            say(f"{'Press Enter' if self._for_person else 'Type resume'} to go on.")
        elif seat in awaited_voters(state):
            clear = CLEAR_SCREEN if self._is_shared and self._for_person else ""  # of the mover's cards
            say(f"{clear}{state.name_of(seat)}, do you agree to the rewind? Type yes or no.")
        elif state.to_move() == seat and not state.rewind_votes:
            if state.turns != self._turn_shown:
                self._turn_shown, self.reader = state.turns, link
                self._open_turn(link, seat)
            say(describe.prompt_text(state, seat, covers_mission=self._for_person))
        elif (mover := state.to_move()) is not None and state.turns != self._turn_shown:
            self._turn_shown = state.turns
            say(f"It is {state.name_of(mover)}'s turn.")
            if state.position.round and state.is_active(seat) and not self._knows_of_odds:
                self._knows_of_odds = True
                say('While you wait, "odds FROM TO" gives the odds of an attack.')

    def _open_turn(self, link: Link, seat: int) -> None:
        state = link.state
        self.tell_board(link)
        self._tell_recap(link)
        say(f"Your turn, {state.name_of(seat)}.{_time_left(link)}")
        has_one_reader = self._for_person or self._shares_fog or not self._is_shared
        if has_one_reader and state.position.round:
            say(describe.cards_text(state, seat, covers_mission=self._for_person))

    # Looking back

    def _has_keyboard(self, link: Link) -> bool:
        """Whether whoever is reading is the person on that link."""
        return not self._is_shared or (link.state.to_move() == link.seat and not link.state.rewind_votes)

    def _recap(self, link: Link) -> Recap | None:
        timeline = link.session.timeline
        if link.seat is None or not link.state.turns or not self._has_keyboard(link):
            return None
        return recap_of(timeline, link.seat, timeline.last)

    def _tell_recap(self, link: Link) -> Recap | None:
        """A script of several people has no hand-over to keep one's whispers from the others."""
        if (recap := self._recap(link)) and link.seat is not None:
            with_talk = self._for_person or not self._is_shared
            if text := recap_text(recap, link.state, link.seat, with_talk=with_talk):
                say(text)
        return recap

    def tell_board(self, link: Link) -> None:
        recap = self._recap(link)
        say(describe.board_text(link.state, self._me, recap.lost if recap else ()))

    def retell_turns(self, link: Link) -> None:
        """The recap, and then its moves."""
        if link.seat is None:
            raise InputError('Spectators have no turns. "history" tells the whole game.')
        if not self._has_keyboard(link):
            raise InputError("At a shared keyboard, a recap is shown only on its player's turn.")
        if (recap := self._tell_recap(link)) is None:
            raise InputError("Nothing has happened since your last move.")
        if moves := list(told_again(Feed(link.session.timeline, link.seat), recap.moves)):
            say("\n".join(["The moves:", *moves]))

    def tell_history(self, link: Link) -> None:
        """As it was told the first time."""
        if self._shares_fog and not self._has_keyboard(link):
            raise InputError("At a shared keyboard under fog, the history is shown only on a player's turn.")
        timeline = (link if self._shares_fog else self._link).session.timeline
        feed = Feed(timeline, self._me, covers_mission=self._for_person)
        say("\n".join(told_again(feed, range(timeline.last + 1))))
