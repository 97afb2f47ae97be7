import os
import stat
import sys
from types import SimpleNamespace

import pytest

from warlog.log import files
from warlog.log.files import write_whole

UNIX = pytest.mark.skipif(sys.platform == "win32", reason="Windows syncs no folder")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "kept").write_bytes(b"old")
    return tmp_path / "kept"


def test_a_file_that_someone_is_reading_is_replaced_once_they_have_done(path, monkeypatch):
    with path.open("rb") as reader:
        monkeypatch.setattr(files, "time", SimpleNamespace(sleep=lambda _: reader.close()))
        write_whole(path, [b"new"])
    assert path.read_bytes() == b"new"


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows lets a reader hold a file")
def test_a_reader_who_stays_costs_an_error_and_not_the_file(path, monkeypatch):
    monkeypatch.setattr(files, "time", SimpleNamespace(sleep=lambda _: None))
    with path.open("rb"), pytest.raises(PermissionError) as caught:
        write_whole(path, [b"new"])
    assert caught.value.filename == str(path)
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], b"old")


@UNIX
@pytest.mark.parametrize("system", ["linux", "darwin"])
def test_the_file_is_synced_before_it_has_its_name_and_the_folder_after(path, monkeypatch, system):
    synced = []

    def note(descriptor, *_):
        synced.append((stat.S_ISDIR(os.fstat(descriptor).st_mode), path.read_bytes()))

    monkeypatch.setattr(files, "sys", SimpleNamespace(platform=system))
    monkeypatch.setattr("fcntl.F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr("fcntl.fcntl" if system == "darwin" else "os.fsync", note)
    write_whole(path, [b"new"])
    assert synced == [(False, b"old"), (True, b"new")]
