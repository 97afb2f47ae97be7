"""What the model is told of a position: one row of numbers for each side that is still playing."""

from collections.abc import Sequence
from math import log, log1p, prod
from random import Random
from typing import NamedTuple, cast

from attrs import evolve as replace

from warlog.bots.aims import Aim
from warlog.bots.api import View
from warlog.bots.ground import ground_of
from warlog.bots.hard.judge import CHANCE_OF_A_SET, FIXED_SET, PRICE_OF_LAND
from warlog.bots.hard.survey import Survey, likely
from warlog.bots.sides import Sides
from warlog.rules.cards import CAPTURE_LIMIT, HAND_LIMIT, escalating_value, set_value, sets_in_hand
from warlog.rules.goals import land_needed
from warlog.rules.settings import CardMode, CombatMode, Fog, FortifyMode, Mode
from warlog.rules.state import SIDES, State
from warlog.rules.update import updated

STAMINA = 0.82  # the part of an invading army that goes on after each conquest


class Spot(NamedTuple):
    """The start of a turn, real or imagined. Armies may be averages."""

    owners: Sequence[int]
    armies: Sequence[float]
    cards: Sequence[int]  # by seat
    sets: Sequence[float]  # by seat: 1 with a set in hand, 0 without, and the chance of one if that is hidden
    sets_traded: int
    round: int
    players: Sequence[int]  # those still playing, from the one to move


def chance_of_a_set(cards: int) -> float:
    return CHANCE_OF_A_SET[min(cards, HAND_LIMIT)]


def set_in_hand(state: State, seat: int) -> float:
    """A fixed set counts by what it pays."""
    if None in (hand := state.position.hands[seat]):
        return chance_of_a_set(len(hand))
    if not (sets := sets_in_hand(state, seat)):
        return 0.0
    return set_value(state, sets[0]) / FIXED_SET if state.settings.cards is CardMode.FIXED else 1.0


def spot_of(state: State) -> Spot:
    """The whole board must be known, or guessed."""
    position, players = state.position, state.active_seats()
    first = players.index(position.turn) if position.turn in players else 0
    return Spot(
        cast(Sequence[int], position.owners),
        cast(Sequence[int], position.armies),
        [len(hand) for hand in position.hands],
        [set_in_hand(state, seat) for seat in range(SIDES)],
        position.sets_traded,
        position.round,
        players[first:] + players[:first],
    )


