"""A review in a few plain sentences for each player."""

from copy import copy
from itertools import pairwise

from attrs import frozen

from warlog.client.presentation.text.narration import who
from warlog.log.timeline import History
from warlog.projections.review.findings import Lesson, Review, TurnReview
from warlog.projections.review.forecast import Forecast
from warlog.rules import events as e
from warlog.rules.goals import continents_held
from warlog.rules.state import State
from warlog.rules.text import armies, count, listing

NOTICED = 0.04  # a smaller change of a win chance gets no sentence


def points(chance: float) -> str:
    return count(round(abs(100 * chance)), "point")


@frozen
class Marked:
    """A turn with a lesson."""

    seat: int
    lesson: Lesson
    title: str
    text: str


class Story:
    """`me` is the seat that the sentences call "you"."""

    def __init__(self, timeline: History, review: Review, me: int | None = None) -> None:
        self._timeline, self.review, self._me = timeline, review, me
        self.end, self.forecast = timeline.state_at(timeline.last), Forecast(timeline).extend()

    def told_to(self, me: int) -> "Story":
        story = copy(self)
        story._me = me
        return story

    def _who(self, seat: int) -> str:
        return who(self.end, seat, self._me)

    def _whom(self, seat: int) -> str:
        return "you" if seat == self._me else self.end.name_of(seat)

    def _whose(self, seat: int) -> str:
        return "your" if seat == self._me else f"{self.end.name_of(seat)}'s"

    def _round(self, seq: int) -> int:
        return self._timeline.state_at(seq).position.round

    def _chance(self, seq: int, seat: int) -> float:
        return self.forecast.of_side(seq, self.end, seat) or 0.0

    def _turns(self, seat: int) -> list[TurnReview]:
        return [t for t in self.review.turns if t.seat == seat and t.seq >= self.review.players[seat].since]

    def first_reader(self) -> int:
        """The seat whose story is shown first: the viewer, or else a person who lost."""
        seats = range(len(self.end.seats))
        if self._me is not None:
            return self._me
        return min(seats, key=lambda seat: (self.end.seats[seat].player is None, seat in self.end.winners))

    def figures(self, seat: int) -> str:
        player = self.review.players[seat]
        return f"accuracy {player.accuracy:.0f}, luck {100 * player.luck:+z.0f}"

    def marked(self, seat: int) -> list[Marked]:
        return [
            Marked(
                seat,
                turn.lesson,
                f"Round {self._round(turn.seq)}: {turn.lesson.verdict}, {points(turn.error)}",
                self._told(seat, turn.lesson),
            )
            for turn in self._turns(seat)
            if turn.lesson
        ]

    def _told(self, seat: int, lesson: Lesson) -> str:
        return f"{self._who(seat)} {lesson.fault}. {lesson.better}" if lesson.fault else lesson.better

    def sentences(self, seat: int) -> list[str]:
        player, turns = self.review.players[seat], self._turns(seat)
        turning = next((turn for turn in turns if turn.seq == player.turning_point), None)
        if turning is None:
            return [f"{self._who(seat)} never had a turn."]
        told = self._turning_point(turning, next((t.seq for t in turns if t.seq > turning.seq), self.end.seq))
        worst = max((turn for turn in turns if turn.lesson), key=lambda turn: turn.error, default=None)
        if worst is None or worst.lesson is None:
            told.append(f"None of {self._whose(seat)} turns was a clear mistake.")
        elif worst is not turning or seat in self.end.winners:
            slip = (
                f"Round {self._round(worst.seq)} had {self._whose(seat)} worst choice, {points(worst.error)}."
            )
            told += [slip, self._told(seat, worst.lesson)]
        if abs(player.luck - turning.luck) >= 2 * NOTICED <= abs(player.luck):
            effect = "gave" if player.luck > 0 else "cost"
            told.append(f"Over the game, dice and cards {effect} {self._whom(seat)} {points(player.luck)}.")
        return told

    def _turning_point(self, turn: TurnReview, until: int) -> list[str]:
        seat, sign = turn.seat, 1 if turn.seat in self.end.winners else -1
        swing = f"{self._chance(turn.seq, seat):.0%} to {self._chance(until, seat):.0%}"
        effect = f"did most for {self._whom(seat)}" if sign > 0 else f"cost {self._whom(seat)} most"
        told = [f"Round {self._round(turn.seq)} {effect}, {swing}."]
        starts = [each.seq for each in self.review.turns if turn.seq <= each.seq < until]
        changes = {
            span: sign * (self._chance(span[1], seat) - self._chance(span[0], seat))
            for span in pairwise([*starts, until])
        }
        own = next(iter(changes))
        if turn.lesson and sign < 0:
            told.append(self._told(seat, turn.lesson))
        elif changes[own] >= NOTICED and (sign > 0 or -turn.luck < changes[own] / 2):
            told += self._deeds(*own, seat)
        if sign * turn.luck >= NOTICED:
            dice = f"The dice {'gave' if sign > 0 else 'cost'} {self._whom(seat)} {points(turn.luck)}"
            told.append(f"{dice}: {turn.dice}." if turn.dice else f"{dice}.")
        del changes[own]
        if changes and (max(changes.values()) >= NOTICED or not told[1:]):
            told += self._deeds(*max(changes, key=changes.__getitem__), seat)
        return told

    def _deeds(self, start: int, end: int, reader: int) -> list[str]:
        """What the player of one turn did, as far as it concerns the reader."""
        before, after = self._timeline.state_at(start), self._timeline.state_at(end)
        events = [event for record in self._timeline.records[start + 1 : end + 1] for event in record.events]
        seat, deeds = before.position.turn, []
        if any(event == e.Resigned(reader) for event in events):
            return [f"{self._who(reader)} resigned."]
        if traded := sum(event.armies for event in events if isinstance(event, e.CardsTraded)):
            deeds.append(f"traded for {armies(traded)}")
        victims = [other for other in before.active_seats() if after.position.eliminated_by[other] == seat]
        deeds += self._land_taken(before, after, reader, victims)
        if victims:
            cards = sum(len(before.position.hands[victim]) for victim in victims)
            prize = f" for {count(cards, 'card')}" if cards and not after.outcome else ""
            deeds.append(f"eliminated {listing(list(map(self._whom, victims)))}{prize}")
        if seat in after.winners:
            deeds.append("won the game")
        if not deeds:
            return []
        luck = next(turn.luck for turn in self.review.turns if turn.seq == start)
        dice = (
            f", with {'lucky' if luck > 0 else 'poor'} dice"
            if seat != reader and abs(luck) >= 2 * NOTICED
            else ""
        )
        return [f"{self._who(seat)} {listing(deeds)}{dice}.", *self._way_in(start, end, reader)]

    def _land_taken(self, before: State, after: State, reader: int, victims: list[int]) -> list[str]:
        seat, board = before.position.turn, before.board
        pairs = zip(before.position.owners, after.position.owners, strict=True)
        losers = [old for old, new in pairs if old is not None and new == seat != old]

        def held(state: State, player: int) -> set[str]:
            found = continents_held(board, state.position.owners, *state.side_of(player))
            return {board.continents[index].name for index in found}

        deeds = []
        if reader in victims or after.outcome:
            return []
        spent = before.position.army_total(seat).seen - after.position.army_total(seat).seen
        if reader in losers and reader not in self.end.winners:
            deeds.append(f"took {losers.count(reader)} of {self._whose(reader)} territories")
        elif spent > 3:
            deeds.append(f"ended the turn {armies(spent)} down")
        elif losers[2:] and seat != reader and reader in self.end.winners:
            return [f"fought {self._whom(max(losers, key=losers.count))} for {len(losers)} territories"]
        elif losers[2:]:
            deeds.append(f"took {len(losers)} territories")
        if broken := sorted(held(before, reader) - held(after, reader)):
            deeds.append(f"broke {self._whose(reader)} hold on {listing(broken)}")
        if gained := sorted(held(after, seat) - held(before, seat)):
            deeds.append(f"completed {listing(gained)}")
        return deeds

    def _way_in(self, start: int, end: int, reader: int) -> list[str]:
        """Where a loser's land was first attacked, if that was a weak spot."""
        for record in self._timeline.records[start + 1 : end + 1] if reader not in self.end.winners else ():
            if isinstance(attack := record.events[0], e.Attacked) and attack.defender == reader:
                held = self._timeline.state_at(record.seq - 1).position.armies_on
                ours, theirs, where = (
                    held(attack.target),
                    held(attack.source),
                    self.end.board.territories[attack.target],
                )
                told = f"It began at {where.name}, where {self._whose(reader)} {ours} faced {theirs}."
                return [told] if theirs >= 2 * ours + 3 else []
        return []
