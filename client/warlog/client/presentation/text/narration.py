"""Events in words, for the feed and plain text. Verbs are in the past, so "You" fits as well as a name."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

from attrs import evolve as replace, frozen

from warlog.client.presentation.text.heirs import bequest, inheritance_text
from warlog.client.presentation.text.hosts import host_news, seat_moved
from warlog.rules import commands as c, events as e
from warlog.rules.board import Board, Mission
from warlog.rules.combat import COMBATS, Face, Roll, Side
from warlog.rules.goals import continents_held, current_mission, describe_mission
from warlog.rules.moves import battle_between
from warlog.rules.state import Ending, Phase, Stage, State, Total
from warlog.rules.teams import TEAM_NAMES
from warlog.rules.text import armies, count, listing
from warlog.rules.update import updated

SHORT_FACES = dict(zip(Face, ("Swd", "Shd", "Sun", "Moon", "Wyl", "Rot"), strict=True))


class Kind(Enum):
    MOVE = auto()
    NEWS = auto()
    TALK = auto()
    TURN = auto()


@frozen
class Line:
    seat: int | None  # whose name goes in front
    text: str
    kind: Kind = Kind.MOVE
    detail: str = ""  # left out where there is no room
    short: str = ""  # the result in fewer words, where even the text has no room
    to: str = ""  # the recipient of private chat
    places: tuple[int, ...] = ()  # the territories that it is about; of a move, from and to
    is_mine: bool = False  # whether it is done or said to the viewer

    @property
    def joint(self) -> str:
        """What comes between the name and the text."""
        return " " if self.kind is not Kind.TALK else f" to {self.to}: " if self.to else ": "

    @property
    def full_text(self) -> str:
        return f"{self.text} ({self.detail})" if self.detail else self.text

    def plain(self, state: State, me: int | None) -> str:
        if self.seat is None:
            return self.full_text
        return who(state, self.seat, me) + self.joint + self.full_text


def who(state: State, seat: int, me: int | None) -> str:
    return "You" if seat == me else state.name_of(seat)


def side(state: State, seat: int, me: int | None) -> str:
    """Such as "You and Cy"."""
    return listing([who(state, each, me) for each in sorted(state.side_of(seat), key=lambda s: s != me)])


def team_letter(state: State, seat: int) -> str:
    team = state.seats[seat].team
    return "" if team is None else TEAM_NAMES[team][-1]


def figure(number: int | None) -> str:
    return "?" if number is None else str(number)


def clock_text(seconds: int) -> str:
    """Such as "1:05", or "23 h 59" from an hour up."""
    minutes = seconds // 60
    return f"{minutes}:{seconds % 60:02}" if minutes < 60 else f"{minutes // 60} h {minutes % 60:02}"


def counted(total: Total, singular: str, plural: str) -> str:
    return count(total.seen, singular, plural) if total.is_exact else f"{total:,} {plural}"


def card_name(board: Board, card: int) -> str:
    face = board.cards[card]
    shown = "" if face.territory is None else f" ({board.territories[face.territory].name})"
    return face.symbol.value.capitalize() + shown


def has_day_and_night(state: State) -> bool:
    return COMBATS[state.settings.combat].has_day_and_corruption


def time_of_day(state: State) -> str:
    """Empty unless the combat system has day and night."""
    if not has_day_and_night(state) or not state.position.round:
        return ""
    return "day" if state.position.is_day else "night"


def faces_text(state: State, faces: Sequence[int], side: Side) -> str:
    if not has_day_and_night(state):
        return " ".join(map(str, sorted(faces, reverse=True)))
    combat = COMBATS[state.settings.combat]
    return " ".join(Face(face).name.title() + ("!" if combat.explodes(face, side) else "") for face in faces)


def final_mission(state: State, seat: int) -> Mission | None:
    """As it stood at the end. It comes from the outcome, since a viewer's position hides the others'."""
    assert state.outcome
    return current_mission(updated(state.position, missions=state.outcome.missions), seat)


def outcome_text(state: State, me: int | None) -> str:
    assert state.outcome
    winner, ending = state.outcome.winner, state.outcome.ending
    if winner is None:
        return "The game was abandoned." if ending is Ending.ABANDONED else "The game ended in a draw."
    mission = final_mission(state, winner)
    how = {
        Ending.MISSION: f"with the mission to {describe_mission(state, mission)}"
        if mission
        else "by mission",
        Ending.CAPITALS: "by holding every capital",
        Ending.ROUND_LIMIT: f"on points after round {state.position.round}",
        Ending.LAND: f"by holding {state.settings.land_to_win}% of the land",
    }.get(ending, f"as the last {'team' if state.settings.teams else 'player'} left")
    return f"{side(state, winner, me)} won {how}."


def seat_kept_text(game: str, resume_command: str) -> str:
    if not resume_command:
        return f"Game {game} could not be saved here, so `warlog resume` will not find it."
    return f"Your seat in game {game} is kept. `{resume_command}` goes on with it."


def move_text(state: State, move: c.Move) -> str:
    """A move as advice: "attack Brazil from North Africa"."""
    names = [territory.name for territory in state.board.territories]
    match move:
        case c.Claim(territory):
            return f"claim {names[territory]}"
        case c.ChooseCapital(territory):
            return f"make {names[territory]} your capital"
        case c.Place(territory, number):
            return f"place {number} on {names[territory]}"
        case c.Attack(source, target) | c.Blitz(source, target):
            return f"attack {names[target]} from {names[source]}"
        case c.MoveIn(number):
            return f"move {number} in"
        case c.Fortify(source, target, number):
            return f"move {number} from {names[source]} to {names[target]}"
    return {c.Trade: "trade a set", c.EndAttacks: "stop attacking", c.Undo: "undo"}.get(
        type(move), "end your turn"
    )


def narrate(
    before: State | None,
    events: Sequence[e.Event],
    after: State,
    me: int | None,
    *,
    everything_open: bool = False,
    covers_mission: bool = False,
    reader: int | None = None,
) -> list[Line]:
    """One record. Whatever the events hold, only the secrets of `me` are told, unless everything is open.

    At a shared screen nobody is "you", and the secrets are those of the `reader`.
    """
    if before is None:
        return [Line(None, f"This game forks from {after.parent.game}.", Kind.NEWS)] if after.parent else []
    if after.stage is Stage.LOBBY or not after.turns:
        return [Line(None, text, kind) for text, kind in _in_lobby(before, events, after, me)]
    narrator = _Narrator(
        before, events, after, me, me if reader is None else reader, everything_open, covers_mission
    )
    return [line for event in events for line in narrator.tell(event)]


def places_of(event: e.Event) -> tuple[int, ...]:
    match event:
        case e.Attacked() | e.MovedIn() | e.Fortified():
            return event.source, event.target
        case e.ArmiesPlaced() | e.TerritoryClaimed() | e.CardBonusPlaced():
            return (event.territory,)
        case e.Conquered(_, conquest):
            return (conquest.target,)
        case e.LandChanged((land, *_)):
            return (land.territory,)
    return ()


def _in_lobby(
    before: State, events: Sequence[e.Event], after: State, me: int | None
) -> Iterator[tuple[str, Kind]]:
    """Seat numbers can still change in the lobby, so these lines have the names in their text."""
    for event in events:
        match event:
            case e.Said(seat, text) if seat < len(before.seats):
                yield f"{before.name_of(seat)}: {text}", Kind.TALK
            case e.SpectatorSaid(name, text):
                yield f"{name} (watching): {text}", Kind.TALK
            case e.PlayerJoined(seat, name) if after.parent and name == before.name_of(seat):
                # Whoever forks a game plays under the seat's old name, which may be a bot's.
                yield f"{'You' if seat == me else 'Someone'} joined as {name}", Kind.MOVE
            case e.PlayerJoined(name=name) | e.BotSeated(name=name):
                yield f"{name} joined", Kind.MOVE
            case e.SeatOpened(name=name):
                yield f"{name} left", Kind.MOVE
            case e.StartDeferred():
                yield "The host will start the game", Kind.NEWS
            case e.HintsChanged(seat, hints):
                yield _hints_news(after.name_of(seat), hints), Kind.NEWS
            case e.GameEnded():
                yield outcome_text(after, None), Kind.NEWS
            case e.SeatMoved(seat):
                yield f"{after.name_of(seat)} {seat_moved(event)}", Kind.NEWS
            case _ if news := host_news(event, before):
                yield news, Kind.NEWS


def _hints_news(whom: str, hints: bool) -> str:
    return f"The host gave {whom} hints" if hints else f"The host took hints away from {whom}"


@frozen
class _Narrator:
    before: State
    events: Sequence[e.Event]
    state: State
    me: int | None
    reader: int | None
    everything_open: bool
    covers_mission: bool

    def may_know(self, seat: int) -> bool:
        return self.everything_open or self.reader in self.state.side_of(seat)

    def name(self, territory: int) -> str:
        return self.state.board.territories[territory].name

    def whom(self, seat: int) -> str:
        return "you" if seat == self.me else self.state.name_of(seat)

    def tell(self, event: e.Event) -> Iterator[Line]:
        headlines = (Line(seat, text, Kind.NEWS) for seat, text in self.headlines(event))
        for line in (*self.move(event), *headlines):
            yield replace(line, places=line.places or places_of(event), is_mine=self.is_aimed_at_me(event))

    def is_aimed_at_me(self, event: e.Event) -> bool:
        match event:
            case (
                e.Attacked(defender=seat)
                | e.Whispered(listener=seat)
                | e.Eliminated(seat)
                | e.TimedOut(seat)
                | e.Inherited(heir=seat)
                | e.HintsChanged(seat)
            ):
                return seat == self.reader
            case e.SaidToTeam(seat):
                return seat != self.reader and self.reader in self.state.side_of(seat)
        return False

    def move(self, event: e.Event) -> Iterator[Line]:
        state = self.state
        match event:
            case e.TerritoryClaimed(seat, territory):
                yield Line(seat, f"claimed {self.name(territory)}")
            case e.ArmiesPlaced(seat, territory, number):
                yield Line(seat, f"placed {number} on {self.name(territory)}")
            case e.CapitalChosen(seat):
                yield Line(seat, "chose a capital")
            case e.CardsTraded(seat, _, number):
                yield Line(seat, f"traded a set for {armies(number)}", Kind.NEWS)
            case e.CardBonusPlaced(seat, territory, number):
                yield Line(seat, f"got {number} more on {self.name(territory)}")
            case e.Attacked():
                yield self.attack(event)
            case e.MovedIn(seat, _, target, number):
                yield Line(seat, f"moved {number} into {self.name(target)}")
            case e.Fortified(seat, source, target, number):
                text = f"moved {number} from {self.name(source)} to {self.name(target)}"
                yield Line(seat, text, short=f"moved {number} to {self.name(target)}")
            case e.CardDrawn(seat, card):
                seen = card_name(state.board, card) if self.may_know(seat) and card is not None else "a card"
                yield Line(seat, f"drew {seen}")
            case e.Undone(seat):
                yield Line(seat, "undid a move")
            case e.TurnStarted(seat, round_, Phase.REINFORCE | None, income):
                if round_ != self.before.position.round:
                    yield Line(None, f"Round {round_} {time_of_day(state)}".strip(), Kind.TURN)
                yield Line(seat, "began a turn" if income is None else f"got {armies(income)}", Kind.TURN)
            case e.Said(seat, text):
                yield Line(seat, text, Kind.TALK)
            case e.Whispered(seat, listener, text) if self.everything_open or self.reader in (seat, listener):
                yield Line(seat, text, Kind.TALK, to=self.whom(listener))
            case e.SaidToTeam(seat, text) if self.may_know(seat):
                yield Line(seat, text, Kind.TALK, to="the team")
            case e.LandChanged(lands):
                yield from (replace(self.change(land), places=(land.territory,)) for land in lands)
            case e.SpectatorSaid(name, text):
                yield Line(None, f"{name} (watching): {text}", Kind.TALK)

    def change(self, land: e.Land) -> Line:
        """A change made by a move of which the fog shows only one end."""
        before, name = self.before.position, self.name(land.territory)
        earlier = before.owners[land.territory]
        is_inherited = earlier in self.state.position.passed_on  # in the same record, so its owner is new too
        if land.owner not in (None, earlier) and not is_inherited:
            loser = "" if earlier is None else f" from {self.whom(earlier)}"
            return Line(land.owner, f"took {name}{loser}")
        if (had := before.armies[land.territory]) == 0:  # it has just fallen, and its conqueror moves in
            return Line(earlier, f"moved {figure(land.armies)} into {name}")
        return Line(None, f"{name} went from {figure(had)} to {figure(land.armies)}")

    def attack(self, event: e.Attacked) -> Line:
        rolls, target = event.rolls, self.name(event.target)
        lost, killed = event.attacker_losses, event.defender_losses
        took = any(isinstance(each, e.Conquered) for each in self.events)  # the fog may hide its new owner
        last = self.roll(event, rolls[-1])
        dice = f"{len(rolls)} rolls, the last {last}" if len(rolls) > 1 else last
        if took:
            text = f"took {target} from {self.whom(event.defender)}, lost {lost}"
            return Line(event.seat, text, detail=dice, short=f"took {target}, lost {lost}")
        return Line(event.seat, f"hit {target}, lost {lost}, killed {killed}", detail=dice)

    def roll(self, event: e.Attacked, roll: Roll) -> str:
        battle = battle_between(self.before, event.seat, event.defender)
        ours = faces_text(self.state, roll.attack, battle.attacker)
        return f"{ours} v {faces_text(self.state, roll.defence, battle.defender)}"

    def headlines(self, event: e.Event) -> Iterator[tuple[int | None, str]]:
        state = self.state
        match event:
            case e.GameStarted(order):
                if state.settings.teams:
                    yield None, " against ".join(dict.fromkeys(side(state, seat, self.me) for seat in order))
                yield None, f"Turn order: {', '.join(who(state, seat, self.me) for seat in order)}"
            case e.MissionDealt(seat, mission) if mission and self.may_know(seat):
                told = f"the secret mission to {describe_mission(state, mission)}"
                yield seat, f"got {'a secret mission' if self.covers_mission else told}"
            case e.CapitalsRevealed(capitals):
                pairs = enumerate(capitals[: len(state.seats)])
                named = [
                    f"{self.name(t)} ({who(state, seat, self.me)})" for seat, t in pairs if t is not None
                ]
                yield None, f"The capitals are {listing(named)}"
            case e.Conquered(seat, conquest):
                continent = state.board.territories[conquest.target].continent
                if continent in continents_held(state.board, state.position.owners, *state.side_of(seat)):
                    yield seat, f"completed {state.board.continents[continent].name}"
            case e.Eliminated(seat, by, cards):
                taken = f" and took {count(len(cards), 'card')}" if cards else ""
                yield by, f"eliminated {self.whom(seat)}{taken}"
                if has_day_and_night(state) and not self.before.position.is_corrupted(by):
                    yield by, "became corrupted: Rot explodes now, and Wyld misses"
            case e.Resigned(seat):
                passing = bequest(state, seat, self.me)
                yield seat, f"resigned: the {passing}" if passing else "resigned"
            case e.Inherited(heir=heir):
                yield heir, inheritance_text(event, state, self.me)
            case e.HintsChanged(seat, hints):
                yield None, _hints_news(self.whom(seat), hints)
            case e.TimedOut(seat):
                yield seat, "ran out of time"
            case e.DefenceChanged(seat, one_die):
                yield seat, f"chose to defend with {'one die' if one_die else 'two dice'}"
            case e.PauseChanged(is_unattended=True):
                yield None, "Everyone ran out of time, so the game paused"
            case e.PauseChanged(paused=False) if self.before.is_unattended:
                yield None, "Someone is back, so the game goes on"
            case e.PauseChanged(paused):
                yield None, "The host paused the game" if paused else "The host resumed the game"
            case e.SeatMoved(seat):
                yield seat, seat_moved(event)
            case e.StandInChanged(seat, None) if state.taken_over_at(state.seats[seat].player):
                yield seat, "began to play in the bot's place"
            case e.StandInChanged(seat, level):
                yield seat, f"gave way to a bot ({level})" if level else "took the seat back"
            case e.SeatRequested(seat, name):
                yield None, f"{name} asked the host for {state.name_of(seat)}'s seat"
            case e.SeatRefused(_, name):
                yield None, f"{name} did not get a seat"
            case e.SeatTakenOver(seat):
                yield seat, f"took over from {self.before.name_of(seat)}"
            case e.LastRoundCalled(last):
                yield None, f"The host called the last round: the most land after round {last} wins"
            case e.RewindAsked(seat):
                yield seat, "asked to rewind to the start of the turn"
            case e.RewindAnswered(seat, agree):
                yield seat, "agreed to the rewind" if agree else "called the rewind off"
            case e.Rewound(seat):
                yield seat, "rewound to the start of the turn"
            case e.GameEnded():
                yield None, outcome_text(state, self.me)
            case _ if news := host_news(event, self.before):
                yield None, news
