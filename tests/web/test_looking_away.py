"""What a player finds when they look back at their phone: the recap, the history, Find and the mission."""

import asyncio
import re

from attrs import evolve as replace
from playwright.async_api import expect

from tests.client.scenes import BOARD, scene
from tests.client.test_recap import ANN, BOB, CY, INDONESIA, NAMED, NEW_GUINEA, SIAM
from tests.server.live import eventually
from tests.web.conftest import IN_BROWSER
from tests.web.fingers import land, press, sees, touch
from tests.web.tabs import device_of
from warlog.client.presentation.turn.recapping import LATE_SKIP
from warlog.client.web.table import FEED_RECORDS
from warlog.rules import commands as c
from warlog.rules.settings import Fog, Mode
from warlog.rules.update import updated
from warlog.server.game.submission import Submission

pytestmark = IN_BROWSER
ANNS = {"Indonesia": 1, "New Guinea": 1, "Western Australia": 1, "Eastern Australia": 1, "Alaska": 20}


class Evening:
    """Ann holds Australia thinly and Alaska strongly. Bob is in Siam."""

    def __init__(self, group):
        self.group = group

    async def start(self, page=None, anns=ANNS, **options):
        plan = scene({}, names=("Ann", "Bob", "Cy"), **options)
        owners, armies = list(plan.position.owners), list(plan.position.armies)
        for name, (owner, number) in ({n: (ANN, k) for n, k in anns.items()} | {"Siam": (BOB, 40)}).items():
            owners[NAMED[name]], armies[NAMED[name]] = owner, number
        position = updated(plan.position, owners=tuple(owners), armies=tuple(armies), raised=sum(armies) + 3)
        self.game = await self.group.server.make(replace(plan, position=position))
        self.ann = await (
            self.group.scan(page, self.game, "Ann") if page else self.group.seat(self.game, "Ann")
        )
        self.bob, self.cy = [await self.group.seat(self.game, name) for name in ("Bob", "Cy")]
        await eventually(lambda: self.state.turns)
        return self

    @property
    def state(self):
        return self.group.state(self.game)

    async def do(self, seat, *commands):
        for command in commands:
            await self.group.server.table(self.game).carry_out(
                Submission(command, self.state.seats[seat].player)
            )

    async def place(self, territory):
        await self.do(self.state.position.turn, c.Place(territory, self.state.position.to_place))

    async def bob_invades(self):
        await self.place(NAMED["Alaska"])
        await self.do(ANN, c.EndTurn())
        await self.place(SIAM)
        for source, target in ((SIAM, INDONESIA), (INDONESIA, NEW_GUINEA)):
            await self.do(BOB, c.Blitz(source, target))
            await self.do(BOB, c.MoveIn(self.state.position.armies[source] - 1))

    async def back_to_ann(self):
        await self.do(BOB, c.EndTurn())
        await self.place(self.state.position.territories_of(CY)[0])
        await self.do(CY, c.Whisper(ANN, "I will help"), c.EndTurn())


def text_of(line):
    return "".join(piece if isinstance(piece, str) else piece["text"] for piece in line["words"])


async def test_a_phone_tells_marks_and_replays_what_was_lost_until_its_player_moves(
    group, phone, monkeypatch
):
    monkeypatch.setattr("warlog.client.presentation.turn.recapping.LONGEST_RERUN", 600)
    monkeypatch.setattr("warlog.client.presentation.turn.recapping.OTHER_HOLD", 100)
    evening = await Evening(group).start(phone, fog=Fog.FULL)
    await evening.bob_invades()
    await evening.back_to_ann()
    recap, marked = phone.get_by_role("region", name="Since your last turn"), re.compile("lost since")

    await expect(recap).to_contain_text(re.compile("Bob took Indonesia and New Guinea from you.*I will help"))
    await expect(land(phone, "New Guinea")).to_have_attribute("aria-label", marked)
    await expect(land(phone, "New Guinea")).to_be_in_viewport()

    await press(phone, "^Replay")
    await expect(land(phone, "New Guinea")).to_have_attribute("aria-label", re.compile("^New Guinea, Ann"))
    moved_at = evening.state.moved_at
    await touch(phone, land(phone, "Alaska"))
    await sees(phone, "armies to place")
    await asyncio.sleep(LATE_SKIP)  # until then, a tap counts as the double of the one that skipped
    assert evening.state.moved_at == moved_at

    await press(phone, "^Put ")
    await expect(recap).to_be_hidden()
    await expect(land(phone, "New Guinea")).not_to_have_attribute("aria-label", marked)


