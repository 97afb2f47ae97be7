"""What happened at a player's turning point. It states what the log shows, and blames no move."""

from collections import Counter
from collections.abc import Container

from warlog.log.timeline import History
from warlog.projections.review.findings import Prize, Review, Route, TurnReview
from warlog.projections.review.forecast import short_of_certain, shown_chance
from warlog.rules.goals import continents_held
from warlog.rules.state import Ending, State
from warlog.rules.text import armies, count, listing

MOST_DEEDS = 3  # in one sentence
_WON_BY = {
    Ending.MISSION: "won by completing the mission",
    Ending.CAPITALS: "won by holding every capital",
    Ending.LAND: "won by holding enough land",
    Ending.ROUND_LIMIT: "won as the last round ended",
    Ending.LAST_PLAYER: "won the game",
}


class TurningPoint:
    """`span` runs from the start of the seat's turn to that of its next. `me` is the seat called "you"."""

    def __init__(
        self, timeline: History, review: Review, seat: int, me: int | None, span: tuple[int, int]
    ) -> None:
        self._timeline, self._review, self._seat, self._me, self._span = timeline, review, seat, me, span
        self._end = timeline.state_at(timeline.last)
        self._swing = self._chance(span[1]) - self._chance(span[0])
        self._is_rise = self._swing > 0 or (not self._swing and seat in self._end.winners)
        self._turns = [turn for turn in review.turns if span[0] <= turn.seq < span[1]]
        self._decisive = max(self._turns, key=self._weight)

    def _chance(self, seq: int) -> float:
        if shares := self._review.chances.get(seq):
            return sum(shares[each] for each in self._end.side_of(self._seat))
        player = self._review.players[self._seat]
        return player.end if player else 0.0

    def _share(self, change: float) -> float:
        return change / self._swing if self._swing else 0.0

    def _weight(self, turn: TurnReview) -> float:
        """Its share of the swing. The chance sees an end coming, so the turn that brings it counts more."""
        return self._share(self._chance(turn.end) - self._chance(turn.seq)) + self._brings_the_end(turn)

    def _brings_the_end(self, turn: TurnReview) -> bool:
        """For this player. The rounds run out whoever moves, so that counts only as their own side's win."""
        after = self._timeline.state_at(turn.end)
        if not after.is_active(self._seat):
            return True
        if after.outcome and after.outcome.ending is Ending.ROUND_LIMIT:
            return self._is_friend(turn) and self._seat in after.winners
        return after.outcome is not None

    def title(self) -> str:
        first, last = (self._timeline.state_at(self._turns[n].seq).position.round for n in (0, -1))
        rounds = f"round {first}" if first == last else f"rounds {first}-{last}"
        return f"Turning point: {rounds}, {' to '.join(map(self._percent, self._span))}"

    def _percent(self, seq: int) -> str:
        if shares := self._review.chances.get(seq):
            return f"{shown_chance(shares, self._timeline.state_at(seq), self._seat):z.0%}"
        return f"{short_of_certain(self._chance(seq)):.0%}"  # the game was abandoned

    def text(self) -> str:
        """The turn that mattered most, and one thing more if it had a real part: luck, a prize, a turn."""
        if aside := self._luck() or self._prize():
            return f"{self._told(self._decisive)} {aside}"
        ranked = sorted(self._turns, key=self._weight, reverse=True)
        chosen = [ranked[0], *(turn for turn in ranked[1:2] if self._weight(turn) >= 0.25)]
        return " ".join(map(self._told, sorted(chosen, key=lambda turn: turn.seq)))

    def picture(self) -> tuple[int, Route]:
        """The record after which the board is shown, and what is drawn on it: only what the text tells.

        A resignation, or the call of the last round, is no deed of whoever happened to be moving.
        """
        turn = self._decisive
        before, after = map(self._timeline.state_at, (turn.seq, turn.end))
        if _calls_last_round(before, after):
            return turn.end, _land_of(after, after.side_of(self._seat))
        if quitters := _quitters(before, after):
            return turn.seq, _land_of(before, quitters)
        return turn.seq, turn.deeds.route

    def _luck(self) -> str:
        turn = max(self._turns, key=lambda turn: self._share(turn.luck.by_seat[self._seat]))
        luck, whose = turn.luck.by_seat[self._seat], self._whose(turn.seat, turn)
        if self._share(luck) < 0.5 or abs(luck) < 0.03:
            return ""
        side = f"{self._whose(self._seat)} team" if self._end.settings.teams else self._whom(self._seat)
        effect = f"Luck {'gave' if luck > 0 else 'cost'} {side} {count(round(abs(100 * luck)), 'point')}"
        if turn.luck.battle and (turn.luck.by_seat[turn.seat] * luck > 0) == self._is_friend(turn):
            return f"{effect}: {whose} {turn.luck.battle}."
        return f"{effect} in {'that' if turn is self._decisive else whose} turn."

    def _prize(self) -> str:
        """The chance jumps when a player comes to move with a win or an elimination within reach."""
        if not self._timeline.state_at(self._decisive.end).is_active(self._seat):
            return ""
        for turn in self._review.turns:
            is_next = turn.seq == self._decisive.end or (turn.seq == self._span[1] and self._is_rise)
            if is_next and (prize := turn.deeds.prize) and self._is_rise == self._is_friend(turn):
                what = (
                    "a likely win"
                    if prize.victim is None
                    else f"a good chance to eliminate {self._whom(prize.victim, turn)}"
                )
                return f"Then {self._whom(turn.seat, turn)} had {what}."
        return ""

    def _is_friend(self, turn: TurnReview) -> bool:
        return turn.seat in self._end.side_of(self._seat)

    def _whom(self, seat: int, turn: TurnReview | None = None) -> str:
        """By the name that the seat had in that turn, since it may have changed hands."""
        name = (self._timeline.state_at(turn.end) if turn else self._end).name_of(seat)
        return "you" if seat == self._me and name == self._end.name_of(seat) else name

    def _whose(self, seat: int, turn: TurnReview | None = None) -> str:
        name = self._whom(seat, turn)
        return "your" if seat == self._me and name == "you" else f"{name}'s"

    def _told(self, turn: TurnReview) -> str:
        before, after = map(self._timeline.state_at, (turn.seq, turn.end))
        if _calls_last_round(before, after):
            land = count(
                after.position.land_total(*after.side_of(self._seat)).seen, "territory", "territories"
            )
            whose = (
                f"{self._whose(self._seat, turn)} team"
                if after.settings.teams
                else self._whom(self._seat, turn)
            )
            return f"The last round was called, and {whose} held {land}."
        quitters = _quitters(before, after)
        is_stand_in = not turn.is_own and after.seats[turn.seat].player is not None
        if quitters:
            seats, deeds = quitters, ["resigned"]
        else:
            seats, deeds = [turn.seat], self._deeds(turn, before, after)
        names = [self._whom(seat, turn) for seat in seats]
        subject = (
            f"{self._whose(turn.seat, turn)} stand-in" if is_stand_in and not quitters else listing(names)
        )
        if seats[0] == self._me:
            subject = subject[0].upper() + subject[1:]
        return f"{subject} {listing(deeds)}{self._ending(after, seats[0])}."

    def _ending(self, after: State, mover: int) -> str:
        """For an end that is nobody's deed."""
        if after.outcome is None or mover in after.winners:
            return ""
        if after.outcome.ending is Ending.ABANDONED:
            return " before the game was abandoned"
        if after.outcome.ending is not Ending.ROUND_LIMIT:
            return ""
        ahead = listing([self._whom(seat) for seat in after.winners]) if after.winners else ""
        return f" in the last turn, which left {f'{ahead} ahead' if ahead else 'a draw'}"

    def _deeds(self, turn: TurnReview, before: State, after: State) -> list[str]:
        """In the order in which they happened. The trade is the first to be left out."""
        seat, deeds = turn.seat, turn.deeds
        pairs = zip(before.position.owners, after.position.owners, strict=True)
        taken = {t: old for t, (old, new) in enumerate(pairs) if old is not None and new == seat != old}
        victims = [each for each in before.active_seats() if after.position.eliminated_by[each] == seat]
        told = [f"traded for {armies(deeds.traded_for)}"] if deeds.traded_for else []
        if taken and self._seat not in victims:
            told.append(self._conquests(turn, taken))
        if victims:
            told.append(f"eliminated {listing([self._whom(victim, turn) for victim in victims])}")
        if after.outcome and seat in after.winners:
            return [*told[-1:], _WON_BY[after.outcome.ending]]
        if self._seat in victims:
            return told
        if broken := self._continents(before, self._seat, but_not=after):
            told.append(f"broke {self._whose(self._seat, turn)} hold on {broken}")
        elif gained := self._continents(after, seat, but_not=before):
            told.append(f"completed {gained}")
        is_setback = self._is_rise != self._is_friend(turn)  # for the mover
        if deeds.repulsed_at is not None and (is_setback or not told):
            told.append(f"failed to take {self._end.board.territories[deeds.repulsed_at].name}")
        if is_setback and deeds.prize == Prize(None) and not before.settings.has_fog:
            told.append("missed a likely win")
        elif is_setback and deeds.armies_lost > 2:
            told.append(f"lost {armies(deeds.armies_lost)}")
        return told[-MOST_DEEDS:] or ["made no attack"]

    def _conquests(self, turn: TurnReview, taken: dict[int, int]) -> str:
        """In a fall, only the player's own losses count."""
        own = {territory: owner for territory, owner in taken.items() if owner == self._seat}
        taken = own if own and not self._is_rise else taken
        [(loser, lost)] = Counter(taken.values()).most_common(1)
        if len(taken) > lost > len(taken) / 2 and self._end.is_seat(loser):
            return f"took {len(taken)} territories ({lost} from {self._whom(loser, turn)})"
        is_named = lost == len(taken) and self._end.is_seat(loser)
        if len(taken) == 1:
            name = self._end.board.territories[next(iter(taken))].name
            return f"took {name} from {self._whom(loser, turn)}" if is_named else f"took {name}"
        return (
            f"took {len(taken)} of {self._whose(loser, turn)} territories"
            if is_named
            else f"took {len(taken)} territories"
        )

    def _continents(self, state: State, seat: int, but_not: State) -> str:
        held, other = (
            continents_held(each.board, each.position.owners, *each.side_of(seat))
            for each in (state, but_not)
        )
        names = [state.board.continents[index].name for index in held if index not in other]
        return listing(names) if len(names) <= 2 else f"{len(names)} continents"


def _calls_last_round(before: State, after: State) -> bool:
    return before.final_round != after.final_round and not after.outcome


def _quitters(before: State, after: State) -> list[int]:
    return [seat for seat in before.active_seats() if after.seats[seat].resigned]


def _land_of(state: State, seats: Container[int]) -> Route:
    """A move that goes nowhere only marks its land."""
    return tuple((land, land) for land, owner in enumerate(state.position.owners) if owner in seats)
