"""What the gateway shows to someone who is late for the rematch, or comes back another day."""

import pytest

from tests.server.live import eventually
from tests.web.group import group_server
from tests.web.tabs import errand
from warlog.protocol import limits
from warlog.rules.commands import Start
from warlog.server.game.submission import Submission


@pytest.fixture
async def group(tmp_path):
    """On the test's own event loop, since no browser is needed."""
    async with group_server(tmp_path) as served:
        yield served


async def test_whoever_is_out_is_offered_last_and_a_wrong_name_makes_nobody(group):
    game = await group.game(4)
    tabs = {name: await group.seat(game, name) for name in ("Chenwei", "Bob", "Cy", "Dee")}
    await tabs["Dee"].shows(page="table")
    await group.resign(game, "Chenwei")
    for name in ("Chenwei", "Bob"):
        await group.goes_away(tabs[name], game, name)

    claim = errand("sit", "Chen")["errand"] | {"is_player": True}
    new = await group.tab(f"/play/{game}", "new", errand=claim)

    await new.shows(away=["Bob", "Chenwei"])
    assert new.screen["toast"]["text"].startswith("Nobody in this game is called Chen.")
    assert group.people() == list(tabs)


async def test_whoever_is_left_out_of_the_rematch_is_told_at_the_result_and_in_the_review(group, monkeypatch):
    monkeypatch.setattr(limits, "HEARTBEAT_SECONDS", 0.1)
    game = await group.game(4)
    ann, bob, cy, _ = [await group.seat(game, name) for name in ("Ann", "Bob", "Cy", "Dee")]
    await ann.shows(page="table")
    await group.resign(game, "Bob", "Cy", "Dee")
    for tab in (ann, bob):
        await tab.has("results")
        await tab.send(["Do", "REMATCH"])
        await tab.has("go")
    rematch = group.server.table(game).rematch
    reader = await group.tab(f"/watch/{game}", "Dee")
    await reader.shows(rematch={"game": rematch, "label": "Join the rematch"})

    await group.server.table(rematch).carry_out(Submission(Start()))

    label = "The rematch started without you. Tap to watch, or to ask for a seat."
    await reader.shows(rematch={"game": rematch, "label": label})
    await eventually(lambda: "started without you" in str(cy.screen["results"]["summary"]))
    assert cy.screen["results"]["rematch"]["label"] == "Watch the rematch"
    assert cy.screen["results"]["isLeftOut"] and not ann.screen["results"]["isLeftOut"]
    await cy.send(["Do", "REMATCH"])
    await cy.shows(go=f"/watch/{rematch}")


async def test_a_phone_is_told_how_to_come_back_when_the_server_stops(group):
    game = await group.game()
    ann, _ = await group.seat(game, "Ann"), await group.seat(game, "Bob")
    await ann.shows(page="table")

    group.server.table(game).audience.seated[0].close("shutdown", "Stopped.", retry=True)

    await eventually(lambda: "scan the new code and tap your name" in "".join(ann.heard))
