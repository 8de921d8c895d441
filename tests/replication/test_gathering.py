import json
from pathlib import Path

import pytest
from running import ROOT

from conformal_shift._replication.pipeline.code import checksum
from conformal_shift._replication.pipeline.gathering import gather_claims, gather_shards
from conformal_shift._replication.pipeline.profiles import pinned_profile, refuse_missing_profile
from conformal_shift._replication.pipeline.shards import read_arrays, write_arrays, write_rows
from conformal_shift.experiment._streams import Streams


@pytest.fixture(autouse=True)
def _in_a_run_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("results").mkdir()


def shard(arm, *trials):
    Path(arm).mkdir(exist_ok=True)
    path = f"{arm}/{trials[0]}-{trials[-1]}.csv"
    write_rows([(Streams(0, "", trial), [{"arm": arm}]) for trial in trials], path)
    return path


def test_shards_of_the_same_trials_are_merged_by_trial():
    gather_shards([shard("b", 9, 10), shard("a", 9, 10), shard("b", 11), shard("a", 11)], "all")
    assert Path("all").read_text() == "trial,arm\n9,b\n9,a\n10,b\n10,a\n11,b\n11,a\n"


def test_a_shard_that_lost_any_part_is_refused():
    file = Path(shard("a", 1, 2))
    whole = file.read_bytes()
    for damaged in [*(whole[:end] for end in range(len(whole))), whole.replace(b"1,a\n", b"")]:
        file.write_bytes(damaged)
        with pytest.raises(ValueError, match=r"1-2\.csv was cut short"):
            gather_shards([str(file)], "all")
    assert not Path("all").exists()


@pytest.mark.parametrize("end", [0, 1, 100, -1])
def test_stored_arrays_that_were_cut_short_are_named(end):
    write_arrays([(Streams(0, "", 1), {"w": [1.0]})], "w.npz")
    Path("w.npz").write_bytes(Path("w.npz").read_bytes()[:end])
    with pytest.raises(ValueError, match=r"w\.npz was cut short"):
        read_arrays("w.npz")


def test_claims_are_kept_only_while_their_trials_are():
    papers, gathered = {"a.csv": "a.json", "b.csv": "b.json"}, Path("results/claims.csv")
    for seed, name in enumerate("ab"):
        Path(name).write_text("trials")
        Path(f"{name}.csv").write_text(f"study,seed\n{name},{seed}\n")
        Path(f"{name}.json").write_text(json.dumps({"judged": {name: checksum(Path(name))}}))
    assert (gather_claims(papers), gathered.read_text()) == ([], "study,seed\na,0\nb,1\n")
    Path("a").write_text("other trials")
    assert (gather_claims(papers), gathered.read_text()) == (["a.csv"], "study,seed\nb,1\n")
    Path("b").write_text("other trials")
    assert (gather_claims(papers), gathered.exists()) == (["a.csv", "b.csv"], False)


def test_a_profile_of_ours_is_ours_in_any_folder_and_a_mistyped_one_is_refused():
    Path("slurm").mkdir()
    assert pinned_profile(["-n"], ROOT)[1] == str(ROOT / "profiles/default")
    assert pinned_profile(["--workflow-profile=slurm"], ROOT)[1] == str(ROOT / "profiles/slurm")
    assert pinned_profile(["--workflow-profile", "./slurm"], ROOT) == ()
    refuse_missing_profile(["--workflow-profile", "./slurm"], ".", ROOT)
    with pytest.raises(SystemExit, match="no profile slrum; ours are default, slurm"):
        refuse_missing_profile(["airfoil", "--workflow-profile", "slrum"], ".", ROOT)


def test_each_trial_gets_its_own_arrays_back(tmp_path):
    written = {Streams(0, "", n): {"a": list(range(n % 5)), "b": [n]} for n in range(30, 100)}
    write_arrays(written.items(), tmp_path / "w.npz")
    read = read_arrays(tmp_path / "w.npz")
    assert {s: {name: list(x) for name, x in read(s).items()} for s in written} == written
