"""How the game ended, what the audit found, and what can come next."""

from rich.text import Text
from textual.app import ComposeResult

from warlog.client.joining.game import JoinedGame, Verdict
from warlog.client.presentation.narration import final_mission, outcome_text
from warlog.client.tui.palette import KEY
from warlog.client.tui.screens.dialogs import Dialog
from warlog.client.tui.styled import BAD, GOOD, Key, chip, dim, fit, side_by_side, strong, wrapped
from warlog.client.tui.view import TerminalView
from warlog.client.tui.widgets.lines import Lines
from warlog.rules import events as e
from warlog.rules.goals import describe_mission
from warlog.rules.state import Ending
from warlog.rules.text import count

_OTHER_ROWS = 14


class VictoryDialog(Dialog[str]):
    """Gives the key of what was chosen."""

    WIDTH = 80

    def __init__(self, sight: TerminalView, joined: JoinedGame) -> None:
        super().__init__("Game over")
        self._sight, self._joined = sight, joined
        self._ranking = _ranking(sight)

    def body(self) -> ComposeResult:
        yield Lines(id="result")

    def on_mount(self) -> None:
        self.set_interval(0.2, self.redraw)

    def _verdict(self) -> Verdict | Exception | None:
        return self._joined.verdict.result() if self._joined.verdict.done() else None

    def _rematch_offered(self) -> bool:
        status = self._joined.link.session.status
        return bool(status and status.rematch)

    def _keys(self) -> list[Key]:
        link, verdict = self._joined.link, self._verdict()
        keys = (
            [("r", "report"), ("p", "replay")] if isinstance(verdict, Verdict) and verdict.log.records else []
        )
        if link.session.status and (link.seat is not None or link.is_host or self._rematch_offered()):
            keys.insert(0, ("a", "join the rematch" if self._rematch_offered() else "rematch"))
        return [*keys, ("Esc", "see the board"), ("q", "leave")]

    def redraw(self) -> None:
        sight, width = self._sight, self.inner_width
        assert sight.state.outcome
        winner = sight.state.outcome.winner
        if winner is None:
            title = "ABANDONED" if sight.state.outcome.ending is Ending.ABANDONED else "A DRAW"
        else:
            mark = sight.mark(winner).plain
            words = "V I C T O R Y" if winner == sight.me else f"{sight.state.name_of(winner)} wins"
            title = f"{mark}  {words}  {mark}"
        colour = KEY if winner is None else sight.colour(winner)
        banner = Text(title)
        banner.align("center", width)
        summary = strong(outcome_text(sight.state, sight.me))
        if sight.state.outcome.ending is not Ending.ROUND_LIMIT:
            summary += dim(f" {count(sight.state.position.round, 'round')} played.")
        lines = [chip(" " * width, colour), chip(banner.plain, colour), chip(" " * width, colour)]
        lines += [*wrapped(summary, width), Text(), *self._standings(), Text()]
        self.lines("result").show([*lines, *(row for line in self._proof() for row in wrapped(line, width))])
        self.show_keys(*self._keys())

    def _standings(self) -> list[Text]:
        """A long mission takes a second line, while the window has any to spare."""
        spare = self.app.size.height - _OTHER_ROWS - len(self._ranking)
        lines: list[Text] = []
        for place, seat in enumerate(self._ranking, 1):
            name = Text.assemble(dim(f"{place}. "), fit(self._sight.player(seat, 14), 14))
            room = self.inner_width - name.cell_len - 1
            fate = wrapped(_fate(self._sight, seat), room, 2 if spare > 0 else 1)
            spare -= len(fate) - 1
            lines += side_by_side([([name], name.cell_len), (fate, room)], gap=1)
        return lines

    def _proof(self) -> list[Text]:
        verdict = self._verdict()
        if not isinstance(verdict, Verdict):
            return [
                dim("Checking the log against what you were shown...")
                if verdict is None
                else strong(str(verdict), BAD)
            ]
        kept = " A copy is in your replays." if verdict.saved else " No copy could be saved."
        return [
            Text.assemble(strong(verdict.audit.verdict, GOOD if verdict.audit.ok else BAD), dim(kept)),
            Text.assemble(dim("Compare aloud: "), strong(verdict.audit.fingerprint, KEY)),
        ]

    def interrupt(self) -> None:
        self.leave("q")

    def press(self, key: str) -> None:
        if key in dict(self._keys()):
            self.leave(key)
        super().press(key)


def _ranking(sight: TerminalView) -> list[int]:
    state = sight.state
    winner = state.outcome and state.outcome.winner
    left_at = {
        event.seat: record.seq
        for record in sight.story.timeline.records
        for event in record.events
        if isinstance(event, e.Eliminated | e.Resigned) and not state.is_active(event.seat)
    }

    def merit(seat: int) -> tuple[bool, bool, int, int]:
        return seat == winner, state.is_active(seat), left_at.get(seat, 0), state.position.owners.count(seat)

    return sorted(state.position.order, key=merit, reverse=True)


def _fate(sight: TerminalView, seat: int) -> Text:
    state, position = sight.state, sight.state.position
    if (by := position.eliminated_by[seat]) is not None:
        fate = f"fell to {'you' if by == sight.me else state.name_of(by)}"
    elif state.seats[seat].resigned:
        fate = "resigned"
    else:
        fate = count(position.owners.count(seat), "territory", "territories")
    goal = final_mission(state, seat)
    return Text.assemble(fate, dim(f"; to {describe_mission(state, goal)}" if goal else ""))
