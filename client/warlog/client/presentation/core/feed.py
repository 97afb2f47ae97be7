"""What had been said and rolled by any record of a game, as one viewer knows it."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from attrs import frozen

from warlog.client.presentation.text.narration import SHORT_FACES, Line, narrate, places_of
from warlog.log.record import Record
from warlog.log.timeline import RECENT_STATES, History, through_fog
from warlog.rules import events as e
from warlog.rules.combat import ARMELLO, Battle, Face, Side
from warlog.rules.fold import apply
from warlog.rules.moves import battle_between
from warlog.rules.redact import redact
from warlog.rules.state import State

LOOK_BACK = 300  # records
_Talk = e.Said | e.SpectatorSaid | e.PrivateTalk


class DieFace(NamedTuple):
    text: str  # with a "!" if it explodes
    counts: bool


@frozen
class Fight:
    seq: int
    attack: e.Attacked
    battle: Battle

    @property
    def losses(self) -> tuple[int, int]:
        return self.attack.attacker_losses, self.attack.defender_losses

    @property
    def last_losses(self) -> tuple[int, int]:
        """Those of the roll whose faces are shown."""
        return self.attack.rolls[-1].attacker_losses, self.attack.rolls[-1].defender_losses

    def faces(self) -> tuple[list[DieFace], list[DieFace]]:
        """The attacker's and the defender's faces in the last roll."""
        roll, battle = self.attack.rolls[-1], self.battle
        return self._shown(roll.attack, battle.attacker), self._shown(roll.defence, battle.defender)

    def _shown(self, faces: Sequence[int], side: Side) -> list[DieFace]:
        if not self.battle.combat.has_day_and_corruption:
            return [DieFace(str(face), True) for face in sorted(faces, reverse=True)]
        return [
            DieFace(
                SHORT_FACES[Face(face)] + ("!" if ARMELLO.explodes(face, side) else ""),
                ARMELLO.hits(face, side) or ARMELLO.shields(face),
            )
            for face in faces
        ]


class Feed:
    def __init__(
        self,
        timeline: History,
        me: int | None,
        *,
        everything_open: bool = False,
        covers_mission: bool = False,
        reader: int | None = None,
    ) -> None:
        self.timeline, self.me, self.everything_open = timeline, me, everything_open
        self.covers_mission = covers_mission  # so that a neighbour cannot read it off the screen
        self.reader = reader  # who has a shared screen
        self._spoken: list[int] = []  # the records that are talk
        self._searched = 0
        self._lines: dict[int, list[Line]] = {}
        self._last_told: State | None = None

    def lines(self, seq: int) -> list[Line]:
        if seq not in self._lines:
            record, (before, after) = self.timeline.records[seq], self._states_around(seq)
            events = record.events
            if not self.everything_open and isinstance(record, Record):
                events = redact(events, self.me, before, after)
            self._lines[seq] = narrate(
                before,
                events,
                after,
                self.me,
                everything_open=self.everything_open,
                covers_mission=self.covers_mission,
                reader=self.reader,
            )
        return self._lines[seq]

    def _states_around(self, seq: int) -> tuple[State | None, State]:
        """Reading old records in order folds each once, where seeking would fold dozens."""
        timeline, before = self.timeline, self._last_told
        if before and before.seq == seq - 1 and seq < timeline.last - RECENT_STATES:
            after = apply(before, timeline.records[seq].events)
        else:
            before, after = timeline.state_at(seq - 1) if seq else None, timeline.state_at(seq)
        self._last_told = after
        return before, after

    def recent(self, at: int, most: int) -> list[Line]:
        """The last lines, oldest first."""
        found: list[Line] = []
        for seq in range(at, max(-1, at - LOOK_BACK), -1):
            found[:0] = self.lines(seq)
            if len(found) >= most:
                break
        return found[-most:]

    def talk(self, at: int, most: int, after: int = -1) -> list[Line]:
        """The latest chat lines, however old they are, oldest first."""
        return [line for seq in self.spoken(at, most, after) for line in self.lines(seq)]

    def spoken(self, at: int, most: int, after: int = -1) -> list[int]:
        records = self.timeline.records
        unseen, self._searched = records[self._searched :], len(records)
        self._spoken += [each.seq for each in unseen if isinstance(each.events[0], _Talk)]
        first, end = bisect_right(self._spoken, after), bisect_right(self._spoken, at)
        return self._spoken[max(first, end - most) : end]

    def last_fight(self, at: int) -> Fight | None:
        """Only one of this turn, since older dice would be taken for the mover's."""
        for record in reversed(self.timeline.records[max(1, at - LOOK_BACK) : at + 1]):
            if any(isinstance(event, e.TurnStarted | e.Rewound) for event in record.events):
                break
            if isinstance(attack := record.events[0], e.Attacked):
                before = self.timeline.state_at(record.seq - 1)
                return Fight(record.seq, attack, battle_between(before, attack.seat, attack.defender))
        return None

    def touched(self, seq: int) -> tuple[int, ...]:
        """The territories of a record's move."""
        return next(filter(None, map(places_of, self.timeline.records[seq].events)), ())


def feed_as(whole: History, viewer: int | None) -> Feed:
    """A finished game as one viewer knew it. Under fog it folds the whole log, so call it in a thread."""
    has_fog = whole.state_at(whole.last).settings.has_fog
    return Feed(through_fog(whole, viewer) if has_fog else whole, viewer)
