"""The typed commands that replace the lobby's form."""

from warlog.client.net.link import Link
from warlog.client.plain.streams import say
from warlog.client.presentation.text import typed_lobby
from warlog.rules.text import clean


async def arrange_lobby(line: str, link: Link) -> bool:
    """False if the line is none of these commands."""
    word, _, rest = clean(line).lstrip(": ").partition(" ")
    match word.lower():
        case "options":
            say(typed_lobby.options_listed(link.state))
        case "colour" | "color":
            await link.submit(typed_lobby.choose_colour(rest))
        case "set":
            command, warnings = typed_lobby.configure(rest, link.state.settings)
            await link.submit(command)
            for warning in warnings:
                say(warning)
        case _:
            return False
    return True
