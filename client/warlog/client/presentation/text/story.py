"""A review in a few plain sentences for each player."""

from copy import copy

from attrs import frozen

from warlog.client.presentation.text.narration import who
from warlog.client.presentation.text.turning_point import TurningPoint
from warlog.log.timeline import History
from warlog.projections.review.findings import PlayerReview, Review, Route, TurnReview
from warlog.rules.text import count

LEGEND = (
    "Points are points of win chance. Luck is what everyone's dice and cards gave. Accuracy is out of 100."
)
MOST_LESSONS = 3
MANY_IDLE_TURNS = 3


@frozen
class Marked:
    """Something to show on the board."""

    seat: int
    kind: str  # "turning point", or a verdict
    title: str
    text: str
    seq: int  # the record after which the board is shown
    route: Route
    retry_seq: int  # one after which the seat is to move, if it ever was


class Story:
    """`me` is the seat that the sentences call "you". Only a seat that `is_ready` can be asked about."""

    def __init__(self, timeline: History, review: Review, me: int | None = None) -> None:
        self._timeline, self.review, self._me = timeline, review, me
        self.end = timeline.state_at(timeline.last)

    def told_to(self, me: int) -> "Story":
        story = copy(self)
        story._me = me
        return story

    def is_ready(self, seat: int) -> bool:
        return self.review.players[seat] is not None

    def first_reader(self) -> int:
        """The seat whose story is shown first: the viewer, or else a person who lost."""
        seats = range(len(self.end.seats))
        if self._me is not None:
            return self._me
        return min(seats, key=lambda seat: (self.end.seats[seat].player is None, seat in self.end.winners))

    def figures(self, seat: int) -> str:
        accuracy = f"accuracy {self._player(seat).accuracy:.0f}, " if self._judged(seat) else ""
        return f"{accuracy}luck {_signed(self._luck(seat))}"

    def summary(self, seat: int) -> str:
        if not self.review.turns:
            return "The game ended before its first turn."
        if not self._timeline.state_at(self.review.turns[0].seq).is_active(seat):
            return f"{who(self.end, seat, self._me)} had left the game before its first turn."
        player, turns, luck = self._player(seat), self._judged(seat), self._luck(seat)
        start, end, choices = (round(100 * each) for each in (player.start, player.end, player.choices))
        whose = "your" if seat == self._me else f"{player.name}'s"
        subject = who(self.end, seat, self._me)
        if self.end.settings.teams or self.end.taken_over_at(self.end.seats[seat].player):
            subject = (
                f"{'Your' if seat == self._me else whose} {'team' if self.end.settings.teams else 'seat'}"
            )
        others = end - start - choices - luck  # it takes up the rounding
        told = (
            f"{subject} went from {start}% to {end}%: {whose} choices {_signed(choices)}, "
            f"luck {_signed(luck)}, the others {_signed(others)}."
        )
        mistakes = [_points(turn) for turn in turns if turn.judgement.lesson]
        if (idle := sum(turn.judgement.is_idle for turn in turns)) >= MANY_IDLE_TURNS:
            return f"{told} {who(self.end, seat, self._me)} sat still in {idle} of {len(turns)} turns."
        if mistakes and (rest := choices + sum(mistakes)):
            cost = f"{count(len(mistakes), 'mistake')} cost {sum(mistakes)}"
            effect = "gained" if rest > 0 else "cost"
            return f"{told} Of those choices, {cost} and the rest {effect} {abs(rest)}."
        return f"{told} None of {whose} turns was a clear mistake." if turns and not mistakes else told

    def turning_point(self, seat: int) -> Marked | None:
        if (span := self._player(seat).turning_point) is None:
            return None
        told = TurningPoint(self._timeline, self.review, seat, self._me, span)
        return Marked(seat, "turning point", told.title(), told.text(), *told.picture(), span[0])

    def lessons(self, seat: int) -> list[Marked]:
        """The weightiest first."""
        turns = sorted(self._judged(seat), key=lambda turn: -turn.judgement.error)
        lessons = [(turn, lesson) for turn in turns if (lesson := turn.judgement.lesson)][:MOST_LESSONS]
        name, fog = who(self.end, seat, self._me), " (in fog)" if self.end.settings.has_fog else ""
        found, told_in = [], dict[str, int]()
        for turn, lesson in lessons:
            round_, point = self._round(turn.seq), lesson.fault or lesson.better
            text = f"{name} {lesson.fault}. {lesson.better}" if lesson.fault else lesson.better
            if point in told_in:
                text = f"As in round {told_in[point]}, it was better to {lesson.better.partition(': ')[2]}"
            told_in[point] = round_
            title = f"Round {round_}: {lesson.verdict}, {_points(turn)} points{fog}"
            found.append(
                Marked(seat, lesson.verdict.value, title, text, lesson.seq, lesson.route, lesson.seq)
            )
        return found

    def _player(self, seat: int) -> PlayerReview:
        player = self.review.players[seat]
        assert player is not None
        return player

    def _judged(self, seat: int) -> list[TurnReview]:
        own = (turn for turn in self.review.turns if turn.seat == seat and turn.is_own)
        return [turn for turn in own if turn.judgement.score is not None]

    def _round(self, seq: int) -> int:
        return self._timeline.state_at(seq).position.round

    def _luck(self, seat: int) -> int:
        """In points, rounded so that the sides' figures still add up to zero."""
        sides = dict.fromkeys(map(self.end.side_of, range(len(self.end.seats))))
        exact = {side: 100 * sum(turn.luck.by_seat[side[0]] for turn in self.review.turns) for side in sides}
        whole = {side: round(luck) for side, luck in exact.items()}
        while excess := sum(whole.values()):
            side = max(whole, key=lambda side: excess * (whole[side] - exact[side]))
            whole[side] -= 1 if excess > 0 else -1
        return whole[self.end.side_of(seat)]


def _points(turn: TurnReview) -> int:
    """Rounded down, so that the figure is in its verdict's band."""
    return int(100 * turn.judgement.error + 1e-9)


def _signed(number: int) -> str:
    return f"{number:+}" if number else "0"
