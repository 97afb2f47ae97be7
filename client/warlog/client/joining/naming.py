"""From a name to a person of the group: a new one, or "I am Ann"."""

from collections.abc import Iterable
from functools import partial

from warlog.client.joining.dialogue import Dialogue, Tell
from warlog.client.net.link import Link
from warlog.client.net.people import claim_name, introduce
from warlog.protocol import messages as m
from warlog.protocol.group import Person
from warlog.protocol.summary import Summary
from warlog.rules.errors import Refusal
from warlog.rules.lobby import MAX_NAME
from warlog.rules.names import name_key, visible_name
from warlog.rules.state import Stage
from warlog.rules.text import clean, listing

NAME_QUESTION = "What should the others call you?"


def is_among(name: str, names: Iterable[str]) -> bool:
    return name_key(name) in map(name_key, names)


def has_room(game: Summary) -> bool:
    """Whether a newcomer would get a seat."""
    return game.open_seats > game.held_seats


def has_seat_in(game: Summary, name: str) -> bool:
    """Taken or held."""
    return is_among(name, (*game.players, *game.away))


def full_table(game: Summary) -> Refusal:
    if game.stage is Stage.OVER:
        return Refusal("game_over", "That game is over.")
    if game.held_seats:
        return Refusal(
            "game_full", f"This rematch is waiting for {listing(list(game.away))}. You can watch it."
        )
    why = "is full" if game.stage is Stage.LOBBY else "has started and every seat is taken"
    return Refusal("game_full", f"That game {why}. You can watch it.")


async def ask_name(dialogue: Dialogue, question: str, suggestion: str = "") -> str:
    while True:
        typed = await dialogue.ask("Your name", question, suggestion, MAX_NAME)
        try:
            return visible_name(clean(typed))
        except Refusal as refusal:
            question = refusal.message


async def confirm_name(dialogue: Dialogue, name: str, why: str) -> bool:
    labels = {"y": f"Yes, I am {name}", "n": "No, I am someone else"}
    return await dialogue.choose(f"Are you {name}?", why, labels) == "y"


async def person_for(
    link: Link, name: str, game: Summary, dialogue: Dialogue, *, may_claim: bool
) -> tuple[Person, str]:
    """The person, and the name that the user gave in the end.

    If the name is another member's and it `may_claim`, a person is asked whether it is theirs. A script
    means that it is, unless it can have a seat of its own without anybody being asked.
    """
    if not may_claim:
        return await introduce(link, name, numbered=True), name
    is_only_way = not has_room(game) and has_seat_in(game, name)
    try:
        return await introduce(link, name), name
    except Refusal as refusal:
        if refusal.code != "name_taken":
            raise
        why = refusal.message
    if not dialogue.can_ask:
        person = (
            await claim(link, name, dialogue) if is_only_way else await _claim_or_number(link, name, game)
        )
        return person, name
    if await confirm_name(dialogue, name, why):
        return await claim(link, name, dialogue), name
    if is_only_way:
        raise full_table(game)
    other = await ask_name(dialogue, f"{name} is taken. {NAME_QUESTION}")
    return await person_for(link, other, game, dialogue, may_claim=True)


async def claim(link: Link, name: str, dialogue: Dialogue) -> Person:
    """Says "I am Ann", and waits if someone has to agree."""

    def show(tell: Tell, asked: m.Asked) -> None:
        text = (
            f"Waiting for a yes from {name}'s other device, or from a friend once that is off."
            if asked.needs_own_consent
            else f"Waiting for a friend to agree that you are {name}."
        )
        tell(text, asked.words)

    return await dialogue.wait(lambda tell: claim_name(link, name, partial(show, tell)))


async def _claim_or_number(link: Link, name: str, game: Summary) -> Person:
    if not is_among(name, game.players):
        try:
            claimed = await link.ask(partial(m.ClaimName, name=name, only_at_once=True), m.Introduced)
            return Person(claimed.person, claimed.name)
        except Refusal as refusal:
            if refusal.code != "name_taken":
                raise
    return await introduce(link, name, numbered=True)