async def test_the_recap_waits_for_the_turn_unless_its_player_comes_back(group):
    evening = await Evening(group).start()
    await evening.bob_invades()
    await eventually(lambda: len((evening.ann.screen.get("recap") or {}).get("lost", ())) == 2)
    await evening.ann.does(["Pick", SIAM, False, False])
    assert not evening.ann.screen["recap"]["isDue"] and not evening.ann.screen.get("toast")

    await group.goes_away(evening.ann, evening.game, "Ann")
    again = await group.server.tab(f"/play/{evening.game}", **device_of("Ann"))

    assert (await again.has("recap"))["isDue"]


async def test_the_recap_of_someone_who_is_out_is_put_away_after_a_round(group):
    evening = await Evening(group).start(anns={"Indonesia": 1})
    await evening.place(INDONESIA)
    await evening.do(ANN, c.EndTurn())
    await evening.place(SIAM)
    await evening.do(BOB, c.Blitz(SIAM, INDONESIA), c.MoveIn(3))

    async def comes_back():
        await group.goes_away(evening.ann, evening.game, "Ann")
        evening.ann = await group.server.tab(f"/play/{evening.game}", **device_of("Ann"))
        return await evening.ann.has("recap")

    assert (await comes_back())["isDue"]
    await evening.do(BOB, c.EndTurn())
    for seat in (CY, BOB):
        await evening.place(evening.state.position.territories_of(seat)[0])
        await evening.do(seat, c.EndTurn())
    await eventually(lambda: not evening.ann.screen["recap"]["isDue"])
    again = await comes_back()
    assert again["isOld"] and not again["isDue"]


async def test_a_rerun_ends_by_itself_and_an_action_during_it_only_skips(group, monkeypatch):
    evening = await Evening(group).start()
    await evening.bob_invades()
    await evening.back_to_ann()
    ann, moved_at = evening.ann, evening.state.moved_at
    await ann.has("picked")
    monkeypatch.setattr("warlog.client.presentation.turn.recapping.OTHER_HOLD", 100)
    await ann.does(["Do", "RERUN"])
    await ann.shows(isRerun=True)
    assert [text_of(line) for line in ann.screen["chat"].values()] == ["Cy to you: I will help"]

    await ann.does(["Do", "CONFIRM"])
    await ann.shows(isRerun=False)
    assert evening.state.moved_at == moved_at

    monkeypatch.setattr("warlog.client.presentation.turn.recapping.LONGEST_RERUN", 0.01)
    await ann.does(["Do", "RERUN"])
    await ann.shows(isRerun=False, owners=list(evening.state.position.owners))


