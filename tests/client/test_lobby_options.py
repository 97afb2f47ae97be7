"""Presets and options in a terminal's form, and in plain text."""

from attrs import evolve as replace

from tests.client.scenes import scene, state_of
from tests.client.test_plain_group import at_keyboard, live, says  # noqa: F401
from warlog.client.presentation.core.actions import SetOption
from warlog.client.presentation.lobby.maps import MapCatalogue
from warlog.client.presentation.lobby.options import LobbyOptions
from warlog.client.presentation.lobby.presets import standard_presets
from warlog.maps import load_map
from warlog.rules.update import updated

NO_ADDED_MAPS = MapCatalogue(None, None)
CLASSIC, QUICK = standard_presets()
QUICK_GAME = updated(state_of(scene()), settings=QUICK.settings)


def test_an_arrow_asks_for_the_neighbour_of_the_value_in_force_even_if_that_is_not_on_offer():
    steps = [LobbyOptions(NO_ADDED_MAPS).stepped("max_rounds", step, QUICK_GAME) for step in (1, 1, -1)]

    assert steps == [SetOption("max_rounds", value) for value in ("10", "10", "5")]


def test_the_arrows_go_round_the_presets_when_last_time_was_one_of_them():
    options = LobbyOptions(NO_ADDED_MAPS)
    options.offer([CLASSIC, QUICK, replace(QUICK, name="last")])

    assert options.stepped("preset", 1, QUICK_GAME) == SetOption("preset", "classic")


async def test_the_first_arrow_leads_to_quick_which_keeps_the_chosen_map():
    options, isles = LobbyOptions(NO_ADDED_MAPS), load_map("isles").board
    state = updated(QUICK_GAME, board=isles, settings=CLASSIC.settings)
    command = await options.command(options.stepped("preset", 1, state), state)

    assert (command.settings, command.board) == (QUICK.settings, None)
    assert options.preset_in_force(updated(state, settings=command.settings)) == QUICK


async def test_a_host_types_a_preset(live, says):  # noqa: F811
    ann = await live.join(await live.new_game(), "Ann", "host")
    typist = at_keyboard(live, ann)
    for line in ("preset last", "set map isles", "preset Quick", "options"):
        typist.enter(line)

    await says("A preset is classic or quick.")
    await says("preset quick: About half an hour for five people, and 50 minutes for eight. It is in force.")
    assert (ann.link.state.board, ann.link.state.settings) == (load_map("isles").board, QUICK.settings)
    assert not ann.link.state.starts_when_full
