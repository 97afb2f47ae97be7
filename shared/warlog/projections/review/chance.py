"""The one win chance of the graph, the story and the lessons.

It is the model's, unless the player to move does better by going for a win or an elimination.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from warlog.evaluation.chances.features import Features
from warlog.evaluation.chances.model import chances_by_seat
from warlog.evaluation.simulator import FastPosition, SimulatedTurn, Simulator
from warlog.odds.rolls import Floats
from warlog.projections.review.findings import Prize
from warlog.projections.review.reach import Attempt, attempts
from warlog.rules.state import Phase, State

OVERLOOKED_WIN, OVERLOOKED_KILL = 0.1, 0.005
LEAD_HOLDS = 0.03  # the least chance of whoever leads in the last round


class ChanceEvaluator:
    """For positions that could follow from a simulator's state. Answers are by seat, for its whole side."""

    def __init__(self, simulator: Simulator) -> None:
        self._simulator, self._features = simulator, Features(simulator)
        self._modelled: dict[FastPosition, Floats] = {}
        self._known: dict[FastPosition, Floats] = {}

    def at_turn_start(self, positions: Sequence[FastPosition]) -> list[Floats]:
        fresh = {
            each: self._attempts_at(each) for each in dict.fromkeys(positions) if each not in self._known
        }
        every_attempt = [each for ways in fresh.values() for _, found in ways for each in found]
        self.by_model([*fresh, *_ends(every_attempt)])
        for position, ways in fresh.items():
            plain, mover = self._modelled[position], position.players[0]
            gain = sum(share * (self._going_for_it(plain, found, mover) - plain) for share, found in ways)
            self._known[position] = self._with_lead_holding(position, plain + gain)
        return [self._known[position] for position in positions]

    def in_mid_turn(self, turns: Sequence[SimulatedTurn]) -> list[Floats]:
        """The mover may end the turn there, or go on to a win or an elimination."""
        found = [[] if turn.has_won() else attempts(turn) for turn in turns]
        self.by_model([end for each in found for end in _ends(each)])
        stopping = self.at_turn_start([turn.end() for turn in turns])
        return [self._going_for_it(*pair, self._simulator.seat) for pair in zip(stopping, found, strict=True)]

    def best_chain(self, attempt: Attempt) -> list[Attempt]:
        """The attempt, and those after it that the win chance counts on."""
        self.by_model([*_ends([attempt])])
        mover = attempt.start.seat
        onward = max(attempt.onward, key=lambda each: self._tried(each, mover)[mover], default=None)
        if onward and self._tried(onward, mover)[mover] > self._modelled[attempt.success.end()][mover]:
            return [attempt, *self.best_chain(onward)]
        return [attempt]

    def prizes_at(self, position: FastPosition) -> dict[int | None, float]:
        """The chance of the player to move to eliminate each victim, and by None to win."""
        prizes: dict[int | None, float] = {}
        for share, found in self._attempts_at(position):
            best = {each.victim: each.chance for each in sorted(found, key=lambda each: each.chance)}
            best[None] = max((each.chance_of_winning for each in found), default=0)
            for victim, chance in best.items():
                prizes[victim] = prizes.get(victim, 0) + share * chance
        return prizes

    def _attempts_at(self, position: FastPosition) -> list[tuple[float, list[Attempt]]]:
        """Those of the player to move, with a set and without, each with how likely that hand is."""
        if self._simulator.is_over(position):
            return []
        simulator = self._simulator.moved_on(position)
        without, ways = SimulatedTurn(simulator), []
        has_set, armies = simulator.best_set()
        if has_set:
            (traded := without.copy()).trade(armies)
            ways.append((has_set, attempts(traded)))
        if has_set < 1 and (not ways or ways[0][1]):
            ways.append((1 - has_set, attempts(without)))
        return ways

    def by_model(self, positions: Sequence[FastPosition]) -> list[Floats]:
        """Without regard to any attempt. It evaluates all that are new in one batch."""
        fresh = [position for position in dict.fromkeys(positions) if position not in self._modelled]
        self._modelled.update(zip(fresh, chances_by_seat(self._features, fresh), strict=True))
        return [self._modelled[position] for position in positions]

    def _going_for_it(self, plain: Floats, found: list[Attempt], mover: int) -> Floats:
        """Even a sure attempt may be overlooked, so the others always keep a little of what they had."""
        change = self._best(plain, found, mover) - plain
        most = (1 - OVERLOOKED_WIN) * (1 - plain[mover])
        share = most / change[mover] if change[mover] > most > 0 else 1
        chances: Floats = plain + change * min(share, 1 - OVERLOOKED_KILL)
        return chances

    def _best(self, plain: Floats, found: list[Attempt], mover: int) -> Floats:
        return max([plain, *(self._tried(each, mover) for each in found)], key=lambda chances: chances[mover])

    def _tried(self, attempt: Attempt, mover: int) -> Floats:
        success = self._best(self._modelled[attempt.success.end()], attempt.onward, mover)
        return attempt.chance * success + (1 - attempt.chance) * self._modelled[attempt.failure.end()]

    def _with_lead_holding(self, position: FastPosition, chances: Floats) -> Floats:
        """The model expects everyone to race for land in the last round, but people also stop early."""
        if position.round != self._simulator.state.final_round:
            return chances
        [if_scored] = self.by_model([position._replace(round=position.round + 1)])
        held = np.average(chances, weights=if_scored) / if_scored.max()  # by all who are level at the top
        if held >= LEAD_HOLDS:
            return chances
        raised: Floats = chances + (if_scored - chances) * (LEAD_HOLDS - held) / (1 - held)
        return raised


def _ends(found: list[Attempt]) -> Iterator[FastPosition]:
    for attempt in found:
        yield from (attempt.success.end(), attempt.failure.end(), *_ends(attempt.onward))


def likely_prize(state: State) -> Prize | None:
    """What the player who is about to move would probably get by going for it, if that is worth much."""
    simulator = Simulator(state)
    chance, start = ChanceEvaluator(simulator), simulator.start
    if not _is_turn_start(state):
        return None
    likely = {victim: odds for victim, odds in chance.prizes_at(start).items() if odds > 0.5}
    if None in likely:
        return Prize(None)
    gain = (chance.at_turn_start([start])[0] - chance.by_model([start])[0])[simulator.seat] if likely else 0
    return Prize(max(likely, key=likely.__getitem__)) if gain > 0.05 else None


def side_chance(state: State, seat: int) -> float:
    return win_chances(state)[seat] * len(state.side_of(seat))


def _is_turn_start(state: State) -> bool:
    return state.position.phase is Phase.REINFORCE and not state.position.attacked


def win_chances(state: State) -> list[float]:
    """By seat, at the start of a turn or at the game's end. Teammates share their team's chance evenly."""
    seats = range(len(state.seats))
    if state.winners:
        return [(seat in state.winners) / len(state.winners) for seat in seats]
    simulator, position = Simulator(state), state.position
    chance, start = ChanceEvaluator(simulator), simulator.start
    if state.outcome:  # a draw, which is scored like the position after the last round
        [sides] = chance.at_turn_start([start._replace(round=position.round + 1)])
    elif _is_turn_start(state):
        [sides] = chance.at_turn_start([simulator.passed_on(start)])
    else:  # a fork can begin in the middle of a turn
        [sides] = chance.in_mid_turn([SimulatedTurn(simulator)])
    return [float(np.clip(sides[seat], 0, 1)) / len(state.side_of(seat)) for seat in seats]
