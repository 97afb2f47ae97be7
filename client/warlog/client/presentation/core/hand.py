"""The choice of which cards to trade."""

from attrs import evolve as replace

from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.core.wording import Emphasis, Wording, Words, bad, note, quiet
from warlog.client.presentation.text.describe import teammates_cards
from warlog.rules.cards import CARD_BONUS, bonus_territory, is_set, set_value
from warlog.rules.commands import Trade


class CardChoice:
    def __init__(self, view: GameView, may_trade: bool, *, for_mission: bool = False) -> None:
        self.view, self._may_trade = view, may_trade
        self.picked = list(view.best_set)
        if for_mission or not self.trade:  # someone who comes to trade keeps the mission covered
            self.toggle_mission()

    def toggle_mission(self) -> None:
        self.view = replace(self.view, mission_asked=not self.view.mission_asked)

    def toggle(self, index: int) -> None:
        for card in self.view.hand[index : index + 1]:
            others = [other for other in self.picked if other != card]
            self.picked = others if card in self.picked else [*others[-2:], card]

    @property
    def trade(self) -> Trade | None:
        is_ready = self._may_trade and is_set(self.view.state.board, self.picked)
        return Trade(tuple(self.picked)) if is_ready else None

    def teammates(self) -> list[str]:
        return [] if self.view.holder is None else teammates_cards(self.view.state, self.view.holder)

    def verdict(self) -> Wording:
        state, holder = self.view.state, self.view.holder
        if not self.view.has_cards or holder is None:
            return (quiet("There are no cards to show."),)
        if not self.view.hand:
            return (quiet("No cards yet. A turn with a conquest earns one."),)
        if not is_set(state.board, self.picked):
            return (
                (bad if self.picked else note)("A set is three alike, one of each, or any two with a wild."),
            )
        bonus = bonus_territory(state, holder, self.picked)
        extra = "" if bonus is None else f", and {CARD_BONUS} more on {state.board.territories[bonus].name}"
        worth = Words(f"This set is worth {set_value(state, self.picked)} armies{extra}.", Emphasis.GOOD)
        return worth, quiet("" if self._may_trade else " Trade it at the start of your turn.")
