"""Opponents with styles of their own, so that `hard` is not tuned against only one style."""

from warlog.bots import Blitz, Bot, EndTurn, Fortify, MoveIn, Phase, Place, Trade
from warlog.bots.normal import NormalBot
from warlog.bots.simple import fortify_toward_border


class Hunter(Bot):
    """Keeps one big army, takes one cheap card a turn, hoards sets and strikes only to eliminate."""

    def choose(self, view):
        choices, armies = view.choices, view.armies
        if choices.claims or choices.capitals:
            return choices.passive()
        stack = max(view.territories(), key=lambda t: (bool(view.enemies(t)), armies[t]))
        if choices.move_in:
            return MoveIn(choices.move_in[-1 if view.enemies(view.conquest.target) else 0])
        force = armies[stack] + choices.to_place
        if choices.must_trade:
            return Trade(choices.sets[0])
        if choices.to_place and choices.sets and self.prey(view, force + view.set_value(choices.sets[0])):
            return Trade(choices.sets[0])
        if choices.to_place:
            return Place(stack, choices.to_place)
        if view.phase is not Phase.ATTACK:
            return EndTurn()
        prey = self.prey(view, force)
        good = [(s, t) for s, ts in choices.attacks.items() for t in ts if view.win_chance(s, t) > 0.7]
        if on_prey := [(s, t) for s, t in good if t in prey]:
            return Blitz(*min(on_prey, key=lambda a: len(prey.intersection(view.enemies(a[1]))) or 1.5))
        if prey and (step := self.step_toward(view, stack, prey)) in [t for s, t in good if s == stack]:
            return Blitz(stack, step)
        if good and (not view.conquered or force > sum(armies) / 2):
            return Blitz(*min(good, key=lambda a: (armies[a[1]], -armies[a[0]])))
        return fortify_toward_border(view)

    def prey(self, view, force):
        lands = (view.territories(seat) for seat in view.players if seat != view.seat)
        land = min(lands, key=lambda land: sum(view.armies[t] + 1 for t in land))
        return set(land) if sum(view.armies[t] + 1 for t in land) + 5 < force else set()

    def step_toward(self, view, source, prey):
        first = {t: t for t in view.enemies(source)}
        queue = sorted(first, key=view.armies.__getitem__)
        for here in queue:
            if here in prey:
                return first[here]
            for there in view.enemies(here):
                if there not in first:
                    first[there] = first[here]
                    queue.append(there)
        return None


class Raider(NormalBot):
    """Plays like `normal`, then goes on attacking wherever the odds are good, borders or not."""

    def choose(self, view):
        move = super().choose(view)
        if view.phase is Phase.ATTACK and isinstance(move, Fortify | EndTurn):
            attacks = [(view.win_chance(s, t), s, t) for s, ts in view.choices.attacks.items() for t in ts]
            if attacks and max(attacks)[0] > 0.75:
                return Blitz(*max(attacks)[1:])
        return move
