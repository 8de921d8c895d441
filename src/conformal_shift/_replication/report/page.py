"""The replication report: one page that holds every claim and figure of a run."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from conformal_shift._display.render import render
from conformal_shift._replication.common.claims import FEWEST_TO_DIFFER, STANDARD_ERRORS, VERDICTS
from conformal_shift._replication.report.numbers import plain, with_error

RELATIONS = {"=": "", "<=": "≤ ", ">=": "≥ ", "<": "< ", ">": "> "}


def replication_report(
    outlines: Sequence[Mapping[str, Any]], config: Mapping[str, Any], record: Mapping[str, Any]
) -> str:
    return render(
        "_replication/report/page.html",
        papers=[_paper(outline) for outline in outlines],
        verdicts=VERDICTS,
        standard_errors=STANDARD_ERRORS,
        fewest_to_differ=FEWEST_TO_DIFFER,
        seed=config["seed"],
        config=yaml.safe_dump(dict(config), sort_keys=False, default_flow_style=None),
        **record,
    )


def score(claims: pd.DataFrame) -> Counter[str]:
    """The paper's claims by verdict. Our own expectations are not among them."""
    return Counter(claims.loc[claims["basis"] != "ours", "verdict"])


def _own_score(claims: pd.DataFrame) -> str:
    words = {"replicated": "met", "differs": "missed"}
    own = Counter(words.get(v, "open") for v in claims.loc[claims["basis"] == "ours", "verdict"])
    return ", ".join(f"{count} {word}" for word, count in sorted(own.items())) or "none"


def _paper(outline: Mapping[str, Any]) -> dict[str, Any]:
    claims = pd.read_csv(outline["claims"]).fillna({"note": ""})
    return json.loads(Path(outline["notes"]).read_bytes()) | {
        "name": outline["name"],
        "score": score(claims),
        "own_score": _own_score(claims),
        "differing": Counter(claims.loc[claims["verdict"] == "differs", "study"]),
        "studies": [_study(s, claims[claims["study"] == s["name"]]) for s in outline["studies"]],
    }


def _study(study: Mapping[str, Any], claims: pd.DataFrame) -> dict[str, Any]:
    texts = [*("Source: " + claims["source"]), *filter(None, claims["note"])]
    footnotes = {text: number for number, text in enumerate(dict.fromkeys(texts), start=1)}
    return {
        **study,
        "claims": [_claim(claim, footnotes) for claim in claims.to_dict("records")],
        "footnotes": list(footnotes),
        "trials": claims["trials"].max(),
        "figures": [f | {"image": Path(f["file"]).read_bytes()} for f in study["figures"]],
    }


def _claim(claim: dict[Any, Any], footnotes: Mapping[str, int]) -> dict[str, Any]:
    return claim | {
        "published": RELATIONS[claim["relation"]] + plain(claim["published"]),
        "ours": with_error(claim["ours"], claim["standard_error"]),
        "tolerance": plain(claim["tolerance"], digits=2),
        "source": footnotes[f"Source: {claim['source']}"],
        "note": footnotes.get(claim["note"]),
    }
