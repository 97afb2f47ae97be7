"""How good a position is for the seat that has just finished its turn: roughly, its chance to win."""

from collections.abc import Sequence
from heapq import heapify, heappop, heappush
from math import exp, sqrt

from attrs import frozen

from warlog.bots.aims import Aim
from warlog.bots.api import View
from warlog.bots.ground import ground_of
from warlog.rules.cards import CAPTURE_LIMIT, escalating_value
from warlog.rules.goals import LEAST_INCOME
from warlog.rules.settings import CardMode
from warlog.rules.state import SIDES

FIXED_SET = 8  # what a fixed set pays on average
CHANCE_OF_A_SET = (0.0, 0.0, 0.0, 0.42, 0.82, 1.0)  # by cards in hand
RESTLESS_ROUND = 25  # from here on its own losses count for ever less, so that no game stands still
UNREACHED = -1e9


@frozen
class Weights:
    """Strength is counted in armies; these are the exchange rates. They were tuned by self-play."""

    sharpness: float = 2.0  # a player's chance goes with this power of their strength
    horizon: float = 3.0  # turns of income that count
    slow_horizon: float = 4.5  # the same, where sets do not grow
    land: float = 0.8  # how much of territories / 3 counts as income
    rival_bonus: float = 0.8  # how much of their continents rivals are expected to collect
    pinned: float = 0.35  # less for the army that must stay on each territory
    idle: float = 0.25  # less for an army with no enemy next to it
    fist: float = 0.12  # more for an army in the largest stack that can attack
    card: float = 1.0  # a card, as a third of a later set
    patience: float = 0.7  # sets that each rival will trade before that later set
    spoils: float = 0.3  # more for captured cards that are traded at once
    intent: float = 0.7  # the chance that a rival breaks a continent when they can
    deterrence: float = 0.04  # how fast each defender lowers that chance
    stamina: float = 0.85  # the part of an invading army that goes on after each conquest
    lost_land: float = 0.4  # the cost of a territory that rivals can take
    exposed: float = 0.15  # the cost of each spare army on it
    foothold: float = 0.35  # a continent nearly won, as a part of one held
    peril: float = 0.6  # the chance that a rival eliminates someone when they can
    feeding: float = 1.0  # how much cards count for a rival who could capture them
    stalking: float = 0.3  # the same for this seat, a turn later
    mission: float = 0.6  # each army that the mission will no longer cost
    capital: float = 0.15  # the part of its strength that a capital in danger costs


def _likely(margin: float, size: float) -> float:
    """A smooth guess at the chance that an attack with this much to spare succeeds."""
    lead = margin / (1 + 0.6 * sqrt(size))
    return 0.0 if lead < -6 else 1 / (1 + exp(-lead))


