"""Lets clients of different releases share a server: none is sent, or left in, a game that it cannot read."""

from collections.abc import Container

from attrs import evolve as replace

from warlog.log.features import Features, features_of, features_text
from warlog.protocol import limits
from warlog.protocol.messages import Hello
from warlog.protocol.summary import Summary
from warlog.protocol.wire import VERSION
from warlog.rules.board import MAX_LABEL
from warlog.rules.errors import Refusal
from warlog.rules.settings import Mode
from warlog.rules.state import Ending, State
from warlog.server.game.tokens import Tokens

_MARK = " (needs a newer warlog)"


def agreed_protocol(hello: Hello) -> int | None:
    """The newest that both ends speak."""
    newest = min(max(hello.protocol, hello.up_to), limits.PROTOCOL_VERSION)
    return newest if newest >= max(hello.protocol, limits.OLDEST_PROTOCOL) else None


def upgrade_text(missing: Features) -> str:
    return (
        f"This game uses {features_text(missing)}, which your warlog does not have. "
        f"Upgrade it: the server runs warlog {VERSION}."
    )


def check_can_read(has: Features, needed: Features) -> None:
    if missing := needed - has:
        raise Refusal("upgrade_needed", upgrade_text(missing))


def check_seats_can_read(state: State, tokens: Tokens, present: Container[int], needed: Features) -> None:
    """A player who is away keeps their say, unless they are out of the game too."""
    for index, seat in enumerate(state.seats):
        if seat.player is None or not (state.is_active(index) or index in present):
            continue
        if missing := needed - tokens.features_of(seat.player):
            raise Refusal(
                "older_player",
                f"{seat.name} has an older warlog, without {features_text(missing)}. "
                f"That can be used once {seat.name} has upgraded.",
            )


def summary_for(has: Features, summary: Summary) -> Summary:
    """One unknown value would spoil the whole list for a client, so a known one stands in for it."""
    if has.issuperset(summary.features):
        return summary
    return replace(
        summary,
        map=summary.map[: MAX_LABEL - len(_MARK)] + _MARK,
        mode=summary.mode if features_of(summary.mode) <= has else Mode.WORLD,
        ending=summary.ending if features_of(summary.ending) <= has else Ending.LAST_PLAYER,
    )
