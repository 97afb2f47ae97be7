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
from warlog.client.presentation.text.attack_path import next_steps
from warlog.client.presentation.text.hints import Advice
from warlog.client.presentation.text.typed import Route
from warlog.rules import commands as c
from warlog.rules.choices import Choices
from warlog.rules.state import Phase, State

TARGET_LETTERS = "asdfghjk"

SelectionResult = c.Move | Route | str | None  # a move to make, or a sentence that says why there is none
Towards = Callable[[int, int, int], int]  # given a territory and a direction, the next territory that way


class Selection:
    def __init__(self, state: State, seat: int, towards: Towards) -> None:
        self._towards = towards
        self.cursor: int | None = None
        self.source: int | None = None
        self.target: int | None = None
        self.path: list[int] | None = None  # a campaign being planned, after the source
        self.hint: Advice | None = None  # while confirming makes its move
        self.limiting = False
        self.floor = 1
        self._typed = ""
        self._amount: int | None = None
        self.state, self.seat, self.choices = state, seat, Choices(state, seat)
        self._settle(None)

    def follow(self, state: State, seat: int) -> None:
        """Keep what still makes sense in the new position."""
        if state is self.state and seat == self.seat:
            return
        before, moved = self.choices.phase, (state.position, seat) != (self.state.position, self.seat)
        was_trading = self.choices.must_trade
        self.state, self.seat, self.choices = state, seat, Choices(state, seat)
        if moved or before is not self.choices.phase:
            self._settle(before, was_trading)

    def made(self, move: c.Move) -> None:
        """The selection follows a move however it was given, even by typing."""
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
        self._set_amount(None)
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
        if (
            self.target is None
            or phase is not Phase.ATTACK
            or self.floor > self.choices.spare(self.source or 0)
        ):
            self.floor = 1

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
        letters = TARGET_LETTERS if self.choices.phase is Phase.ATTACK else ""
        return {target: letters[index : index + 1] for index, target in enumerate(self.targets())}

    def amounts(self) -> range:
        """What the number being chosen may be; empty if no number is."""
        choices = self.choices
        if self.source is not None and (
            self.limiting or (choices.phase is Phase.FORTIFY and self.target is not None)
        ):
            return range(1, choices.spare(self.source) + 1)
        if self.source is not None and self.target is not None and choices.phase is Phase.ATTACK:
            return range(1, choices.most_dice(self.source) + 1)
        return choices.move_in or range(1, choices.to_place + 1)

    @property
    def amount(self) -> int:
        """The chosen number, which is the largest allowed unless the player has set one."""
        return self._amount if self._amount is not None else self.amounts().stop - 1

    @property
    def has_own_amount(self) -> bool:
        return self._amount is not None

    @property
    def has_slider(self) -> bool:
        return self.limiting or (self.target is not None and self.choices.phase is not Phase.ATTACK)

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
        choices, hint, self.hint = self.choices, self.hint, None
        if hint and action is Do.CONFIRM:
            return hint.move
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
                self._amount, self._typed = min(int(typed), allowed[-1]) or None, typed
            case Do.BACK | Do.ERASE if self._typed:
                self._set_amount(None)
            case _:
                return False
        return True

    def _set_amount(self, amount: int | None) -> None:
        self._amount, self._typed = amount, ""

    def _confirm(self) -> SelectionResult:
        choices, cursor, source = self.choices, self.cursor, self.source
        if choices.must_trade:
            return c.Trade(choices.sets[0])
        if choices.phase is Phase.MOVE_IN:
            return c.MoveIn(self.amount)
        if self.limiting and source is not None:
            self.floor, self.limiting = self.state.position.armies_on(source) - self.amount, False
            self._set_amount(None)
            return None
        if cursor is None:
            return None
        if choices.phase in (Phase.CLAIM, Phase.CAPITAL):
            return c.Claim(cursor) if choices.claims else c.ChooseCapital(cursor)
        if choices.to_place:
            return c.Place(cursor, self.amount)
        if source is not None and self.path and cursor not in self.targets():
            return Route((source, *self.path), launch=True)
        if source is not None and self.target is not None:
            if choices.phase is Phase.FORTIFY:
                return c.Fortify(source, self.target, self.amount)
            return c.Blitz(source, self.target, self.floor)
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
            return c.Attack(self.source, self.target, self.amount)
        return None

    def _pick(self, territory: int) -> SelectionResult:
        position, name = self.state.position, self.state.board.territories[territory].name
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
        elif (owner := position.owners[territory]) != self.seat and owner in self.state.side_of(self.seat):
            return f"{name} is your teammate's."
        elif owner != self.seat:
            return f"No army of yours can attack {name}." if attacking else f"{name} is not yours."
        elif position.armies_on(territory) < 2:
            return f"{name} has only one army, which must stay."
        else:
            return f"{name} has no enemy next to it." if attacking else f"{name} has nowhere to send armies."
        return None

    def _start_from(self, source: int | None) -> None:
        self.source, self.target, self.path, self.limiting, self.floor = source, None, None, False, 1
        self.cursor = self.cursor if source is None else source
        self._set_amount(None)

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
            self.limiting = False
            self._set_amount(None)
        elif self.path and not whole_plan:
            self.path.pop()
            self.cursor = self.path[-1] if self.path else self.source
        elif self.choices.phase is not Phase.MOVE_IN:
            self._start_from(self.source if self.target is not None or self.path is not None else None)

    def _toggle(self, action: Action) -> SelectionResult:
        if self.source is None:
            return "First pick the territory to attack from."
        self._set_amount(None)
        if action is Do.LIMIT:
            self.limiting = not self.limiting and self.path is None
        elif self.path is None:
            self.path, self.target = [] if self.target is None else [self.target], None
            self.limiting, self.floor = False, 1
        else:
            self._start_from(self.source)
        return None
