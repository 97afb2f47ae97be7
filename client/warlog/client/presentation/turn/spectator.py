"""The role of someone with no seat, or who is out. They may look back, and return to the live game."""

import weakref
from functools import partial

from warlog.client.presentation.core.actions import LEAVE, Action, Do, Seek, TimelineStep, offer
from warlog.client.presentation.core.front_end import BoardFrontEnd
from warlog.client.presentation.core.scene import Scene
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.core.wording import Emphasis, Prompt
from warlog.client.presentation.core.work_queue import WorkQueue
from warlog.client.presentation.replay.playback import STEP_CONTROLS, Playback
from warlog.client.presentation.turn.hurry import hurry_bots, may_hurry
from warlog.client.presentation.turn.local_seats import LocalSeats
from warlog.client.presentation.turn.prompts import HURRY, TABLE_CONTROLS

_LOOK_BACK = offer("look back", TimelineStep("move", -1), TimelineStep("turn", -1))


class Spectator:
    def __init__(self, front: BoardFrontEnd, seats: LocalSeats, work: WorkQueue) -> None:
        self._joined, self._pacer, self._work = seats.joined, seats.pacer, work
        on_seek = partial(Spectator._on_seek, weakref.proxy(self))  # no cycle, so it is freed with its screen
        self.playback = Playback(front, seats.pacer.feed.timeline, seats.pacer.at, on_seek=on_seek)
        self.playback.feed = seats.pacer.feed
        self.following = True  # the live game, and not an earlier moment
        self._has_ticked = False

    def tick(self) -> None:
        playback, was_playing = self.playback, self.playback.playing
        if not self._has_ticked:
            self._has_ticked = True
            self._work.at_once(playback.find_moments)
        self._pacer.advance()
        playback.tick()
        if playback.win_chances.is_behind:
            self._work.at_once(playback.win_chances.catch_up)
        self.following |= was_playing and playback.at == self._pacer.last
        if self.following:
            playback.at = self._pacer.at

    @property
    def shown(self) -> object:
        """Changes whenever the screen has to be redrawn."""
        return self.playback.at, self._pacer.last

    def view(self) -> GameView:
        if self.following:
            self.playback.at = self._pacer.at
        return self.playback.view()

    def scene(self, view: GameView) -> Scene:
        return self.playback.scene(view)

    def look_back_to(self, seq: int) -> None:
        self.playback.seek(seq)
        self.following = False

    def point_at(self, territory: int) -> None:
        self.playback.point_at(territory)

    def prompt(self, view: GameView) -> Prompt:
        if not self.following:
            back = offer("back to live", Seek(1))
            return self.playback.scrubbing(view, "EARLIER", back, *STEP_CONTROLS, *TABLE_CONTROLS)
        hurry = [HURRY] if may_hurry(self._joined) else []
        return Prompt(
            "LIVE" if view.me is None else "YOU ARE OUT",
            (self.playback.happening(view),),
            (*hurry, _LOOK_BACK, offer("pause", Do.PLAY), *TABLE_CONTROLS, LEAVE),
            Emphasis.GOOD,
        )

    async def act(self, action: Action) -> None:
        if action is Do.CONFIRM and self.following:
            self._pacer.skip()
            await hurry_bots(self._joined)
        elif action is Do.PLAY and self.following:
            self.following = False
        elif action is Do.BACK or (action is Do.PLAY and self.playback.at == self._pacer.last):
            await self.playback.act(Seek(1))
        else:
            await self.playback.act(action)

    def _on_seek(self) -> None:
        self.following = self.playback.at == self._pacer.last
        if self.following:
            self.playback.playing = False
            self._pacer.skip()
