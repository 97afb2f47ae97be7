import tracemalloc
from random import Random

import pytest

from tests.log.forgery import honest
from tests.rules.tables import Table, ring
from warlog.log.audit import audit
from warlog.log.files import write_whole
from warlog.log.record import digest
from warlog.log.replay_file import MAGIC, MAX_FILE_BYTES, read_replay, write_replay
from warlog.rules.errors import InputError

HEADER = MAGIC + b"\0\1"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.warlog"


def passes(path, data):
    with path.open("r+b") as file:  # emptying a file first makes some disks flush it
        file.write(data)
        file.truncate()
    try:
        return audit(read_replay(path)).ok
    except InputError:
        return False


@pytest.fixture
def tiny(path):
    write_replay(path, Table(0, bots=2, board=ring(6)).start().play(records=3).records)
    return path.read_bytes()


def test_a_file_gives_back_the_same_records(path):
    write_replay(path, honest().records)
    assert read_replay(path) == honest().log
    assert list(path.parent.iterdir()) == [path]


def test_any_changed_byte_is_caught(path, tiny):
    assert passes(path, tiny)
    rng = Random(1)
    for at in range(len(tiny)):
        assert not passes(path, tiny[:at] + bytes([tiny[at] ^ rng.randint(1, 255)]) + tiny[at + 1 :]), at


def test_a_file_cut_anywhere_or_added_to_never_passes(path, tiny):
    last = read_replay(path).records[-1]
    for length in (*range(0, len(tiny), 13), len(tiny) - 1, len(tiny) - len(last.body) - 36):
        assert not passes(path, tiny[:length]), length
    for extra in (b"\0", bytes(36), tiny):
        assert not passes(path, tiny + extra)


def test_the_part_before_the_damage_is_still_read(path):
    write_replay(path, honest().records)
    data = path.read_bytes()
    path.write_bytes(data[: data.index(honest().records[30].body) + 5])
    log = read_replay(path)
    assert log.records == honest().log.records[:30]
    assert (log.fault.seq, log.fault.reason) == (30, "the file ends in the middle of it")


def test_a_newer_format_names_both_versions(path, tiny):
    path.write_bytes(MAGIC + b"\0\7" + tiny[len(HEADER) :])
    with pytest.raises(InputError, match=r"format 7, and this warlog reads format 3\. Upgrade"):
        read_replay(path)


@pytest.mark.parametrize("data", [b"", b"hello", MAGIC, MAGIC + b"\0\0", Random(1).randbytes(4096)], ids=len)
def test_garbage_is_no_replay(path, data):
    path.write_bytes(data)
    with pytest.raises(InputError, match="not a warlog replay"):
        read_replay(path)


def test_a_folder_or_a_missing_file_is_no_replay(path):
    for wrong in (path, path.parent):
        with pytest.raises(InputError, match="not a file"):
            read_replay(wrong)


@pytest.fixture
def peak_memory():
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()


def padded(path, size):
    with path.open("wb") as file:
        file.write(HEADER)
        file.truncate(size)
    return path


def test_an_oversized_file_is_refused_unread(path, peak_memory):
    with pytest.raises(InputError, match="over the limit of 128 MiB"):
        read_replay(padded(path, MAX_FILE_BYTES + 1))
    assert peak_memory() < 2**20


def test_rubbish_after_a_good_header_is_given_up_at_the_first_record(path, peak_memory):
    assert read_replay(padded(path, 8 * 2**20)).fault.seq == 0
    assert peak_memory() < 20 * 2**20


def test_nested_arrays_that_lie_about_their_length_take_no_memory(path, peak_memory):
    body = (b"\xdc\xff\xff" * 500).ljust(70_000, b"\0")
    path.write_bytes(HEADER + len(body).to_bytes(4) + body + digest(body))
    assert read_replay(path).fault.reason == "it cannot be read: a map was expected"
    assert peak_memory() < 2**20


def test_a_failed_write_leaves_the_old_file_and_nothing_else(path, tiny):
    def disk_fills_up():
        yield honest().records[0].body
        raise OSError(28, "No space left on device")

    with pytest.raises(OSError, match=r"No space.*game\.warlog"):
        write_whole(path, disk_fills_up())
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], tiny)
