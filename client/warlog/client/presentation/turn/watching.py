"""The presenter for a live game without a seat in play. The viewer may go back, and return to live."""

from warlog.client.joining.followed import FollowedGame
from warlog.client.presentation.core import pace
from warlog.client.presentation.core.actions import LEAVE, Action, Do, Seek, TimelineStep, offer
from warlog.client.presentation.core.presenter import BoardFrontEnd
from warlog.client.presentation.core.scene import Scene
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.core.wording import Emphasis, Prompt
from warlog.client.presentation.replay.playback import STEP_CONTROLS, Playback
from warlog.client.presentation.text import typed
from warlog.client.presentation.turn.live import LivePresenter
from warlog.client.presentation.turn.pacing import Pacer
from warlog.client.presentation.turn.prompts import HURRY, TABLE_CONTROLS


class Watching(LivePresenter):
    def __init__(self, front: BoardFrontEnd, joined: FollowedGame, pacer: Pacer | None = None) -> None:
        super().__init__(front, joined, pacer or Pacer(joined.link, None))
        self.playback = Playback(front, self.pacer.feed.timeline, self.pacer.at, sought=self._sought)
        self.playback.feed, self.following = self.pacer.feed, True
        if self.link.seat is None:
            self.at_once(self.playback.find_moments)

    def tick(self) -> None:
        playback, was_playing = self.playback, self.playback.playing
        self.pacer.advance()
        playback.tick()
        if playback.win_chances.is_behind:
            self.at_once(playback.win_chances.catch_up)
        self.following |= was_playing and playback.at == self.pacer.last
        if self.following:
            playback.at = self.pacer.at
        self.keep_up((playback.at, self.pacer.last), at_end=self.following and bool(self.pacer.state.outcome))

    def view(self) -> GameView:
        return self.with_status(self.playback.view()) if self.following else self.playback.view()

    def scene(self, view: GameView) -> Scene:
        return self.playback.scene(view)

    def point_at(self, territory: int) -> None:
        self.playback.point_at(territory)

    def prompt(self, view: GameView) -> Prompt:
        if not self.following:
            back = offer("back to live", Seek(1))
            return self.playback.scrubbing(view, "EARLIER", back, *STEP_CONTROLS, *TABLE_CONTROLS)
        looking = (
            offer("look back", TimelineStep("move", -1), TimelineStep("turn", -1)),
            offer("pause", Do.PLAY),
        )
        hurry = (HURRY,) * pace.may_hurry(self.joined)
        live = Prompt(
            "LIVE" if view.me is None else "YOU ARE OUT",
            (self.playback.happening(view),),
            (*hurry, *looking, *TABLE_CONTROLS, LEAVE),
            Emphasis.GOOD,
        )
        return self.obstacle(view) or self.with_request(live)

    async def obey(self, line: str) -> None:
        await self.carry_out(typed.parse(line, self.link.state, self.link.seat, self.joined.name))

    async def act(self, action: Action) -> None:
        if action is Do.MENU:
            await self.menu()
        elif action is Do.ADMIT:
            await self.answer_request()
        elif action is Do.CONFIRM and self.link.is_over:
            await self.act(Seek(1))
            await self.show_results()
        elif action is Do.CONFIRM and self.following:
            self.pacer.skip()
            await pace.hurry(self.joined)
        elif action is Do.PLAY and self.following:
            self.following = False
        elif action is Do.BACK or (action is Do.PLAY and self.playback.at == self.pacer.last):
            await self.act(Seek(1))
        else:
            await self.playback.act(action)

    def _sought(self) -> None:
        self.following = self.playback.at == self.pacer.last
        if self.following:
            self.playback.playing = False
            self.pacer.skip()
