"""Hurrying the bots, hints, a setup that finishes itself, looking back, and the overview."""

import pytest

from tests.client.drawing.boards import lattice
from tests.client.scenes import BOARD, LAND, scene
from tests.client.tui.driver import at_table, launcher_in, offset_of, playing, running
from tests.client.tui.test_game_night import hosting, offer_of
from tests.client.tui.test_input import guest_of
from tests.client.tui.test_playing import own_events
from warlog.bots.hint import hint
from warlog.client.joining.game import attend
from warlog.client.tui.palette import Look
from warlog.protocol.plan import Plan
from warlog.rules import commands as c, events as e
from warlog.rules.goals import describe_mission
from warlog.rules.lobby import plan_seats
from warlog.rules.settings import BotLevel, Mode, Settings, Setup

MISSIONS = [BOARD.missions[0], BOARD.missions[3], BOARD.missions[6]]
SLOW = 60_000
WIDE = Plan(
    lattice(16, 9), Settings(setup=Setup.AUTO, bot_delay_ms=SLOW), plan_seats(1, [BotLevel.EASY] * 2), seed=1
)


async def test_enter_makes_the_bots_finish_and_their_pace_can_be_changed(data):
    async with playing(data, scene(bot_delay_ms=SLOW)) as ann:
        await ann.sees("PLACE")
        await ann.press("enter", "e", "e")
        await ann.sees("Enter hurry the bots")
        await ann.press("enter")
        await ann.sees("R2", "PLACE")
        await ann.press("enter", "e", "e")
        await ann.sees("hurry the bots")
        await ann.press("o", "b", "4")
        await ann.sees("R3", "PLACE", "now flat out")


async def test_enter_makes_the_hinted_move_all_through_a_turn(data):
    async with playing(data, scene(hands=[(0, 1, 42)], bot_delay_ms=SLOW)) as ann:
        await ann.sees("PLACE")
        presenter, submitted, longest = ann.app.screen.presenter, [], 0
        submit = ann.joined.link.submit
        ann.joined.link.submit = lambda move, seen: submitted.append(move) or submit(move, seen)
        while ann.state.position.turn == 0:
            advised = hint(ann.state, 0)
            await ann.press("i")
            await ann.sees(" HINT ")
            drawn = presenter.scene(presenter.view())
            if isinstance(advised.move, c.Blitz):
                assert (drawn.source, drawn.path[0]) == (advised.move.source, advised.move.target)
                longest = max(longest, len(drawn.path))
            await ann.press("enter")
            await ann.until(lambda: " HINT " not in ann.screen)
            await ann.settles()
            assert submitted[-1] == advised.move
            if len(submitted) == 6:
                await ann.types(":", "end turn")
                await ann.settles()
        assert longest > 1 and {c.Place, c.Blitz, c.MoveIn} <= set(map(type, submitted))


async def test_the_rest_of_a_draft_is_placed_but_the_capital_is_left_to_the_player(data):
    settings = Settings(mode=Mode.CAPITAL, setup=Setup.DRAFT, bot_delay_ms=SLOW)
    async with playing(data, Plan(BOARD, settings, plan_seats(1, [BotLevel.EASY] * 2), seed=2)) as ann:
        await ann.sees("WAIT" if ann.state.position.turn else "CLAIM")
        await ann.press("x")
        await ann.sees(" CAPITAL ")
        assert len(own_events(ann, e.TerritoryClaimed)) == 14
        assert ann.state.position.army_total(0).seen == 35


async def test_placing_the_rest_can_be_stopped(data):
    async with guest_of(data, Plan(BOARD, Settings(setup=Setup.DRAFT), plan_seats(2, []), seed=2)) as (
        ann,
        bob,
    ):
        link = ann.link

        async def ann_claims():
            await link.until(lambda: link.state.to_move() == 0)
            await link.submit(c.Claim(link.state.position.owners.index(7)))

        await bob.sees("Ann")
        await bob.until(lambda: link.state.turns and "LOBBY" not in bob.screen)
        await bob.settles()
        await bob.types(":", "auto")
        await ann_claims()
        await link.until(lambda: link.state.to_move() == 0)
        await bob.sees("x stops it")
        await bob.press("escape")
        await bob.sees("WAIT")
        await ann_claims()
        await bob.sees(" CLAIM ", "x place the rest for me")


