"""Claims counted by what they rest on. Only the first three kinds make the headline."""

from collections import Counter

import pandas as pd

KINDS = {
    "printed": "Numbers that the authors printed",
    "figure": "Numbers that we read from their figures",
    "authors' code": "Results that they saved with their code",
    "second-hand": "Quoted by others, or about plots that we never saw",
    "qualitative": "Their words, which we turned into a comparison",
    "rerun": "What their code gave when we ran it",
    "theorem": "Theorems, in simulations of our own",
    "ours": "Our own expectations",
}
HEADLINE = list(KINDS)[:3]


def kinds(claims: pd.DataFrame) -> pd.Series:
    return claims["basis"].mask(claims["second_hand"], "second-hand")


def score(claims: pd.DataFrame) -> Counter[str]:
    """By verdict, the claims that the authors printed, plotted or saved."""
    return Counter(claims.loc[kinds(claims).isin(HEADLINE), "verdict"])


def other_checks(claims: pd.DataFrame) -> str:
    words = {"replicated": "met", "differs": "missed"}
    others = Counter(
        words.get(v, "open") for v in claims.loc[~kinds(claims).isin(HEADLINE), "verdict"]
    )
    return ", ".join(f"{count} {word}" for word, count in sorted(others.items())) or "none"


def by_kind(claims: pd.DataFrame) -> dict[str, Counter[str]]:
    counts = {kind: Counter(claims.loc[kinds(claims) == kind, "verdict"]) for kind in KINDS}
    return {kind: count for kind, count in counts.items() if count}
