"""The worked example in CONTRIBUTING.md works, and leaves the frozen games alone."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
GUIDE = (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8")


def apply_diffs(copy):
    for hunk in re.split(r"^--- ", "".join(re.findall(r"```diff\n(.*?)```", GUIDE, re.DOTALL)), flags=re.M)[
        1:
    ]:
        name, *lines = hunk.splitlines()
        old, new = ("".join(f"{line[1:]}\n" for line in lines if line[0] != sign) for sign in "+-")
        source = (copy / name).read_text(encoding="utf-8")
        assert source.count(old) == 1, name
        (copy / name).write_text(source.replace(old, new), encoding="utf-8")


def test_the_example_rule_can_be_added_as_described(tmp_path):
    for folder in ("shared", "client"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (example,) = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)
    (tmp_path / "test_underdog.py").write_text(example, encoding="utf-8")
    path = os.pathsep.join(map(str, (tmp_path / "shared", tmp_path / "client", ROOT)))

    def status(*arguments):
        command, environment = [sys.executable, "-m", *arguments], os.environ | {"PYTHONPATH": path}
        return subprocess.run(command, cwd=tmp_path, env=environment, input=b"", timeout=120).returncode

    assert status("pytest", "-q") == 1
    apply_diffs(tmp_path)
    assert status("pytest", "-q") == 0
    assert status("warlog.cli", "audit", ROOT / "replays" / "classic.warlog") == 0
    assert status("warlog.cli", "play", "--underdog", "--humans=0", "--bot-delay=0", "--max-rounds=1") == 0
