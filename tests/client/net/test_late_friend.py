"""A late friend takes a bot's seat in a fogged team game, at a real server."""

import asyncio
from unittest.mock import AsyncMock

import pytest

from tests.server.live import eventually, live_server
from warlog.bots.simple import EasyBot
from warlog.client.joining.late import join_late
from warlog.client.joining.network_bot import play_seat
from warlog.client.joining.resuming import rejoin
from warlog.rules import commands as c, events as e
from warlog.rules.errors import Refusal
from warlog.rules.settings import Fog


async def test_a_late_friend_is_refused_then_seated_and_plays_to_an_audited_end(tmp_path):
    async with live_server(tmp_path) as live:
        game = await live.new_game(1, 3, teams=2, fog=Fog.FULL)
        host = await live.join(game, "Ann", machine="host")
        await eventually(lambda: host.link.state.turns)
        await host.link.submit(c.Whisper(1, "For the bot alone"))

        async def ask(agree):
            asking = asyncio.create_task(live.enter(join_late(live.venue("Zoe"), game, "Zoe", 1)))
            await eventually(lambda: host.link.state.seat_requests)
            await host.link.submit(c.AnswerSeatRequest(host.link.state.seat_requests[0].player, agree))
            return await asking

        with pytest.raises(Refusal, match="has not given you that seat"):
            await ask(False)
        assert live.venue("Zoe").home.tickets() == []
        zoe = await ask(True)
        await eventually(lambda: zoe.link.state.seats[1].bot is None)

        assert (zoe.link.seat, zoe.link.state.name_of(1)) == (1, "Zoe")
        assert zoe.link.state.position.is_fogged
        assert not any(isinstance(shown.events[0], e.Whispered) for shown in zoe.link.session.records)
        await host.link.submit(c.CallLastRound())
        await asyncio.gather(play_seat(host.link, EasyBot()), play_seat(zoe.link, EasyBot()))
        assert zoe.link.state.position.armies == host.link.state.position.armies
        ours, theirs = (await host.verdict).audit, (await zoe.verdict).audit
        assert ours.verdict == theirs.verdict == "The audit passed."
        assert "your nonce is in the dice" in ours.levels[-1].sentence
        assert "no nonce of yours" in theirs.levels[-1].sentence


async def test_ctrl_c_withdraws_the_request(tmp_path):
    async with live_server(tmp_path) as live:
        game, zoe = await live.new_game(1, 2), live.venue("Zoe")
        host = await live.join(game, "Ann", machine="host")
        await eventually(lambda: host.link.state.turns)
        asking = asyncio.create_task(live.enter(join_late(zoe, game, "Zoe", 1)))
        await eventually(lambda: host.link.state.seat_requests)

        asking.cancel()
        await asyncio.wait([asking])

        assert live.service.hub.games.tables[game.game].state.seat_requests == ()
        assert asking.cancelled() and zoe.home.tickets() == []
        await host.link.submit(c.Abandon())
        assert (await host.verdict).audit.ok


async def test_someone_whose_window_died_can_resume_the_seat_that_they_are_given(tmp_path, monkeypatch):
    monkeypatch.setattr("warlog.client.joining.late._withdraw", AsyncMock(return_value=False))
    async with live_server(tmp_path) as live:
        game, zoe = await live.new_game(1, 2), live.venue("Zoe")
        host = await live.join(game, "Ann", machine="host")
        await eventually(lambda: host.link.state.turns)
        asking = asyncio.create_task(live.enter(join_late(zoe, game, "Zoe", 1)))
        await eventually(lambda: host.link.state.seat_requests)
        asking.cancel()

        with pytest.raises(Refusal, match="yet to answer"):
            await live.enter(rejoin(zoe.home, game.game))
        await host.link.submit(c.AnswerSeatRequest(host.link.state.seat_requests[0].player, True))

        assert (await live.enter(rejoin(zoe.home, game.game))).link.seat == 1
