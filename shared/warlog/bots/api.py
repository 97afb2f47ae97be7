"""What a bot is, and all that it gets to see."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING, cast

from attrs import evolve as replace

from warlog.bots.guess import guessed
from warlog.rules import goals, redact
from warlog.rules.board import Board, Mission
from warlog.rules.cards import set_value
from warlog.rules.choices import Choices
from warlog.rules.commands import Move
from warlog.rules.settings import Settings
from warlog.rules.state import Conquest, Phase, State, known
from warlog.rules.update import updated

if TYPE_CHECKING:
    from warlog.odds import Odds


class View:
    """The game as one seat knows it, read-only. Territories, cards and seats are numbers from 0.

    Under fog, `owners`, `armies` and all that follows from them are guesses for land out of sight.
    """

    __slots__ = ("_choices", "_guessed", "_rng", "_seat", "_side", "_state")

    def __init__(self, state: State, seat: int, rng: Random) -> None:
        # A seed that someone chose could be guessed from the commitment, and the dice from the seed.
        stripped = updated(
            state, game="", seed=None, commitment=b"", undo_points=state.undo_points[-1:], turn_start=None
        )
        self._state = redact.view(stripped, seat)
        self._guessed = guessed(self._state, seat) if self._state.position.is_fogged else self._state.position
        self._seat, self._side = seat, state.side_of(seat)
        self._rng = rng
        self._choices = Choices(self._state, seat)

    @property
    def seat(self) -> int:
        return self._seat

    @property
    def rng(self) -> Random:
        """The bot's own generator. A bot that uses no other randomness is repeatable from a seed."""
        return self._rng

    @property
    def choices(self) -> Choices:
        """What is legal now."""
        return self._choices

    @property
    def board(self) -> Board:
        return self._state.board

    @property
    def settings(self) -> Settings:
        """Once the host has called the last round, `max_rounds` is that round."""
        settings, last = self._state.settings, self._state.last_round
        return replace(settings, max_rounds=last) if last else settings

    @property
    def round(self) -> int:
        """0 during setup."""
        return self._state.position.round

    @property
    def phase(self) -> Phase:
        return known(self._state.position.phase)

    @property
    def players(self) -> list[int]:
        """The seats still playing, in turn order."""
        return self._state.active_seats()

    @property
    def owners(self) -> tuple[int, ...]:
        """By territory. 6 is the neutral in a game of two, and `nobody` has the land not claimed yet."""
        return cast(tuple[int, ...], self._guessed.owners)

    @property
    def nobody(self) -> int:
        """The owner of unclaimed land: 7, or 9 in a game of seven or eight."""
        return self._state.position.nobody

    @property
    def armies(self) -> tuple[int, ...]:
        """By territory."""
        return cast(tuple[int, ...], self._guessed.armies)

    @property
    def seen_owners(self) -> tuple[int | None, ...]:
        """`owners` without the guesses: None where the fog hides one."""
        return self._state.position.owners

    @property
    def seen_armies(self) -> tuple[int | None, ...]:
        """`armies` without the guesses: None where the fog hides them."""
        return self._state.position.armies

    @property
    def reserves(self) -> tuple[int, ...]:
        """By owner: armies granted and not yet placed, as in setup."""
        return cast(tuple[int, ...], self._guessed.reserves)

    @property
    def hand(self) -> list[int]:
        """This seat's cards, as indexes into `board.cards`."""
        return self.hand_of(self._seat)

    @property
    def hand_sizes(self) -> list[int]:
        """By owner."""
        return [len(hand) for hand in self._state.position.hands]

    @property
    def sets_traded(self) -> int:
        return self._state.position.sets_traded

    @property
    def conquered(self) -> bool:
        """Whether this turn has earned its card."""
        return self._state.position.conquered

    @property
    def dug_in(self) -> tuple[int, ...]:
        """With the trench, this turn's conquests. They cannot attack until the next."""
        return self._state.position.dug_in

    @property
    def conquest(self) -> Conquest | None:
        """The `source` and `target` of the attack that waits for a `MoveIn`."""
        return self._state.position.conquest

    @property
    def mission(self) -> Mission | None:
        """What this seat must do now to win a game with missions."""
        return goals.current_mission(self._state.position, self._seat)

    @property
    def land_needed(self) -> int | None:
        """How many territories win at once, for a seat or its team."""
        return goals.land_needed(self._state.settings, self.board)

    @property
    def capitals(self) -> tuple[int | None, ...]:
        """By owner: the capital it chose, once that is known."""
        return self._state.position.capitals

    def name(self, seat: int) -> str:
        return self._state.name_of(seat)

    def team(self, seat: int | None = None) -> tuple[int, ...]:
        """A seat, by default this one, and its teammates, in turn order and with those who are out."""
        return self._side if seat is None else self._state.side_of(seat)

    def hand_of(self, seat: int) -> list[int]:
        """The cards that this seat sees in a hand: all of a teammate's, and none of a rival's."""
        return [card for card in self._state.position.hands[seat] if card is not None]

    def territories(self, seat: int | None = None) -> list[int]:
        """The land of a seat, by default this one."""
        return self._guessed.territories_of(self._seat if seat is None else seat)

    def enemies(self, territory: int) -> list[int]:
        """The land beside a territory that belongs neither to this seat nor to a teammate."""
        owners, side = self.owners, self._side
        return [other for other in self.board.neighbours[territory] if owners[other] not in side]

    def income(self, seat: int | None = None) -> int:
        """The armies that a seat, by default this one, would get for its land."""
        return known(goals.income_of(state_in(self), self._seat if seat is None else seat))

    def set_value(self, cards: Sequence[int]) -> int:
        """The armies that one of `choices.sets` would bring now."""
        return set_value(self._state, cards)

    def win_chance(self, source: int, target: int) -> float:
        """The chance that a blitz takes the target: exact up to 200 armies a side, and close beyond."""
        from warlog.odds.tables import battle_table  # numpy loads only for bots that ask

        table = battle_table(self.settings.combat, self._one_die(target))
        return table.win(self.armies[source] - 1, self.armies[target])

    def odds(self, source: int, *path: int) -> "Odds":
        """The whole distribution for a blitz along a path, within the limits of `warlog.odds.campaign`."""
        from warlog.odds import campaign

        return campaign(
            self.armies[source] - 1,
            [self.armies[target] for target in path],
            combat=self.settings.combat,
            one_die=[self._one_die(target) for target in path],
        )

    def _one_die(self, territory: int) -> bool:
        owner = self.owners[territory]
        return self._state.is_seat(owner) and self._state.seats[owner].one_die_defence


def state_in(view: View) -> State:
    """For the built-in bots: all that the view holds, with its guesses in place of the fog."""
    return updated(view._state, position=updated(view._guessed, raised=0, fallen=0))


class Bot(ABC):
    """Made with no arguments, for one seat of one game. A new one may take over between any two moves."""

    @abstractmethod
    def choose(self, view: View) -> Move:
        """One legal move. Called only in the bot's turn, again and again until the turn is over."""
