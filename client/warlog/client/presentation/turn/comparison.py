"""When the player of a second try is told its lesson, and how it compared. It never holds a move up."""

from warlog.client.joining.tries import fate_of, worth_from
from warlog.client.net.link import Link
from warlog.client.presentation.core.work_queue import WorkQueue
from warlog.client.presentation.text.odds_thread import in_odds_thread
from warlog.client.presentation.text.second_try import result_text, turn_text
from warlog.log.timeline import History
from warlog.rules.state import TryResult, known


class SecondTryNotice:
    """In any other game, and for anyone else, it has nothing to say."""

    def __init__(self, link: Link, work: WorkQueue) -> None:
        self._timeline, self._seat, self._work = link.session.timeline, link.seat, work
        is_mover = self._timeline.turn_starts[0].position.turn == link.seat
        parent = link.state.parent
        self._first = parent.first_try if parent and is_mover else None
        self._worth: int | None = None  # of the turn that was tried again
        self._is_begun = False
        self.is_put_away = False
        self.lesson = ""  # what the review said of that turn

    @property
    def is_first_turn(self) -> bool:
        return len(self._timeline.turn_starts) == 1

    @property
    def text(self) -> str:
        """The lesson during that turn, and the comparison once the turn has been measured."""
        if self.is_first_turn:
            return self.lesson
        return turn_text(self._first.worth, self._worth) if self._first else ""

    @property
    def is_due(self) -> bool:
        """Whether to show it unasked. Someone who has played another whole turn has seen it."""
        if self.is_put_away or not self.text or self._timeline.turn_starts[-1].outcome:
            return False
        return all(start.position.turn != self._seat for start in self._timeline.turn_starts[1:-1])

    def update(self) -> None:
        if self._first and not self._is_begun and not self.is_first_turn:
            self._is_begun, self.is_put_away = True, False
            self._work.at_once(self._measure)

    async def _measure(self) -> None:
        start, end = self._timeline.turn_starts[:2]
        records = self._timeline.records[: end.seq + 1]  # the timeline itself grows meanwhile
        self._worth = await in_odds_thread(lambda: worth_from(History(records), start.seq))

    async def result(self) -> str:
        """For a game that is over."""
        if self._first is None:
            return ""
        if self._worth is None:
            await self._measure()
        timeline = self._timeline
        return result_text(
            self._first,
            TryResult(self._worth, *fate_of(timeline, known(self._seat))),
            in_one_turn=len(timeline.turn_starts) == 2,
            has_team=timeline.turn_starts[0].settings.teams is not None,
        )
