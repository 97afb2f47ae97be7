"""The typed commands that replace the lobby's form."""

import asyncio
import os

from warlog.client.net.link import Link
from warlog.client.plain.streams import say
from warlog.client.presentation.lobby.headcount import (
    bots_text,
    bots_to_even_teams,
    map_warning,
    uneven_teams,
)
from warlog.client.presentation.lobby.maps import MapCatalogue, map_facts
from warlog.client.presentation.lobby.presets import presets_at
from warlog.client.presentation.lobby.starting import wait_for_start
from warlog.client.presentation.text import typed_lobby
from warlog.maps import load_map
from warlog.maps.added import bundled_name, may_name_added_map, name_meant
from warlog.maps.draft import suggest
from warlog.maps.dropped import clean_path
from warlog.rules.commands import Configure
from warlog.rules.errors import InputError
from warlog.rules.state import Stage
from warlog.rules.text import clean, listing


async def arrange_lobby(line: str, link: Link, *, is_person: bool) -> bool:
    """False if the line is none of these commands. A script's lobby still starts when it is full."""
    word, _, rest = clean(line).lstrip(": ").partition(" ")
    if is_person and word.lower() in ("options", "maps", "preset", "set"):
        await wait_for_start(link)
    match word.lower():
        case "options":
            say(typed_lobby.options_listed(link.state))
            if link.state.stage is Stage.LOBBY:
                await _list_maps(link)
                await _list_presets(link)
        case "maps":
            await _list_maps(link)
        case "preset":
            await _use_preset(rest.lower(), link)
        case "colour" | "color":
            await link.submit(typed_lobby.choose_colour(rest))
        case "set":
            flag, _, value = rest.partition(" ")
            if (flag := flag.lower().lstrip("-").replace("_", "-")) == "map":
                await _use_map(value, link)
            else:
                await link.submit(typed_lobby.configure(flag, value, link.state.settings))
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


async def _maps_at(link: Link) -> MapCatalogue:
    await (catalogue := MapCatalogue.at_server(lambda: link)).refresh()
    return catalogue


async def _list_maps(link: Link) -> None:
    catalogue = await _maps_at(link)
    for each in catalogue.maps:
        in_force = " It is in force." if each == catalogue.listed(link.state.board) else ""
        say(f"set map {each.name}: {each.title}, {map_facts(each)}{in_force}")


async def _use_map(typed: str, link: Link) -> None:
    """One on offer, by its name or else its title, or a file on this computer."""
    if not (typed := clean_path(typed)):
        raise InputError(f"map takes {typed_lobby.MAP_TAKES}. Type maps for the names.")
    catalogue, cautions = await _maps_at(link), tuple[str, ...]()
    offered, name = {each.name: each for each in catalogue.maps}, bundled_name(typed)
    if may_name_added_map(typed):
        name = name_meant(typed, {each.name: each.title for each in catalogue.maps})
    if name:
        board = await catalogue.board(offered[name])
    elif not os.path.lexists(typed):
        hint = suggest(typed, list(offered), "Type maps for the names.")
        raise InputError(f'There is no map or file called "{typed}". {hint}')
    else:
        loaded = await asyncio.to_thread(load_map, typed)
        board, cautions = loaded.board, loaded.cautions
    if board != link.state.board:
        await link.submit(Configure(link.state.settings, board))
    for caution in cautions:
        say(caution)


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
