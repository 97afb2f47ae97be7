"""The presenter of a stored game."""

import asyncio

from warlog.client.joining.forking import retry_seq
from warlog.client.presentation.core.actions import LEAVE, Action, Do, TimelineStep, offer
from warlog.client.presentation.core.front_end import BoardFrontEnd
from warlog.client.presentation.core.presenter import FRAME_SECONDS, Presenter
from warlog.client.presentation.core.scene import Scene
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.core.wording import Emphasis, Prompt, Who
from warlog.client.presentation.replay.playback import STEP_CONTROLS, Playback
from warlog.log.timeline import History
from warlog.rules.errors import InputError

_REVIEW = offer("review", Do.REVIEW)
_ONCE_FINISHED = (
    offer("fork", Do.FORK),
    offer("view as", Do.VIEW_AS),
    offer("report", Do.REPORT),
    offer("hint", Do.HINT),
)
_LEAST_USED = (
    offer("list moments", Do.MOMENTS),
    offer("round", TimelineStep("round", -1), TimelineStep("round", 1)),
)


class ReplayPresenter(Presenter):
    def __init__(self, front: BoardFrontEnd, timeline: History, at: int, *, finished: bool) -> None:
        super().__init__(front)
        self.playback = Playback(front, timeline, at, finished=finished)
        self.analyse()

    def analyse(self) -> None:
        """Work out the win chances and key moments of as much of the game as is loaded."""
        self.work.at_once(self.playback.win_chances.catch_up)
        self.work.at_once(self.playback.find_moments)

    async def follow(self) -> None:
        while True:
            self.playback.tick()
            await asyncio.sleep(FRAME_SECONDS)

    def view(self) -> GameView:
        return self.playback.view()

    def scene(self, view: GameView) -> Scene:
        return self.playback.scene(view)

    def prompt(self, view: GameView) -> Prompt:
        playback = self.playback
        if marked := playback.marked:
            told = Who(marked.seat), f", {marked.title[0].lower()}{marked.title[1:]}"
            retry = offer(f"try it again as {self._mover(marked.retry_seq)}", Do.RETRY)
            offered = retry, _REVIEW, STEP_CONTROLS[0], LEAVE
            colour = Emphasis.NOTE if marked.kind == "turning point" else Emphasis.BAD
            return Prompt("REVIEW", (told,), offered, colour, remark=marked.text)
        controls = [*STEP_CONTROLS[:2], LEAVE, *STEP_CONTROLS[2:]]
        if playback.finished:
            retry = offer(f"retry as {self._mover(retry_seq(playback.whole, playback.at))}", Do.RETRY)
            controls = [_REVIEW, retry, *controls, *_ONCE_FINISHED]
        return playback.scrubbing(view, "REPLAY", *controls, *_LEAST_USED)

    def _mover(self, seq: int) -> str:
        state = self.playback.whole.state_at(seq)
        return state.name_of(state.position.turn)

    def look_at(self, territory: int) -> None:
        self.playback.look_at(territory)

    async def act(self, action: Action) -> None:
        await self.playback.act(action)

    async def obey(self, line: str) -> None:
        if not (line := line.strip()).isdecimal():
            raise InputError(f"Type a record's number, from 0 to {self.playback.timeline.last}.")
        self.playback.seek(int(line))
