"""Steps through a finished game in plain text."""

from warlog.client.plain.keyboard import Keyboard
from warlog.client.plain.teller import say
from warlog.client.presentation import describe
from warlog.client.presentation.feed import Feed
from warlog.log.timeline import History, Unit
from warlog.report.moments import key_moments

HELP = (
    "Enter or next: one move. back: one move back. turn, round, and back turn, back round. "
    "A number: that record. start, end, all (the rest of the game), board, players, cards, moments, quit."
)


async def replay(timeline: History, at: int, *, sought: bool) -> None:
    """With no input at all it tells the whole game, or only the position that was `sought`."""
    keyboard, last = Keyboard(), len(timeline) - 1
    _show(timeline, at)
    if keyboard.is_person:
        say(HELP)
    line = await keyboard.line()
    if line is None and not sought and not keyboard.is_person:
        _tell(timeline, at, last)
    while line is not None and line not in ("q", "quit"):
        at = _obey(timeline, at, line.lower().split())
        line = await keyboard.line()


def _obey(timeline: History, at: int, words: list[str]) -> int:
    state, last = timeline.state_at(at), len(timeline) - 1
    units: dict[str, Unit] = {"next": "move", "n": "move", "move": "move", "turn": "turn", "round": "round"}
    match words or ["next"]:
        case [unit] if unit in units:
            return _tell(timeline, at, timeline.step(at, units[unit], 1))
        case ["all"]:
            return _tell(timeline, at, last)
        case ["back" | "b", *rest] if all(unit in units for unit in rest):
            return _show(timeline, timeline.step(at, units[rest[0]] if rest else "move", -1))
        case ["start"]:
            return _show(timeline, timeline.first_move)
        case ["end"]:
            return _show(timeline, last)
        case [number] if number.isascii() and number.isdigit() and len(number) < 10:
            return _show(timeline, min(int(number), last))
        case ["board"]:
            _show(timeline, at)
        case ["players"]:
            say(describe.players_text(state, None))
        case ["cards"]:
            for seat in state.position.order:
                say(f"{state.name_of(seat)}. {describe.cards_text(state, seat)}")
        case ["moments"]:
            for moment in key_moments(timeline.records):
                say(f"Record {moment.seq}, round {moment.round}: {moment.text}")
        case _:
            say(HELP)
    return at


def _show(timeline: History, seq: int) -> int:
    state = timeline.state_at(seq)
    say(f"Record {seq} of {len(timeline) - 1}, round {state.position.round}.")
    say(describe.board_text(state, None))
    if state.outcome and seq:
        _tell(timeline, seq - 1, seq)
    return seq


def _tell(timeline: History, start: int, end: int) -> int:
    feed, state = Feed(timeline, None, everything_open=True), timeline.state_at(end)
    for seq in range(start + 1, end + 1):
        for line in feed.lines(seq):
            say(f"{seq}. {line.plain(state, None)}")
    if start == end:
        say("That is the end of the game.")
    return end
