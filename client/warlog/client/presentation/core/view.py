"""One moment of a game as one viewer sees it."""

from heapq import nlargest
from operator import attrgetter
from typing import NamedTuple

from attrs import field, frozen

from warlog.client.presentation.core.feed import Feed
from warlog.client.presentation.text.continents import holder_of
from warlog.client.presentation.text.hosts import host_role
from warlog.client.presentation.text.narration import Line, figure, has_day_and_night, team_letter
from warlog.protocol.messages import Status
from warlog.rules.board import Mission
from warlog.rules.cards import sets_in_hand
from warlog.rules.goals import current_mission, income_of, land_needed
from warlog.rules.settings import CardMode
from warlog.rules.state import MAX_SEATS, Phase, Stage, State, Total

SECOND_TRY = "Second try"
# These follow the players' colours.
NEUTRAL_COLOUR, UNCLAIMED_COLOUR = MAX_SEATS, MAX_SEATS + 1

STEPS = ("Place", "Attack", "Fortify")
_STEP_OF = {Phase.REINFORCE: 0, Phase.ATTACK: 1, Phase.MOVE_IN: 1, Phase.FORTIFY: 2}
_LONGEST_NAME = 12  # in the top line


class PlayerTotals(NamedTuple):
    land: Total
    armies: Total
    income: int | None  # a rival's is hidden by fog
    cards: int


