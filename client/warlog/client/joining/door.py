"""Asking to be let in, at a server that does not know this device."""

from warlog.client.joining.dialogue import Dialogue, Tell
from warlog.client.joining.endpoint import Endpoint
from warlog.client.joining.naming import NAME_QUESTION, ask_name
from warlog.rules.errors import Refusal

UNNAMED = "Unnamed script"  # the login name may be a member's, and would read as a claim to be them


async def ask_to_come_in(endpoint: Endpoint, name: str | None, dialogue: Dialogue) -> Endpoint:
    """Returns once a member has agreed. If the name is an absent member's, they have agreed to that too."""
    home = endpoint.home
    if name or not dialogue.can_ask:
        return await _ask_as(endpoint, name or (home.name if home.knows_name else UNNAMED), dialogue)
    name = home.name if home.knows_name else await ask_name(dialogue, NAME_QUESTION, home.name)
    while True:
        try:
            endpoint = await _ask_as(endpoint, name, dialogue)
        except Refusal as refusal:
            if refusal.code != "request_refused":
                raise
            ways = {"n": "Ask under another name", "q": "Give up"}
            if await dialogue.choose("Not let in", f"{refusal.message} You asked as {name}.", ways) == "q":
                raise
            name = await ask_name(dialogue, NAME_QUESTION)
        else:
            home.remember_name(name)  # only now, so that a name that was refused is not used again
            return endpoint


async def _ask_as(endpoint: Endpoint, asking: str, dialogue: Dialogue) -> Endpoint:
    async def knock(tell: Tell) -> Endpoint:
        link = endpoint.link(asking=asking)

        def show_words() -> None:
            if waiting := link.session.waiting:
                tell(f"Waiting for someone at {waiting.machine} to let {asking} in.", waiting.words)

        link.listeners.append(show_words)
        async with link:
            return endpoint.pinned_to(link)

    return await dialogue.wait(knock)
