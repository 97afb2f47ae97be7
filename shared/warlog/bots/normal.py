"""The default bot: rules of thumb, applied one battle at a time."""

from functools import cached_property

from warlog.bots import opening
from warlog.bots.api import Bot, View, state_in
from warlog.bots.siege import is_siege_time, siege_move
from warlog.bots.tactics import fill_garrison, fortify_toward_front, move_in_keeping_garrisons
from warlog.evaluation.objectives import Objective
from warlog.evaluation.sides import Sides
from warlog.evaluation.tables import tables_for
from warlog.rules import commands as c
from warlog.rules.settings import CardMode
from warlog.rules.state import Phase

# The least chance of winning that it accepts for each kind of attack.
CHANCE_FOR_A_CARD = 0.6
CHANCE_FOR_WANTED_LAND = 0.7
CHANCE_FOR_ANY_LAND = 0.85
CHANCE_IN_LAST_TURN = 0.3  # when land is all that counts
MOST_SETUP_STACK = 5  # of two larger ones that start side by side, the first to move would wipe the other out
FIRST_ROUND_SHARE = 1.2  # the land at which it ends its first turn, as a multiple of an even share
STALEMATE_ROUND = 40  # from here on it attacks at any advantage, so that every game ends


class NormalBot(Bot):
    def choose(self, view: View) -> c.Move:
        choices, turn = view.choices, _Turn(view)
        if choices.claims:
            return opening.claim(view, turn.tables)
        if choices.capitals:
            return opening.choose_capital(view, turn.tables)
        if is_siege_time(view) and (move := siege_move(view)):
            return move
        if choices.sets:
            return c.Trade(choices.sets[0])
        if choices.to_place:
            return turn.place() if view.round else turn.deploy()
        if choices.move_in:
            return turn.move_in()
        return (turn.attack() if view.phase is Phase.ATTACK else None) or turn.fortify()


