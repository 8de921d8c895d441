"""From a name such as "module:function" to the object, or to the files behind it."""

import ast
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parents[2]


def resolve(name: str) -> Any:
    module, _, attribute = name.partition(":")
    return getattr(import_module(f"{PACKAGE.name}.{module}"), attribute)


def code(*names: str) -> list[str]:
    """The named modules and all of ours that they import. As inputs, they make an edit rerun."""
    waiting = {_file(name.partition(":")[0]) for name in names}
    if None in waiting:
        raise ValueError(f"no such module among {names}")
    found: set[Path] = set()
    while waiting:
        if (file := waiting.pop()) and file not in found:
            found.add(file)
            waiting |= _imports(file)
    return sorted(map(str, found))


def _file(module: str) -> Path | None:
    path = PACKAGE.joinpath(*module.split("."))
    return next((p for p in (path.with_suffix(".py"), path / "__init__.py") if p.is_file()), None)


@cache
def _imports(file: Path) -> set[Path | None]:
    modules = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            # In `from a import b`, b may be a module too.
            modules += [f"{node.module}", *(f"{node.module}.{alias.name}" for alias in node.names)]
    prefix = f"{PACKAGE.name}."
    return {_file(name.removeprefix(prefix)) for name in modules if name.startswith(prefix)}
