"""Positions on the classic board, made to order, and games that start from them."""

from warlog.log.record import Head
from warlog.maps import classic
from warlog.protocol.plan import Plan
from warlog.rules import commands as c
from warlog.rules.dice import commit
from warlog.rules.settings import BotLevel, Settings
from warlog.rules.state import Parent, Phase, Position, Seat, places_by_seat

BOARD = classic()
LAND = {territory.code: index for index, territory in enumerate(BOARD.territories)}
AFRICA = {"NAF": 30, "EAF": 6, "CON": 1, "SAF": 1, "MAD": 1}


def by_seat(values, filler, players=3):
    return (*values, *[filler] * (places_by_seat(players) - len(values)))


def scene(
    own=AFRICA, others=None, *, names=("Ann", None, None), to_place=3, hands=(), missions=(), **settings
):
    """Seat 0 is to place, and holds `own`.

    The other seats share the rest, one army each unless `others` says. A name of None is an easy bot.
    """
    owners = [1 + index % (len(names) - 1) for index in LAND.values()]
    armies = [1] * len(owners)
    for code, number in (others or {}).items():
        armies[LAND[code]] = number
    for code, number in own.items():
        owners[LAND[code]], armies[LAND[code]] = 0, number
    position = Position(
        tuple(owners),
        tuple(armies),
        order=tuple(range(len(names))),
        round=1,
        phase=Phase.REINFORCE,
        reserves=by_seat([to_place], 0, len(names)),
        to_place=to_place,
        hands=by_seat(hands, (), len(names)),
        missions=by_seat(missions, None, len(names)),
        eliminated_by=by_seat((), None, len(names)),
        capitals=by_seat((), None, len(names)),
        raised=sum(armies) + to_place,
    )
    seats = tuple(
        Seat(name or f"Bot-{n}", n, bot=None if name else BotLevel.EASY) for n, name in enumerate(names)
    )
    options = Settings(**{"bot_delay_ms": 0, **settings})
    return Plan(BOARD, options, seats, seed=1, parent=Parent("parent", bytes(32), 9), position=position)


def people(plan):
    return [seat.name or "Ann" for seat in plan.seats if seat.is_open]


def state_of(plan, *moves):
    """The state after seat 0 has made these moves, without a server."""
    head = Head(bytes(32))
    opening = [plan.command("game", commit(head.secret)), *(c.Join(n, b"") for n in people(plan)), c.Start()]
    for seat, command in [*((None, each) for each in opening), *((0, move) for move in moves)]:
        _, head = head.append(seat, command, "", 0)
    return head.state
