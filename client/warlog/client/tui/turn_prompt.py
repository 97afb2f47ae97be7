"""The prompt that says what to do next on one's turn, and the keys that go with it."""

from attrs import frozen
from rich.text import Text

from warlog.client.presentation.hints import hints_allowed
from warlog.client.presentation.selection import Selection
from warlog.client.tui.prompts import TABLE_KEYS, Prompt
from warlog.client.tui.styled import RULE, Key, button, first_fitting, key, strong
from warlog.client.tui.view import TerminalView
from warlog.rules.cards import set_value
from warlog.rules.settings import FortifyMode, Mode
from warlog.rules.state import Phase
from warlog.rules.text import armies

ENTER, SPACE, TAB = key("Enter"), key("Space"), key("Tab")
_MOVE: Key = ("←↑↓→", "move")
_LONGEST_TITLE = 10


def turn_prompt(sight: TerminalView, picked: Selection, width: int) -> Prompt:
    state, choices = sight.state, picked.choices
    # At a shared keyboard nobody is "you".
    whose = Text.assemble(sight.player(picked.seat, 9), ": ") if sight.me is None else Text()
    prompt = _Prompter(sight, picked, width - _LONGEST_TITLE - whose.cell_len).prompt()
    keys = list(prompt.keys)
    if choices.may_undo:
        keys.insert(min(2, len(keys)), ("u", "undo"))
    if choices.sets and not choices.must_trade:
        keys.insert(0, ("c", f"trade +{set_value(state, choices.sets[0])}"))
    if hints_allowed(state):
        keys.append(("i", "hint"))
    if "c" not in dict(keys):
        setting_out = state.settings.mode is Mode.MISSION and not state.position.round
        keys.append(("c", "mission" if setting_out else "cards"))
    return Prompt(prompt.title, whose + prompt.text, (*keys, *TABLE_KEYS), sight.colour(picked.seat))


