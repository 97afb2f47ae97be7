"""Other releases of warlog, each installed in a folder that goes first on a process's path.

They run on this environment's libraries, so nothing is downloaded.
"""

import io
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PORTIONS = ("server", "client", "shared")
RELEASE_1_0 = "c929974"


def install_1_0(folder):
    """From git history, laid out as its wheel is."""
    try:
        command = ["git", "-C", ROOT, "archive", "--format=zip", RELEASE_1_0, *PORTIONS]
        archive = subprocess.run(command, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        pytest.skip(f"it takes git, and a clone with release 1.0 (commit {RELEASE_1_0}) in its history")
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    for portion in PORTIONS:
        shutil.copytree(folder / portion / "warlog", folder / "warlog", dirs_exist_ok=True)
    (folder / "warlog-1.0.0.dist-info").mkdir()
    (folder / "warlog-1.0.0.dist-info" / "METADATA").write_text("Name: warlog\nVersion: 1.0.0\n", "utf-8")
    return folder
