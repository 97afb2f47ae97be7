"""How a game ended, what the audit found, and what can come next."""

from functools import cached_property

from warlog.client.joining.followed import AuditedCopy, FollowedGame
from warlog.client.presentation.core.actions import Control, Do, offer
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.core.wording import Emphasis, Wording, Words, bad, note, quiet
from warlog.client.presentation.text.narration import final_mission, outcome_text
from warlog.log.private_talk import holds_private_talk
from warlog.projections.standings.places import finishing_order
from warlog.rules.errors import WarlogError
from warlog.rules.events import Inherited
from warlog.rules.goals import describe_mission
from warlog.rules.state import Ending, State
from warlog.rules.teams import side_name
from warlog.rules.text import armies, count

PRIVATE_TALK_NOTE = "It holds the whispers and team chat."
LEFT_OUT = "The rematch started without you."
HOW_TO_GET_A_SEAT = "If a bot is playing, you can quit and ask for its seat with `warlog join`."


class Results:
    def __init__(self, view: GameView, joined: FollowedGame, comparison: str = "") -> None:
        """`comparison` says how a second try went beside the first."""
        assert view.state.outcome
        self.comparison = comparison
        self.view, self.outcome, self._joined = view, view.state.outcome, joined
        self.ranking = ranking(view)
        self.audited = joined.verdict

    @property
    def verdict(self) -> AuditedCopy | WarlogError | None:
        return self.audited.result() if self.audited.done() else None

    @property
    def title(self) -> str:
        if (winner := self.outcome.winner) is None:
            return "ABANDONED" if self.outcome.ending is Ending.ABANDONED else "A DRAW"
        state = self.view.state
        if self.view.me in state.winners:
            return "V I C T O R Y"
        return f"{side_name(state, winner)} {'win' if state.winners[1:] else 'wins'}"

    @property
    def is_left_out(self) -> bool:
        return self._joined.link.is_left_out

    def summary(self) -> Wording:
        played = f" {count(self.view.state.position.round, 'round')} played."
        is_told = self.outcome.ending is Ending.ROUND_LIMIT
        outcome = Words(outcome_text(self.view.state, self.view.me)), quiet("" if is_told else played)
        return (*outcome, note(f" {LEFT_OUT}")) if self.is_left_out else outcome

    def proof(self) -> list[Wording]:
        if (verdict := self.verdict) is None:
            return [(quiet("Checking the log against what you were shown..."),)]
        if isinstance(verdict, WarlogError):
            return [(bad(str(verdict)),)]
        kept = f" {self._joined.audit_note(verdict)} {self._private_talk_note}".rstrip()
        return [
            (Words(verdict.audit.verdict, Emphasis.GOOD if verdict.audit.ok else Emphasis.BAD), quiet(kept)),
            (quiet("Compare aloud: "), note(verdict.audit.fingerprint)),
        ]

    @cached_property
    def _private_talk_note(self) -> str:
        assert isinstance(self.verdict, AuditedCopy)
        return private_talk_note(self.verdict)

    def leaving_note(self) -> str:
        return leaving_note(self._joined)

    @property
    def next_game(self) -> str | None:
        status = self._joined.link.session.status
        return status.rematch if status and status.can_rematch else None

    def rematch(self) -> Control | None:
        link = self._joined.link
        if link.is_left_out:
            return offer("watch the rematch", Do.REMATCH)
        may_ask = (
            link.session.status
            and link.can_rematch
            and (link.seat is not None or link.is_host or self.next_game)
        )
        return offer("join the rematch" if self.next_game else "rematch", Do.REMATCH) if may_ask else None

    def changed_rematch(self) -> Control | None:
        """A host who is the last to sit down would never see the lobby otherwise."""
        may_change = self.rematch() and self._joined.link.may_change_rematch
        return offer("new map", Do.CHANGED_REMATCH) if may_change else None

    def controls(self) -> list[Control]:
        controls = list(filter(None, [self.rematch()]))
        if changed := self.changed_rematch():  # both fit on one line only with the shorter label
            controls = [offer("rematch", Do.REMATCH), changed]
        if isinstance(self.verdict, AuditedCopy) and self.verdict.log.records:
            controls += [offer("review", Do.REVIEW), offer("report", Do.REPORT), offer("replay", Do.REPLAY)]
        return [*controls, offer("board", Do.BACK), offer("leave", Do.LEAVE)]


def private_talk_note(copy: AuditedCopy) -> str:
    return PRIVATE_TALK_NOTE if copy.saved and holds_private_talk(copy.log) else ""


def leaving_note(joined: FollowedGame) -> str:
    """What leaving a finished game costs, if others could play on."""
    people = sum(seat.player is not None for seat in joined.link.state.seats)
    if joined.link.seat is None or people <= len(joined.links):
        return ""
    if not joined.link.can_rematch or joined.link.is_left_out:  # the others may be in a later game by now
        return "Leaving stops the server for everyone." if joined.addresses else ""
    if joined.own_server:
        return "Leaving stops the server, so nobody can play a rematch."
    return "Leaving gives up your seat in a rematch."


def ranking(view: GameView) -> list[tuple[int, int]]:
    """Each seat after its place, which teammates and level players share."""
    order = finishing_order(view.state, view.feed.timeline.records)
    return [(place, seat) for place, side in order for seat in side]


def fate(view: GameView, seat: int) -> Wording:
    state, position = view.state, view.state.position
    if (by := position.eliminated_by[seat]) is not None:
        told = f"fell to {'you' if by == view.me else state.name_of(by)}"
    elif seat in position.passed_on and (heir := _heir(view, seat)) is not None:
        told = f"resigned, leaving all to {'you' if heir == view.me else state.name_of(heir)}"
    elif state.seats[seat].resigned:
        told = "resigned"
    else:
        told = count(position.owners.count(seat), "territory", "territories")
        side = state.side_of(seat)
        if side[1:]:
            told += f", team total {position.land_total(*side).seen}"
        if _is_level_on_land(state, seat):  # then armies decide the place
            told += f"{' with' if side[1:] else ','} {armies(position.army_total(*side).seen)}"
    goal = final_mission(state, seat)
    return told, quiet(f"; mission: to {describe_mission(state, goal)}" if goal else "")


def _heir(view: GameView, seat: int) -> int | None:
    """None in a fork that began after the land had passed on."""
    events = (event for record in view.feed.timeline.records for event in record.events)
    return next((event.heir for event in events if isinstance(event, Inherited) and event.seat == seat), None)


def _is_level_on_land(state: State, seat: int) -> bool:
    land = [state.position.land_total(*side) for side in state.active_sides()]
    return land.count(state.position.land_total(*state.side_of(seat))) > 1
