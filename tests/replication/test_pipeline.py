import os
import signal
import time
from contextlib import contextmanager

import pandas as pd
import pytest
from running import Project

from conformal_shift.experiment import PAPER_ARMS, run_trials

TRIALS = "results/airfoil/trials.csv"
pytestmark = pytest.mark.xdist_group("pipeline")


def small(*more, trials=8, shard_size=4, target="airfoil"):
    return target, "--config", f"airfoil={{trials: {trials}, shard_size: {shard_size}}}", *more


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("project"))
    project.output = project.run(*small("download=false"))
    return project


@contextmanager
def edited(file):
    before, times = file.read_bytes(), file.stat()
    file.write_bytes(before + b"\n# edited\n")
    try:
        yield
    finally:
        file.write_bytes(before)
        os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))


def test_a_small_run_makes_everything(project):
    trials = pd.read_csv(project.folder / TRIALS)
    assert list(trials) == ["trial", "arm", "coverage", "median_length", "infinite_share"]
    assert trials.groupby("arm")["trial"].agg(list).tolist() == [list(range(1, 9))] * 8
    assert (
        pd.read_csv(project.folder / "results/claims.csv")["verdict"].tolist()
        == ["underpowered"] * 32
    )
    assert len(list(project.folder.glob("figures/*.png"))) == 5
    assert len(list(project.folder.glob("figures/*.pdf"))) == 5
    assert f"Claims: {project.folder}" in project.output


def test_only_what_depends_on_a_change_reruns(project):
    package = project.folder / "src/conformal_shift"
    assert project.planned(*small()) == set()
    with edited(package / "_replication/airfoil/figures.py"):
        assert {rule.split("_")[0] for rule in project.planned(*small())} == {
            "draw",
            "write",
            "airfoil",
        }
    with edited(package / "_core/threshold.py"):
        rules = project.planned(*small())
        assert {"conformal", "check_airfoil_claims", "draw_airfoil_figures"} <= rules
        assert not rules & {"split", "forest_ratios", "logistic_ratios"}
    with edited(package / "data/airfoil.csv"):
        assert "get_airfoil_data" in project.planned(*small())
    assert {"split", "forest_ratios", "conformal"} <= project.planned(*small("seed=1"))


def test_a_moved_install_reruns_nothing(project, tmp_path):
    moved = Project(tmp_path)
    for file in tmp_path.rglob("*.py"):
        file.touch()
    assert moved.planned("-d", str(project.folder), *small()) == set()


def test_the_library_gives_the_pipelines_trials(project):
    table = run_trials(PAPER_ARMS, trials=8, seed=0)
    text = table.to_csv(index=False, float_format="%.10g", lineterminator="\n")
    assert text.encode() == project.read(TRIALS)


def test_committed_results_are_no_cache(project, tmp_path):
    for path in ["results/claims.csv", "results/airfoil/summary.csv"]:
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(project.read(path))
    rules = project.planned("-d", str(tmp_path), *small())
    assert {"forest_ratios", "summarise_airfoil", "gather_claims"} <= rules


def test_trials_depend_on_no_cores_shards_length_or_source(project, tmp_path, uci_airfoil):
    (tmp_path / "airfoil_self_noise.dat").write_bytes(uci_airfoil)
    arguments = small(f"mirror={tmp_path}", trials=11, shard_size=11, target=TRIALS)
    project.run("-d", str(tmp_path), *arguments, cores=1)
    assert (tmp_path / TRIALS).read_bytes().startswith(project.read(TRIALS))
    with edited(tmp_path / "airfoil_self_noise.dat"):
        assert "get_airfoil_data" in project.planned("-d", str(tmp_path), *arguments)


def test_an_arm_does_not_depend_on_the_others(project, tmp_path):
    arms = "airfoil={trials: 8, arms: [no_shift_forest, no_shift_small]}"
    project.run(TRIALS, "-d", str(tmp_path), "--config", arms)
    lines = (tmp_path / TRIALS).read_bytes().splitlines()
    assert len(lines) == 17
    assert set(lines) < set(project.read(TRIALS).splitlines())


def test_a_ninth_arm_runs_apart_and_a_sweep_repeats_the_same_trials(project, tmp_path):
    (mine := tmp_path / "mine.py").write_text(
        "from conformal_shift.experiment import Arm\n"
        "ARMS = {'mine': Arm('shift', weights='logistic', halving='shift_logistic')}"
    )
    swept = "results/sweep/trials.csv"
    config = ["airfoil={arms: [shift_oracle], extra_arms: mine.py}"]
    config += ["sweep={trials: 8, alpha: [0.1, 0.3], tilt_scale: [1]}"]
    arguments = (swept, "-d", str(tmp_path), "--config", *config)
    project.run(*arguments)
    cells = pd.read_csv(tmp_path / swept).replace("mine", "shift_logistic").groupby("alpha")
    papers = pd.read_csv(project.folder / TRIALS).query("arm in ['shift_oracle', 'shift_logistic']")
    assert cells.get_group(0.1)[list(papers)].to_numpy().tolist() == papers.to_numpy().tolist()
    assert cells["coverage"].mean().tolist() == pytest.approx([0.9, 0.7], abs=0.07)
    with edited(mine):
        os.utime(mine, (1e9, 1e9))  # as a file that is moved into place may be dated
        assert project.planned(*arguments) == {"extra_arms", "gather_sweep"}


def test_a_second_run_is_refused_and_a_killed_one_resumes(project, tmp_path):
    arguments = ("-d", str(tmp_path), *small(target=TRIALS))
    first = project.start(*arguments)
    try:
        while not list(tmp_path.glob("logs/airfoil/forest_ratios/*.log")):
            assert first.poll() is None
            time.sleep(0.02)
        os.killpg(first.pid, signal.SIGSTOP)
        assert "Another run is at work" in project.run(*arguments, fails=True)
    finally:
        os.killpg(first.pid, signal.SIGKILL)
        first.communicate()
    project.run(*arguments)
    assert (tmp_path / TRIALS).read_bytes() == project.read(TRIALS)


def test_a_wrong_checksum_is_a_clear_error_and_leaves_no_file(project, tmp_path):
    (tmp_path / "airfoil_self_noise.dat").write_text("1\t2\n")
    output = project.run("-d", str(tmp_path), *small(f"mirror={tmp_path}"), fails=True)
    assert "not the pinned" in output
    assert list(tmp_path.glob("results/data/*")) == []


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("sead=1", "sead: unknown"),
        ("airfoil={trails: 5}", "airfoil.trails: unknown"),
        ("airfoil={trials: 0}", "airfoil.trials: Input should be greater"),
        ("airfoil={arms: [oracle]}", "unknown arm oracle"),
        ("airfoil={extra_arms: absent.py}", "airfoil.extra_arms: there is no file"),
        ("mirror=nowhere", "mirror: there is no folder"),
    ],
)
def test_a_bad_key_is_named_before_any_work(project, tmp_path, setting, message):
    output = project.run("-d", str(tmp_path), "--config", setting, fails=True)
    assert message in output
    assert "Traceback" not in output
    assert not (tmp_path / "results").exists()
