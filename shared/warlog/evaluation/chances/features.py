"""The model's input: one row of numbers for each side that is still playing.

The stored weights depend on the order and meaning of these numbers, so a change needs new training.
"""

from collections.abc import Callable, Sequence
from math import log, log1p, prod

from warlog.evaluation.objectives import Objective
from warlog.evaluation.simulator import FastPosition, Simulator
from warlog.evaluation.survey import CARRY_OVER, CHEAP_CONQUEST, Survey, rough_win_chance
from warlog.rules.cards import CAPTURE_LIMIT
from warlog.rules.settings import CardMode, CombatMode, FortifyMode, Mode
from warlog.rules.state import MAX_OWNERS


class Features:
    """Makes the rows for positions that could follow from a simulator's state."""

    def __init__(self, simulator: Simulator) -> None:
        self.simulator, state, settings = simulator, simulator.state, simulator.state.settings
        side_ids = {simulator.sides.side_id[player] for player in state.active_seats()}
        self._objectives = {side: Objective(state, side) for side in side_ids}
        self._options = [
            settings.mode is Mode.MISSION,
            settings.mode is Mode.CAPITAL,
            simulator.escalation,
            settings.cards is CardMode.NONE,
            settings.combat is CombatMode.ARMELLO,
            settings.fortify is FortifyMode.ADJACENT,
            settings.has_fog,
            bool(settings.teams),
            log(len(state.board.territories) / 42),
        ]

    def rows(self, position: FastPosition, survey: Survey | None = None) -> dict[int, list[float]]:
        """By side id, for the start of a turn. Pass the position's survey if it is already made."""
        simulator, players, cards = self.simulator, position.players, position.cards
        survey = survey or Survey(simulator, position.owners, position.armies)
        side_id, stacks = simulator.sides.side_id, survey.largest_border_stack
        next_set = simulator.set_value(position.sets_traded)
        reinforcements = simulator.reinforcements(position)
        loss_chances, footholds, prospects = survey.outlook(reinforcements, CARRY_OVER, players[-1])
        lost, bonus, broken, idle = _exposure(survey, loss_chances)
        costs = {p: survey.elimination_cost(p) for p in players}

        members: dict[int, list[int]] = {}
        holdings: dict[int, Sequence[float]] = {}
        all_land = all_income = all_spare = all_coming = 0.0
        for p in players:
            members.setdefault(side_id[p], []).append(p)
            holdings[p] = (
                *(survey.land[p], survey.spare[p], survey.income[p], stacks[p]),
                *(cards[p], position.sets[p], survey.borders[p], reinforcements[p]),
            )
            all_land += survey.land[p]
            all_income += survey.income[p]
            all_spare += survey.spare[p]
            all_coming += reinforcements[p] + cards[p] * next_set / 6
        sides = len(members)
        even_land, even_income = all_land / sides, all_income / sides
        unit = even_land + all_spare / sides + 1  # an even share of the armies
        even_worth = unit + all_coming / sides
        shared = [
            *self._options,
            1 / sides,
            log(unit / 30),
            log1p(next_set / unit),
            log(max(1, position.round) / 8),
            simulator.has_trench,
            (simulator.set_value(position.sets_traded + 1) - next_set) / 5,
        ]
        best_kill, loot, survival = _eliminations(position, survey, reinforcements, costs)

        rows = {}
        for side, own in members.items():
            rivals = [p for p in players if p not in own]
            land, spare, income, stack, hand, sets, borders, added = _of_side(sum, [holdings[p] for p in own])
            cheapest_first = sorted(rivals, key=costs.__getitem__)
            chains = [
                _elimination_chain(
                    p, cheapest_first, position, survey, stacks[p] + reinforcements[p], costs, next_set
                )
                for p in own
            ]
            place, strike, largest_hand = players.index(own[0]), stack + added, max([cards[p] for p in own])
            land_share = log((land + 0.5) / (even_land + 0.5))
            cost_of_all_rivals = sum([costs[p] for p in rivals]) + 1
            rows[side] = [
                log((land + spare + 1) / unit),
                log((land + spare + 1 + added + hand * next_set / 6) / even_worth),
                land_share,
                log(max(1, income) / max(1, even_income)),
                *[log1p(each / unit * 4) if each > 0 else 0 for each in (spare, income, stack, idle[side])],
                *[log1p(each[side] / unit * 8) for each in (bonus, broken, footholds, prospects, lost)],
                log1p(hand * next_set / unit),
                log1p(sets * next_set / unit * 2),
                hand / 4,
                sets,
                borders / (land + 1),
                lost[side] / (land + 1),
                len(own),
                place == 0,
                place / len(players),
                best_kill[side],
                log1p(loot[side] * next_set / unit),
                1 - survival[side],
                log((spare + added + 1) / cost_of_all_rivals),
                log((strike + 1) / cost_of_all_rivals),
                largest_hand >= 2,
                largest_hand >= 3,
                largest_hand >= 4,
                log(max(stack, 1) / max(1, *[stacks[p] for p in rivals])),
                *_of_side(max, chains),
                *(chains[0] if place == 0 else (0, 0, 0, 0)),
                *self._objective(side, survey, loss_chances, strike, unit),
                *self._land_race(land, strike),
                *self._round_limit(position, own, land_share, strike / CHEAP_CONQUEST / even_land),
                *shared,
            ]
        return rows

    def _objective(
        self, side: int, survey: Survey, loss_chances: list[float], strike: float, unit: float
    ) -> list[float]:
        """How near a side is to its mission or the capitals, if those are known."""
        objective = self._objectives[side]
        if not objective.exists:
            return [0.0] * 7
        capitals = objective.capitals
        cost = objective.cost(survey.side_ids, survey.armies, 3 if capitals else objective.garrison - 1)
        held = [t for t in capitals if survey.side_ids[t] == side]
        return [
            1.0,
            log1p(cost / unit * 2),
            rough_win_chance(strike - cost, 4 * cost),
            rough_win_chance(2 * strike - cost, 8 * cost),
            len(held) / len(capitals) if capitals else 0,
            prod(loss_chances[t] for t in held) if capitals else 0,
            prod(loss_chances[t] for t in capitals if t not in held) if capitals else 0,
        ]

    def _land_race(self, land: float, strike: float) -> list[float]:
        """How near a side is to the land that wins at once."""
        if not (needed := self.simulator.land_needed):
            return [0.0] * 2
        cost = CHEAP_CONQUEST * max(0, needed - land)
        return [rough_win_chance(strike - cost, 4 * cost), land / needed]

    def _round_limit(
        self, position: FastPosition, own: list[int], land_share: float, possible_gain: float
    ) -> list[float]:
        """How near the game is to being scored, and how a side would fare then."""
        final_round, order = self.simulator.state.final_round, self.simulator.state.position.order
        if final_round is None:
            return [0.0] * 4
        has_yet_to_move = any(order.index(p) >= order.index(position.players[0]) for p in own)
        turns_left = max(0, final_round - position.round) + has_yet_to_move
        nearness = 1 / (1 + turns_left)
        return [
            nearness,
            nearness**2 * land_share * 4,
            log1p(possible_gain) if turns_left == 1 else 0,
            nearness * order.index(own[-1]) / 3,
        ]


