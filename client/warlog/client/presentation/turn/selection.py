"""What the player has picked so far, and how each action brings that nearer to a move."""

from collections.abc import Callable, Sequence

from warlog.client.presentation.core.actions import (
    DOWN,
    LEFT,
    RIGHT,
    UP,
    Action,
    Amount,
    Arrow,
    Digit,
    Do,
    Nth,
    Pick,
)
from warlog.client.presentation.text.attack_path import floor_for, next_steps
from warlog.client.presentation.text.hints import Advice
from warlog.client.presentation.text.trench import NO_PATHS
from warlog.client.presentation.text.typed import LIMIT_RANGE, MAX_LIMIT, Route
from warlog.client.presentation.turn.loss_limit import LIMIT_REFUSAL, limit_after, safe_dice
from warlog.client.presentation.turn.moving_in import usual_move_in
from warlog.client.presentation.turn.target_keys import lettered
from warlog.client.presentation.turn.unpickable import why_not
from warlog.rules import commands as c
from warlog.rules.choices import Choices
from warlog.rules.combat import MAX_ATTACK_DICE
from warlog.rules.state import Phase, State

SelectionResult = c.Move | Route | str | None  # a move to make, or a sentence that says why there is none
Towards = Callable[[int, int, int], int]  # given a territory and a direction, the next territory that way


