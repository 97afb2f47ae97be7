"""Steps through a finished game in plain text."""

from warlog.client.plain.keyboard import Keyboard
from warlog.client.plain.streams import say
from warlog.client.presentation.core.feed import Feed, feed_as
from warlog.client.presentation.text import describe
from warlog.client.presentation.text.continents import continents_text
from warlog.client.presentation.text.hints import advice_in_replay
from warlog.log.timeline import History, Unit
from warlog.projections.report.moments import key_moments
from warlog.rules.state import Stage

HELP = (
    "Enter or next: one move. back: one move back. turn, round, and back turn, back round. "
    "A number: that record. start, end, all (the rest of the game), board, players, cards, continents, "
    "history, moments, hint, as NAME (what that player saw), open, quit."
)


async def replay(timeline: History, at: int, *, sought: bool) -> None:
    """With no input at all it tells the whole game, or only the position that was `sought`."""
    keyboard, feed = Keyboard(), Feed(timeline, None, everything_open=True)
    _show(feed, at)
    if keyboard.is_person:
        say(HELP)
    entered = await keyboard.line()
    if entered is None and not sought and not keyboard.is_person:
        _tell(feed, at, timeline.last)
    while entered is not None and (line := entered.text) not in ("q", "quit"):
        if line.lower().split()[:1] in (["as"], ["open"]):
            feed = _viewer(timeline, line.partition(" ")[2].strip()) or feed
            at = _show(feed, min(at, feed.timeline.last))
        else:
            at = _obey(feed, at, line.lower().split())
        entered = await keyboard.line()


def _viewer(whole: History, name: str) -> Feed | None:
    end = whole.state_at(whole.last)
    seats = [index for index, seat in enumerate(end.seats) if seat.name.casefold() == name.casefold()]
    if name and not (seats and end.outcome):
        say("Name a player of this game." if end.outcome else "That has to wait until the game is over.")
        return None
    return feed_as(whole, seats[0]) if name else Feed(whole, None, everything_open=True)


def _obey(feed: Feed, at: int, words: list[str]) -> int:
    timeline = feed.timeline
    state, last = timeline.state_at(at), timeline.last
    units: dict[str, Unit] = {"next": "move", "n": "move", "move": "move", "turn": "turn", "round": "round"}
    match words or ["next"]:
        case [unit] if unit in units:
            return _tell(feed, at, timeline.step(at, units[unit], 1))
        case ["all"]:
            return _tell(feed, at, last)
        case ["back" | "b", *rest] if all(unit in units for unit in rest):
            return _show(feed, timeline.step(at, units[rest[0]] if rest else "move", -1))
        case ["start"]:
            return _show(feed, timeline.first_move)
        case ["end"]:
            return _show(feed, last)
        case [number] if number.isascii() and number.isdigit() and len(number) < 10:
            return _show(feed, min(int(number), last))
        case ["board"]:
            _show(feed, at)
        case ["players"]:
            say(describe.players_text(state, feed.me))
        case ["continents"]:
            say(continents_text(state, feed.me))
        case ["history"]:
            _tell(feed, -1, at)
        case ["cards"]:
            for seat in state.position.order if feed.me is None else [feed.me]:
                say(f"{state.name_of(seat)}. {describe.cards_text(state, seat)}")
        case ["hint"] if state.stage is Stage.PLAYING and timeline.state_at(last).outcome:
            say(
                advice_in_replay(state).text
                if feed.me in (None, state.position.turn)
                else "It is not your turn."
            )
        case ["moments"]:
            for moment in key_moments(timeline.records):
                say(f"Record {moment.seq}, round {moment.round}: {moment.text}")
        case _:
            say(HELP)
    return at


def _show(feed: Feed, seq: int) -> int:
    state = feed.timeline.state_at(seq)
    say(f"Record {seq} of {feed.timeline.last}, round {state.position.round}.")
    say(describe.board_text(state, feed.me))
    if state.outcome and seq:
        _tell(feed, seq - 1, seq)
    return seq


def _tell(feed: Feed, start: int, end: int) -> int:
    state = feed.timeline.state_at(end)
    for seq in range(start + 1, end + 1):
        for line in feed.lines(seq):
            say(f"{seq}. {line.plain(state, feed.me)}")
    if start == end:
        say("That is the end of the game.")
    return end