class Judge:
    """Values positions that could follow from one view. Their armies are averages, so not whole."""

    def __init__(self, view: View, weights: Weights) -> None:
        self.weights, self.seat = weights, view.seat
        self.ground = ground_of(view.board, view.settings.combat)
        self.aim = Aim(view, self.ground)
        self.rivals = [seat for seat in view.players if seat != view.seat]
        self.hands = view.hand_sizes
        self.capital = view.capitals[view.seat]
        self._capitals = [capital for capital in view.capitals if capital is not None]
        self._cards = view.settings.cards
        self._sets_traded = view.sets_traded
        self._horizon = weights.horizon if self._cards is CardMode.ESCALATING else weights.slow_horizon
        self._rounds_left = (view.settings.max_rounds or 10**9) - view.round
        self._restless = min(0.8, max(0, view.round - RESTLESS_ROUND) / 50)
        self._troops = view.choices.to_place + sum(view.armies[t] for t in view.territories())
        self._aim_toll = self._toll_of_aim(view.owners, view.armies)
        self.next_set = self._set_value(0)
        self.card = weights.card * self._set_value(weights.patience * len(self.rivals)) / 3

    def cards_captured(self, before: Sequence[int], after: Sequence[int]) -> int:
        """The cards of everyone who has land in the one position and none in the other."""
        return sum(n for seat, n in enumerate(self.hands) if n and seat not in after and seat in before)

    def forced_trades(self, cards: int) -> tuple[int, int]:
        """The armies that a hand swollen by an elimination brings at once, and the sets spent."""
        sets = (cards - 2) // 3 if cards >= CAPTURE_LIMIT else 0
        return round(sum(self._set_value(n) for n in range(sets))), sets

    def value(
        self, owners: Sequence[int], armies: Sequence[float], cards: int, may_fortify: bool = True
    ) -> float:
        """From 0 to 1. `cards` is the size of this seat's hand, the one drawn for the turn included."""
        w, seat, ground = self.weights, self.seat, self.ground
        land, troops, fist = [0] * SIDES, [0.0] * SIDES, [0.0] * SIDES
        for owner, present in zip(owners, armies, strict=True):
            land[owner] += 1
            troops[owner] += present
            if present > fist[owner]:
                fist[owner] = present
        rivals = [rival for rival in self.rivals if land[rival]]
        aim_toll = self._toll_of_aim(owners, armies)
        if not rivals or (self.aim.exists and not aim_toll):
            return 1.0

        held, bonus = ground.held(owners), [0] * SIDES
        for continent, owner in held.items():
            bonus[owner] += ground.bonus[continent]
        income = [max(LEAST_INCOME, max(LEAST_INCOME, n // 3) + b) for n, b in zip(land, bonus, strict=True)]
        falls = self._falls(
            owners, armies, {r: income[r] + self._set_chance(r) * self.next_set for r in rivals}
        )

        strength = [0.0] * SIDES
        for side in (seat, *rivals):
            steady = max(LEAST_INCOME, land[side] / 3) * w.land + land[side] / 3 * 0.2
            strength[side] = troops[side] - w.pinned * land[side] + self._horizon * steady
            if side != seat:
                strength[side] += self._horizon * w.rival_bonus * bonus[side] + self.card * self.hands[side]
                strength[side] += income[side] / 2  # they are paid before this seat is
        strength[seat] += (
            self.card * cards
            + self._horizon * self._continents(owners, armies, held, falls)
            + self._posture(owners, armies, falls, may_fortify)
            + self._restless * (self._troops - troops[seat])
            + w.mission * (self._aim_toll - aim_toll) * (0.3 if self._capitals else 1)
        )
        if self.capital is not None:
            strength[seat] *= 1 - w.capital * falls.get(self.capital, 1.0)

        survival = 1.0
        for prey in (seat, *rivals):
            need = ground.rate * troops[prey] + 1.3 * land[prey]
            if prey == seat and self._capitals:
                survival *= self._capitals_hold(owners, armies, fist, income, rivals)
            untaken = 1.0
            for hunter in (*rivals, seat):
                if hunter == prey:
                    continue
                margin = (fist[hunter] + troops[hunter] - land[hunter]) / 2 + income[hunter] - need
                with_set = CHANCE_OF_A_SET[min(cards, 5)] if hunter == seat else self._set_chance(hunter)
                chance = (1 - with_set) * _likely(margin, need) + with_set * _likely(
                    margin + self.next_set, need
                )
                if prey == seat:
                    survival *= 1 - w.peril * chance * (0.5 + 0.125 * min(cards, 4))
                else:
                    share = w.stalking if hunter == seat else w.feeding
                    strength[hunter] += share * untaken * chance * w.peril * self.card * self.hands[prey]
                    untaken *= 1 - w.peril * chance

        if self._rounds_left < 3:  # at the round limit, land alone wins
            armies_count = 0.02 + 0.25 * self._rounds_left
            strength = [armies_count * s + 4 * n for s, n in zip(strength, land, strict=True)]
        own = max(strength[seat], 0.1)
        return survival / (1 + sum((max(strength[rival], 0.1) / own) ** w.sharpness for rival in rivals))

    def _falls(
        self, owners: Sequence[int], armies: Sequence[float], muster: dict[int, float]
    ) -> dict[int, float]:
        """For each own territory, the chance that the strongest army able to get there would take it."""
        seat, neighbours, stamina = self.seat, self.ground.neighbours, self.weights.stamina
        rate, base = self.ground.rate, self.ground.toll(0)
        force = [
            present - 1 + muster[owner] if owner in muster else UNREACHED
            for owner, present in zip(owners, armies, strict=True)
        ]
        marching = [(-force[t], t, owner) for t, owner in enumerate(owners) if owner in muster]
        heapify(marching)
        while marching:
            negated, here, invader = heappop(marching)
            if -negated < force[here]:
                continue
            for there in neighbours[here]:
                if owners[there] != invader:
                    left = -negated - base - rate * armies[there]
                    if left > 0:
                        left *= stamina
                    if left > force[there]:
                        force[there] = left
                        if left > 0.5:
                            heappush(marching, (-left, there, invader))
        return {t: _likely(force[t], armies[t]) for t, owner in enumerate(owners) if owner == seat}

    def _continents(
        self, owners: Sequence[int], armies: Sequence[float], held: dict[int, int], falls: dict[int, float]
    ) -> float:
        """The bonus to expect each turn from continents held, and from those within reach."""
        w, ground, seat = self.weights, self.ground, self.seat
        total, best = 0.0, 0.0
        for index, members in enumerate(ground.members):
            bonus = ground.bonus[index]
            if held.get(index) == seat:
                risks = [falls[t] / (1 + w.deterrence * armies[t]) for t in ground.gates[index]] or [0.0]
                risk = 0.75 * max(risks) + 0.25 * sum(risks) / len(risks)
                total += bonus * (1 - w.intent * risk) if bonus > 0 else bonus
            elif bonus > 0:
                ours = theirs = 0.0
                for t in members:
                    if owners[t] == seat:
                        ours += armies[t]
                    else:
                        theirs += armies[t] + 1
                promise = (ours / (ours + theirs)) ** 2 * bonus * 2 / (1 + max(1, len(ground.gates[index])))
                best = max(best, promise)
                total += w.foothold * promise * 0.3
        return total + w.foothold * best * 0.7

    def _posture(
        self, owners: Sequence[int], armies: Sequence[float], falls: dict[int, float], may_fortify: bool
    ) -> float:
        """Armies are worth more massed at the front than scattered, shut in or about to be overrun."""
        w, seat, neighbours = self.weights, self.seat, self.ground.neighbours
        fist = idle = most_idle = at_risk = 0.0
        for territory, fall in falls.items():
            spare = armies[territory] - 1
            at_risk += fall * (w.lost_land + w.exposed * spare)
            if spare >= self.aim.garrison:
                if any(owners[n] != seat for n in neighbours[territory]):
                    fist = max(fist, spare)
                elif territory != self.capital:
                    idle, most_idle = idle + spare, max(most_idle, spare)
        if may_fortify:
            idle, fist = idle - 0.8 * most_idle, max(fist, most_idle)
        return w.fist * fist - w.idle * idle - at_risk

    def _capitals_hold(
        self,
        owners: Sequence[int],
        armies: Sequence[float],
        fist: list[float],
        income: list[int],
        rivals: list[int],
    ) -> float:
        """The chance that no rival takes all the capitals that they lack in their next turn."""
        holds = 1.0
        for rival in rivals:
            need = sum(self.ground.toll(armies[t]) + 6 for t in self._capitals if owners[t] != rival)
            force = fist[rival] + income[rival] + self._set_chance(rival) * self.next_set
            holds *= 1 - self.weights.peril * _likely(force - need, 4 * need)
        return holds

    def _toll_of_aim(self, owners: Sequence[int], armies: Sequence[float]) -> float:
        aim = self.aim
        if not aim.exists:
            return 0.0
        taking = sum(self.ground.toll(armies[t]) + aim.garrison for t in aim.targets(owners, armies))
        return taking + sum(aim.garrison - armies[t] for t in aim.bare(owners, armies))

    def _set_chance(self, seat: int) -> float:
        return CHANCE_OF_A_SET[min(self.hands[seat], 5)]

    def _set_value(self, later: float) -> float:
        """What a set will pay after this many others have been traded."""
        if self._cards is not CardMode.ESCALATING:
            return FIXED_SET if self._cards is CardMode.FIXED else 0
        sets, part = divmod(self._sets_traded + later, 1)
        return (1 - part) * escalating_value(int(sets)) + part * escalating_value(int(sets) + 1)
