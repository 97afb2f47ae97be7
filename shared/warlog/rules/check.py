"""Says why a move is not among the seat's `Choices`. It needs no dice, so clients can ask it too."""

from typing import assert_never

from warlog.rules import commands as c
from warlog.rules.cards import is_set
from warlog.rules.choices import Choices
from warlog.rules.errors import Refusal
from warlog.rules.redact import view
from warlog.rules.settings import CardMode, FortifyMode
from warlog.rules.state import Phase, Stage, State
from warlog.rules.text import count
from warlog.rules.update import updated


def check_playing(state: State) -> None:
    if state.stage is Stage.LOBBY:
        raise Refusal("not_started", "The game has not started yet.")
    check_not_over(state)


def check_not_over(state: State) -> None:
    if state.stage is Stage.OVER:
        raise Refusal("game_over", "The game is over.")


def check_turn(state: State, seat: int) -> None:
    check_playing(state)
    if state.paused:
        raise Refusal("paused", "The host has paused the game.")
    if state.position.turn != seat:
        raise Refusal("not_your_turn", f"It is {state.name_of(state.position.turn)}'s turn.")


def check_move(state: State, seat: int, move: c.Move) -> None:
    """Raise a `Refusal` unless the move is legal."""
    check_turn(state, seat)
    if state.settings.has_fog:  # so that no refusal can tell the seat more than it sees
        state = view(updated(state, undo_points=state.undo_points[-1:]), seat)
    _Checker(state, seat).check(move)


class _Checker:
    def __init__(self, state: State, seat: int) -> None:
        self.state, self.seat, self.position = state, seat, state.position
        self.choices = Choices(state, seat)

    def check(self, move: c.Move) -> None:
        choices = self.choices
        match move:
            case c.Claim(territory):
                self.now(choices.claims)
                name = self.name(territory)
                if territory not in choices.claims:
                    raise Refusal("already_claimed", f"{name} has been claimed already.")
            case c.ChooseCapital(territory):
                self.now(choices.capitals)
                self.own(territory)
            case c.Place(territory, armies):
                self.now(choices.to_place)
                self.own(territory, or_teammates=True)
                self.amount("place", armies, 1, choices.to_place)
            case c.Trade(cards):
                self.trade(cards)
            case c.Attack(source, target, dice):
                self.attack(source, target)
                most = choices.most_dice(source)
                if not 1 <= dice <= most:
                    allowed = f"1 to {most} dice" if most > 1 else "only 1 die"
                    raise Refusal("bad_dice", f"{self.name(source)} can roll {allowed}.")
            case c.Blitz(source, target, floor):
                self.attack(source, target)
                most = choices.spare(source)
                if not 1 <= floor <= most:
                    raise Refusal("bad_floor", f"A blitz from {self.name(source)} can stop at 1 to {most}.")
            case c.MoveIn(armies):
                self.now(choices.move_in)
                self.amount("move in", armies, choices.move_in[0], choices.move_in[-1])
            case c.EndAttacks():
                self.now(choices.may_end_attacks)
            case c.Fortify(source, target, armies):
                self.fortify(source, target)
                self.amount("move", armies, 1, choices.spare(source))
            case c.EndTurn():
                self.now(choices.may_end_turn)
            case c.Undo():
                if not choices.may_undo:
                    raise Refusal("nothing_to_undo", "Nothing to undo: rolls, draws and trades stand.")
            case _:
                assert_never(move)

    def now(self, possible: object) -> None:
        if possible:
            return
        if self.choices.must_trade:
            held = len(self.position.hands[self.seat])
            raise Refusal("must_trade", f"You hold {held} cards, so trade a set first.")
        placing = f"Place your {count(self.choices.to_place, 'army', 'armies')} first."
        first = {
            None: "Not now.",
            Phase.CLAIM: "Claim a territory first.",
            Phase.DEPLOY: placing,
            Phase.CAPITAL: "Choose your capital first.",
            Phase.REINFORCE: placing,
            Phase.ATTACK: "Not now: you can attack, fortify or end your turn.",
            Phase.MOVE_IN: "Move armies into the territory you took first.",
            Phase.FORTIFY: "Your attacks are over: fortify or end your turn.",
        }
        raise Refusal("wrong_phase", first[self.position.phase])

    def name(self, territory: int) -> str:
        if not 0 <= territory < len(self.position.owners):
            raise Refusal("unknown_territory", f"This map has no territory number {territory}.")
        return self.state.board.territories[territory].name

    def own(self, territory: int, *, or_teammates: bool = False) -> None:
        name, owner = self.name(territory), self.position.owners[territory]
        if owner is None:
            raise Refusal("not_yours", f"{name} is not yours.")
        if owner != self.seat and not (or_teammates and owner in self.state.side_of(self.seat)):
            raise Refusal("not_yours", f"{name} belongs to {self.state.name_of(owner)}.")

    def source(self, territory: int) -> None:
        self.own(territory)
        if not self.choices.spare(territory):
            raise Refusal("too_few_armies", f"{self.name(territory)} has only one army, which must stay.")

    def amount(self, verb: str, armies: int, least: int, most: int) -> None:
        if not least <= armies <= most:
            span = f"{least} to" if least < most else "only"
            raise Refusal("bad_amount", f"You can {verb} {span} {count(most, 'army', 'armies')}.")

    def no_border(self, source: int, target: int) -> Refusal:
        here, there = self.name(source), self.name(target)
        if source in self.state.board.neighbours[target]:
            return Refusal("not_adjacent", f"The border runs one way only, from {there} to {here}.")
        return Refusal("not_adjacent", f"{here} does not border {there}.")

    def attack(self, source: int, target: int) -> None:
        self.now(self.choices.phase is Phase.ATTACK)
        self.source(source)
        if source in self.position.dug_in:
            raise Refusal(
                "trench", f"Trench: you took {self.name(source)} this turn, so it cannot attack yet."
            )
        name = self.name(target)
        if target in self.choices.targets(source):
            return
        if self.position.owners[target] == self.seat:
            raise Refusal("own_territory", f"{name} is yours already.")
        if self.position.owners[target] in self.state.side_of(self.seat):
            raise Refusal("teammate", f"{name} belongs to a teammate.")
        raise self.no_border(source, target)

    def fortify(self, source: int, target: int) -> None:
        self.now(self.choices.may_end_turn)
        self.source(source)
        self.own(target, or_teammates=True)
        if target in self.choices.destinations(source):
            return
        if source == target:
            raise Refusal("same_territory", "Fortify from one territory to another.")
        if self.state.settings.fortify is FortifyMode.ADJACENT:
            raise self.no_border(source, target)
        ends = f"{self.name(source)} to {self.name(target)}"
        raise Refusal("not_connected", f"No chain of your territories leads from {ends}.")

    def trade(self, cards: tuple[int, ...]) -> None:
        if self.state.settings.cards is CardMode.NONE:
            raise Refusal("no_cards", "This game is played without cards.")
        self.now(self.choices.phase is not Phase.MOVE_IN)
        if not self.choices.may_trade:
            raise Refusal("trading_closed", "Sets are traded at the start of your turn, before you attack.")
        # One answer for every card that is not held, so that nobody learns where it is.
        if not set(cards) <= set(self.position.hands[self.seat]):
            raise Refusal("not_your_card", "You can only trade cards from your own hand.")
        if not is_set(self.state.board, cards):
            raise Refusal("not_a_set", "A set is three alike, one of each, or any two with a wild.")
