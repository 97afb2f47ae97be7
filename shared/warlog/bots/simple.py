"""The two simple bots: `random` finds faults in tests, and `easy` is the fixed baseline."""

from warlog.bots.api import Bot, View
from warlog.bots.siege import is_siege_time, siege_move
from warlog.rules import commands as c
from warlog.rules.settings import FortifyMode
from warlog.rules.state import Phase

BOLDNESS = 0.75  # how often the random bot goes all in, where it could do less


class RandomBot(Bot):
    """Any legal move can come up. All-in moves are the more likely, so that games end."""

    def choose(self, view: View) -> c.Move:
        choices, rng = view.choices, view.rng
        if choices.claims:
            return c.Claim(rng.choice(choices.claims))
        if choices.capitals:
            return c.ChooseCapital(rng.choice(choices.capitals))
        if choices.may_undo and rng.random() < 0.03:
            return c.Undo()
        if choices.must_trade or (choices.sets and rng.random() < 0.5):
            return c.Trade(tuple(rng.sample(rng.choice(choices.sets), 3)))
        if choices.to_place:
            territory = rng.choice(_borders(view) if rng.random() < BOLDNESS else choices.placements)
            return c.Place(territory, _up_to(view, 1, choices.to_place))
        if choices.move_in:
            return c.MoveIn(_up_to(view, choices.move_in[0], choices.move_in[-1]))
        if choices.attacks and rng.random() < 0.97:
            return self._attack(view)
        if choices.may_end_attacks and rng.random() < 0.5:
            return c.EndAttacks()
        source = rng.choice(view.territories())
        if (targets := choices.destinations(source)) and rng.random() < 0.8:
            return c.Fortify(source, rng.choice(targets), _up_to(view, 1, choices.spare(source)))
        return c.EndTurn()

    def _attack(self, view: View) -> c.Move:
        choices, rng = view.choices, view.rng
        [source] = rng.choices(list(choices.attacks), [choices.spare(t) for t in choices.attacks])
        target = rng.choice(choices.attacks[source])
        if rng.random() > BOLDNESS:
            return c.Attack(source, target, rng.randint(1, choices.most_dice(source)))
        return c.Blitz(source, target, view.armies[source] - _up_to(view, 1, choices.spare(source)))


def _up_to(view: View, least: int, most: int) -> int:
    return most if view.rng.random() < BOLDNESS else view.rng.randint(least, most)


class EasyBot(Bot):
    """Other bots are measured against this one, so its play under any one set of rules must never change."""

    def choose(self, view: View) -> c.Move:
        choices, armies = view.choices, view.armies
        if choices.claims:
            return c.Claim(view.rng.choice(choices.claims))
        if choices.capitals:
            return c.ChooseCapital(max(choices.capitals, key=armies.__getitem__))
        if is_siege_time(view) and (move := siege_move(view)):
            return move
        if choices.sets:
            return c.Trade(choices.sets[0])
        if choices.to_place:
            ratios = {t: armies[t] / min(armies[e] for e in view.enemies(t)) for t in _borders(view)}
            return c.Place(max(ratios, key=ratios.__getitem__), choices.to_place)
        if choices.move_in:
            return c.MoveIn(choices.move_in[-1])
        if view.phase is not Phase.ATTACK:
            return c.EndTurn()
        attacks = [(s, t) for s, ts in choices.attacks.items() for t in ts if choices.spare(s) > armies[t]]
        if attacks:
            return c.Blitz(*max(attacks, key=lambda attack: choices.spare(attack[0]) / armies[attack[1]]))
        return fortify_toward_border(view)


def fortify_toward_border(view: View) -> c.Move:
    """Send the largest interior stack to the nearest border, or one step along the way."""
    interior = [t for t in view.territories() if view.armies[t] > 1 and not view.enemies(t)]
    if not interior:
        return c.EndTurn()
    source = max(interior, key=view.armies.__getitem__)
    first_step = {t: t for t in view.board.neighbours[source]}
    queue = list(first_step)
    for territory in queue:
        if view.enemies(territory):
            adjacent = view.settings.fortify is FortifyMode.ADJACENT
            target = first_step[territory] if adjacent else territory
            if target in view.choices.destinations(source):  # a teammate's land may block the way
                return c.Fortify(source, target, view.choices.spare(source))
        for onward in view.board.neighbours[territory]:
            if onward not in first_step:
                first_step[onward] = first_step[territory]
                queue.append(onward)
    return c.EndTurn()


def _borders(view: View) -> list[int]:
    """The seat's own border territories. If it has none, its teammates'."""
    own = [territory for territory in view.territories() if view.enemies(territory)]
    return own or [territory for territory in view.choices.placements if view.enemies(territory)]
