"""How good a position is for the seat that has just finished its turn: roughly, its side's chance to win."""

from collections.abc import Sequence

from warlog.bots.aims import Aim
from warlog.bots.api import View
from warlog.bots.ground import ground_of
from warlog.bots.hard.survey import Survey, likely
from warlog.bots.hard.weights import Weights
from warlog.bots.sides import Sides
from warlog.rules.cards import CAPTURE_LIMIT, HAND_LIMIT, escalating_value
from warlog.rules.goals import LEAST_INCOME
from warlog.rules.settings import CardMode
from warlog.rules.state import SIDES

FIXED_SET = 8  # what a fixed set pays on average
CHANCE_OF_A_SET = (0.0, 0.0, 0.0, 0.42, 0.82, 1.0)  # by cards in hand
TUNED_SIZE = 42  # the weights are for a map of this many territories
RESTLESS_ROUND = 25  # from here on its own losses and risks count for ever less, so that no game stands still
LAST_ROUNDS = 3  # before a round limit, land counts for ever more
PRICE_OF_LAND = 2.2  # what a territory costs someone who picks the cheap ones
PLAIN_SHARE = 0.1  # the part of the value that keeps moving when a game is as good as won or lost


class Judge:
    """Values the positions that could follow from one view."""

    def __init__(self, view: View, weights: Weights) -> None:
        self.weights, self.seat = weights, view.seat
        self.ground = ground_of(view.board, view.settings.combat)
        self.aim = Aim(view, self.ground)
        self.sides = Sides(view)
        self.rivals, self.land_needed = self.sides.rivals, view.land_needed or 0
        self.land_wanted = self.land_needed  # how much this seat may make a dash for
        order = view.players
        place = order.index(view.seat)
        self._others = order[place + 1 :] + order[:place]  # in the order that they will move
        self.hands = view.hand_sizes
        self.capital = view.capitals[view.seat]
        self._capitals = [capital for capital in view.capitals if capital is not None]
        self._cards, self._sets_traded = view.settings.cards, view.sets_traded
        self._rounds_left = view.settings.max_rounds - view.round if view.settings.max_rounds else LAST_ROUNDS
        self.has_cards = self._cards is not CardMode.NONE
        self._restless = min(1.0, max(0, view.round - RESTLESS_ROUND) / 40)
        self._spare = view.choices.to_place + sum(view.armies[t] - 1 for t in view.territories())
        self._aim_toll = self._toll_of_aim(self.sides.flags(view.owners), view.armies)
        self._horizon: float = min(3, len(view.owners) / TUNED_SIZE) ** weights.longer
        if self._cards is not CardMode.ESCALATING:
            self._horizon *= weights.steady
        self._next_set = self._set_value(0)
        later_set = self._set_value(weights.patience * len(self._others))
        self._card = weights.card + weights.card_share * later_set / 3 if later_set else 0.0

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
        w, seat, survey = self.weights, self.seat, Survey(self.ground, self.sides, owners, armies)
        aim_toll = self._toll_of_aim(survey.flags, armies)
        if self._is_won(survey, aim_toll):
            return 1.0
        hands = {other: self.hands[other] for other in self._others if survey.land[other]} | {seat: cards}
        muster = {p: survey.income[p] + _chance_of_a_set(n) * self._next_set for p, n in hands.items()}
        falls = survey.falls(muster, w.stamina, seat)

        strength = self._holdings(survey, muster, falls)
        for player, held in hands.items():
            strength[player] += self._card * held
        strength[seat] += (
            self._posture(survey, may_fortify)
            + self._restless * max(0.0, self._spare - survey.spare[seat])
            + w.mission * (self._aim_toll - aim_toll) * (0.3 if self._capitals else 1)
        )
        survival = self._hunt(survey, hands, strength)
        if self._rounds_left < LAST_ROUNDS:
            armies_count = 0.03 + 0.25 * self._rounds_left
            strength = [armies_count * s + 4 * land for s, land in zip(strength, survey.land, strict=True)]

        if self.sides.has_teams:
            strength, survival = self._by_side(strength, survival)
        ratios = {
            rival: max(strength[rival], 1) / max(strength[seat], 1) for rival in survival if rival != seat
        }
        against = sum(survival[rival] * ratio**w.sharpness for rival, ratio in ratios.items())
        value: float = (1 - PLAIN_SHARE) / (1 + against) + PLAIN_SHARE / (1 + sum(ratios.values()))
        safety = (
            survival[seat] * self._capitals_hold(survey, muster, falls) * self._land_holds(survey, muster)
        )
        return value * (safety + (1 - safety) * self._restless)

    def _is_won(self, survey: Survey, aim_toll: float) -> bool:
        if self.land_needed and survey.flags.count(self.seat) >= self.land_needed:
            return True
        return not any(survey.land[rival] for rival in self.rivals) or bool(self._aim_toll and not aim_toll)

    def _by_side(
        self, strength: list[float], survival: dict[int, float]
    ) -> tuple[list[float], dict[int, float]]:
        """A team is as strong as those of its members who see out the round, and lasts while any does."""
        flag, pooled, lasts = self.sides.flag, [0.0] * SIDES, dict[int, float]()
        for player, own_strength in enumerate(strength):
            pooled[flag[player]] += own_strength * survival.get(player, 1.0)
        for player, alive in survival.items():
            lasts[flag[player]] = 1 - (1 - alive) * (1 - lasts.get(flag[player], 0.0))
        return pooled, lasts

    def _holdings(self, survey: Survey, muster: dict[int, float], falls: list[float]) -> list[float]:
        """Each player's armies, land and continents, less what is likely to be taken from them."""
        w, seat, ground, armies = self.weights, self.seat, self.ground, survey.armies
        flag = self.sides.flag
        by_flag = {flag[p]: muster[p] for p in sorted(muster, key=muster.__getitem__)}  # each side's largest
        footholds, prospects = survey.ambitions(by_flag)
        strength = [0.0] * SIDES
        for player in muster:
            land = survey.land[player]
            strength[player] = (
                w.luck
                + survey.spare[player]
                + w.land * land
                + self._horizon * w.income * max(LEAST_INCOME, land / 3)
                - w.border * survey.borders[player]
            )
        for side in by_flag:
            strength[side] += w.foothold * footholds[side] + w.prospect * prospects[side]
        own_land, their_land, exposed = w.lost_land, w.rival_lost_land, w.exposed
        for owner, fall, present in zip(survey.owners, falls, armies, strict=True):
            strength[owner] -= fall * (
                (own_land if flag[owner] == seat else their_land) + exposed * (present - 1)
            )
        for continent, owner in survey.held.items():
            bonus, gates = ground.bonus[continent], ground.gates[continent]
            worth, breach = (w.bonus, w.breach) if flag[owner] == seat else (w.rival_bonus, w.rival_breach)
            if bonus > 0 and gates:
                risks, weakest = [falls[gate] for gate in gates], min(armies[gate] for gate in gates) - 1
                worth += w.walls * weakest / (weakest + 7)
                worth -= breach * (0.75 * max(risks) + 0.25 * sum(risks) / len(risks))
                # It keeps what it was worth as a hope, or the bot would put off taking it for ever.
                worth = max(0.0, worth) + w.foothold * 2 / (1 + len(gates)) + w.prospect / len(gates)
            strength[owner] += self._horizon * worth * bonus
        return strength

    def _posture(self, survey: Survey, may_fortify: bool) -> float:
        """Armies are worth more massed at the front than scattered or shut in."""
        idle = [
            survey.armies[t] - 1 for t in survey.rear if survey.flags[t] == self.seat and t != self.capital
        ]
        freed = max(idle, default=0) if may_fortify else 0
        fist = max(freed, *(survey.fist[member] for member in self.sides.own))
        return self.weights.fist * fist - self.weights.idle * (sum(idle) - 0.8 * freed)

    def _hunt(self, survey: Survey, hands: dict[int, int], strength: list[float]) -> dict[int, float]:
        """Each player's chance to see out the round. Credits the hunters with the cards they may capture."""
        w, flag, survival = self.weights, self.sides.flag, {}
        for prey, cards in hands.items():
            need = self.ground.rate * survey.spare[prey] + 2.15 * survey.land[prey]
            alive, shelter = 1.0, 0.0
            for hunter, held in hands.items():
                if hunter == prey:
                    shelter = 0.6 * survey.income[prey]  # later hunters find it reinforced
                if flag[hunter] == flag[prey]:
                    continue
                force = (survey.fist[hunter] + survey.spare[hunter]) / 2 + survey.income[hunter] - shelter
                chance = likely(force - need, need)
                if with_set := _chance_of_a_set(held):
                    chance += with_set * (likely(force + self._next_set - need, need) - chance)
                share = w.stalking if hunter == self.seat else w.feeding + w.gutted * (need < force / 3)
                strength[hunter] += share * alive * chance * self._card * cards
                alive *= 1 - w.peril * chance * (0.6 + 0.1 * min(cards, 4))
            survival[prey] = alive
        return survival

    def _capitals_hold(self, survey: Survey, muster: dict[int, float], falls: list[float]) -> float:
        """The chance that no rival takes all the capitals that they lack, marked down for an open own one."""
        if self.capital is None:
            return 1.0
        w, owners = self.weights, survey.flags
        danger = 1.0
        if owners[self.capital] == self.seat:  # even a garrison that can be beaten puts rivals off
            danger = falls[self.capital] * (0.3 + 7 / (10 + survey.armies[self.capital]))
        holds = 1 - w.capital * danger
        for rival in self.rivals:
            if rival in muster:
                lacking = [capital for capital in self._capitals if owners[capital] != self.sides.flag[rival]]
                need = sum(self.ground.toll(survey.armies[t]) + 8 * (1 - falls[t]) + 3 for t in lacking)
                holds *= 1 - 0.8 * likely(survey.fist[rival] + muster[rival] - need, 4 * need)
        return holds

    def _land_holds(self, survey: Survey, muster: dict[int, float]) -> float:
        """The chance that no rival takes the rest of the land that wins at once."""
        holds = 1.0
        for rival in self.rivals if self.land_needed else ():
            if rival in muster:
                need = PRICE_OF_LAND * (self.land_needed - survey.flags.count(self.sides.flag[rival]))
                holds *= 1 - 0.8 * likely(survey.fist[rival] + muster[rival] - need, 4 * max(need, 1))
        return holds

    def _toll_of_aim(self, owners: Sequence[int], armies: Sequence[float]) -> float:
        aim = self.aim
        if not aim.exists:
            return 0.0
        taking = sum(self.ground.toll(armies[t]) + aim.garrison for t in aim.targets(owners, armies))
        return taking + sum(aim.garrison - armies[t] for t in aim.bare(owners, armies))

    def _set_value(self, later: float) -> float:
        """What a set will pay after this many others have been traded."""
        if self._cards is not CardMode.ESCALATING:
            return FIXED_SET if self._cards is CardMode.FIXED else 0
        sets, part = divmod(self._sets_traded + later, 1)
        return (1 - part) * escalating_value(int(sets)) + part * escalating_value(int(sets) + 1)


def _chance_of_a_set(cards: int) -> float:
    return CHANCE_OF_A_SET[min(cards, HAND_LIMIT)]
