"""Joins a script and all that it imports into one: a phone then makes one request, and a saved page none."""

import posixpath
import re
from graphlib import TopologicalSorter
from pathlib import Path

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(\.[^"]+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)
_OTHER_FORM = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)


def bundle(folder: Path, entry: str) -> str:
    """Each module becomes a function that returns its exports. Raises ValueError for what that cannot do:
    imports in a circle, and any form but `import { names }` and an exported function, class or constant.
    """
    scripts: dict[str, str] = {}
    imports: dict[str, list[str]] = {}
    unread = [entry]
    while unread:
        if (name := unread.pop()) not in scripts:
            scripts[name], imports[name] = _as_function(name, (folder / name).read_text("utf-8"))
            unread += imports[name]
    in_order = TopologicalSorter(imports).static_order()
    return "const __modules = {};\n" + "".join(scripts[name] for name in in_order)


def _as_function(name: str, source: str) -> tuple[str, list[str]]:
    """Also returns the modules that it imports."""
    imported = []

    def as_constants(match: re.Match[str]) -> str:
        imported.append(posixpath.normpath(posixpath.join(posixpath.dirname(name), match[2])))
        return f'const {match[1].replace(" as ", ": ")} = __modules["{imported[-1]}"];'

    exported = ", ".join(match[2] for match in _EXPORT.finditer(source))
    body = _EXPORT.sub(r"\1", _IMPORT.sub(as_constants, source))
    if other := _OTHER_FORM.search(body):
        raise ValueError(f"{name} cannot be bundled, because of: {other[0]}")
    return f'__modules["{name}"] = (() => {{\n{body}return {{ {exported} }};\n}})();\n', imported
