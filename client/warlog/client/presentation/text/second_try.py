"""How a second try compared with the first, in words."""

from warlog.rules.state import Fate, TryResult
from warlog.rules.text import count

NOTICED = 3  # points. The same moves can measure a point or two apart.

_FATES = {
    Fate.WON: "{side} won {when}",
    Fate.LOST: "{side} lost {when}",
    Fate.OUT: "you were out {when}",
    Fate.RESIGNED: "you resigned {when}",
    Fate.UNDECIDED: "nobody won",
}


def turn_text(first: int | None, second: int | None, subject: str = "this try") -> str:
    """Of two turns, given their worth. It is empty if the second has none."""
    if second is None:
        return ""
    start, now = f"Leaving the dice aside, {subject}", _percent(second)
    if first is None:
        return f"{start} gave you a win chance of {now}%. The first try cannot be measured from there."
    gain = now - _percent(first)
    if abs(gain) < NOTICED:
        return f"{start} was about as good as the first: a win chance of {now}%."
    verdict = f"{count(abs(gain), 'point')} {'better' if gain > 0 else 'worse'}"
    return f"{start} was {verdict} than the first: a win chance of {now}%, not {now - gain}%."


def result_text(first: TryResult, second: TryResult, *, in_one_turn: bool, has_team: bool) -> str:
    """Both endings, and then both turns."""
    now, then = (_fate_text(each, has_team) for each in (second, first))
    endings = f"Both times, {now}." if now == then else f"This time, {now}. The first time, {then}."
    turns = turn_text(first.worth, second.worth, "this try" if in_one_turn else "your second try at the turn")
    return f"{endings} {turns}".rstrip()


def _fate_text(result: TryResult, has_team: bool) -> str:
    when = f"in round {result.round}" if result.round else "during the setup"
    return _FATES[result.fate].format(side="your team" if has_team else "you", when=when)


def _percent(worth: int) -> int:
    return round(worth / 10)
