"""A finished game as the screens of its replay, so that a page can play it with no rules and no server."""

import gzip
from base64 import b64encode
from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import msgspec
from attrs import asdict

from warlog.client.data.reviews import reviewed
from warlog.client.presentation.replay.playback import SPEEDS, Playback
from warlog.client.presentation.results import fate, ranking
from warlog.client.presentation.text.story import Story
from warlog.client.presentation.text.wording import Who
from warlog.client.presentation.turn.hints import advice_in_replay
from warlog.client.web import table
from warlog.client.web.changes import changes
from warlog.client.web.front import Front
from warlog.client.web.game import picture_of
from warlog.client.web.report import report_json
from warlog.client.web.words import Json, words
from warlog.log.audit import audit
from warlog.log.chain import Log
from warlog.log.timeline import History, Unit, playable
from warlog.projections.report.moments import highlights
from warlog.projections.report.summary import build_report
from warlog.rules.errors import InputError

MOST_FRAMES = 4_000  # a longer game is shown turn by turn, and then only every few turns


class Recording:
    """Its parts take a while, so each is worked out when it is first wanted. It is for one thread."""

    def __init__(self, log: Log, cache: Path | None) -> None:
        (self.log, timeline), self._cache = playable(log), cache
        if self.log.fault or not self.log.finished:
            raise InputError(
                f"That game is damaged at record {len(self.log.records)}. `warlog audit` says how."
            )
        if not timeline.state_at(timeline.last).turns:
            raise InputError("That game was called off before it began, so there is nothing to replay.")
        self.report = build_report(timeline.records)
        self._timeline, self._seqs = timeline, _frame_seqs(timeline)
        self._playback = Playback(Front(), timeline, timeline.last, finished=True)
        self._playback.moments = {moment.seq: moment for moment in self.report.moments}
        self._playback.fortunes.work_out()
        self._review = ""
        self._ending, self.viewers = self._playback.view(), self._playback.viewers()
        self._frames: dict[int, str] = {}

    def frame_of(self, seq: int) -> int:
        """The first that shows this record."""
        return min(bisect_left(self._seqs, seq), len(self._seqs) - 1)

    @cached_property
    def outline(self) -> str:
        """What is the same for every viewer."""
        view, timeline, checked = self._ending, self._timeline, audit(self.log)
        rounds = _stops(timeline, "round")
        graph = self._playback.fortunes.graph
        outline = {
            "picture": picture_of(view.state.board),
            "viewers": [words(view, (viewer.label,)) for viewer in self.viewers],
            "speeds": SPEEDS,
            "start": self.frame_of(next((s for s in rounds if timeline.state_at(s).position.round), 0)),
            "turns": sorted({self.frame_of(seq) for seq in _stops(timeline, "turn")}),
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
            "ranking": [(words(view, (Who(seat),)), words(view, fate(view, seat))) for seat in ranking(view)],
            "audit": {"ok": checked.ok, "verdict": checked.verdict, "fingerprint": checked.fingerprint},
            "report": report_json(self.report),
        }
        return packed(outline)

    def review(self, progress: Callable[[float], None] = lambda _: None) -> str:
        if not self._review:
            review = reviewed(self._timeline, self._cache, progress)
            story, seats = Story(self._timeline, review), range(len(review.players))
            self._review = packed(
                {
                    "players": [self._reviewed(story, seat) for seat in seats],
                    "own": [self._reviewed(story.told_to(seat), seat) for seat in seats],
                    "first": story.first_reader(),
                }
            )
        return self._review

    def _reviewed(self, story: Story, seat: int) -> Json:
        lessons = [
            asdict(each.lesson)
            | {"title": each.title, "text": each.text, "frame": self.frame_of(each.lesson.seq)}
            for each in story.marked(seat)
        ]
        player = {"name": story.end.name_of(seat), "colour": self._ending.colour_number(seat)}
        return player | {"figures": story.figures(seat), "story": story.sentences(seat), "lessons": lessons}

    def hint(self, frame: int) -> str:
        try:
            found = advice_in_replay(self._timeline.state_at(self._seqs[min(frame, len(self._seqs) - 1)]))
        except InputError as error:
            return packed({"text": str(error), "route": []})
        return packed({"text": found.text, "route": found.route})

    def frames(self, viewer: int) -> str:
        """The changes from each screen to the next, for one of the `viewers`."""
        if viewer not in self._frames:
            playback, frames = self._playback, []
            playback.feed = self.viewers[viewer].value()
            before: Json = {}
            for playback.at in self._seqs:
                view = playback.view()
                screen = table.table(view, playback.scene(view), playback.fortunes)
                screen["happening"] = words(view, playback.happening(view))
                frames.append(changes(before, screen))
                before = screen
            self._frames[viewer] = packed(frames)
        return self._frames[viewer]


def packed(data: object) -> str:
    """As JSON, gzipped, in base64: small, and safe inside any text."""
    return b64encode(gzip.compress(msgspec.json.encode(data), mtime=0)).decode()


def _stops(timeline: History, unit: Unit) -> list[int]:
    stops = [timeline.first_move]
    while stops[-1] < timeline.last:
        stops.append(timeline.step(stops[-1], unit, 1))
    return stops


def _frame_seqs(timeline: History) -> list[int]:
    stops = _stops(timeline, "move")
    if len(stops) > MOST_FRAMES:
        stops = _stops(timeline, "turn")
    return [*stops[: -1 : 1 + len(stops) // MOST_FRAMES], timeline.last]
