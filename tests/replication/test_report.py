"""One quick run of every study, by the installed command, and the page that it ends with."""

import subprocess
import sys
from hashlib import sha256

import pandas as pd
import pytest
from browser import opened
from running import ROOT

from conformal_shift._cli.replicate import _with_config_first

pytestmark = pytest.mark.xdist_group("report")
FEWER = [f"airfoil={{trials: 20, extra_arms: {ROOT}/examples/ninth_arm.py}}", "seed=7"]
SEEN = ["printed", "figure", "authors' code"]
CUT_OFF = """[...document.querySelectorAll("body *")]
    .filter(e => e.getBoundingClientRect().right > innerWidth || e.scrollWidth > e.clientWidth + 1)
    .map(e => e.outerHTML.slice(0, 80))"""


def replicate(folder, *arguments):
    command = [sys.executable, "-m", "conformal_shift", "replicate", "--quick", "--out", "run"]
    done = subprocess.run([*command, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def run(tmp_path_factory, uci_airfoil):
    folder = tmp_path_factory.mktemp("a reviewer's folder")
    (folder / "copies").mkdir()
    (folder / "copies/airfoil_self_noise.dat").write_bytes(uci_airfoil)
    output = replicate(folder, "--config", *FEWER, "mirror=copies")  # from where it is typed
    assert f"Report: {folder}/run/results/report.html" in output
    return folder / "run"


def test_a_short_run_contradicts_no_theorem_and_says_what_it_lacks(run):
    claims = pd.read_csv(run / "results/claims.csv")
    assert not claims.duplicated(["study", "claim"]).any()
    assert "differs" not in set(claims.query("basis == 'theorem'")["verdict"])
    wine = claims.query("study == 'label_shift/wine'")
    assert set(wine["verdict"]) == {"not run"}
    assert set(wine["note"]) == {"the mirror lacks winequality-white.csv"}


@pytest.mark.parametrize("width", [1280, 360])
def test_the_page_holds_every_claim_and_figure_offline(run, width):
    claims = pd.read_csv(run / "results/claims.csv")
    with opened(run / "results/report.html", width) as page:
        assert sorted(page.locator("td.verdict").all_inner_texts()) == sorted(claims["verdict"])
        counts = page.locator("#scoreboard [data-label=underpowered]").all_inner_texts()
        theirs = claims.query("basis in @SEEN and not second_hand and verdict == 'underpowered'")
        assert sum(map(int, counts)) == len(theirs)
        loaded = page.evaluate("[...document.images].filter(image => image.naturalWidth).length")
        assert loaded == len(list(run.glob("figures/*.png")))
        assert page.locator(".reason").count() == (claims["verdict"] == "differs").sum()
        assert page.locator("figcaption code").count() == loaded
        assert "neighbours" in page.inner_text(".arms")
        assert page.evaluate(CUT_OFF) == []
        page.emulate_media(media="print")
        page.set_viewport_size({"width": 680, "height": 900})  # A4, less its margins
        assert page.evaluate(CUT_OFF) == []


def test_the_page_records_the_run(run):
    page = (run / "results/report.html").read_text("utf-8")
    assert sha256((run / "results/data/airfoil.csv").read_bytes()).hexdigest() in page
    assert "seed: 7" in page
    assert f"pandas {pd.__version__}" in page
    assert "airfoil: forest_ratios" in page
    assert "logs were removed" not in page


def test_a_second_run_does_nothing_and_snakemakes_report_has_captions(run):
    arguments = ("--config", *FEWER, "mirror=copies")
    assert "Nothing to be done" in replicate(run.parent, *arguments)
    replicate(run.parent, "--report", str(run / "own.html"), *arguments)
    assert "Coverage over trials" in (run / "own.html").read_text("utf-8")


@pytest.mark.parametrize("typed", [("--configfile", "mine", "-n"), ("--configfile=mine", "-n")])
def test_a_users_config_file_overrides_the_quick_one(typed):
    assert _with_config_first(typed, "quick") == ("--configfile", "quick", "mine", "-n")
