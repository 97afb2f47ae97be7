"""The review in a terminal, and the second try that starts from it."""

import threading

from attrs import evolve as replace

from tests.client.scenes import LAND, scene
from tests.client.tui.driver import launcher_in, running
from tests.review.games import Game, blundered
from warlog.client.presentation.text.story import LEGEND, Marked, Story
from warlog.log.chain import Log
from warlog.projections.review.cached import cached_review
from warlog.rules import commands as c


def reviewing(data, records, me=0):
    return running(launcher_in(data), lambda app: app.flows.replay_log(Log(tuple(records)), me, review=True))


async def test_a_blunder_is_drawn_tried_again_and_compared_and_leads_back_to_the_review(data):
    async with reviewing(data, blundered("Ann")) as viewer:
        await viewer.sees("Turning point", "Round 1: blunder", "accuracy")
        await viewer.press("down", "enter")
        await viewer.sees("You passed up a sure win", "t try it again as Ann")
        presenter = viewer.app.screen.presenter
        assert presenter.scene(presenter.view()).plan == ((LAND["NAF"], LAND["BRA"]),)

        await viewer.press("t", "t")
        await viewer.sees("3 armies to place", "From the review: You passed up a sure win")
        await viewer.press("escape")
        await viewer.until(lambda: "sure win" not in viewer.screen)
        await viewer.press("o")
        await viewer.sees("Game menu", "You passed up a sure win")
        await viewer.press("escape")
        link = viewer.app.screen.presenter.link
        for move in (c.Place(LAND["NAF"], 3), c.Blitz(LAND["NAF"], LAND["BRA"])):
            await link.submit(move)
        if not link.is_over:
            await link.submit(c.MoveIn(3))
        await viewer.sees("This time, you won in round 1. The first time, you resigned in round 1.")
        assert "points better than the first" in viewer.prose
        await viewer.sees("q back to the review", " report")
        assert "rematch" not in viewer.screen
        await viewer.press("q")
        await viewer.sees("←→ player", "You passed up a sure win")


async def test_the_comparison_stays_while_the_game_goes_on_and_is_kept_in_the_menu(data):
    moves = c.Place(LAND["NAF"], 3), c.EndTurn()
    async with reviewing(data, Game.from_scene(scene()).do(0, *moves).ended()) as viewer:
        await viewer.sees("Turning point")
        await viewer.press("enter")
        await viewer.sees("t try it again")
        await viewer.press("t")
        await viewer.sees("3 armies to place", "From the review")
        await viewer.press("escape")
        link = viewer.app.screen.presenter.link
        for move in moves:
            await link.submit(move)
        await viewer.sees("about as good as the first", "q back to the review", "R2", "armies to place")
        await viewer.press("enter")
        await viewer.sees("ATTACK", "about as good as the first")
        await viewer.press("escape")
        await viewer.until(lambda: "about as good" not in viewer.screen)
        await viewer.press("o")
        await viewer.sees("Game menu", "about as good")


async def test_the_reader_s_part_shows_first_and_the_chosen_player_stays_chosen(data, monkeypatch):
    may_finish = threading.Event()

    def stalling(timeline, cache, progress, first):
        review = cached_review(timeline, cache, lambda _: None)
        players = tuple(each if seat == first else None for seat, each in enumerate(review.players))
        progress(replace(review, players=players, done=0.4))
        may_finish.wait(30)
        return review

    monkeypatch.setattr("warlog.client.presentation.replay.reviewing.cached_review", stalling)
    async with reviewing(data, blundered("Ann"), me=1) as viewer:
        await viewer.sees("You went from", "not ready yet")
        await viewer.press("left")
        await viewer.sees("Reviewing the game: 40%")
        keys_row = [y for y, row in enumerate(viewer.rows) if "←→ player" in row]
        may_finish.set()
        await viewer.sees("Ann went from", "Round 1: blunder", "show it on the board")
        assert [y for y, row in enumerate(viewer.rows) if "←→ player" in row] == keys_row


async def test_escape_ends_only_the_wait_for_a_report_in_a_replay_and_at_the_result(data, monkeypatch):
    may_finish = threading.Event()

    def stalling(timeline, cache, progress, first):
        review = cached_review(timeline, cache, lambda _: None)
        progress(replace(review, players=(None,) * len(review.players), done=0.3))
        may_finish.wait(30)
        return review

    monkeypatch.setattr("warlog.client.presentation.replay.reviewing.cached_review", stalling)
    log = Log(tuple(blundered("Ann")))
    async with running(launcher_in(data), lambda app: app.flows.replay_log(log)) as viewer:

        async def gives_up_on_the_report():
            await viewer.press("r")
            await viewer.sees("Reviewing the game: 30%")
            await viewer.press("escape")
            await viewer.until(lambda: "Reviewing" not in viewer.screen)

        await viewer.sees("REPLAY")
        await gives_up_on_the_report()
        await viewer.press("t")
        await viewer.sees("Second try")
        await viewer.app.screen.presenter.link.submit(c.Resign())
        await viewer.sees("Game over", " report")
        await gives_up_on_the_report()
        await viewer.sees("Game over")
        may_finish.set()


async def test_the_longest_texts_of_six_players_fit_and_leave_the_route_in_sight(data, monkeypatch):
    game = Game.from_scene(scene(names=("Ann", *[None] * 5)))
    start, text = game.state.seq, "A rather long sentence. " * 8 + "The end."
    later = game.pass_round().state.seq
    marked = Marked(0, "mistake", "Round 1: mistake", text, later, ((LAND["WAU"], LAND["EAU"]),), start)
    monkeypatch.setattr(Story, "turning_point", lambda *_: marked)
    monkeypatch.setattr(Story, "lessons", lambda *_: [marked] * 3)
    monkeypatch.setattr(Story, "summary", lambda *_: text.upper())
    async with reviewing(data, game.ended()) as viewer:
        await viewer.sees("THE END.", "Esc back", "╰─")
        assert text in viewer.prose and LEGEND in viewer.prose
        await viewer.press("enter")
        await viewer.sees("t try it again", "The end.", "WAU", "EAU")
        await viewer.press("t")
        await viewer.sees("Second try")
        assert viewer.app.screen.presenter.link.state.parent.seq == start