class Measure:
    """Measures the spots that could follow from one state. It uses only the secrets that the state has."""

    def __init__(self, state: State) -> None:
        self.settings = settings = state.settings
        self.ground = ground_of(state.board, settings.combat)
        clear = updated(state, settings=replace(settings, fog=Fog.OFF))
        views = [
            View(clear, seat, Random(0)) for seat in state.active_seats()[: None if self._has_aims else 1]
        ]
        self.sides = Sides(views[0])
        self.aims = {view.seat: Aim(view, self.ground) for view in views if view.mission}
        self.capitals = state.position.capitals if state.position.capitals_revealed else ()
        self.land_needed = land_needed(settings, state.board) or 0
        self.order, self.final_round = state.position.order, state.final_round
        self._rules = [
            settings.mode is Mode.MISSION,
            settings.mode is Mode.CAPITAL,
            settings.cards is CardMode.ESCALATING,
            settings.cards is CardMode.NONE,
            settings.combat is CombatMode.ARMELLO,
            settings.fortify is FortifyMode.ADJACENT,
            settings.has_fog,
            bool(settings.teams),
            log(len(state.board.territories) / 42),
        ]

    @property
    def _has_aims(self) -> bool:
        return self.settings.mode is Mode.MISSION

    def next_set(self, sets_traded: int) -> int:
        if self.settings.cards is CardMode.ESCALATING:
            return escalating_value(sets_traded)
        return FIXED_SET if self.settings.cards is CardMode.FIXED else 0

    def toll_of_aim(self, flag: int, flags: Sequence[int], armies: Sequence[float]) -> float | None:
        """What a side's mission, or the capitals, would still cost it. None if neither is known."""
        toll = self.ground.toll
        if aim := self.aims.get(flag):
            taking = sum(toll(armies[t]) + aim.garrison - 1 for t in aim.targets(flags, armies))
            return taking + sum(aim.garrison - armies[t] for t in aim.bare(flags, armies))
        if self.capitals:
            return sum(toll(armies[t]) + 3 for t in self.capitals if t is not None and flags[t] != flag)
        return None

    def rows(self, spot: Spot) -> dict[int, list[float]]:
        """By each side's flag."""
        ground, flag, players = self.ground, self.sides.flag, spot.players
        survey = Survey(ground, self.sides, spot.owners, spot.armies)
        next_set = self.next_set(spot.sets_traded)
        muster = {p: survey.income[p] + spot.sets[p] * next_set for p in players}
        falls = survey.falls(muster, STAMINA, players[-1])
        footholds, prospects = survey.ambitions(
            {flag[p]: muster[p] for p in sorted(muster, key=muster.__getitem__)}
        )
        lost, bonus, broken, idle = [0.0] * SIDES, [0.0] * SIDES, [0.0] * SIDES, [0.0] * SIDES
        for holder, fall in zip(survey.flags, falls, strict=True):
            lost[holder] += fall
        for territory in survey.rear:
            idle[survey.flags[territory]] += spot.armies[territory] - 1
        for continent, owner in survey.held.items():
            pay = max(0, ground.bonus[continent])
            bonus[flag[owner]] += pay
            broken[flag[owner]] += pay * max((falls[gate] for gate in ground.gates[continent]), default=0)

        members: dict[int, list[int]] = {}
        for player in players:
            members.setdefault(flag[player], []).append(player)
        force = {p: muster[p] + (survey.fist[p] + survey.spare[p]) / 2 for p in players}
        need = {p: ground.rate * survey.spare[p] + 2.15 * survey.land[p] for p in players}
        kills = {
            (hunter, prey): likely(
                force[hunter] - need[prey] - 0.6 * muster[prey] * (late > early), need[prey]
            )
            for late, hunter in enumerate(players)
            for early, prey in enumerate(players)
            if flag[hunter] != flag[prey]
        }
        sweeps = {p: _sweep(p, spot, survey, muster[p], need, next_set, flag) for p in players}
        sides = len(members)
        all_land, all_income = (
            sum(each[p] for p in players) / sides for each in (survey.land, survey.income)
        )
        unit = all_land + sum(survey.spare[p] for p in players) / sides + 1  # an even share of the armies
        all_worth = unit + sum(muster[p] + spot.cards[p] * next_set / 6 for p in players) / sides
        shared = [
            *self._rules,
            1 / sides,
            log(unit / 30),
            log1p(next_set / unit),
            log(max(1, spot.round) / 8),
        ]

        rows = {}
        for side, own in members.items():
            land, spare, income, fist, cards, sets, borders, added = (
                sum(each[p] for p in own)
                for each in (
                    survey.land,
                    survey.spare,
                    survey.income,
                    survey.fist,
                    spot.cards,
                    spot.sets,
                    survey.borders,
                    muster,
                )
            )
            place, strike = players.index(own[0]), fist + added
            hunts = [(chance, spot.cards[prey]) for (hunter, prey), chance in kills.items() if hunter in own]
            land_share = log((land + 0.5) / (all_land + 0.5))
            all_need = sum(need[p] for p in players if p not in own) + 1
            rows[side] = [
                log((land + spare + 1) / unit),
                log((land + spare + 1 + added + cards * next_set / 6) / all_worth),
                land_share,
                log(max(1, income) / max(1, all_income)),
                *(log1p(max(0, each) / unit * 4) for each in (spare, income, fist, idle[side])),
                *(log1p(each[side] / unit * 8) for each in (bonus, broken, footholds, prospects, lost)),
                log1p(cards * next_set / unit),
                log1p(sets * next_set / unit * 2),
                cards / 4,
                sets,
                borders / (land + 1),
                lost[side] / (land + 1),
                len(own),
                place == 0,
                place / len(players),
                max(chance for chance, _ in hunts),
                log1p(sum(chance * held for chance, held in hunts) * next_set / unit),
                1 - prod(1 - chance for (_, prey), chance in kills.items() if prey in own),
                log((spare + max(0, added) + 1) / all_need),
                log((max(0, strike) + 1) / all_need),
                *(max(spot.cards[p] for p in own) >= least for least in (2, 3, 4)),
                log(max(fist, 1) / max(1, *(survey.fist[p] for p in players if p not in own))),
                *map(max, zip(*(sweeps[p] for p in own), strict=True)),
                *(each * (place == 0) for each in sweeps[own[0]]),
                *self._aim(side, own, survey, falls, strike, unit),
                *self._finish(spot, own, land, land_share, strike, all_land),
                *shared,
            ]
        return rows

    def _aim(
        self, side: int, own: list[int], survey: Survey, falls: list[float], strike: float, unit: float
    ) -> list[float]:
        if (toll := self.toll_of_aim(side, survey.flags, survey.armies)) is None:
            return [0.0] * 7
        capitals = [t for t in self.capitals if t is not None]
        held = [t for t in capitals if survey.flags[t] == side]
        return [
            1.0,
            log1p(toll / unit * 2),
            likely(strike - toll, 4 * toll),
            likely(2 * strike - toll, 8 * toll),
            len(held) / len(capitals) if capitals else 0,
            prod(falls[t] for t in held) if capitals else 0,
            prod(falls[t] for t in capitals if t not in held) if capitals else 0,
        ]

    def _finish(
        self, spot: Spot, own: list[int], land: float, land_share: float, strike: float, all_land: float
    ) -> list[float]:
        """How near the game is to being decided by land."""
        short = PRICE_OF_LAND * max(0, self.land_needed - land)
        race = (
            [likely(strike - short, 4 * short), land / self.land_needed] if self.land_needed else [0.0, 0.0]
        )
        if self.final_round is None:
            return [*race, 0, 0, 0, 0]
        is_to_come = any(self.order.index(p) >= self.order.index(spot.players[0]) for p in own)
        turns_left = max(0, self.final_round - spot.round) + is_to_come
        nearness = 1 / (1 + turns_left)
        last_push = log1p(max(0, strike) / PRICE_OF_LAND / all_land) * (turns_left == 1)
        return [
            *race,
            nearness,
            nearness**2 * land_share * 4,
            last_push,
            nearness * self.order.index(own[-1]) / 3,
        ]


def _sweep(
    hunter: int,
    spot: Spot,
    survey: Survey,
    muster: float,
    need: dict[int, float],
    next_set: int,
    flag: list[int],
) -> tuple[float, float, float, float]:
    """One army that hunts the rivals down in turn, the weakest first, and is paid in their cards.

    It gives the chance of the first kill and of them all, the part of the rivals that falls, and the loot.
    """
    force, held = survey.fist[hunter] + muster, spot.cards[hunter] - 3 * spot.sets[hunter]
    rivals = sorted((p for p in spot.players if flag[p] != flag[hunter]), key=need.__getitem__)
    chances, chance = [], 1.0
    for prey in rivals:
        chances.append(chance := chance * likely(force - 1.1 * need[prey], 3 * need[prey]))
        force, held = max(0.0, force - need[prey]), held + spot.cards[prey]
        while held >= CAPTURE_LIMIT - 0.5:
            force, held = force + 1.2 * next_set, held - 3
    cards = sum(each * spot.cards[prey] for each, prey in zip(chances, rivals, strict=True))
    return chances[0], chances[-1], sum(chances) / len(rivals), cards / 5
