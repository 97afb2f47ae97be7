"""Games that start with two great armies face to face."""

from tests.rules.tables import RING
from warlog.log.record import Head
from warlog.protocol.plan import Plan
from warlog.protocol.summary import summarize
from warlog.rules import commands as c
from warlog.rules.dice import commit, secret_from_seed
from warlog.rules.settings import Settings
from warlog.rules.state import Parent, Phase, Position, Seat
from warlog.server.storage.store import Keys, Write

BLITZ = c.Blitz(5, 6)


def standoff(attackers, defenders, **settings):
    """Ann is to move, and `BLITZ` is her attack on Bob."""
    armies = (1,) * 5 + (attackers, defenders) + (1,) * 5
    position = Position((0,) * 6 + (1,) * 6, armies, (0, 1), round=1, phase=Phase.ATTACK, raised=sum(armies))
    seats, parent = (Seat("Ann", 0), Seat("Bob", 1)), Parent("parent", bytes(32), 0)
    return Plan(RING, Settings(**settings), seats, seed=1, parent=parent, position=position)


def stored_game(game, plan, commands):
    """The writes of a game in which Ann and Bob give these, whole. `commands` is asked with each state."""
    head = Head(secret_from_seed(plan.seed))
    opening = [plan.command(game, commit(head.secret)), c.Join("Ann", b""), c.Join("Bob", b""), c.Start()]
    keys = Keys(head.secret, b"host", game.encode())
    while command := opening.pop(0) if opening else commands(head.state):
        seat = head.state.position.turn if isinstance(command, c.Move) else None
        command_id = "" if seat is None else f"{game}-{head.state.seq}"
        sealed, head = head.append(seat, command, command_id, 1_700_000_000_000)
        yield Write(game, sealed, keys=keys)
        keys = None
    yield Write(game, summary=summarize(head.state, 1_700_000_000_000))


def one_huge_record(game, attackers, defenders):
    """A finished game with its battle in one record, as release 1.0 stored it."""
    script = iter([BLITZ, c.Abandon(), None])
    return list(stored_game(game, standoff(attackers, defenders), lambda _: next(script)))
