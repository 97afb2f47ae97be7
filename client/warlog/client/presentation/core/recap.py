"""What has happened since a player last moved.

It is a projection of the records that their seat was sent, so under fog it tells all they saw and no more.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence

from attrs import frozen

from warlog.client.presentation.text.continents import holder_of, land_names
from warlog.client.presentation.text.heirs import inheritance_text
from warlog.client.presentation.text.narration import Kind, Line
from warlog.log.timeline import Entry, History
from warlog.rules import events as e
from warlog.rules.state import Stage, State
from warlog.rules.text import armies, count, listing

TITLE = "Since your last turn"
MOST_WHISPERS = 3
MOST_LOSSES_NAMED = 6

_Move = e.PositionEvent | e.FogEvent | e.GoingBack
_WorthSeeing = e.Attacked | e.MovedIn | e.Fortified | e.ArmiesPlaced | e.CardsTraded | e.LandChanged


@frozen
class Recap:
    since: int  # the record of the player's last move
    lines: tuple[Line, ...]  # the most important first; they call the player "you"
    lost: tuple[int, ...]  # territories
    moves: tuple[int, ...]  # the records that are worth showing again
    is_old: bool  # the player is out, and the others have all had a turn since


def recap_of(timeline: History, seat: int, at: int) -> Recap | None:
    """As of record `at`. None if there is nothing to tell, as when the player has moved in this turn."""
    now = timeline.state_at(at)
    if now.stage is not Stage.PLAYING or not now.position.round or now.seats[seat].resigned:
        return None
    since = _last_own_move(timeline, seat, at)
    then = timeline.state_at(since)
    if now.turns == then.turns and now.position.turn == seat:
        return None
    records = _standing(timeline.records[since + 1 : at + 1], seat)
    events = [event for record in records for event in record.events]
    latest = now
    now = timeline.state_at(records[-1].seq) if records and not now.is_active(seat) else now
    is_old = latest.turns - now.turns > sum(map(now.is_active, range(len(now.seats))))
    taker_of, taken_by = _conquests(records, seat), defaultdict(list)
    for territory, taker in taker_of.items():
        if now.position.owners[territory] != seat:
            taken_by[taker].append(territory)
    lost = [territory for land in taken_by.values() for territory in land]
    moves = tuple(record.seq for record in records if any(isinstance(x, _WorthSeeing) for x in record.events))
    lines = [
        *(_took(now, taker, land) for taker, land in taken_by.items()),
        *_departures(events, seat, now),
        *_inheritances([*timeline.records[since].events, *events], seat, now),
        *_continents(then, now, seat),
        *_whispers(events, seat, now),
        *_trades(events, seat),
        *_retaken([territory for territory in taker_of if territory not in lost], now),
        *_held(events, seat, now, taker_of),
        *_absences(events, seat),
    ]
    if moves and not taker_of and timeline.state_at(moves[-1] - 1).position.round:  # setting up takes no land
        lines.insert(0, Line(None, "You lost no land", Kind.MOVE))
    return Recap(since, tuple(lines), tuple(lost), moves, is_old) if lines else None


def _last_own_move(timeline: History, seat: int, at: int) -> int:
    """Moves by the clock or by a stand-in do not count, since the player was not looking."""
    is_bot = timeline.state_at(at).seats[seat].bot is not None
    for seq in range(at, timeline.first_move, -1):
        record = timeline.records[seq]
        if record.seat == seat and not is_bot and isinstance(record.events[0], _Move):
            return seq
        for event in record.events:
            if isinstance(event, e.SeatTakenOver | e.Rewound) and event.seat == seat:
                return seq
            if isinstance(event, e.StandInChanged) and event.seat == seat:
                is_bot = timeline.state_at(seq - 1).seats[seat].bot is not None
    return timeline.first_move


def _standing(records: Sequence[Entry], seat: int) -> list[Entry]:
    """Without the moves that were taken back, and without what came after the seat was eliminated."""
    kept: list[Entry] = []
    is_out = False
    for record in records:
        if back := next((x for x in record.events if isinstance(x, e.GoingBack)), None):
            kept = [each for each in kept if each.seq <= back.to or not isinstance(each.events[0], _Move)]
            is_out = any(_eliminates(each, seat) for each in kept)
        elif not is_out:
            kept.append(record)
            is_out = _eliminates(record, seat)
    return kept


def _eliminates(record: Entry, seat: int) -> bool:
    return any(isinstance(event, e.Eliminated) and event.seat == seat for event in record.events)


def _conquests(records: Sequence[Entry], seat: int) -> dict[int, int]:
    """Who took each territory from the seat. The events say so even where it has since gone into the fog."""
    return {
        attack.target: attack.seat
        for record in records
        if isinstance(attack := record.events[0], e.Attacked) and attack.defender == seat
        if any(isinstance(event, e.Conquered) for event in record.events)
    }


def _took(now: State, taker: int, land: list[int]) -> Line:
    text = f"took {land_names(now, land, MOST_LOSSES_NAMED)} from you"
    return Line(taker, text, Kind.NEWS, places=tuple(land), is_mine=True)


def _departures(events: Sequence[e.Event], seat: int, now: State) -> Iterator[Line]:
    for event in events:
        match event:
            case e.Eliminated(loser, by) if loser == seat:
                yield Line(by, "eliminated you", Kind.NEWS, is_mine=True)
            case e.Eliminated(loser, by):
                yield Line(loser, f"is out, beaten by {'you' if by == seat else now.name_of(by)}", Kind.NEWS)
            case e.Resigned(quitter):
                yield Line(quitter, "is out, having resigned", Kind.NEWS)


def _inheritances(events: Sequence[e.Event], seat: int, now: State) -> Iterator[Line]:
    """Land passes on as a turn ends, so also with the player's own last move."""
    for event in events:
        if isinstance(event, e.Inherited):
            text, is_mine = inheritance_text(event, now, seat), event.heir == seat
            whose, told = (None, f"You {text}") if is_mine else (event.heir, text)
            yield Line(whose, told, Kind.NEWS, is_mine=is_mine)