async def test_the_history_is_whole_and_find_and_the_mission_lead_to_the_map(group, phone):
    missions = [BOARD.missions[0], BOARD.missions[3], BOARD.missions[6]]
    evening = await Evening(group).start(phone, mode=Mode.MISSION, missions=missions)
    await evening.bob_invades()
    for _ in range(FEED_RECORDS):
        await evening.do(BOB, c.SetDefence(not evening.state.seats[BOB].one_die_defence))
    await expect(phone.get_by_role("log", name="Latest moves")).not_to_contain_text("took")
    await group.goes_away(evening.cy, evening.game, "Cy")
    await expect(phone.locator(".chip", has_text="away")).to_contain_text(re.compile(r"Cy\d+ \+\d"))
    await expect(phone.get_by_role("log", name="Latest moves").locator("p").last).to_be_in_viewport()
    assert "Asia and South America" not in await phone.inner_text("body")

    await touch(phone, land(phone, "Siam"))
    await sees(phone, re.compile("Siam, in Asia: Bob, 1 army. Borders .*India"))
    await press(phone, "^History")
    await expect(phone.locator(".history .mine")).to_have_count(2)
    await press(phone, "took New Guinea from you")
    await expect(land(phone, "New Guinea")).to_be_in_viewport()

    await press(phone, "^Find")
    await sees(phone, "You have 2 of 4, and need Indonesia and New Guinea")
    await phone.get_by_label("Find a territory").fill("N. Africa")
    await sees(phone, re.compile("North Africa ?, in Africa"))
    await phone.get_by_label("Find a territory").fill("ÍCE")
    await press(phone, "^Iceland ?, in Europe")
    await expect(land(phone, "Iceland")).to_be_in_viewport()
    await expect(land(phone, "New Guinea")).not_to_be_in_viewport()

    await press(phone, "^Mission")
    await sees(phone, "hold Asia and South America")
    await press(phone, "^South America: 0 of 4")
    await expect(land(phone, "Peru")).to_be_in_viewport()


async def test_dice_say_which_roll_they_are_and_what_the_whole_battle_cost(group):
    evening = await Evening(group).start(others={"KAM": 9})
    await evening.place(NAMED["Alaska"])
    await evening.do(ANN, c.Blitz(NAMED["Alaska"], NAMED["Kamchatka"]))

    dice = await evening.cy.has("dice")

    lost = 23 - evening.state.position.armies[NAMED["Alaska"]]
    assert re.fullmatch(rf"Kamchatka: last of \d+ rolls. Lost in all: {lost} v 9", dice["caption"])
    assert dice["sides"][0]["name"] == "Ann" and sum(side["lost"] for side in dice["sides"]) in (1, 2)


async def test_a_spectator_who_was_looking_back_returns_to_that_moment_and_has_no_game_menu(group):
    evening = await Evening(group).start()
    await evening.bob_invades()
    sam = await group.tab(f"/watch/{evening.game}", "Sam")
    await sam.has("timeline")
    await sam.does(["TimelineStep", "move", -2])
    resume = await sam.has("resume")

    again = await group.tab(f"/watch/{evening.game}", "Sam", resume=resume)

    timeline = await again.has("timeline")
    assert (timeline["at"], timeline["live"]) == (resume["at"], False) and resume["at"] < timeline["last"]
    assert not again.screen.get("hasGameMenu") and evening.ann.screen["hasGameMenu"]


async def test_a_waiting_player_sees_odds_and_a_late_tap_places_nothing(group, monkeypatch):
    monkeypatch.setattr("warlog.client.presentation.turn.scouting.GRACE_SECONDS", 600)
    evening = await Evening(group).start()
    ann = evening.ann
    await evening.place(NAMED["Alaska"])
    await evening.do(ANN, c.EndTurn())
    await eventually(lambda: not ann.screen["header"]["mine"])
    await ann.send(["Scout", NAMED["Alaska"]], ["Scout", NAMED["Alberta"]])
    await eventually(lambda: "%" in str((ann.screen.get("odds") or {}).get("chosen")))
    assert ann.screen["picked"]["legal"] == []

    await ann.send(["Do", "BACK"])
    await eventually(lambda: not ann.screen["odds"])
    await ann.send(["Scout", NAMED["Alaska"]])
    await eventually(lambda: ann.screen["odds"])
    for seat in (BOB, CY):
        await evening.place(evening.state.position.territories_of(seat)[0])
        await evening.do(seat, c.EndTurn())
    await eventually(lambda: ann.screen["header"]["mine"])
    before = evening.state.position
    await ann.send(["Scout", NAMED["Alaska"]], ["Pick", NAMED["Alaska"], False, False], ["Do", "CARDS"])
    await ann.has("dialog")
    assert evening.state.position == before
