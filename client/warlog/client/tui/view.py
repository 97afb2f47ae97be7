"""One moment as the panels need it."""

from attrs import field, frozen
from rich.cells import cell_len
from rich.text import Text

from warlog.client.presentation.feed import Feed
from warlog.client.presentation.narration import who
from warlog.client.tui.palette import Look
from warlog.client.tui.styled import clip, strong
from warlog.maps.drawing.picture import Label
from warlog.protocol.messages import Status
from warlog.rules.state import NEUTRAL, State


@frozen
class TerminalView:
    """Most keys change none of it, so the costly panels are cached by it. Its hash skips what is large."""

    look: Look
    state: State = field(hash=False)
    story: Feed
    holder: int | None  # whose cards and mission are on show
    labels: tuple[Label, ...] = field(default=(), hash=False)  # on the board, by territory
    status: Status | None = field(default=None, hash=False)
    seconds_left: int | None = None

    @property
    def me(self) -> int | None:
        return self.story.me

    def colour_number(self, owner: int) -> int:
        return self.state.seats[owner].colour if owner < NEUTRAL else owner

    def colour(self, owner: int) -> str:
        return self.look.colour(self.colour_number(owner))

    def mark(self, owner: int) -> Text:
        return strong(self.look.mark(self.colour_number(owner)), self.colour(owner))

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
        """The fullest name that fits."""
        place = self.state.board.territories[territory]
        names = (place.name, self.labels[territory].text if self.labels else place.code, place.code)
        return next((name for name in names if cell_len(name) <= width), place.code)

    def ruler(self, continent: int) -> int | None:
        """The player who holds all of it."""
        owner, *others = {self.state.position.owners[t] for t in self.state.board.members[continent]}
        return None if others or owner >= NEUTRAL else owner

    def is_away(self, seat: int) -> bool:
        expected = self.state.seats[seat].player is not None and self.state.outcome is None
        return expected and self.status is not None and seat not in self.status.connected