def _of_side(combine: Callable[[Sequence[float]], float], members: list[Sequence[float]]) -> Sequence[float]:
    """Combines the figures of a side's members, column by column."""
    return members[0] if len(members) == 1 else [*map(combine, zip(*members, strict=True))]


def _exposure(survey: Survey, loss_chances: list[float]) -> list[list[float]]:
    """By side id: the land it expects to lose, its bonus, the bonus it expects to lose, and idle armies."""
    lost, bonus, broken, idle = [0.0] * MAX_OWNERS, [0.0] * MAX_OWNERS, [0.0] * MAX_OWNERS, [0.0] * MAX_OWNERS
    for side, chance in zip(survey.side_ids, loss_chances, strict=True):
        lost[side] += chance
    for territory in survey.rear:
        idle[survey.side_ids[territory]] += survey.armies[territory] - 1
    for continent, receiver in survey.bonus_receivers.items():
        side, pay = survey.sides.side_id[receiver], max(0, survey.tables.bonus[continent])
        bonus[side] += pay
        broken[side] += pay * max([loss_chances[gate] for gate in survey.tables.gates[continent]], default=0)
    return [lost, bonus, broken, idle]


def _eliminations(
    position: FastPosition, survey: Survey, reinforcements: dict[int, float], costs: dict[int, float]
) -> list[list[float]]:
    """By side id: its best chance to eliminate someone, the cards it may capture, and its own survival."""
    best, loot, survival = [0.0] * MAX_OWNERS, [0.0] * MAX_OWNERS, [1.0] * MAX_OWNERS
    side_id = survey.sides.side_id
    for attacker_place, attacker in enumerate(position.players):
        side = side_id[attacker]
        force = (
            reinforcements[attacker] + (survey.largest_border_stack[attacker] + survey.spare[attacker]) / 2
        )
        for victim_place, victim in enumerate(position.players):
            if side_id[victim] != side and survey.could_eliminate(attacker, victim):
                added_first = 0.6 * reinforcements[victim] if victim_place < attacker_place else 0
                chance = rough_win_chance(force - costs[victim] - added_first, costs[victim])
                if chance > best[side]:
                    best[side] = chance
                loot[side] += chance * position.cards[victim]
                survival[side_id[victim]] *= 1 - chance
    return [best, loot, survival]


def _elimination_chain(
    attacker: int,
    rivals: list[int],
    position: FastPosition,
    survey: Survey,
    force: float,
    costs: dict[int, float],
    next_set: int,
) -> Sequence[float]:
    """Estimates one army that eliminates the rivals in turn, and trades the cards that it captures.

    It gives the chance of the first elimination and of them all, the share eliminated, and the cards.
    """
    hand = position.cards[attacker] - 3 * position.sets[attacker]
    chances, chance, captured = [], 1.0, 0.0
    for victim in rivals:
        cost, cards = costs[victim], position.cards[victim]
        chance *= (
            rough_win_chance(force - 1.1 * cost, 3 * cost) if survey.could_eliminate(attacker, victim) else 0
        )
        chances.append(chance)
        force, hand, captured = force - cost if force > cost else 0.0, hand + cards, captured + chance * cards
        while hand >= CAPTURE_LIMIT - 0.5:
            force, hand = force + 1.2 * next_set, hand - 3
    return chances[0], chances[-1], sum(chances) / len(rivals), captured / 5
