"""Taking a turn up again after a lost connection, so that no action is lost and none is taken twice."""

from collections.abc import Sequence

from attrs import frozen

from warlog.client.presentation.core.actions import Action, Do
from warlog.client.presentation.text.typed import Route
from warlog.client.presentation.turn.loss_limit import check_limit
from warlog.client.presentation.turn.player import Player
from warlog.client.presentation.turn.selection import Selection
from warlog.rules import commands as c
from warlog.rules.check import check_move
from warlog.rules.errors import WarlogError
from warlog.rules.events import PrivateTalk, Said
from warlog.rules.text import clean

_REPEATABLE = {Do.CONFIRM, Do.BACK, Do.LEAST, Do.MORE, Do.FEWER, Do.ERASE, Do.LIMIT, Do.PLAN, Do.END, Do.UNDO}


@frozen
class Picks:
    """A selection, apart from the position that it was made in."""

    cursor: int | None
    source: int | None
    target: int | None
    path: tuple[int, ...] | None
    limiting: bool
    limit: int | None
    amount: int | None
    is_hinted: bool  # if so, Confirm meant the hinted move, which cannot be restored


def picks_of(picked: Selection) -> Picks:
    return Picks(
        picked.cursor,
        picked.source,
        picked.target,
        None if picked.path is None else tuple(picked.path),
        picked.limiting,
        picked.limit,
        picked.own_amount,
        bool(picked.hint),
    )


def unmade(player: Player, at: int, picks: Picks, actions: Sequence[Action]) -> Sequence[Action]:
    """Of the actions that were sent with record `at` on show, those that are still to be taken.

    The log says which of them arrived: it has one move of this seat for each that was a move.
    """
    picked, timeline, seat = player.picked, player.pacer.link.session.timeline, player.seat
    named = picks.cursor, picks.source, picks.target, *(picks.path or ())
    is_on_map = all(each is None or 0 <= each < len(picked.state.position.owners) for each in named)
    if not (is_on_map and timeline.first_move <= at <= timeline.last):
        return ()
    if (shown := timeline.state_at(at)).position.turn != seat:
        return ()
    picked.follow(shown, seat)
    picked.cursor, picked.source, picked.target = picks.cursor, picks.source, picks.target
    picked.path = None if picks.path is None else list(picks.path)
    picked.limiting, picked.limit = picks.limiting, None if picks.limit is None else max(0, picks.limit)
    picked.own_amount = None if picks.amount is None else max(1, picks.amount)
    if picks.is_hinted or shown.to_move() != seat:
        return ()
    actions = [action for action in actions if not isinstance(action, Do) or action in _REPEATABLE]
    for index, action in enumerate(actions):
        if picked.state.moved_at == player.pacer.link.state.moved_at:
            return actions[index:]
        made = timeline.step(picked.state.seq, "move", 1)
        if timeline.records[made].seat != seat or isinstance(wish := picked.take(action), Route):
            break  # the clock ended the turn, or a campaign was cut short
        if isinstance(wish, c.Move) and _is_legal(picked, wish):
            picked.made(wish)
            picked.follow(timeline.state_at(made), seat)
    return ()


def _is_legal(picked: Selection, move: c.Move) -> bool:
    try:
        check_move(picked.state, picked.seat, move)
        check_limit(move, picked.limit)
    except WarlogError:
        return False
    return True


def has_said(player: Player, text: str, since: int) -> bool:
    later = player.pacer.link.session.timeline.records[since + 1 :]
    said = (record.events[0] for record in later if record.seat == player.seat)
    return any(isinstance(each, Said | PrivateTalk) and clean(text).endswith(each.text) for each in said)
