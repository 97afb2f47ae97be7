"""The typed commands that replace the lobby's form."""

from warlog.client.net.link import Link
from warlog.client.plain.streams import say
from warlog.client.presentation.lobby.headcount import (
    bots_text,
    bots_to_even_teams,
    map_warning,
    uneven_teams,
)
from warlog.client.presentation.lobby.presets import presets_at
from warlog.client.presentation.text import typed_lobby
from warlog.rules.errors import InputError
from warlog.rules.state import Stage
from warlog.rules.text import clean, listing


async def arrange_lobby(line: str, link: Link) -> bool:
    """False if the line is none of these commands."""
    word, _, rest = clean(line).lstrip(": ").partition(" ")
    match word.lower():
        case "options":
            say(typed_lobby.options_listed(link.state))
            if link.state.stage is Stage.LOBBY:
                await _list_presets(link)
        case "preset":
            await _use_preset(rest.lower(), link)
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


def lobby_cautions(link: Link) -> list[str]:
    state = link.state
    if state.stage is not Stage.LOBBY:
        return []
    uneven = uneven_teams(state)
    if link.is_host and (bots := bots_to_even_teams(state)):
        uneven += f" To add {bots_text(bots)}, type bot{'' if bots == 1 else ' for each'}."
    return list(filter(None, [uneven, map_warning(state)]))


async def _list_presets(link: Link) -> None:
    for preset in await presets_at(link):
        in_force = " It is in force." if preset.is_in_force(link.state) else ""
        say(f"preset {preset.name}: {preset.meaning}{in_force}")


async def _use_preset(name: str, link: Link) -> None:
    presets = await presets_at(link)
    for preset in presets:
        if name in (preset.name, preset.label.lower()):
            await link.submit(preset.command(link.state))
            return
    why = "No game has been finished here yet, so there is no last one. " if name == "last" else ""
    raise InputError(f"{why}A preset is {listing([preset.name for preset in presets], 'or')}.")