@pytest.mark.parametrize("size", [(80, 24), (120, 36), (180, 50)])
async def test_a_mission_is_nowhere_until_it_is_asked_for(data, size):
    settings = Settings(mode=Mode.MISSION, setup=Setup.AUTO, bot_delay_ms=0)
    plan = Plan(BOARD, settings, plan_seats(1, [BotLevel.EASY] * 2), seed=3)
    async with playing(data, plan, size) as ann:
        await ann.sees("PLACE", "Mission covered")
        mission = describe_mission(ann.state, ann.state.position.missions[0])[:20]
        assert mission not in ann.screen
        await ann.press("n", "home")
        await ann.sees("You got a secret mission")
        assert mission not in ann.screen
        await ann.press("escape", "c")
        await ann.sees(f"Mission: {mission}")
        await ann.press("escape")
        await ann.until(lambda: mission not in ann.screen)


async def test_trading_does_not_uncover_the_mission(data):
    async with playing(data, scene(hands=[(0, 1, 42)], missions=MISSIONS, mode=Mode.MISSION)) as ann:
        await ann.sees("PLACE")
        await ann.press("c")
        await ann.sees("This set is worth", "m show the mission")
        assert "Asia and South" not in ann.screen
        await ann.press("m")
        await ann.sees("Asia and South")


async def test_a_player_who_is_out_looks_back_and_has_no_goals(data):
    async with playing(data, scene(bot_delay_ms=SLOW), (120, 36)) as ann:
        await ann.sees("PLACE", "GOALS")
        await ann.press("space", "space", "o", "r", "ctrl+y")
        await ann.sees("YOU ARE OUT", "▲32", "look back")
        assert "GOALS" not in ann.screen
        await ann.press("home")
        await ann.sees("EARLIER", "▲30")
        await ann.press("end")
        await ann.sees("YOU ARE OUT", "▲32")


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
async def test_chat_outlasts_a_turn(data, size):
    async with guest_of(data, scene(names=("Ann", "Bob", None), to_place=60), size) as (ann, bob):
        await bob.sees("WAIT")
        await ann.link.submit(c.Say("truce?"))
        for _ in range(60):
            await ann.link.submit(c.Place(LAND["NAF"], 1))
        await bob.sees("▲90", "truce?", "CHAT" if size[0] == 120 else "chat (1 new)")
        await bob.press("t", "escape")
        await bob.until(lambda: "new)" not in bob.screen and "t chat" in bob.screen)


async def goes_anywhere(person):
    await person.sees("z overview")
    screen = person.app.screen
    state = screen.view().state
    await person.press("z")
    await person.sees("OVERVIEW", "Largest")
    largest = screen.view().strongest(1)[0]
    assert f"{'▲●■'[state.position.owners[largest]]}{state.position.armies[largest]} " in person.rows[-2]
    await person.press(*["shift+left"] * 4, *["shift+up"] * 3)
    cursor = person.app.screen.cursor
    assert offset_of(screen.board, cursor) is None
    await person.press("enter")
    await person.until(lambda: person.app.screen is screen and offset_of(screen.board, cursor))
    await person.press("z")
    await person.sees("OVERVIEW")
    far = max(range(len(state.board.territories)), key=lambda t: sum(screen.board.picture.centres[t]))
    overview = person.app.screen
    x, y = overview.miniature.cell(screen.board.picture.centres[far])
    await person.pilot.click(offset=(x + overview.corner[0], y + overview.corner[1]))
    await person.sees(f"{state.board.territories[far].name} [")
    assert offset_of(screen.board, far) is not None


@pytest.mark.parametrize("look", [Look(), Look(mono=True)], ids=["colour", "mono"])
async def test_the_overview_takes_a_player_anywhere(data, look):
    async with playing(data, WIDE, look=look) as ann:
        await goes_anywhere(ann)


async def test_and_a_spectator_and_someone_at_a_replay(data):
    async with hosting(data, WIDE)[1] as host:
        offer = await offer_of(host, data / "sam")
        async with at_table(launcher_in(data / "sam"), attend(offer.endpoint, offer.game)) as sam:
            await goes_anywhere(sam)
        await host.link.submit(c.Abandon())
        log = (await host.verdict).log
    async with running(launcher_in(data), lambda app: app.flows.replay_log(log)) as viewer:
        await goes_anywhere(viewer)
