"""A lobby's form: the preset, the map and the game's options."""

from typing import Any

from attrs import evolve as replace

from warlog.client.presentation.core.actions import SetOption
from warlog.client.presentation.lobby.maps import MapCatalogue, MapField
from warlog.client.presentation.lobby.presets import CUSTOM, Preset, preset_field, standard_presets
from warlog.rules.commands import Configure
from warlog.rules.errors import InputError
from warlog.rules.options import Number, Option
from warlog.rules.settings import OPTIONS
from warlog.rules.state import State


class LobbyOptions:
    def __init__(self, maps: MapCatalogue) -> None:
        self.maps, self.presets = maps, standard_presets()
        self.fields: dict[str, Option] = {
            "preset": preset_field(self.presets),
            "map": MapField(catalogue=maps),
            **OPTIONS,
        }

    def offer(self, presets: list[Preset]) -> None:
        self.presets, self.fields["preset"] = presets, preset_field(presets)

    def preset_in_force(self, state: State) -> Preset | None:
        return next((preset for preset in self.presets if preset.is_in_force(state)), None)

    def values(self, state: State) -> dict[str, object]:
        preset = self.preset_in_force(state)
        options = {name: getattr(state.settings, name) for name in OPTIONS}
        return {"preset": preset.name if preset else CUSTOM, "map": self.maps.listed(state.board)} | options

    def choices(self, name: str, value: Any) -> list[Any]:
        """What the field offers, and in its place among them a value that was set in some other way."""
        field, offered = self.fields[name], list(self.fields[name].steps())
        if value in offered:
            return offered
        if isinstance(field, Number):
            is_rising = (offered[-1] or 0) > (offered[0] or 0)
            return sorted([*offered, value], key=lambda number: number or 0, reverse=not is_rising)
        return [*offered, value]

    def stepped(self, name: str, step: int, state: State) -> SetOption:
        """From the value in force, so that presses which wait for the server do not add up."""
        value = self.values(state)[name]
        choices = self.choices(name, value)
        if name == "preset":
            skipped = self._presets_to_skip(state)
            choices = [choice for choice in choices if choice not in skipped]
        chosen = choices[(choices.index(value) + step) % len(choices)]
        return SetOption(name, self.fields[name].typed(chosen))

    def _presets_to_skip(self, state: State) -> list[str]:
        """One that repeats an earlier one would be shown as that, and stop the steps.

        The first step also skips those with another map, or the way to Quick would lose the chosen one.
        """
        tables = [(preset.board or state.board, preset.settings) for preset in self.presets]
        is_first = self.preset_in_force(state) is None
        return [
            preset.name
            for n, preset in enumerate(self.presets)
            if tables.index(tables[n]) < n or (is_first and not preset.keeps_map(state))
        ]

    async def command(self, wanted: SetOption, state: State) -> Configure | None:
        """None if it would change nothing. Whether the options go together is for the rules to say."""
        name = wanted.option
        try:
            value = self.fields[name].parse(wanted.value)
        except KeyError:
            raise InputError("That choice is not on offer.") from None
        if name == "preset":
            command = next(preset for preset in self.presets if preset.name == value).command(state)
        elif name == "map":
            command = Configure(state.settings, await self.maps.board(value))
        else:
            command = Configure(replace(state.settings, **{name: value}))
        is_same = command.settings == state.settings and command.board in (None, state.board)
        return None if is_same else command
