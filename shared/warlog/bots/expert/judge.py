"""`hard`'s judge, joined by the win-chance model."""

from collections.abc import Sequence
from copy import copy
from functools import partial
from pathlib import Path

from warlog.bots.api import View, state_in
from warlog.bots.expert.marches import field_at, march_for_land, march_on
from warlog.bots.expert.replies import Replies
from warlog.bots.hard.judge import Judge
from warlog.bots.hard.survey import Survey
from warlog.bots.hard.weights import Weights
from warlog.evaluation.chances.features import Measure, Spot, chance_of_a_set, spot_of
from warlog.evaluation.chances.model import side_chances

SCHOOLED = Path(__file__).with_name("weights.npz")  # `tests/training/self_play.py` makes them
STILL_OPEN = 0.35  # how much of a way to win next turn is still there after the rivals have moved
HOPE = 0.01  # added to the model's chance, so that the rates decide where it has given up


class LearnedJudge(Judge):
    def __init__(self, view: View, weights: Weights, trust: float) -> None:
        super().__init__(view, weights)
        self.land_wanted = min(filter(None, (self.land_needed, self.aim.any_land)), default=0)
        self._state = state_in(view)
        self._measure, self._spot = Measure(self._state), spot_of(self._state)
        self._chances = partial(side_chances, self._measure, weights=SCHOOLED)
        self._trust, self._foresight = trust, 0.0
        self._replies: Replies | None = None

    def looking_ahead(self, foresight: float) -> "LearnedJudge":
        """The same judge, who also plays out the next player's reply, and so takes five times as long."""
        twin = copy(self)
        twin._foresight, twin._replies = foresight, Replies(self._state, self._measure, self._chances)
        return twin

    def value(
        self, owners: Sequence[int], armies: Sequence[float], cards: int, may_fortify: bool = True
    ) -> float:
        """The rates keep it in touch with small gains and strange boards, where the model is at a loss."""
        reckoned = super().value(owners, armies, cards, may_fortify)
        if reckoned == 1 or self._spot.round == self._measure.final_round:
            return reckoned
        after, flag = self._after(owners, armies, cards), self._measure.sides.flag[self.seat]
        chance = self._chances(after)[flag]
        if self._replies:
            chance += self._foresight * (self._replies.chances(after).get(flag, 0.0) - chance)
        if self.aim.exists:
            chance += (1 - chance) * STILL_OPEN * self.chance_to_finish(after)
        value: float = reckoned ** (1 - self._trust) * ((chance + HOPE) / (1 + HOPE)) ** self._trust
        return value

    def chance_to_finish(self, spot: Spot) -> float:
        """Of the mission or the capitals in the next turn, if the board stayed as it is."""
        income = Survey(self.ground, self.sides, spot.owners, spot.armies).income[self.seat]
        with_set, paid = min(1.0, spot.sets[self.seat]), self._measure.next_set(spot.sets_traded + 1)
        return sum(
            weight * self.chance_with(reserve, spot)
            for weight, reserve in ((with_set, income + paid), (1 - with_set, income))
            if weight
        )

    def chance_with(self, reserve: int, spot: Spot | None = None) -> float:
        """Of finishing in one turn with these armies to place, of which a mission's garrisons come first."""
        aim, spot = self.aim, spot or self._spot
        flags = self.sides.flags(spot.owners)
        reserve -= round(sum(aim.garrison - spot.armies[t] for t in aim.bare(flags, spot.armies)))
        if reserve < 0:
            return 0.0
        field = field_at(spot, self.ground, self.sides, reserve)
        if aim.any_land:
            march = march_for_land(field, aim.any_land, aim.garrison)
        else:
            march = march_on(field, aim.targets(flags, spot.armies), aim.garrison)
        return march.chance if march else 0.0

    def _after(self, owners: Sequence[int], armies: Sequence[float], cards: int) -> Spot:
        spot, seat = self._spot, self.seat
        hands, sets = list(spot.cards), list(spot.sets)
        has_traded = cards < spot.cards[seat]
        hands[seat], sets[seat] = cards, (sets[seat] and not has_traded) or chance_of_a_set(cards)
        players = [player for player in (*spot.players[1:], seat) if player in owners]
        return Spot(owners, armies, hands, sets, spot.sets_traded + has_traded, spot.round, players)
