"""What holds for every command: numbers, closed pipes and places that cannot be written."""

import os
import subprocess
import sys
from io import TextIOWrapper
from pathlib import Path

import pytest

from tests.cli.in_process import run_warlog
from tests.report.games import match
from warlog.log.replay_file import read_replay, write_replay

CLASSIC = Path(__file__).parents[2] / "replays" / "classic.warlog"
NO_SERVER = "127.0.0.1:0"  # refused as an address, should the number ever pass
WHOLE_NUMBERS = {
    ("play",): "--bots --humans --seed --max-rounds --turn-seconds",
    ("host", "--bind", "127.0.0.1", "--map", "atlantis"): "--players --bots --port",
    ("new", NO_SERVER): "--players",
    ("new", NO_SERVER, "--players", 3): "--bots",
    ("arena", "easy", "easy"): "--games --seed --jobs --max-rounds",
}


@pytest.mark.parametrize(
    ("command", "flag"),
    [(command, flag) for command, flags in WHOLE_NUMBERS.items() for flag in flags.split()],
)
def test_a_fraction_is_refused_and_not_rounded(cli, command, flag):
    status, out, err = cli(*command, flag, "2.5")
    assert (status, out) == (2, "")
    assert f'{flag} takes a whole number, not "2.5".' in err


def closed_pipe(buffering=-1):
    reader, writer = os.pipe()
    os.close(reader)
    return os.fdopen(writer, "wb", buffering)


def unread_process(*arguments, unbuffered=False):
    command = [sys.executable, *(["-u"] if unbuffered else []), "-m", "warlog.cli", *map(str, arguments)]
    with closed_pipe() as pipe:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=subprocess.PIPE, timeout=120
        )
    return done.returncode, done.stderr.decode()


def unread(*arguments, unbuffered=False):
    """The status and standard error of a command whose output nobody reads."""
    if sys.platform == "win32":  # there a closed pipe is recognised by streams that only `main` sets up
        return unread_process(*arguments, unbuffered=unbuffered)
    # Closing it flushes it, as Python does at exit, and that must not fail either.
    with TextIOWrapper(closed_pipe(0 if unbuffered else -1), "utf-8", write_through=unbuffered) as pipe:
        status, _, err = run_warlog(*arguments, stdout=pipe)
    return status, err


@pytest.mark.parametrize(
    "arguments",
    [
        ["audit", CLASSIC],
        ["replay", CLASSIC],
        ["export", CLASSIC, "--json"],
        ["odds", 5, 3],
        ["map", "show", "isles"],
        ["arena", "easy", "easy", "--games", 1, "--seed", 1, "--max-rounds", 1],
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_reader_who_leaves_is_no_failure(arguments):
    assert unread(*arguments) == (0, "")


def test_a_reader_who_leaves_a_report_is_no_failure(tmp_path):
    write_replay(tmp_path / "short.warlog", match(1, max_rounds=1))  # short, since a report reviews it
    assert unread("report", tmp_path / "short.warlog") == (0, "")


def test_python_does_not_complain_of_the_closed_pipe_as_it_exits():
    assert unread_process("odds", 5, 3, "--json") == (0, "")


@pytest.mark.parametrize("flags", [[], ["--json"]])
@pytest.mark.parametrize("unbuffered", [False, True])
def test_a_failed_audit_keeps_its_status_when_nobody_reads(tmp_path, flags, unbuffered):
    (tmp_path / "cut.warlog").write_bytes(CLASSIC.read_bytes()[:-1])
    assert unread("audit", tmp_path / "cut.warlog", *flags, unbuffered=unbuffered) == (1, "")


@pytest.mark.parametrize(
    ("place", "status", "cause"),
    [(".", 2, "is a folder"), ("", 2, "is a folder"), ("missing/game.warlog", 1, "cannot be written")],
)
def test_export_says_what_is_wrong_with_the_place(cli, tmp_path, monkeypatch, place, status, cause):
    monkeypatch.chdir(tmp_path)
    result, _, err = cli("export", CLASSIC, "-o", place)
    assert result == status and cause in err and "--data" not in err


@pytest.mark.skipif(sys.platform == "win32", reason="it makes a named pipe and a link")
def test_export_replaces_neither_a_pipe_nor_a_link(cli, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    (link := tmp_path / "link").symlink_to(tmp_path / "game.warlog")
    assert [cli("export", CLASSIC, "-o", place)[0] for place in (pipe, link)] == [2, 0]
    assert pipe.is_fifo() and link.is_symlink() and read_replay(tmp_path / "game.warlog").finished


def test_a_file_with_no_record_cannot_be_forked(cli, tmp_path):
    (tmp_path / "cut.warlog").write_bytes(CLASSIC.read_bytes()[:100])
    status, _, err = cli("fork", tmp_path / "cut.warlog", "--at", 5)
    assert status == 2 and "no record that can be read" in err
