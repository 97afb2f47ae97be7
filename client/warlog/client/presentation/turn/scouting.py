"""Looking at the odds of an attack while others move. Nothing here can make a move."""

import time

from attrs import evolve as replace

from warlog.client.presentation.core.actions import Action, Control, Do, Nth, Pick, offer
from warlog.client.presentation.core.scene import Scene
from warlog.client.presentation.core.wording import Emphasis, Land, Prompt, Wording, quiet
from warlog.client.presentation.text.attack_path import next_steps
from warlog.client.presentation.turn.local_seats import LocalSeats
from warlog.client.presentation.turn.odds import AttackOdds, OddsCache, odds_of_targets
from warlog.client.presentation.turn.target_keys import lettered, target_actions
from warlog.rules.errors import WarlogError
from warlog.rules.state import Stage, State

GRACE_SECONDS = 1.5  # it takes about this long to notice that one's turn has begun
_TAUGHT_ROUNDS = 2
_CLOSE = offer("close the odds", Do.BACK)


class Scouting:
    def __init__(self, seats: LocalSeats) -> None:
        self._seats = seats
        self.source: int | None = None
        self.target: int | None = None
        self._cut_short_at = float("-inf")

    @property
    def _state(self) -> State:
        return self._seats.pacer.state

    @property
    def is_possible(self) -> bool:
        state = self._state
        is_under_way = state.stage is Stage.PLAYING and state.position.round > 0
        return is_under_way and state.position.turn not in self._seats.numbers

    @property
    def last_picked(self) -> int | None:
        return self.source if self.target is None else self.target

    def follow(self) -> None:
        """What was picked stays for as long as the land has not changed sides."""
        if self.source is not None and not self.is_possible:
            self.source, self._cut_short_at = None, time.perf_counter()
        if self.source is not None and not self._is_source(self.source):
            self.source = None
        if self.target not in self._targets():
            self.target = None

    def check_in_time(self, wanted: Action | str, at: float) -> None:
        """A finger that was on its way to the next territory must not place an army there."""
        self.follow()
        could_move = isinstance(wanted, Pick) or wanted in (Do.CONFIRM, Do.LEAST)
        if could_move and at < self._cut_short_at + GRACE_SECONDS and not self._state.outcome:
            raise WarlogError("Your turn has begun, so the odds are closed. Nothing was moved.")

    def _is_source(self, territory: int) -> bool:
        state = self._state
        return state.position.owners[territory] == self._seats.link.seat and bool(
            next_steps(state, [territory])
        )

    def _targets(self) -> list[int]:
        return [] if self.source is None else next_steps(self._state, [self.source])

    # Input

    def point_at(self, territory: int) -> bool:
        """Returns whether it is a source or a target. Pointing at one again changes nothing."""
        if territory in self._targets():
            self.target = territory
        elif territory != self.source and self.is_possible and self._is_source(territory):
            self.source, self.target = territory, None
        return territory in (self.source, self.target)

    def pick(self, territory: int) -> None:
        if not self.point_at(territory):
            self.take(Do.BACK)

    def has_target(self, index: int) -> bool:
        return index < len(self._targets())

    def take(self, action: Action) -> None:
        match action:
            case Nth(index) if self.has_target(index):
                self.target = self._targets()[index]
            case Do.NEXT | Do.PREVIOUS:
                self._cycle(1 if action is Do.NEXT else -1)
            case Do.BACK:
                self.source = self.target = None

    def _cycle(self, step: int) -> None:
        """The largest armies first."""
        position = self._state.position
        sources = sorted(filter(self._is_source, range(len(position.owners))), key=position.armies_on)[::-1]
        if sources:
            here = sources.index(self.source) if self.source in sources else -1 if step > 0 else 0
            self.point_at(sources[(here + step) % len(sources)])

    # What is on show

    def odds(self, cache: OddsCache) -> AttackOdds | None:
        if self.source is None or self._state.position.armies_on(self.source) < 2:
            return None
        return odds_of_targets(self._state, self.source, lettered(self._targets()), self.target, cache)

    def over_scene(self, scene: Scene) -> Scene:
        if self.source is None:
            return scene
        cursor = None if scene.cursor in (self.source, self.target) else scene.cursor
        targets = tuple(lettered(self._targets()).items())
        return replace(
            scene, source=self.source, targets=targets, chosen=self.target, cursor=cursor, flash=()
        )

    def over_prompt(self, waiting: Prompt) -> Prompt:
        if not self.is_possible:
            return waiting
        if self.source is None:
            is_new = self._state.position.round <= _TAUGHT_ROUNDS and not waiting.task
            task = (*waiting.wordings[0], quiet(" (Tap your land for odds.)")) if is_new else waiting.task
            first, *others = waiting.controls
            return replace(waiting, controls=(first, offer("odds", Do.NEXT), *others), task=task)
        keys = Control(target_actions(self._targets()), "target")
        return Prompt(
            "ODDS",
            tuple(self._sentence(self.source, width, "pick") for width in (30, 9)),
            (keys, offer("other source", Do.NEXT), offer("close", Do.BACK), *waiting.controls),
            Emphasis.CALM,
            task=self._sentence(self.source, 30, "tap"),
            buttons=(_CLOSE,),
        )

    def _sentence(self, source: int, width: int, verb: str) -> Wording:
        start = Land(source, width, with_armies=True)
        if self._state.position.armies_on(source) < 2:
            return Land(source, width), " has only one army, so it could not attack."
        if self.target is None:
            return "Odds from ", start, f": {verb} a neighbour."
        return "If ", start, " attacked ", Land(self.target, width, with_armies=True), " now"
