"""Which edits rerun a rule."""

import re

import pytest
from running import ROOT

from conformal_shift._replication.pipeline.code import PACKAGE, imported_by


@pytest.mark.parametrize(
    ("line", "used", "unused"),
    [
        ("from conformal_shift import conformal_threshold", "_core/checks", "_estimators/base"),
        ("from conformal_shift import ForestRatio", "_core/forest", "_estimators/pac"),
        ("from conformal_shift import metrics", "_core/intervals", "_core/forest"),
        ("from conformal_shift.experiment import draw_trial", "datasets", "experiment/_arms"),
        ("from conformal_shift.online import MVP", "online/_mvp", "_cli/main"),
        ("import conformal_shift as cs", "_estimators/pac", "_cli/main"),
        ("import conformal_shift.metrics", "__init__", "_cli/main"),
    ],
)
def test_public_and_lazy_names_lead_to_their_modules(tmp_path, line, used, unused):
    (script := tmp_path / "script.py").write_text(line)
    found = imported_by(script)
    assert {script, PACKAGE / f"{used}.py"} <= found
    assert PACKAGE / f"{unused}.py" not in found


def test_each_written_rule_holds_the_checksum_of_the_script_that_it_runs():
    text = (ROOT / "workflow/rules/airfoil.smk").read_text("utf-8")
    scripts = re.findall(r'"\.\./scripts/(.*)"', text)
    assert re.findall(r'code=code\("(.*?)"', text) == scripts
    assert len(set(scripts)) == len(scripts) > 10
