"""The scratch pad of one `decide` call."""

from warlog.rules.dice import Dice
from warlog.rules.events import Event
from warlog.rules.evolve import evolve
from warlog.rules.state import Position, State


class Decision:
    """The events so far and the state they lead to, so that each step can build on the last."""

    def __init__(self, state: State, dice: Dice) -> None:
        self.state = state
        self.dice = dice
        self.events: list[Event] = []

    @property
    def position(self) -> Position:
        return self.state.position

    def emit(self, *events: Event) -> None:
        for event in events:
            self.events.append(event)
            self.state = evolve(self.state, event)
