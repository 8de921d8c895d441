"""The generated parts of the manual, from the results, the benchmarks' tables and the code."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from inspect import getsource
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from pydantic import BaseModel

from conformal_shift._replication.common.claims import VERDICTS, Paper
from conformal_shift._replication.common.settings import Trials
from conformal_shift._replication.pipeline.config import General
from conformal_shift._replication.report.numbers import plain, with_error
from conformal_shift._replication.report.page import RELATIONS
from conformal_shift._replication.report.scores import KINDS, by_kind, other_checks, score

ROOT = Path(__file__).parents[1]
DOWNLOADED = ROOT / "docs/downloaded-claims.csv"


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = ([" ".join(str(cell).replace("|", r"\|").split()) for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def _claims(folder: Path = ROOT) -> pd.DataFrame:
    return pd.read_csv(folder / "results/claims.csv")


def _papers() -> Iterator[tuple[Paper, pd.DataFrame]]:
    claims = _claims()
    for target, its_claims in claims.groupby(claims["study"].str.split("/").str[0], sort=False):
        yield import_module(f"conformal_shift._replication.{target}.claims").PAPER, its_claims


def source(module: str, function: str) -> str:
    """Fenced as `py`, since the tests run the manual's `python` blocks."""
    place = module.replace(".", "/")
    return f"```py\n# src/{place}.py\n{getsource(getattr(import_module(module), function))}```"


def example(name: str) -> str:
    return f"```python\n{(ROOT / 'examples' / name).read_text('utf-8')}```"


def airfoil_claims() -> str:
    claims = _claims().query("study == 'airfoil'")
    rows = []
    for arm, own in claims.groupby(claims["claim"].str.split(":").str[0], sort=False):
        cells = [
            (plain(c.published, 4), with_error(c.ours, c.standard_error)) for c in own.itertuples()
        ]
        rows.append([f"`{arm}`", *cells[0], *cells[1], ", ".join(own["verdict"].unique())])
    return _table(
        ["Arm", "Mean coverage: authors", "Ours", "Median length: authors", "Ours", "Verdicts"],
        rows,
    )


def _linked(paper: Paper) -> str:
    links = "; ".join(f"[{title}]({link})" for title, link in paper.links.items())
    return f"{paper.citation}: {links}"


def scoreboard() -> str:
    rows = [
        [f"{p.title} ({_cited(p)})", *(score(claims)[v] for v in VERDICTS), other_checks(claims)]
        for p, claims in _papers()
    ]
    return _table(["Paper", *(verdict.capitalize() for verdict in VERDICTS), "Other checks"], rows)


def _cited(paper: Paper) -> str:
    """Shorter: the citation is the first link, and any others are numbered."""
    labels = [paper.citation, *range(2, len(paper.links) + 1)]
    return ", ".join(map("[{}]({})".format, labels, paper.links.values())) or paper.citation


def bases() -> str:
    rows = [[KINDS[kind], *(n[v] for v in VERDICTS)] for kind, n in by_kind(_claims()).items()]
    return _table(["Basis", *(verdict.capitalize() for verdict in VERDICTS)], rows)


def _claim_table(claims: pd.DataFrame) -> str:
    rows = [
        [
            f"{c.study}: {c.claim}",
            f"{RELATIONS[c.relation]}{plain(c.published)} ({c.basis}"
            + (", second-hand)" if c.second_hand else ")"),
            with_error(c.ours, c.standard_error),
            f"{c.verdict}. {c.reason}" if c.verdict == "differs" else c.verdict,
        ]
        for c in claims.itertuples()
    ]
    return _table(["Claim", "Published", "Ours", "Verdict, and the likely reason"], rows)


def unreplicated() -> str:
    return _claim_table(_claims().query("verdict in ['differs', 'underpowered']"))


def keep_downloaded_claims(run: Path) -> None:
    """The committed run is offline, so the claims that it cannot check are kept apart."""
    missing = _claims().query("verdict == 'not run'")[["study", "claim"]]
    _claims(run).merge(missing).to_csv(DOWNLOADED, index=False)


def downloaded() -> str:
    return _claim_table(pd.read_csv(DOWNLOADED))


def departures() -> str:
    lists = ((paper, "\n".join(f"- {d}" for d in paper.departures)) for paper, _ in _papers())
    return "\n\n".join(f"### {p.title}\n\n{_linked(p)}.\n\n{items}" for p, items in lists)


def _measured(name: str) -> pd.DataFrame:
    return pd.read_csv(ROOT / f"benchmarks/results/{name}.csv", dtype=str, keep_default_na=False)


def benchmark(name: str) -> str:
    table = _measured(name)
    table = table.loc[:, table.ne("").any()]
    header = [column[:1].upper() + column[1:].replace("_", " ") for column in table]
    return _table(header, table.to_numpy())


def other_benchmarks() -> str:
    """Each table that no page places itself, under its script's docstring, which is its method."""
    pages = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md"))
    sections = []
    for name in sorted(table.stem for table in ROOT.glob("benchmarks/results/*.csv")):
        if f"<!-- benchmark {name} -->" not in pages:
            method = ast.get_docstring(
                ast.parse((ROOT / f"benchmarks/bench_{name}.py").read_bytes())
            )
            sections += [f"## {name.replace('_', ' ').capitalize()}", method, benchmark(name)]
    return "\n\n".join(sections)


def times() -> str:
    took = _measured("pipeline").set_index("measure")["value"]
    whole, airfoil, tests = took[["Those in turn, and the report", "Target airfoil", "The tests"]]
    return (
        f"On two cores, after the install, `make reproduce` takes {whole} (airfoil alone, with "
        f"`ARGS=airfoil`: {airfoil}) and `make test` takes {tests}."
    )


def _keys(schema: type[BaseModel], defaults: dict[str, Any]) -> Iterator[list[str]]:
    optional = {key: f.default for key, f in schema.model_fields.items() if not f.is_required()}
    defaults = optional | defaults
    for key, field in schema.model_fields.items():
        default = yaml.safe_dump(
            [defaults.get(key)], default_flow_style=True, sort_keys=False, width=999
        )
        shown = f"`{default.strip()[1:-1]}`" if key in defaults else ""
        yield [f"`{key}`", shown, field.description or ""]
        if isinstance(inner := field.annotation, type) and issubclass(inner, BaseModel):
            common = {shared.description for shared in Trials.model_fields.values()}
            for name, own in inner.model_fields.items():
                if own.description not in common:
                    yield [f"`{key}.{name}`", "", own.description or ""]


def config() -> str:
    """A table for each section that a rule file asks for and the default config has."""
    defaults = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    rules = "".join(file.read_text("utf-8") for file in ROOT.glob("workflow/rules/*.smk"))
    parts = {"General": _keys(General, defaults)}
    schemas = dict(re.findall(r'section\("(\w+)", (\w+)', rules))
    for key in filter(schemas.__contains__, defaults):
        (module,) = set(re.findall(rf"from (\S+) import .*\b{schemas[key]}\b", rules))
        parts[f"`{key}`"] = _keys(getattr(import_module(module), schemas[key]), defaults[key])
    header = ["Key", "Default", "Meaning"]
    return "\n\n".join(f"## {title}\n\n{_table(header, rows)}" for title, rows in parts.items())
