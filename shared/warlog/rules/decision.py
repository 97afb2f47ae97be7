"""The scratch pad of one `decide` call."""

from warlog.rules.dice import Dice
from warlog.rules.events import Event
from warlog.rules.evolve import evolve
from warlog.rules.state import State


class Decision:
    """The events so far and the state they lead to, so that each step can build on the last."""

    def __init__(self, state: State, dice: Dice) -> None:
        self.state = state
        self.position = state.position
        self.dice = dice
        self.events: list[Event] = []

    def emit(self, *events: Event) -> None:
        self.events += events
        self.state = evolve(self.state, *events)
        self.position = self.state.position
