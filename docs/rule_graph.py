"""The picture of airfoil's rules, from Snakemake's own graph."""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[1]
PICTURE = ROOT / "docs/airfoil-rules.svg"
STYLE = """ranksep=0.25; nodesep=0.15; edge [color="#777777", arrowsize=0.6];
node [shape=box, style="rounded,filled", color="#0072B2", fillcolor="#EAF4FA", fontname=Helvetica,
fontsize=11, height=0.3];"""


def edges() -> list[str]:
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "snakemake", "airfoil", "-d", folder, "--rulegraph"]
        graph = subprocess.check_output(command, cwd=ROOT, text=True)
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', graph))
    pairs = ((names[a], names[b]) for a, b in re.findall(r"(\d+) -> (\d+)", graph))
    collecting = ("airfoil", "write_target_report")  # nearly every rule leads to these
    return sorted(f"{a}->{b}" for a, b in pairs if b not in collecting)


def drawn_edges() -> list[str]:
    """Graphviz's layout differs by version, so the check reads the arrows' titles."""
    text = PICTURE.read_text("utf-8") if PICTURE.exists() else ""
    return sorted(f"{a}->{b}" for a, b in re.findall(r"<title>(\w+)&#45;&gt;(\w+)<", text))


def draw(arrows: list[str]) -> None:
    graph = f"digraph airfoil {{ {STYLE} {'; '.join(arrows)} }}"
    subprocess.run(["dot", "-Tsvg", "-o", PICTURE], input=graph, text=True, check=True)