class Selection:
    def __init__(self, state: State, seat: int, towards: Towards, *, back_undoes_limit: bool = False) -> None:
        self._towards, self._back_undoes_limit = towards, back_undoes_limit
        self.cursor: int | None = None
        self.source: int | None = None
        self.target: int | None = None
        self.path: list[int] | None = None  # a campaign being planned, after the source
        self.hint: Advice | None = None  # while confirming makes its move
        self.limit: int | None = None  # see `loss_limit`
        self.chosen_limit: int | None = None  # before any losses
        self.limiting = False  # the number being chosen is the limit
        self._earlier_limit: int | None = None  # the slider keeps room for it
        self.own_amount: int | None = None  # armies, or the dice of an attack
        self.just_made: c.Move | None = None  # until the next action
        self._typed = ""
        self.state, self.seat, self.choices = state, seat, Choices(state, seat)
        self._settle(None)

    def follow(self, state: State, seat: int) -> None:
        """Keep what still makes sense in the new position."""
        if state is self.state and seat == self.seat:
            return
        before, was_trading = self.choices.phase, self.choices.must_trade
        moved = (state.position, seat) != (self.state.position, self.seat)
        self.limit = limit_after(self.limit, self.chosen_limit, self.state, state, seat)
        if state.turns != self.state.turns:
            self.own_amount = self.just_made = None
        self.state, self.seat, self.choices = state, seat, Choices(state, seat)
        # A pause or a vote takes every choice away for a while, and what was picked waits for them.
        is_picked = self.source is not None or self.cursor in self.legal()
        if moved or (before is None and self.choices.phase and not is_picked):
            self._settle(before, was_trading)

    def set_limit(self, limit: int | None) -> None:
        self.limit = self.chosen_limit = limit

    def made(self, move: c.Move) -> None:
        """The selection follows a move however it was given, even by typing."""
        self.just_made = move
        if isinstance(move, c.Place | c.Claim | c.ChooseCapital):
            self.cursor = move.territory
        elif isinstance(move, c.Attack | c.Blitz):
            self.source, self.target, self.cursor = move.source, move.target, move.target

    def propose(self, hint: Advice) -> None:
        if self.choices.phase is not Phase.MOVE_IN:
            self._start_from(None)
        self.made(move := hint.move)
        if isinstance(move, c.Fortify):
            self.cursor = move.target
            if self.choices.phase is Phase.FORTIFY:
                self.source, self.target = move.source, move.target
        if isinstance(move, c.Place | c.MoveIn | c.Fortify) and move.armies in self.amounts():
            self._set_amount(move.armies)
        self.hint = hint

    def _settle(self, before: Phase | None, was_trading: bool = False) -> None:
        phase, source, target = self.choices.phase, self.source, self.target
        self.source = self.target = self.path = self.hint = None
        self.limiting = False
        # Doing the same again must not place more armies, or roll more dice.
        is_repeatable = phase is before and phase in (Phase.DEPLOY, Phase.REINFORCE, Phase.ATTACK)
        self._set_amount(self.own_amount if is_repeatable else None)
        if phase is Phase.MOVE_IN and (conquest := self.state.position.conquest):
            self.source, self.target, self.cursor = conquest.source, conquest.target, conquest.target
        elif phase is Phase.ATTACK and source is not None and target in self.choices.targets(source):
            self.source, self.target = source, target
        elif phase is Phase.ATTACK and (
            able := [t for t in (self.cursor, source) if t in self.choices.attacks]
        ):
            self.source = self.cursor = able[0]
        elif phase is None:
            self.cursor = self.cursor if before is None else None
        elif (legal := self.legal()) and (before is not phase or was_trading or self.cursor not in legal):
            self.cursor = legal[0]

    # What is on offer

    def legal(self) -> list[int]:
        """The territories that a move can start from, the likeliest first."""
        choices, position = self.choices, self.state.position
        found = choices.claims or choices.capitals or choices.placements
        if choices.phase in (Phase.ATTACK, Phase.FORTIFY):
            found = list(choices.attacks) if choices.phase is Phase.ATTACK else choices.fortify_sources
            return sorted(found, key=lambda t: -position.armies_on(t))
        return self._front_first(found)

    def _front_first(self, territories: Sequence[int]) -> list[int]:
        """Own land before a teammate's, then borders before inland, then the largest armies."""
        position, neighbours, side = (
            self.state.position,
            self.state.board.neighbours,
            self.state.side_of(self.seat),
        )

        def rank(territory: int) -> tuple[bool, bool, int]:
            is_inland = all(position.owners[n] in side for n in neighbours[territory])
            return position.owners[territory] != self.seat, is_inland, -position.armies_on(territory)

        return sorted(territories, key=rank)

    def targets(self) -> list[int]:
        if self.source is None or self.choices.phase is Phase.MOVE_IN:
            return []
        if self.path is not None:
            return next_steps(self.state, [self.source, *self.path])
        if self.choices.phase is Phase.ATTACK:
            return self.choices.targets(self.source)
        return self._front_first(self.choices.destinations(self.source))

    def pickable(self) -> list[int]:
        """The territories on which a tap does something."""
        if self.choices.must_trade or self.choices.phase in (None, Phase.MOVE_IN):
            return []
        return sorted({*self.targets(), *(self.legal() if self.path is None else ())})

    def lettered_targets(self) -> dict[int, str]:
        targets = self.targets()
        return lettered(targets) if self.choices.phase is Phase.ATTACK else dict.fromkeys(targets, "")

    def amounts(self) -> range:
        """What the number being chosen may be; empty if no number is."""
        choices = self.choices
        if choices.phase is None:
            return range(0)
        if self.source is not None and self.limiting:  # the last step is no limit
            return range(1, max(choices.spare(self.source), self.limit or 0, self._earlier_limit or 0) + 2)
        if self.source is not None and choices.phase is Phase.FORTIFY:
            return range(1, choices.spare(self.source) + 1)
        if self.source is not None and self.path is None and choices.phase is Phase.ATTACK:
            return range(1, choices.most_dice(self.source) + 1)
        return choices.move_in or range(1, choices.to_place + 1)

    @property
    def amount(self) -> int:
        """The chosen number, which as a rule is the largest allowed unless the player has set one."""
        allowed, chosen = self.amounts(), self.limit if self.limiting else self.own_amount
        if chosen is None and self.choices.move_in:
            return usual_move_in(self.state, allowed)
        return allowed.stop - 1 if chosen is None else min(max(chosen, allowed.start), allowed.stop - 1)

    @property
    def has_own_amount(self) -> bool:
        return self.own_amount is not None

    @property
    def has_slider(self) -> bool:
        return self.limiting or (self.target is not None and self.choices.phase is not Phase.ATTACK)

    @property
    def fewer_dice(self) -> int | None:
        """The player's choice, if it is to hold dice back. No blitz can, so confirming rolls once."""
        if self.source is None or self.own_amount is None or self.choices.phase is not Phase.ATTACK:
            return None
        is_fewer = self.own_amount < MAX_ATTACK_DICE
        return min(self.own_amount, self.choices.most_dice(self.source)) if is_fewer else None

    def dice(self, source: int, target: int) -> int:
        """What a single roll throws."""
        most = self.fewer_dice or self.choices.most_dice(source)
        return min(most, safe_dice(self.state, source, target, self.limit)) if self.limit else most

    # Input

    def applies(self, action: Action) -> bool:
        """Whether an action that is bound to a letter means anything in this phase."""
        attacking = self.choices.phase is Phase.ATTACK
        match action:
            case Nth(index):
                return attacking and index < len(self.targets())
            case Do.LIMIT | Do.PLAN:
                return attacking
            case Do.END:
                return self.choices.may_end_turn
            case Do.UNDO:
                return self.choices.may_undo
        return True

    def take(self, action: Action) -> SelectionResult:
        choices, hint, self.hint, self.just_made = self.choices, self.hint, None, None
        if hint and action is Do.CONFIRM:
            return hint.move
        if self.amounts() and self.limiting and isinstance(action, Digit):
            return self._type_limit(action)
        if self.amounts() and self._adjust(action):
            return None
        match action:
            case Arrow(dx, dy):
                self.point_at(0 if self.cursor is None else self._towards(self.cursor, dx, dy))
            case Do.END:
                return c.EndAttacks() if choices.may_end_attacks else c.EndTurn()
            case Do.UNDO:
                return c.Undo()
            case _ if choices.phase is None:
                self.cursor = None if action is Do.BACK else self.cursor
            case Pick(territory, _, False) if self._would_confirm(territory):
                pass
            case Pick(territory, everything):
                return self._click(territory, everything)
            case c.Trade():
                return action
            case Nth(index) if choices.phase is Phase.ATTACK and index < len(self.targets()):
                self._choose(self.targets()[index])
            case Do.CONFIRM:
                return self._confirm()
            case Do.LEAST if self.limiting and self.source is not None:
                self.own_amount = (self.fewer_dice or choices.most_dice(self.source)) - 1 or None
            case Do.LEAST:
                return self._least()
            case Do.NEXT | Do.PREVIOUS:
                self._cycle(1 if action is Do.NEXT else -1)
            case Do.BACK | Do.ERASE:
                self._back(whole_plan=action is Do.BACK)
            case Do.LIMIT | Do.PLAN if choices.phase is Phase.ATTACK:
                return self._toggle(action)
        return None

    def _would_confirm(self, territory: int) -> bool:
        capital = self.cursor if self.choices.phase is Phase.CAPITAL else None
        return territory in (self.target, capital, *(self.path or ())[-1:])

    def _click(self, territory: int, everything: bool) -> SelectionResult:
        phase, again = self.choices.phase, territory == self.cursor
        if phase is Phase.MOVE_IN:
            return self._confirm() if territory == self.target else None
        if self.choices.to_place:
            return c.Place(territory, self.amount if everything or self.has_own_amount else 1)
        if phase is Phase.CLAIM:
            return c.Claim(territory)
        if phase is Phase.CAPITAL and again:
            return self._confirm()
        if phase not in (Phase.ATTACK, Phase.FORTIFY):
            self.cursor = territory
            return None
        if territory == self.target or territory in (self.path or ())[-1:]:
            self.cursor = territory
            return self._least() if everything and self.path is None else self._confirm()
        if territory == self.source:
            self.cursor = territory
            if phase is Phase.FORTIFY or self.path is not None:
                self._back(whole_plan=True)
            return None
        self.cursor = territory
        return self._pick(territory)

    def point_at(self, territory: int) -> None:
        self.cursor, self.hint = territory, None
        if self.path is None and self.choices.phase in (Phase.ATTACK, Phase.FORTIFY):
            self.target = territory if territory in self.targets() else None

    def _adjust(self, action: Action) -> bool:
        allowed = self.amounts()
        steps: dict[Action, int] = {Do.MORE: 1, Do.FEWER: -1}
        if self.limiting or self.choices.phase is Phase.MOVE_IN:
            steps |= {RIGHT: 1, LEFT: -1, UP: 5, DOWN: -5}
        match Amount(self.amount + steps[action]) if action in steps else action:
            case Amount(value):
                self._set_amount(max(allowed[0], min(allowed[-1], value)))
            case Digit(digit):
                typed = f"{self._typed}{digit}" if int(f"{self._typed}{digit}") <= allowed[-1] else str(digit)
                self._set_amount(min(int(typed), allowed[-1]) or None)
                self._typed = typed
            case Do.ERASE if self.limiting:
                self.set_limit(None)
                self.limiting, self._typed = bool(self._typed), ""
            case Do.BACK | Do.ERASE if self._is_number_in_the_way():
                self._set_amount(None)
            case _:
                return False
        return True

    def _type_limit(self, key: Digit) -> str | None:
        """It may be more than this source has, since it lasts the turn."""
        if (number := int(f"{self._typed}{key.value}")) > MAX_LIMIT:
            return LIMIT_RANGE
        self._typed = str(number)
        if not number:
            return LIMIT_RANGE
        self.set_limit(number)
        return None

    def _is_number_in_the_way(self) -> bool:
        """Whether backing out forgets the chosen number before anything else."""
        if self.limiting or self.limit == 0 or not self.has_own_amount:
            return False
        return bool(self._typed or self.choices.to_place or self.fewer_dice)

    def _set_amount(self, amount: int | None) -> None:
        """A limit holds from the moment that it is chosen."""
        self._typed = ""
        if self.limiting:
            self.set_limit(None if amount == self.amounts().stop - 1 else amount)
        else:
            self.own_amount = amount

    def _confirm(self) -> SelectionResult:
        choices, cursor, source = self.choices, self.cursor, self.source
        if choices.must_trade:
            return c.Trade(choices.sets[0])
        if choices.phase is Phase.MOVE_IN:
            return c.MoveIn(self.amount)
        if self.limiting:
            if self._typed == "0":
                return LIMIT_RANGE
            if self.limit == 0:
                self._set_amount(self.amount)
            self.limiting, self._typed = False, ""
            return None
        if cursor is None:
            return None
        if choices.phase in (Phase.CLAIM, Phase.CAPITAL):
            return c.Claim(cursor) if choices.claims else c.ChooseCapital(cursor)
        if choices.to_place:
            return c.Place(cursor, self.amount)
        if source is not None and self.path and cursor not in self.targets():
            return Route((source, *self.path), launch=True, limit=self.limit)
        if source is not None and self.target is not None:
            if choices.phase is Phase.FORTIFY:
                return c.Fortify(source, self.target, self.amount)
            if self.limit == 0:
                return LIMIT_REFUSAL
            if self.fewer_dice:
                return self._least()
            return c.Blitz(source, self.target, floor_for(self.state, source, self.limit))
        if cursor == source and self.targets():
            weakest = min(self.targets(), key=self.state.position.armies_on)
            self._choose(weakest if choices.phase is Phase.ATTACK else self.targets()[0])
            return None
        return self._pick(cursor)

    def _least(self) -> SelectionResult:
        choices = self.choices
        if choices.to_place and self.cursor is not None:
            return c.Place(self.cursor, 1)
        if choices.move_in:
            return c.MoveIn(choices.move_in[0])
        if self.source is not None and self.target is not None and not self.has_slider:
            return c.Attack(self.source, self.target, self.dice(self.source, self.target))
        return None

    def _pick(self, territory: int) -> SelectionResult:
        name = self.state.board.territories[territory].name
        attacking, legal = self.choices.phase is Phase.ATTACK, self.legal()
        attackers = [source for source in legal if attacking and territory in self.choices.targets(source)]
        if territory in self.targets():
            self._choose(territory)
        elif self.path is not None:
            return f"The path cannot go on to {name} from where it ends."
        elif territory in legal:
            self._start_from(territory)
        elif attackers:
            self._start_from(attackers[0])
            self._choose(territory)
        else:
            return why_not(self.state, self.seat, territory)
        return None

    def _start_from(self, source: int | None) -> None:
        self.source, self.target, self.path, self.limiting = source, None, None, False
        self.cursor = self.cursor if source is None else source
        self._set_amount(self.own_amount if self.choices.phase is Phase.ATTACK else None)

    def _choose(self, target: int) -> None:
        self.cursor = target
        if self.path is None:
            self.target = target
        else:
            self.path.append(target)

    def _cycle(self, step: int) -> None:
        attacking = self.choices.phase is Phase.ATTACK
        among_targets = self.target is not None or self.path is not None or not attacking
        options = (self.targets() if among_targets else []) or (self.legal() if self.path is None else [])
        if not options:
            return
        here = options.index(self.cursor) if self.cursor in options else -1 if step > 0 else 0
        following = options[(here + step) % len(options)]
        if attacking and not among_targets:
            self._start_from(following)
        else:
            self.point_at(following)

    def _back(self, whole_plan: bool) -> None:
        if self.limiting:
            if self._back_undoes_limit and self.limit != self._earlier_limit:
                self.set_limit(self._earlier_limit)
            self.limiting, self._typed = False, ""
        elif self.path and not whole_plan:
            self.path.pop()
            self.cursor = self.path[-1] if self.path else self.source
        elif self.choices.phase is not Phase.MOVE_IN:
            self._start_from(self.source if self.target is not None or self.path is not None else None)

    def _toggle(self, action: Action) -> SelectionResult:
        if action is Do.PLAN and self.state.settings.trench:
            return NO_PATHS
        if self.source is None:
            return "First pick the territory to attack from."
        self._typed = ""
        if action is Do.LIMIT:
            self.limiting, self._earlier_limit = not self.limiting, self.limit
        elif self.path is None:
            self.path, self.target = [] if self.target is None else [self.target], None
            self.limiting = False
        else:
            self._start_from(self.source)
        return None
