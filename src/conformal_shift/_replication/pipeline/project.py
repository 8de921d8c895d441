"""Where the workflow's files are, and which commit they come from."""

import subprocess
from pathlib import Path

_CARRIED = Path(__file__).parents[2] / "_project"  # a wheel's copy; see hatch_build.py
ROOT = _CARRIED if _CARRIED.is_dir() else Path(__file__).parents[4]
IS_CHECKOUT = (ROOT / ".git").exists()
WORKFLOW = ("Snakefile", "workflow", "config", "profiles", "envs")
STARTED_IN = "CONFORMAL_SHIFT_STARTED_IN"  # by this variable, `replicate` says where it was typed
CLAIMS = "results/claims.csv"
RESULTS = (CLAIMS, "results/**/summary.csv")


def git(*arguments: str) -> str:
    command = ["git", "-C", str(ROOT), *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise OSError(f"git {arguments[0]} failed in {ROOT}: {done.stderr.strip()}")
    return done.stdout


def commit() -> str:
    if not IS_CHECKOUT:
        stamp = ROOT / "COMMIT"
        return stamp.read_text(encoding="utf-8") if stamp.exists() else "unknown"
    try:
        head, edits = git("rev-parse", "HEAD"), git("status", "--porcelain", "src", *WORKFLOW)
    except OSError:
        return "unknown"
    return head.strip() + (", with uncommitted changes" if edits else "")


def results_in(folder: Path) -> dict[str, str]:
    """The text of the claims and of each summary, by path."""
    files = sorted(file for pattern in RESULTS for file in folder.glob(pattern))
    return {file.relative_to(folder).as_posix(): file.read_text("utf-8-sig") for file in files}


def results_made_in(folder: Path) -> dict[str, str]:
    """The same, less the committed tables that a copy of the project holds before it has run."""
    tables = results_in(folder)
    if not (folder / "Snakefile").exists():
        return tables
    made = {p: text for p, text in tables.items() if (folder / p).with_name("trials.csv").exists()}
    checked = CLAIMS in tables and any(folder.glob("results/*/claims.csv"))
    return made | ({CLAIMS: tables[CLAIMS]} if checked else {})


def committed_results() -> dict[str, str]:
    """The same for the committed run. A run in a checkout overwrites its files, so ask git."""
    if not IS_CHECKOUT:
        return results_in(ROOT)
    paths = git("ls-tree", "-r", "--name-only", "HEAD", "results").splitlines()
    return {path: git("show", f"HEAD:{path}") for path in paths}
