"""How good a position is for the seat that has just finished its turn: roughly, its side's chance to win."""

from collections.abc import Sequence

from warlog.bots.api import View, state_in
from warlog.bots.hard.weights import Weights
from warlog.evaluation.simulator import Simulator, chance_of_a_set
from warlog.evaluation.survey import CHEAP_CONQUEST, Outlook, Survey, rough_win_chance
from warlog.rules.goals import LEAST_INCOME
from warlog.rules.settings import CardMode
from warlog.rules.state import MAX_OWNERS

TUNED_SIZE = 42  # the weights are for a map of this many territories
STALEMATE_ROUND = 25  # after it, own losses and risks count less each round, so that every game ends
LAST_ROUNDS = 3  # in this many rounds before a round limit, land counts more each round
LINEAR_SHARE = 0.1  # the part of the value that still changes when a game is nearly won or lost


class Evaluator:
    """Values the positions that could follow from one view."""

    def __init__(self, view: View, weights: Weights) -> None:
        self.weights, self.seat, settings = weights, view.seat, view.settings
        self.simulator = simulator = Simulator(state_in(view))
        self.tables, self.sides, self.objective = simulator.tables, simulator.sides, simulator.objective
        self.land_wanted = simulator.land_needed  # the number of territories that would win for this seat
        self.hands, self.capital = view.hand_sizes, view.capitals[view.seat]
        self.has_cards = settings.cards is not CardMode.NONE
        self._rounds_left = settings.max_rounds - view.round if settings.max_rounds else LAST_ROUNDS
        self._impatience = min(1.0, max(0, view.round - STALEMATE_ROUND) / 40)
        self._spare = view.choices.to_place + sum(view.armies[t] - 1 for t in view.territories())
        self._cost_at_start = self._objective_cost(self.sides.side_ids(view.owners), view.armies)
        self._income_factor: float = min(3, len(view.owners) / TUNED_SIZE) ** weights.map_size_power
        self._income_factor *= 1 + (weights.without_escalation - 1) * (1 - simulator.escalation)
        self._next_set = simulator.set_value(view.sets_traded)
        sets, part = divmod(view.sets_traded + weights.sets_per_rival * (len(view.players) - 1), 1)
        later_set = (1 - part) * simulator.set_value(int(sets)) + part * simulator.set_value(int(sets) + 1)
        self._card = weights.card + weights.card_share * later_set / 3 if later_set else 0.0
        self._values: dict[object, float] = {}  # different plans often end in the same position

    def value(
        self, owners: Sequence[int], armies: Sequence[float], cards: int, may_fortify: bool = True
    ) -> float:
        """From 0 to 1. `cards` is the size of this seat's hand, the one drawn for the turn included."""
        key = tuple(owners), tuple(armies), cards, may_fortify
        if (value := self._values.get(key)) is None:
            value = self._values[key] = self._value(
                Survey(self.simulator, owners, armies), cards, may_fortify
            )
        return value

    def _value(self, survey: Survey, cards: int, may_fortify: bool) -> float:
        w, seat = self.weights, self.seat
        cost = self._objective_cost(survey.side_ids, survey.armies)
        if self.simulator.has_won_by_conquest(survey.owners) or (self._cost_at_start and not cost):
            return 1.0
        hands = {player: self.hands[player] for player in self.simulator.next_players(survey.owners)}
        hands[seat] = cards
        reinforcements = {p: survey.income[p] + chance_of_a_set(n) * self._next_set for p, n in hands.items()}
        outlook = survey.outlook(reinforcements, w.invader_carry_over, seat)

        strength = self._holdings(survey, hands, outlook)
        strength[seat] += (
            self._concentration(survey, may_fortify)
            + self._impatience * max(0.0, self._spare - survey.spare[seat])
            + w.mission * (self._cost_at_start - cost) * (0.3 if self.objective.capitals else 1)
        )
        survival = self._survival(survey, hands, strength)
        if self._rounds_left < LAST_ROUNDS:
            armies_count = 0.03 + 0.25 * self._rounds_left
            strength = [armies_count * s + 4 * land for s, land in zip(strength, survey.land, strict=True)]
        if self.sides.has_teams:
            strength, survival = self._by_side(strength, survival)

        own, sharp, linear = max(strength[seat], 1), 0.0, 0.0
        for rival, alive in survival.items():
            if rival != seat:
                ratio = max(strength[rival], 1) / own
                sharp, linear = sharp + alive * ratio**w.sharpness, linear + ratio
        value = (1 - LINEAR_SHARE) / (1 + sharp) + LINEAR_SHARE / (1 + linear)
        safety = (
            survival[seat]
            * self._no_win_by_capitals(survey, reinforcements, outlook.loss_chances)
            * self._no_win_by_land(survey, reinforcements)
        )
        return value * (safety + (1 - safety) * self._impatience)

    def _by_side(
        self, strength: list[float], survival: dict[int, float]
    ) -> tuple[list[float], dict[int, float]]:
        """A team has the strength of the members who survive the round, and survives if any of them does."""
        side_id, pooled, lasts = self.sides.side_id, [0.0] * MAX_OWNERS, dict[int, float]()
        for player, own_strength in enumerate(strength):
            pooled[side_id[player]] += own_strength * survival.get(player, 1.0)
        for player, alive in survival.items():
            lasts[side_id[player]] = 1 - (1 - alive) * (1 - lasts.get(side_id[player], 0.0))
        return pooled, lasts

    def _holdings(self, survey: Survey, hands: dict[int, int], outlook: Outlook) -> list[float]:
        """Each player's armies, land, continents and cards, less what is likely to be taken from them."""
        w, seat, tables, armies = self.weights, self.seat, self.tables, survey.armies
        side_id, strength = self.sides.side_id, [0.0] * MAX_OWNERS
        for player in hands:
            land = survey.land[player]
            strength[player] = (
                w.base_strength
                + survey.spare[player]
                + w.land * land
                # Not the real income, which rises in steps: each territory has to count toward the next army.
                + self._income_factor * w.income * max(LEAST_INCOME, land / 3)
                - w.border * survey.borders[player]
            )
        for side in {side_id[player] for player in hands}:
            strength[side] += w.foothold * outlook.footholds[side] + w.prospect * outlook.prospects[side]
        land_worth = [w.lost_land if side == seat else w.rival_lost_land for side in side_id]
        exposed = w.exposed
        for owner, chance, present in zip(survey.owners, outlook.loss_chances, armies, strict=True):
            strength[owner] -= chance * (land_worth[owner] + exposed * (present - 1))
        for continent, owner in survey.bonus_receivers.items():
            bonus, gates = tables.bonus[continent], tables.gates[continent]
            worth, breach = (w.bonus, w.breach) if side_id[owner] == seat else (w.rival_bonus, w.rival_breach)
            if bonus > 0 and gates:
                risks = [outlook.loss_chances[gate] for gate in gates]
                weakest = min([armies[gate] for gate in gates]) - 1
                worth += w.manned_gates * weakest / (weakest + 7)
                worth -= breach * (0.75 * max(risks) + 0.25 * sum(risks) / len(risks))
                # It keeps its worth as a foothold and a prospect, or the bot would never complete it.
                worth = max(0.0, worth) + w.foothold * 2 / (1 + len(gates)) + w.prospect / len(gates)
            strength[owner] += self._income_factor * worth * bonus
        for player, held in hands.items():
            strength[player] += self._card * held
        return strength

    def _concentration(self, survey: Survey, may_fortify: bool) -> float:
        """Armies are worth more in one stack at the front than scattered or behind it."""
        idle = [
            survey.armies[t] - 1 for t in survey.rear if survey.side_ids[t] == self.seat and t != self.capital
        ]
        freed = max(idle) if idle and may_fortify else 0
        largest = max(freed, *[survey.largest_border_stack[member] for member in self.sides.own])
        return self.weights.largest_stack * largest - self.weights.idle * (sum(idle) - 0.8 * freed)

    def _survival(self, survey: Survey, hands: dict[int, int], strength: list[float]) -> dict[int, float]:
        """Each player's chance to survive the round. It adds to `strength` the cards that may be captured."""
        w, side_id, survival = self.weights, self.sides.side_id, {}
        attackers = [
            (p, (survey.largest_border_stack[p] + survey.spare[p]) / 2 + survey.income[p], chance_of_a_set(n))
            for p, n in hands.items()
        ]
        for victim, cards in hands.items():
            cost, temptation = survey.elimination_cost(victim), 0.6 + 0.1 * min(cards, 4)
            alive, added_first = 1.0, 0.0
            for attacker, whole_force, with_set in attackers:
                if attacker == victim:
                    added_first = 0.6 * survey.income[victim]  # later attackers find it reinforced
                if side_id[attacker] == side_id[victim] or not survey.could_eliminate(attacker, victim):
                    continue
                force = whole_force - added_first
                chance = rough_win_chance(force - cost, cost)
                if with_set:
                    chance += with_set * (rough_win_chance(force + self._next_set - cost, cost) - chance)
                if attacker == self.seat:
                    share = w.own_capture
                else:
                    share = w.rival_capture + w.easy_capture if cost < force / 3 else w.rival_capture
                strength[attacker] += share * alive * chance * self._card * cards
                alive *= 1 - w.elimination_risk * chance * temptation
            survival[victim] = alive
        return survival

    def _no_win_by_capitals(
        self, survey: Survey, reinforcements: dict[int, float], loss_chances: list[float]
    ) -> float:
        """The chance that no rival takes all the capitals, reduced if this seat's capital is in danger."""
        if self.capital is None:
            return 1.0
        side_ids, armies, danger = survey.side_ids, survey.armies, 1.0
        if side_ids[self.capital] == self.seat:  # even a garrison that can be beaten puts rivals off
            danger = loss_chances[self.capital] * (0.3 + 7 / (10 + armies[self.capital]))
        chance = 1 - self.weights.capital * danger
        for rival in self.sides.rivals:
            if rival in reinforcements:
                lacking = [t for t in self.objective.capitals if side_ids[t] != self.sides.side_id[rival]]
                cost = sum(
                    self.tables.conquest_cost(armies[t]) + 8 * (1 - loss_chances[t]) + 3 for t in lacking
                )
                force = survey.largest_border_stack[rival] + reinforcements[rival]
                chance *= 1 - 0.8 * rough_win_chance(force - cost, 4 * cost)
        return chance

    def _no_win_by_land(self, survey: Survey, reinforcements: dict[int, float]) -> float:
        """The chance that no rival takes the rest of the land that wins at once."""
        if not (needed := self.simulator.land_needed):
            return 1.0
        chance = 1.0
        for rival in self.sides.rivals:
            if rival in reinforcements:
                cost = CHEAP_CONQUEST * (needed - survey.side_ids.count(self.sides.side_id[rival]))
                force = survey.largest_border_stack[rival] + reinforcements[rival]
                chance *= 1 - 0.8 * rough_win_chance(force - cost, 4 * max(cost, 1))
        return chance

    def _objective_cost(self, side_ids: Sequence[int], armies: Sequence[float]) -> float:
        return (
            self.objective.cost(side_ids, armies, self.objective.garrison) if self.objective.exists else 0.0
        )
