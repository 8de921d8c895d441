"""A checksum of the code behind a script. As a rule's parameter, it makes an edit rerun the rule.

It is of contents alone, so moving or reinstalling the package reruns nothing.
"""

import ast
from functools import cache
from hashlib import file_digest, sha256
from pathlib import Path

PACKAGE = Path(__file__).parents[2]


def checksum(*files: Path) -> str:
    return sha256(b"".join(sorted(map(_digest, files)))).hexdigest()[:16]


def _digest(file: Path) -> bytes:
    with file.open("rb") as contents:
        return file_digest(contents, "sha256").digest()


def imported_by(script: Path) -> set[Path]:
    """The script, and every file of the package that it imports, however indirectly."""
    found, waiting = set(), {script}
    while waiting:
        found |= waiting
        waiting = {file for known in waiting for file in _imports(known)} - found
    return found


def with_neighbours(script: Path) -> set[Path]:
    """A user's script, with the modules and packages in its folder that it imports, and so on."""
    found, waiting = set(), {script}
    while waiting:
        found |= waiting
        names = {path.split(".")[0] for file in waiting for _, path in _names(_tree(file))}
        patterns = [pattern for name in names for pattern in (f"{name}.py", f"{name}/**/*.py")]
        waiting = {file for pattern in patterns for file in script.parent.glob(pattern)} - found
    return found


@cache
def _imports(file: Path) -> set[Path]:
    lazy = _lazy_names(file)
    return {f for name, path in _names(_tree(file)) if name not in lazy for f in _files(path)}


@cache
def _files(dotted: str) -> set[Path]:
    """Of each module along a path such as package.module.function."""
    files, place = set[Path](), PACKAGE.parent
    for part in dotted.split(".") if dotted.split(".")[0] == PACKAGE.name else []:
        if home := _lazy_names(place / "__init__.py").get(part):
            return files | _files(home)
        place /= part
        files |= {f for f in (place / "__init__.py", place.with_suffix(".py")) if f.is_file()}
    # A package that is imported whole can load any of its names.
    return files.union(*map(_files, _lazy_names(place / "__init__.py").values()))


@cache
def _lazy_names(file: Path) -> dict[str, str]:
    """A package's names that load on first use. It imports them under `if TYPE_CHECKING`."""
    body = _tree(file).body if file.name == "__init__.py" and file.is_file() else []
    return dict(pair for node in body if isinstance(node, ast.If) for pair in _names(node))


def _names(tree: ast.AST) -> list[tuple[str, str]]:
    """Each imported name, with its dotted path. Imports inside functions count too."""
    return [
        (alias.name, f"{node.module}.{alias.name}" if hasattr(node, "module") else alias.name)
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    ]


def _tree(file: Path) -> ast.Module:
    return ast.parse(file.read_bytes(), file)