@frozen
class GameView:
    """Costly panels are cached by their view, so its hash leaves out the large fields."""

    state: State = field(hash=False)
    feed: Feed
    holder: int | None  # whose cards and mission are on show
    status: Status | None = field(default=None, hash=False)
    seconds_left: int | None = None
    mission_asked: bool = False

    @property
    def me(self) -> int | None:
        return self.feed.me

    @property
    def step(self) -> int | None:
        """Which of the `STEPS` of a turn is under way."""
        phase = self.state.position.phase
        return _STEP_OF.get(phase) if phase and self.state.stage is Stage.PLAYING else None

    def colour_number(self, owner: int) -> int:
        if self.state.is_seat(owner):
            return self.state.seats[owner].colour
        return UNCLAIMED_COLOUR if owner == self.state.position.nobody else NEUTRAL_COLOUR

    def colour_on(self, territory: int) -> int | None:
        """None if the fog hides its owner."""
        owner = self.state.position.owners[territory]
        return None if owner is None else self.colour_number(owner)

    def totals(self, seat: int) -> PlayerTotals:
        state, position = self.state, self.state.position
        earns = income_of(state, seat) if state.is_active(seat) else 0
        return PlayerTotals(
            position.land_total(seat), position.army_total(seat), earns, len(position.hands[seat])
        )

    def team(self, seat: int) -> str:
        return team_letter(self.state, seat)

    def host_role(self, seat: int) -> str:
        return host_role(self.state, seat)

    @property
    def label(self) -> str:
        """What tells this game from the one that the group is playing."""
        return SECOND_TRY if self.state.is_private else ""

    @property
    def round_text(self) -> str:
        round_, last = self.state.position.round, self.state.final_round
        if not round_:
            return "Setting up"
        return f"Round {round_} of {last}" if last else f"Round {round_}"

    @property
    def land_goal_text(self) -> str:
        """How near the viewer's side, or else the leader in sight, is to the land that wins."""
        state = self.state
        if (
            state.stage is Stage.PLAYING
            and state.final_round
            and state.final_round - state.position.round < 2
        ):
            return self._land_race_text
        if not (needed := land_needed(state.settings, state.board)) or state.stage is not Stage.PLAYING:
            return ""
        own = self._own_side
        sides = [own] if own else state.active_sides()
        most = max((state.position.land_total(*side) for side in sides), key=attrgetter("seen"))
        label = "Land" if own else "Most land"
        return f"{label} {most}/{needed}" if most.seen else f"{needed} territories win"

    @property
    def _own_side(self) -> tuple[int, ...]:
        """Empty for a spectator, and once the whole side is out."""
        side = () if self.me is None else self.state.side_of(self.me)
        return side if any(map(self.state.is_active, side)) else ()

    @property
    def _land_race_text(self) -> str:
        """As a round limit comes near, the viewer's land against the best rival's."""
        position, own = self.state.position, self._own_side
        best = max(
            (side for side in self.state.active_sides() if side != own),
            key=lambda side: (position.land_total(*side).seen, position.army_total(*side).seen),
        )
        theirs = f"{self.whose(best[0])}{position.land_total(*best)}"
        return f"Land {position.land_total(*own)} v {theirs}" if own else f"Most land: {theirs}"

    def whose(self, seat: int) -> str:
        """What goes before a figure, to say that it is of this seat's side."""
        name = f"Team {team}" if (team := self.team(seat)) else self.state.name_of(seat)
        return f"{name}'s " if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1].rstrip()}… "

    @property
    def is_short_of_time(self) -> bool:
        """In the last ten seconds, or the last twentieth of a long clock."""
        last_stretch = max(10, (self.state.settings.turn_seconds or 0) // 20)
        return self.seconds_left is not None and self.seconds_left <= last_stretch

    @property
    def is_watched_openly(self) -> bool:
        return self.state.settings.has_fog and self.state.settings.open_spectating

    def is_away(self, seat: int) -> bool:
        expected = self.state.seats[seat].player is not None and self.state.outcome is None
        return expected and self.status is not None and seat not in self.status.connected

    def has_stand_in(self, seat: int) -> bool:
        return self.state.seats[seat].bot is not None and self.state.seats[seat].player is not None

    def is_corrupted(self, seat: int) -> bool:
        return has_day_and_night(self.state) and self.state.position.is_corrupted(seat)

    def with_armies(self, name: str, territory: int) -> str:
        held = figure(self.state.position.armies[territory])
        return f"{name} ({held})" if name[-1].isdigit() else f"{name} {held}"

    def continent_holder(self, continent: int) -> int | None:
        return holder_of(self.state, continent)

    def progress(self, continent: int, seat: int) -> tuple[int, int]:
        """How much of it the seat's side is seen to hold, and its size."""
        members, side = self.state.board.members[continent], self.state.side_of(seat)
        return sum(self.state.position.owners[t] in side for t in members), len(members)

    @property
    def capitals(self) -> tuple[int, ...]:
        is_hidden = self.holder is None and not self.state.position.capitals_revealed
        return () if is_hidden else tuple(each for each in self.state.position.capitals if each is not None)

    @property
    def has_cards(self) -> bool:
        holding = self.holder is not None and self.state.is_active(self.holder)
        return holding and self.state.settings.cards is not CardMode.NONE

    @property
    def hand(self) -> list[int]:
        held = () if self.holder is None else self.state.position.hands[self.holder]
        return [card for card in held if card is not None]

    @property
    def best_set(self) -> tuple[int, ...]:
        return () if self.holder is None else next(iter(sets_in_hand(self.state, self.holder)), ())

    @property
    def mission(self) -> Mission | None:
        return None if self.holder is None else current_mission(self.state.position, self.holder)

    @property
    def covers_mission(self) -> bool:
        """In a live game the mission is drawn only on request, since a neighbour could read it."""
        return self.feed.covers_mission and not self.mission_asked

    def strongest(self, most: int) -> list[int]:
        """The territories with the largest armies in sight, the largest first."""
        position = self.state.position
        return nlargest(most, (t for t, seen in enumerate(position.armies) if seen), key=position.armies_on)

    @property
    def latest_move(self) -> Line | None:
        moved_at = self.state.moved_at
        return next(iter(self.feed.lines(moved_at) or self.feed.recent(moved_at, 1)), None)

    @property
    def movers_move(self) -> Line | None:
        """The latest move, if the current player made it. An earlier player's would hide whose turn it is."""
        state, line = self.state, self.latest_move
        if state.turn_start and state.turn_start.seq == state.moved_at:
            return None
        is_soon_over = not state.position.round and state.seats[state.position.turn].bot
        return line if line and (line.seat == state.position.turn or is_soon_over) else None

    @property
    def news(self) -> Line | None:
        """The last line, or the one before it if the prompt is telling that already."""
        told = None if self.state.position.turn == self.me else self.movers_move
        lines = [line for line in self.feed.recent(self.state.seq, 2) if line is not told]
        return lines[-1] if lines and not self.state.outcome else None

    def talk(self, most: int) -> list[Line]:
        """The latest chat, without that of the lobby."""
        return self.feed.talk(self.state.seq, most, after=self.feed.timeline.first_move)
