"""The replication report: one page that holds every claim and figure of a run."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from conformal_shift._display.render import render
from conformal_shift._replication.common.claims import FEWEST_TO_DIFFER, STANDARD_ERRORS, VERDICTS
from conformal_shift._replication.pipeline import tables
from conformal_shift._replication.report import scores
from conformal_shift._replication.report.numbers import plain, with_error

RELATIONS = {"=": "", "<=": "≤ ", ">=": "≥ ", "<": "< ", ">": "> "}
NO_WORDS = {"note": "", "reason": ""}
NO_PAPER = {"citation": "", "links": {}, "arms": {}, "departures": [], "findings": []}


def replication_report(
    outlines: Sequence[Mapping[str, Any]], config: Mapping[str, Any], record: Mapping[str, Any]
) -> str:
    claims = {o["name"]: _claims(o["claims"]) for o in outlines if "claims" in o}
    every = pd.concat(claims.values()) if claims else None
    return render(
        "_replication/report/page.html",
        papers=[_paper(outline, claims.get(outline["name"])) for outline in outlines],
        headline=None if every is None else scores.score(every),
        by_kind=None if every is None else scores.by_kind(every),
        kinds=scores.KINDS,
        headline_kinds=scores.HEADLINE,
        verdicts=VERDICTS,
        standard_errors=STANDARD_ERRORS,
        fewest_to_differ=FEWEST_TO_DIFFER,
        seed=config["seed"],
        config=yaml.safe_dump(dict(config), sort_keys=False, default_flow_style=None),
        **record,
    )


def _claims(path: str) -> pd.DataFrame:
    return pd.read_csv(path, dtype={"note": object, "reason": object}).fillna(NO_WORDS)


def _paper(outline: Mapping[str, Any], claims: pd.DataFrame | None) -> dict[str, Any]:
    paper = {**NO_PAPER, **outline, "score": None, "differing": {}}
    if claims is not None:
        paper |= json.loads(Path(outline["notes"]).read_bytes()) | {
            "score": scores.score(claims),
            "other_checks": scores.other_checks(claims),
            "differing": Counter(claims.loc[claims["verdict"] == "differs", "study"]),
        }
    rows = [] if claims is None else claims.to_dict("records")
    return paper | {
        "studies": [_study(study, rows, paper) for study in outline["studies"]],
        "prose_terms": _terms_in([*paper["departures"], *paper["findings"]], paper["terms"]),
    }


def _study(
    study: Mapping[str, Any], rows: Sequence[dict[Any, Any]], paper: Mapping[str, Any]
) -> dict[str, Any]:
    claims = [claim for claim in rows if claim["study"] == study["name"]]
    texts = [*(f"Source: {claim['source']}" for claim in claims), *(c["note"] for c in claims)]
    footnotes = {text: n for n, text in enumerate(dict.fromkeys(filter(None, texts)), start=1)}
    arms = _arms(*study["arm_tables"]) if study["arm_tables"] else []
    words = [
        *(arm["name"] for arm in arms),
        *(claim[part] for claim in claims for part in ("claim", "reason", "note")),
        *(figure["caption"] for figure in study["figures"]),
        *paper["arms"].get(study["name"], []),
    ]
    return {
        **study,
        "claims": [_claim(claim, footnotes) for claim in claims],
        "footnotes": list(footnotes),
        "terms": _terms_in(words, paper["terms"]),
        "ran": any(claim["trials"] for claim in claims),
        "arms": arms,
        "figures": [f | {"image": Path(f["file"]).read_bytes()} for f in study["figures"]],
    }


def _terms_in(texts: Iterable[object], terms: Mapping[str, str]) -> dict[str, str]:
    text = " ".join(map(str, texts))
    whole_word = r"(?<![\w-]){}(?![\w-])".format
    return {t: terms[t] for t in terms if re.search(whole_word(re.escape(t)), text, re.IGNORECASE)}


def _claim(claim: dict[Any, Any], footnotes: Mapping[str, int]) -> dict[str, Any]:
    return claim | {
        "published": RELATIONS[claim["relation"]] + plain(claim["published"]),
        "ours": with_error(claim["ours"], claim["standard_error"]),
        "tolerance": plain(claim["tolerance"], digits=2),
        "source": footnotes[f"Source: {claim['source']}"],
        "note": footnotes.get(claim["note"]),
    }


def _arms(summary_path: str, differences_path: str) -> list[dict[str, Any]]:
    """Each arm's measures, with its differences from the baseline."""
    summary = tables.read(summary_path).set_index(["arm", "metric"])
    gaps = tables.read(differences_path).set_index(["arm", "measure"])

    def cell(arm: str, metric: str, statistic: str) -> dict[str, str]:
        own = summary.loc[arm, metric]
        value = with_error(own[statistic], own[f"{statistic}_se"])
        if (arm, metric) not in gaps.index:
            return {"value": value, "gap": "the baseline"}
        gap = gaps.loc[arm, metric]
        sign = "+" if gap["difference"] > 0 else ""
        return {"value": value, "gap": sign + with_error(gap["difference"], gap["standard_error"])}

    statistics = {"coverage": "mean", "median_length": "median", "infinite_share": "mean"}
    return [
        {"name": arm, "cells": [cell(arm, *measure) for measure in statistics.items()]}
        for arm in summary.index.unique("arm")
    ]