class _Turn:
    def __init__(self, view: View) -> None:
        self.view, self.seat, self.armies, state = view, view.seat, view.armies, state_in(view)
        self.sides, self.objective = Sides(state, view.seat), Objective(state, view.seat)
        self.owners = self.sides.side_ids(view.owners)  # so it guards and builds on a teammate's land too
        self.tables = tables_for(view.board, view.settings.combat)

    def deploy(self) -> c.Place:
        """A second army wherever an enemy is near, so that nobody sweeps its land. Then its attack base."""
        view, armies = self.view, self.armies
        fronts = [t for t in view.territories() if view.enemies(t)]
        if lone := [t for t in fronts if armies[t] < 2]:
            return c.Place(max(lone, key=self.danger), 1)
        wanted = self.place()
        if not fronts:
            return wanted
        if (room := MOST_SETUP_STACK - armies[wanted.territory]) > 0:
            return c.Place(wanted.territory, min(wanted.armies, room))
        return c.Place(min(fronts, key=lambda t: armies[t] - (1.5 if self.wanted_armies_beside(t) else 0)), 1)

    def place(self) -> c.Place:
        """Up to half on the weakest border, and the rest where the next attack starts."""
        view, to_place = self.view, self.view.choices.to_place
        if garrison := fill_garrison(view, self.objective):
            return garrison
        if self.only_land_counts and (fronts := [t for t in view.territories() if view.enemies(t)]):
            return c.Place(max(fronts, key=self.land_grab_score), to_place)
        weakest = max(self.garrisons, key=self.shortfall, default=None)
        if weakest is not None and self.shortfall(weakest) > 1 and to_place > view.income() // 2:
            return c.Place(weakest, min(self.shortfall(weakest), (to_place + 1) // 2))
        return c.Place(opening.attack_base(view, self.tables, sorted(self.wanted)), to_place)

    def attack(self) -> c.Blitz | None:
        if self.only_land_counts:
            return self.grab_land()
        return None if self.has_first_round_share else self.best_attack()

    def best_attack(self) -> c.Blitz | None:
        view = self.view
        needs_card = not view.conquered and view.settings.cards is not CardMode.NONE
        ranked = []
        for source, targets in view.choices.attacks.items():
            for target in targets:
                chance = view.win_chance(source, target)
                if chance < CHANCE_FOR_A_CARD:
                    continue
                free = self.armies[source] - self.must_stay(source, target) - 2
                affordable = free >= self.tables.conquest_cost(self.armies[target])
                if source == view.capitals[self.seat] and not affordable and not self.is_ahead:
                    continue
                if chance >= CHANCE_FOR_WANTED_LAND and target in self.wanted:
                    # Dead ends first, so that the army finishes where it can go on.
                    rank = 3 - len(self.wanted.intersection(self.tables.neighbours[target])) / 10
                elif chance >= CHANCE_FOR_WANTED_LAND and affordable and self.breaks_continent(target):
                    rank = 2
                elif (
                    chance >= CHANCE_FOR_ANY_LAND and affordable and self.is_worth_taking(source, target)
                ) or (chance >= CHANCE_FOR_A_CARD and (needs_card or self.attacks_at_any_advantage(target))):
                    rank = 0
                else:
                    continue
                ranked.append((rank + chance - self.armies[target] / 100, source, target))
        return c.Blitz(*max(ranked)[1:]) if ranked else None

    def grab_land(self) -> c.Blitz | None:
        """The cheapest first, and dead ends last."""
        view = self.view
        ranked = [
            (chance - self.armies[target] / 5 + bool(view.enemies(target)) / 10, source, target)
            for source, targets in view.choices.attacks.items()
            for target in targets
            if (chance := view.win_chance(source, target))
            >= (CHANCE_IN_LAST_TURN if self.is_last_turn else CHANCE_FOR_A_CARD)
        ]
        return c.Blitz(*max(ranked)[1:]) if ranked else None

    def move_in(self) -> c.MoveIn:
        view, conquest = self.view, self.view.conquest
        assert conquest is not None
        source, target, most = conquest.source, conquest.target, view.choices.move_in[-1]
        if self.only_land_counts:
            return move_in_keeping_garrisons(view, self.objective, most if view.enemies(target) else 0)
        behind, ahead = self.wanted_armies_beside(source), self.wanted_armies_beside(target)
        if not view.enemies(target):
            moving = 0 if view.enemies(source) else most + 1 - self.garrisons.get(source, 1)
        elif behind and not ahead:
            moving = min(self.garrisons.get(target, 0), most // 2)
        else:
            moving = most - min(self.garrisons.get(source, 1) - 1, most // 2)
        if source == view.capitals[self.seat] and not self.is_ahead:
            moving = min(moving, -self.shortfall(source))
        return move_in_keeping_garrisons(view, self.objective, moving)

    def fortify(self) -> c.Move:
        """Bring the largest idle army to the weakest border, or else to the next attack."""
        view = self.view
        idle = [t for t in view.territories() if not view.enemies(t) and self.shortfall(t) < 0]
        if not idle:
            return c.EndTurn()
        source = min(idle, key=self.shortfall)
        fronts = [t for t in view.choices.destinations(source) if view.enemies(t)]
        if not fronts:
            return (
                c.EndTurn()
                if source in self.garrisons or self.objective.garrison > 1
                else fortify_toward_front(view)
            )
        target = max(
            fronts,
            key=lambda t: (max(0, self.shortfall(t)), self.wanted_armies_beside(t) > 0, self.armies[t]),
        )
        return c.Fortify(source, target, -self.shortfall(source))

    @cached_property
    def wanted(self) -> set[int]:
        """A win or a rival that is within reach; else one continent; else the mode's objective."""
        view, tables = self.view, self.tables
        objective = self.objective.targets(self.owners, self.armies)
        strongest = max(self.armies[t] for t in view.territories()) + view.choices.to_place
        for prize in (objective, *map(view.territories, self.sides.rivals)):
            if prize and 1.3 * sum(tables.conquest_cost(self.armies[t]) for t in prize) < strongest:
                return set(prize)
        if view.mission and objective and self.seat in self.held.values():
            return set(objective)
        return set(opening.wanted_land(view, tables, opening.next_continent(view, tables)) or objective)

    @property
    def is_last_turn(self) -> bool:
        return self.view.round == self.view.settings.max_rounds

    @property
    def has_first_round_share(self) -> bool:
        """In the first round it takes only a little, so that those who move later still have a game."""
        view = self.view
        even_share = len(self.owners) // max(3, len(view.players))  # a game of two has the neutral
        return (
            view.round == 1 and view.conquered and len(view.territories()) >= FIRST_ROUND_SHARE * even_share
        )

    @cached_property
    def only_land_counts(self) -> bool:
        """Whether land is all that counts: in its last turn, or with enough to win within reach."""
        view = self.view
        if self.is_last_turn or not view.land_needed or not view.round:
            return self.is_last_turn
        fronts = [t for t in view.territories() if view.enemies(t)]
        force = view.choices.to_place + sum(self.armies[t] - 2 for t in fronts if self.armies[t] > 2)
        if view.conquest and view.conquest.source not in fronts:
            force += self.armies[view.conquest.source]
        garrisons = sorted(n for n, owner in zip(self.armies, self.owners, strict=True) if owner != self.seat)
        short = view.land_needed - self.owners.count(self.seat)
        return sum(map(self.tables.conquest_cost, garrisons[:short])) * 1.3 < force

    @cached_property
    def held(self) -> dict[int, int]:
        return self.tables.continent_owners(self.owners)

    @cached_property
    def garrisons(self) -> dict[int, int]:
        """How many armies it likes to have on each border of its continents, and on its capital."""
        view, borders = self.view, self.tables.continent_borders(self.owners, self.seat)
        most = 2 * view.income()
        garrisons = {t: min(most, self.danger(t) + 2) for t in borders}
        if (capital := view.capitals[self.seat]) is not None and self.owners[capital] == self.seat:
            garrisons[capital] = min(2 * most, self.danger(capital) + 5)
        return garrisons

    @cached_property
    def is_ahead(self) -> bool:
        totals = dict.fromkeys((self.seat, *self.sides.rival_side_ids), 0)
        for owner, armies in zip(self.owners, self.armies, strict=True):
            if owner in totals:
                totals[owner] += armies
        return totals.pop(self.seat) > 0.7 * sum(totals.values())

    def danger(self, territory: int, but: int | None = None) -> int:
        threats = (t for t in self.tables.approaches[territory] if self.owners[t] != self.seat and t != but)
        return max((self.armies[t] for t in threats), default=0)

    def shortfall(self, territory: int) -> int:
        return self.garrisons.get(territory, self.objective.garrison) - self.armies[territory]

    def must_stay(self, source: int, target: int) -> int:
        still_needed = self.danger(source, but=target) or source == self.view.capitals[self.seat]
        return self.garrisons.get(source, 1) if still_needed else 1

    def wanted_armies_beside(self, territory: int) -> int:
        return sum(self.armies[t] for t in self.view.enemies(territory) if t in self.wanted)

    def land_grab_score(self, territory: int) -> float:
        return self.armies[territory] + 3 * sum(1 / self.armies[t] for t in self.view.enemies(territory))

    def attacks_at_any_advantage(self, target: int) -> bool:
        """Whether any advantage is enough to attack. With one rival left, nobody else gains by the losses."""
        return self.view.round >= STALEMATE_ROUND or self.sides.rival_side_ids == [self.owners[target]]

    def breaks_continent(self, target: int) -> bool:
        continent = self.tables.continent[target]
        return self.held.get(continent) in self.sides.rival_side_ids and self.tables.bonus[continent] > 0

    def is_worth_taking(self, source: int, target: int) -> bool:
        """Land for its own sake, when it is winning or the army has nothing better to do."""
        if self.owners[target] not in self.sides.rival_side_ids:
            return False
        return self.is_ahead or (
            not self.wanted_armies_beside(source) and self.armies[source] > 8 * self.armies[target]
        )