def _slider(allowed: range, amount: int, colour: str, width: int) -> Text:
    stops = min(len(allowed), width - 4)
    values = [allowed[round(stop * (len(allowed) - 1) / max(1, stops - 1))] for stop in range(stops)]
    knob = min(values, key=lambda value: abs(value - amount))
    cells = max(1, min(3, (width - 4) // stops))

    def stop(value: int) -> Text:
        drawn = "●".rjust(cells, "━") if value == knob else ("━" if value < knob else "─") * cells
        return button(Text.assemble((drawn, colour if value <= knob else RULE)), f"={value}")

    return Text.assemble(key("-"), " ", *map(stop, values), " ", key("+"))


@frozen
class _Prompter:
    sight: TerminalView
    picked: Selection
    width: int

    def say(self, *options: tuple[Text | str, ...]) -> Text:
        return first_fitting(self.width, *(Text.assemble(*parts) for parts in options))

    def land(self, territory: int, width: int = 30) -> str:
        name, held = self.sight.name(territory, width), self.sight.state.position.armies[territory]
        return f"{name} ({held})" if name[-1].isdigit() else f"{name} {held}"

    def place(self, territory: int | None, width: int = 30) -> Text:
        return strong("?" if territory is None else self.sight.name(territory, width))

    def prompt(self) -> Prompt:
        picked, choices = self.picked, self.picked.choices
        if choices.must_trade:
            held = len(self.sight.state.position.hands[picked.seat])
            worth = set_value(self.sight.state, choices.sets[0])
            text = self.say(
                (f"With {held} cards you must trade. ", ENTER, " takes the best set: ", strong(f"+{worth}"))
            )
            return Prompt("TRADE", text, (("Enter", "trade"), ("c", "choose the cards")))
        match choices.phase:
            case Phase.CLAIM:
                return self.choose("CLAIM", choices.claims, "Take a free territory.", "claims")
            case Phase.CAPITAL:
                return self.choose("CAPITAL", choices.capitals, "Choose your secret capital.", "takes")
            case Phase.DEPLOY | Phase.REINFORCE:
                return self.placing()
            case Phase.ATTACK:
                return self.attacking()
            case Phase.MOVE_IN:
                return self.moving(
                    "MOVE IN", (("Enter", "move in"), ("Space", "fewest"), ("←→ 0-9", "how many"))
                )
        return self.fortifying()

    def choose(self, title: str, legal: list[int], task: str, verb: str) -> Prompt:
        cursor = self.picked.cursor
        how = (ENTER, f" {verb} ", self.place(cursor)) if cursor in legal else (TAB, " goes to one.")
        return Prompt(title, self.say((task, " ", *how)), (("Tab", "next"), _MOVE, ("/", "find")))

    def placing(self) -> Prompt:
        picked, position, sets = self.picked, self.sight.state.position, self.picked.choices.sets
        left = picked.choices.to_place
        title, keys = "PLACE" if position.round else "SET UP", (("Tab", "next"), _MOVE, ("0-9", "how many"))
        task = strong(f"{armies(left)} to place.")
        if picked.cursor not in picked.choices.placements:
            return Prompt(title, self.say((task, " Click your own land, or ", TAB, " goes to it.")), keys)
        some = str(picked.amount) if picked.has_own_amount or left == 1 else "all"
        puts, one = (" ", ENTER, f" puts {some} on "), (", ", SPACE, " one.")
        long, short = self.place(picked.cursor), self.place(picked.cursor, 9)
        if sets:
            trade = (" ", key("c"), f" trades a set: +{set_value(self.sight.state, sets[0])}.")
            return Prompt(
                title, self.say((task, *trade, *puts, long, *one), (task, *trade, *puts, short)), keys
            )
        later = f" {more} more follow." if (more := position.reserves[picked.seat] - left) else ""
        text = self.say(
            (task, later, *puts, long, *one, " Or click your land."),
            (task, later, *puts, long, *one),
            (task, *puts, long, *one),
            (task, *puts, short, *one),
        )
        return Prompt(title, text, keys)

    def attacking(self) -> Prompt:
        picked, end = self.picked, ("e", "end attacks")
        source, target = picked.source, picked.target
        if source is None:
            if not picked.choices.attacks:
                return Prompt(
                    "ATTACK", self.say(("Nothing can attack. ", key("e"), " goes on to fortify.")), (end,)
                )
            return Prompt(
                "ATTACK", self.starting("Attack from where? ", "stops"), (end, ("Tab", "next"), _MOVE)
            )
        hotkeys = " ".join(picked.hotkeys().values())
        if picked.limiting:
            bar = _slider(picked.amounts(), picked.amount, self.sight.colour(picked.seat), 24)
            text = self.say(
                ("Lose at most ", strong(f"{picked.amount:<3}"), " ", bar, "  ", ENTER, " sets it")
            )
            return Prompt("LIMIT", text, (("←→ 0-9", "how many"), ("Esc", "back")))
        if picked.path is not None:
            return self.planning(source, picked.path, hotkeys)
        extras = (("l", "loss limit"), ("p", "plan a path"))
        if target is None:
            start = (strong(self.land(source) + "."), " Click a target, or press ", key(hotkeys))
            text = self.say((*start, ". ", TAB, " changes the source."), start)
            return Prompt(
                "ATTACK", text, (end, ("Tab", "other source"), *extras[::-1], ("Esc", "back"), _MOVE)
            )
        limit = f" down to {picked.floor}" if picked.floor > 1 else ""
        roll = f" rolls {picked.amount}" if picked.has_own_amount else " for one roll"
        act = (" ", ENTER, f" to blitz{limit}, ", SPACE, roll)
        long, short = (strong(f"{self.land(source, n)} → {self.land(target, n)}.") for n in (30, 9))
        text = self.say((long, *act, ", or pick another target."), (long, *act), (short, *act))
        return Prompt("ATTACK", text, ((hotkeys, "target"), end, *extras, ("Esc", "back"), _MOVE))

    def starting(self, question: str, ending: str) -> Text:
        cursor = self.picked.cursor
        how = (
            (ENTER, " picks ", self.place(cursor, 18))
            if cursor in self.picked.legal()
            else (TAB, " finds one")
        )
        return self.say((question, *how, "; ", key("e"), f" {ending}."))

    def planning(self, source: int, path: list[int], hotkeys: str) -> Prompt:
        keys = ((hotkeys, "add a step"),) * bool(hotkeys) + (("Bksp", "remove"), ("Esc", "cancel"))
        if not path:
            text = self.say(("Mark a path from ", self.place(source), ": click, or press ", key(hotkeys)))
            return Prompt("PLAN", text, keys)
        act = (
            ". ",
            ENTER,
            " adds a step." if self.picked.cursor in self.picked.targets() else " launches it.",
        )
        routes = [" → ".join(self.sight.name(t, n) for t in (source, *path)) for n in (30, 4)]
        routes.append(f"{len(path)} steps to {self.sight.name(path[-1], 30)}")
        return Prompt(
            "PLAN", self.say(*((strong(route), *act) for route in routes)), (("Enter", "launch"), *keys)
        )

    def moving(self, title: str, keys: tuple[Key, ...]) -> Prompt:
        picked = self.picked
        assert picked.source is not None
        allowed, stay = picked.amounts(), self.sight.state.position.armies[picked.source] - picked.amount
        bar = (
            _slider(allowed, picked.amount, self.sight.colour(picked.seat), 22)
            if len(allowed) > 1
            else Text()
        )
        number = strong(f"{picked.amount:>{len(str(allowed[-1]))}}")
        moves = Text.assemble(bar, " " * bool(bar), ENTER, " moves ", number, " to ")
        target, source = self.place(picked.target, 30), self.place(picked.source, 30)
        text = self.say(
            (moves, target, f", leaving {stay} in ", source),
            (moves, target, f", leaving {stay}"),
            (moves, self.place(picked.target, 9), f", leaving {stay}"),
        )
        return Prompt(title, text, keys)

    def fortifying(self) -> Prompt:
        picked, end = self.picked, ("e", "end turn")
        if picked.target is not None:
            last = self.sight.state.settings.fortify is not FortifyMode.UNLIMITED
            confirm = ("Enter", "move and end turn" if last else "move")
            return self.moving("FORTIFY", (confirm, ("0-9", "how many"), ("Tab", "next"), ("Esc", "back")))
        if picked.source is not None:
            text = self.say(
                ("From ", strong(self.land(picked.source)), " to where? ", TAB, ", arrows or a click.")
            )
            return Prompt("FORTIFY", text, (("Tab", "next"), _MOVE, ("Esc", "back"), end))
        if not picked.choices.fortify_sources:
            return Prompt("FORTIFY", self.say(("No army can move. ", key("e"), " ends your turn.")), (end,))
        return Prompt(
            "FORTIFY",
            self.starting("Fortify from where? ", "ends your turn"),
            (end, ("Tab", "next"), _MOVE),
        )
