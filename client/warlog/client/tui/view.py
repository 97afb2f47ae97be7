"""A viewer's moment of a game, with the colours, marks and short names that this terminal has for it."""

from attrs import field, frozen
from rich.cells import cell_len
from rich.text import Text

from warlog.client.drawing.labels import short_code
from warlog.client.drawing.names import shortened_name
from warlog.client.drawing.picture import Label
from warlog.client.presentation.core.view import GameView
from warlog.client.presentation.text.narration import who
from warlog.client.tui.palette import Look
from warlog.client.tui.styled import clip, strong


@frozen(kw_only=True)
class TerminalView(GameView):
    look: Look
    labels: tuple[Label, ...] = field(default=(), hash=False)  # on the board, by territory
    lost: tuple[int, ...] = ()  # by the viewer, since they last moved

    @property
    def reader(self) -> int | None:
        """Whom a page calls "you": the viewer, or in a live game whoever has the shared keyboard."""
        return self.holder if self.me is None and self.feed.covers_mission else self.me

    def colour(self, owner: int | None) -> str:
        return self.look.colour(None if owner is None else self.colour_number(owner))

    def mark(self, owner: int | None) -> Text:
        return strong(
            self.look.mark(None if owner is None else self.colour_number(owner)), self.colour(owner)
        )

    def whose(self, seat: int) -> str:
        """The top line shares its room with the players, whose marks and letters it repeats."""
        return f"{self.team(seat)}{self.mark(seat).plain}"

    def player(self, owner: int, width: int = 40) -> Text:
        """The mark and the name."""
        return Text.assemble(self.mark(owner), strong(self.player_name(owner, width - 1), self.colour(owner)))

    def player_name(self, owner: int, width: int) -> str:
        """A name that is cut short keeps the part that tells it from the others."""
        name = who(self.state, owner, self.me)
        if cell_len(name) <= width:
            return name
        number = name[-1] if name[-1].isdigit() else ""
        return clip(name.removeprefix("Bot-").removesuffix(number), width - len(number)) + number

    def name(self, territory: int, width: int = 80) -> str:
        """The fullest name that fits. It is a code only if the board shows that."""
        place = self.state.board.territories[territory]
        if cell_len(place.name) <= width:
            return place.name
        if not self.labels or (label := self.labels[territory].text) == short_code(place.code):
            return place.code
        return label if cell_len(label) <= width else shortened_name(place.name, width)
