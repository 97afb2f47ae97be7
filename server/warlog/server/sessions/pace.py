"""Who may hurry a table's bots, or change their pace."""

from warlog.protocol import messages as m
from warlog.rules.check import check_not_over
from warlog.rules.errors import Refusal
from warlog.rules.settings import OPTIONS
from warlog.server.game.table import Table
from warlog.server.sessions.peer import Peer


def set_pace(table: Table, peer: Peer, request: m.Hurry | m.SetPace) -> None:
    state = table.state
    check_not_over(state)
    people = {seat for seat in state.active_seats() if not state.seats[seat].bot}
    is_alone = peer.seat is not None and state.turns and people <= {peer.seat}
    if not (peer.is_host or is_alone):
        raise Refusal("not_host", "Only the host, or the only person in the game, sets the bots' pace.")
    if isinstance(request, m.Hurry):
        table.bots.hurried = True
    elif fault := OPTIONS["bot_delay_ms"].fault(request.delay_ms):
        raise Refusal("bad_settings", fault)
    else:
        table.bots.delay_ms, table.bots.hurried = request.delay_ms, False
    peer.send(m.Paced(request.id))
    table.pipeline.advance()
