"""The line under the board that says what to do next, and its wording while others move."""

from attrs import frozen
from rich.text import Text

from warlog.client.tui.palette import KEY
from warlog.client.tui.panels import feed
from warlog.client.tui.styled import BAD, Key, chip, dim, fit, key, strong
from warlog.client.tui.view import TerminalView
from warlog.rules.table_commands import awaited_voters
from warlog.rules.text import listing

TABLE_KEYS: tuple[Key, ...] = (
    ("t", "chat"),
    ("o", "menu"),
    (":", "command"),
    ("v", "players"),
    ("m", "continents"),
)


@frozen
class Prompt:
    title: str
    text: Text
    keys: tuple[Key, ...] = ()
    colour: str = KEY  # of the title

    def line(self, width: int) -> Text:
        return fit(Text.assemble(chip(f" {self.title} ", self.colour), " ", self.text), width)


def waiting(sight: TerminalView, *, behind: bool, hosting: bool) -> Prompt:
    state, mover = sight.state, sight.state.position.turn
    if sight.is_away(mover) and not state.seats[mover].bot:
        remedy = Text.assemble(" ", key("o"), " lets a bot play for them.") if hosting else Text()
        text = Text.assemble(sight.player(mover), strong(" is away.", BAD), remedy)
    elif state.turn_start and state.turn_start.seq == state.moved_at:
        text = Text.assemble(sight.player(mover), " is to move.")
    else:
        text = feed.latest_move(sight)
    title = "WAIT" if sight.me is None or state.is_active(sight.me) else "YOU ARE OUT"
    keys = (*[("Enter", "skip ahead")] * behind, ("c", "cards"), *TABLE_KEYS, ("q", "leave"))
    return Prompt(title, text, keys, sight.colour(mover))


def campaigning(sight: TerminalView) -> Prompt:
    text = Text.assemble(feed.latest_move(sight), dim("  Any key stops it."))
    return Prompt("CAMPAIGN", text, colour=sight.colour(sight.state.position.turn))


def rewinding(sight: TerminalView, seat: int, voter: int | None) -> Prompt:
    """`voter` is someone at this keyboard who has yet to answer."""
    state, mover = sight.state, sight.state.position.turn
    if voter is None:
        names = listing([state.name_of(each) for each in awaited_voters(state)])
        keys = (*[("Esc", "withdraw")] * (mover == seat), *TABLE_KEYS)
        return Prompt("REWIND", Text(f"Waiting for {names} to agree."), keys)
    asked = Text.assemble(sight.player(voter, 10), ": ") if sight.me is None else Text()
    question = Text.assemble(asked, "May ", sight.player(mover, 14), " start this turn again? ")
    text = Text.assemble(question, key("y", "yes"), "  ", key("n", "no"))
    return Prompt("REWIND", text, (("y", "agree"), ("n", "refuse")))
