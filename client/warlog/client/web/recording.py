"""A finished game as the screens of its replay, so that a page can play it with no rules and no server."""

import gzip
from base64 import b64encode
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path

import msgspec

from warlog.client.joining.forking import retry_seq
from warlog.client.presentation.replay.playback import SPEEDS, Playback
from warlog.client.presentation.replay.reviewing import marks_of, work_out_story
from warlog.client.presentation.text.hints import advice_in_replay
from warlog.client.presentation.text.story import LEGEND, Story
from warlog.client.web import schema, table
from warlog.client.web.changes import changes
from warlog.client.web.front_end import BrowserFrontEnd
from warlog.client.web.report import report_json
from warlog.client.web.text import feed_lines, rich_text
from warlog.log.audit import audit
from warlog.log.chain import Log
from warlog.log.private_talk import holds_private_talk, is_copy_without_talk, without_private_talk
from warlog.log.timeline import History, Unit, playable
from warlog.projections.report.build import build_report
from warlog.projections.report.moments import highlights
from warlog.projections.review.cached import is_review_cached
from warlog.rules.errors import InputError

MAX_FRAMES = 4_000  # a longer game is shown turn by turn, and then only every few turns
_TALK_LEFT_OUT = "Whispers and team chat are left out here."


class Recording:
    """Each part is slow to compute, so it is computed on first use. Not thread-safe."""

    def __init__(self, log: Log, cache: Path | None, *, whole: "Recording | None" = None) -> None:
        """`whole` is the same game with its private talk. It gives the review and the audit's verdict."""
        (self.log, timeline), self._cache, self._whole = playable(log), cache, whole
        if self.log.fault or not self.log.finished:
            raise InputError(
                f"That game is damaged at record {len(self.log.records)}. `warlog audit` says how."
            )
        if not timeline.state_at(timeline.last).turns:
            raise InputError("That game was called off before it began, so there is nothing to replay.")
        self.board, self.report = timeline.state_at(timeline.last).board, build_report(timeline.records)
        self._timeline, self._seqs = timeline, _frame_seqs(timeline)
        self._playback = Playback(BrowserFrontEnd(), timeline, timeline.last, finished=True)
        self._playback.moments = {moment.seq: moment for moment in self.report.moments}
        self._playback.win_chances.work_out()
        self._review = ""
        self._ending, self.viewers = self._playback.view(), self._playback.viewers()
        self._frames: dict[int, str] = {}

    def without_talk(self) -> "Recording":
        if not holds_private_talk(self.log):
            return self
        return Recording(without_private_talk(self.log), self._cache, whole=self)

    def frame_of(self, seq: int) -> int:
        """The first frame that shows this record."""
        return min(bisect_left(self._seqs, seq), len(self._seqs) - 1)

    @cached_property
    def outline(self) -> str:
        view, timeline = self._ending, self._timeline
        rounds = _stops(timeline, "round")
        graph = self._playback.win_chances.graph
        common: schema.ReplayOutline = {
            "viewers": [rich_text(view, (viewer.label,)) for viewer in self.viewers],
            "speeds": SPEEDS,
            "start": self.frame_of(next((s for s in rounds if timeline.state_at(s).position.round), 0)),
            "turns": sorted({self.frame_of(seq) for seq in _stops(timeline, "turn")}),
            "seats": [{"name": seat.name, "colour": seat.colour} for seat in view.state.seats],
            "retries": list(map(self._retry, self._seqs)),
            "graph": {self.frame_of(seq): [round(n, 3) for n in each] for seq, each in graph.shares.items()},
            "moments": [
                {
                    "frame": self.frame_of(moment.seq),
                    "round": moment.round,
                    "colour": None if moment.seat is None else view.colour_number(moment.seat),
                    "text": moment.text,
                }
                for moment in highlights(self.report.moments)
            ],
            "result": self.report.result,
            "ranking": table.ranking_json(view),
            "audit": self._audit(),
            "report": report_json(self.report),
        }
        return packed(common)

    def _audit(self) -> schema.Audit:
        """Without the private talk it has no fingerprint, since the true one could confirm a guess."""
        log = (self._whole or self).log
        if is_copy_without_talk(log):
            return {
                "ok": None,
                "verdict": f"{_TALK_LEFT_OUT} Only the whole log can be audited.",
                "fingerprint": "",
            }
        checked = audit(log)
        if self._whole:
            return {"ok": checked.ok, "verdict": f"{checked.verdict} {_TALK_LEFT_OUT}", "fingerprint": ""}
        return {"ok": checked.ok, "verdict": checked.verdict, "fingerprint": checked.fingerprint}

    def is_reviewed(self) -> bool:
        return is_review_cached(self._timeline, self._cache)

    def review(
        self, first: int | None = None, on_progress: Callable[[str, int], None] = lambda *_: None
    ) -> str:
        """`first` is the seat to review first. `on_progress` is given the review so far, and a percentage."""
        if self._whole:
            return self._whole.review(first, on_progress)
        if not self._review:
            pack = lru_cache(maxsize=1)(self._packed_review)
            story = work_out_story(
                self._timeline, self._cache, None, lambda story, done: on_progress(pack(story), done), first
            )
            self._review = pack(story)
        return self._review

    def _packed_review(self, story: Story) -> str:
        seats = range(len(story.end.seats))
        told: schema.Review = {
            "players": [self._player_review(story, seat) for seat in seats],
            "own": [self._player_review(story.told_to(seat), seat) for seat in seats],
            "first": story.first_reader(),
            "legend": LEGEND,
        }
        return packed(told)

    def _player_review(self, story: Story, seat: int) -> schema.PlayerReview | None:
        if not story.is_ready(seat):
            return None
        return {
            "figures": story.figures(seat),
            "summary": story.summary(seat),
            "marks": [
                {
                    "kind": each.kind,
                    "title": each.title,
                    "text": each.text,
                    "plan": each.route,
                    "frame": max(0, bisect_right(self._seqs, each.seq) - 1),  # talk has no frame of its own
                    "retry": self._retry(each.retry_seq),
                }
                for each in marks_of(story, seat)
            ],
        }

    def _retry(self, seq: int) -> schema.Retry:
        start = retry_seq(self._timeline, seq)
        return start, self._timeline.state_at(start).position.turn

    def hint(self, frame: int) -> str:
        try:
            found = advice_in_replay(self._timeline.state_at(self._seqs[min(frame, len(self._seqs) - 1)]))
        except InputError as error:
            return packed(schema.Advice(text=str(error), route=[]))
        return packed(schema.Advice(text=found.text, route=found.route))

    def frames(self, viewer: int) -> str:
        """The changes from each screen to the next, for one of the `viewers`."""
        if viewer not in self._frames:
            playback, frames = self._playback, []
            playback.feed = self.viewers[viewer].value()
            before: schema.Screen = {}
            for shown, playback.at in pairwise([0, *self._seqs]):
                view = playback.view()
                screen = table.table(view, playback.scene(view), playback.win_chances)
                if playback.at - shown > table.FEED_RECORDS:  # the page joins the feeds into the history
                    screen["feed"] = feed_lines(view, range(shown, playback.at + 1))
                screen["happening"] = rich_text(view, playback.happening(view))
                frames.append(changes(before, screen))
                before = screen
            self._frames[viewer] = packed(frames)
        return self._frames[viewer]


def packed(data: object) -> str:
    """JSON, gzipped and in base64, which is small and safe to put in a script element."""
    return b64encode(gzip.compress(msgspec.json.encode(data), mtime=0)).decode()


def _stops(timeline: History, unit: Unit) -> list[int]:
    stops = [timeline.first_move]
    while stops[-1] < timeline.last:
        stops.append(timeline.step(stops[-1], unit, 1))
    return stops


def _frame_seqs(timeline: History) -> list[int]:
    stops = _stops(timeline, "move")
    if len(stops) > MAX_FRAMES:
        stops = _stops(timeline, "turn")
    return [*stops[: -1 : 1 + len(stops) // MAX_FRAMES], timeline.last]
