"""Teams, fog and land to win on the command line."""

import json

import pytest


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("play --teams 2 --bots 2", "2 teams take 4, 6 or 8 players, not 3."),
        ("play --teams 3", "3 teams take 6 players, not 4."),
        ("play --teams 5", "There can be 2 to 4 teams."),
        ("host --bind 127.0.0.1 --teams 2 --players 5", "2 teams take 4, 6 or 8 players, not 5."),
        ("new 127.0.0.1:1 --teams 2 --players 4 --mode mission", "Missions cannot be combined with teams."),
        ("play --land-to-win 50", "The land to win must be from 51 to 100 percent."),
        ("play --fog thick", "thick"),
        ("arena easy easy --teams 2", "2 teams take 4, 6 or 8 players, not 2."),
        ("arena easy easy --fog full --open-spectating", "--open-spectating"),
    ],
)
def test_what_cannot_be_played_is_refused_with_the_reason(cli, arguments, reason):
    status, _, said = cli(*arguments.split())
    assert (status, reason in " ".join(said.split())) == (2, True)


def test_a_small_map_is_warned_of_when_there_is_no_lobby(cli):
    _, _, said = cli("play", "--map", "isles", "--bots", 7, "--plain")
    assert "Under 4 territories each for 8 players. Try the classic map" in said


def test_each_member_of_a_team_wins_in_the_arena_and_in_every_json(cli, data):
    options = "--teams", 2, "--fog", "full", "--land-to-win", 60, "--setup", "auto", "--seed", 1
    options += "--deal", "random"
    bots = "easy", "random", "easy", "random"
    _, out, _ = cli("arena", *bots, *options, "--games", 2, "--jobs", 1, "--json", "--save", data / "replays")
    assert (json.loads(out)["wins"], json.loads(out)["unfinished"]) == ([2, 0, 2, 0], 0)

    game = min((data / "replays").iterdir())
    listed = json.loads(cli("games", "--json")[1])[0]
    for told in (listed, *(json.loads(cli(command, game, "--json")[1]) for command in ("replay", "report"))):
        assert sorted(told["winners"]) == ["easy", "easy 2"] and told["winner"] in told["winners"]
    assert "by holding 60% of the land" in told["result"]
    assert cli("audit", game)[0] == 0