def _continents(then: State, now: State, seat: int) -> list[Line]:
    """A continent that has only come into sight, or gone out of it, has not changed hands."""
    lines = []

    def is_seen_broken(state: State, members: Sequence[int], holder: int) -> bool:
        side, owners = state.side_of(holder), state.position.owners
        return any(owners[t] not in side and (owners[t] is not None or seat in side) for t in members)

    for index, (continent, members) in enumerate(zip(now.board.continents, now.board.members, strict=True)):
        was, has, name = (
            holder_of(then, index),
            holder_of(now, index),
            f"{continent.name} ({continent.bonus:+})",
        )
        if was is not None and is_seen_broken(now, members, was):
            is_mine = seat in now.side_of(was)
            whose, text = (None, f"You lost {name}") if was == seat else (was, f"lost {name}")
            lines.append(Line(whose, text, Kind.NEWS, places=tuple(members), is_mine=is_mine))
        if has is not None and is_seen_broken(then, members, has):
            whose, text = (None, f"You now hold {name}") if has == seat else (has, f"now holds {name}")
            lines.append(Line(whose, text, Kind.NEWS, places=tuple(members)))
    return sorted(lines, key=lambda line: not line.is_mine)


def _whispers(events: Sequence[e.Event], seat: int, now: State) -> list[Line]:
    lines = []
    for event in events:
        match event:
            case e.Whispered(speaker, listener, text) if listener == seat:
                lines.append(Line(speaker, text, Kind.TALK, to="you", is_mine=True))
            case e.SaidToTeam(speaker, text) if speaker != seat and seat in now.side_of(speaker):
                lines.append(Line(speaker, text, Kind.TALK, to="the team", is_mine=True))
    if len(lines) <= MOST_WHISPERS + 1:
        return lines
    earlier = Line(None, f"The chat has {len(lines) - MOST_WHISPERS} earlier messages for you", Kind.MOVE)
    return [*lines[-MOST_WHISPERS:], earlier]


def _trades(events: Sequence[e.Event], seat: int) -> Iterator[Line]:
    sets = defaultdict(list)
    for event in events:
        if isinstance(event, e.CardsTraded):
            sets[event.seat].append(event.armies)
    for trader, values in sets.items():
        text = f"traded {count(len(values), 'set') if values[1:] else 'a set'} for {armies(sum(values))}"
        yield Line(None, f"You {text}") if trader == seat else Line(trader, text)


def _retaken(land: list[int], now: State) -> Iterator[Line]:
    if land:
        yield Line(
            None, f"You lost {land_names(now, land)}, and your stand-in took it back", places=tuple(land)
        )


def _held(events: Sequence[e.Event], seat: int, now: State, taken: Container[int]) -> Iterator[Line]:
    fallen = Counter[int]()
    for event in events:
        if isinstance(event, e.Attacked) and event.defender == seat and event.target not in taken:
            fallen[event.target] += event.defender_losses
    if fallen:
        cost = f", and lost {armies(fallen.total())} there" if fallen.total() else ""
        yield Line(None, f"You held {land_names(now, list(fallen))}{cost}", places=tuple(fallen))


def _absences(events: Sequence[e.Event], seat: int) -> Iterator[Line]:
    missed = []
    if e.TimedOut(seat) in events:
        missed.append("ran out of time")
    if any(isinstance(x, e.StandInChanged) and x.seat == seat and x.level for x in events):
        missed.append("had a bot standing in")
    if missed:
        yield Line(None, f"You {listing(missed)}")
