from pathlib import Path

import pytest

from warlog.log.replay_file import read_replay

SAMPLE = Path(__file__).parents[2] / "replays" / "capital.warlog"


@pytest.mark.parametrize("more", [[], ["--json"]])
@pytest.mark.parametrize("name", ["game.json", "game.jsonl", "GAME.NDJSON"])
def test_a_json_ending_gets_the_lines_that_the_flag_prints(cli, tmp_path, name, more):
    assert cli("export", SAMPLE, "-o", tmp_path / name, *more) == (0, "", "")

    assert (tmp_path / name).read_text(encoding="utf-8") == cli("export", SAMPLE, "--json")[1]


@pytest.mark.parametrize(
    ("name", "warns"),
    [
        ("game.warlog", False),
        ("game", False),
        ("night.2026", False),
        ("a.json.bak", False),
        ("game.CSV", True),
    ],
)
def test_any_other_name_gets_a_replay_file(cli, tmp_path, name, warns):
    status, _, err = cli("export", SAMPLE, "-o", tmp_path / name)

    assert (status, "will be a replay file" in err) == (0, warns)
    assert read_replay(tmp_path / name) == read_replay(SAMPLE)


@pytest.mark.parametrize(
    ("arguments", "cause"), [(["game.html", "--json"], "either"), (["game.warlog", "--json"], "either")]
)
def test_what_cannot_be_honoured_is_refused_and_writes_nothing(cli, tmp_path, arguments, cause):
    status, _, err = cli("export", SAMPLE, "-o", tmp_path / arguments[0], *arguments[1:])

    assert (status, cause in err, list(tmp_path.iterdir())) == (2, True, [])
