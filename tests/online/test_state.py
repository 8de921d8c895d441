import json
from functools import partial
from math import inf, nan
from pathlib import Path

import numpy as np
import pytest

from conformal_shift.online import ACI, MVP, DtACI, load
from conformal_shift.online._state import _checksum, to_state

STREAM = np.random.default_rng(0).beta(np.linspace(1, 6, 300), 2)
METHODS = {
    "sliding": partial(ACI, gamma=0.05, window=37),
    "growing": partial(ACI, window=None, initial_alpha=1),
    "fixed": partial(ACI, scores=STREAM[:60], window=5, fixed=True),
    "long decimals": partial(ACI, 1 / 3, 1 / 7, 37),
    "momentum": partial(ACI, gamma=0.05, window=37, momentum=0.95),
    "interpolated": partial(ACI, window=37, quantile="interpolated"),
    "dtaci": partial(DtACI, window=37),
    "adaptive eta": partial(DtACI, horizon=30, adaptive_eta=True),
    "mvp": partial(MVP, buckets=5, seed=3),
}
every_method = pytest.mark.parametrize("make", METHODS.values(), ids=METHODS)


@every_method
def test_a_stream_that_is_stopped_and_loaded_equals_one_never_stopped(make, tmp_path):
    whole, resumed, thresholds = make(), make(), []
    for part in np.split(STREAM, [0, 1, 20, 111, 112, 250]):
        thresholds += resumed.run(part).tolist()
        resumed.save(tmp_path / "state.json")
        resumed = load(tmp_path / "state.json")
    assert thresholds == whole.run(STREAM).tolist()
    assert to_state(resumed) == to_state(whole)


@every_method
def test_asking_and_bad_scores_leave_the_state_alone(make):
    method, untouched = make(), make()
    method.run(STREAM[:50])
    method.threshold()
    for bad in (nan, inf, -inf, None, "high", [0.1, 0.2]):
        with pytest.raises(ValueError, match="score"):
            method.update(bad)
        with pytest.raises(ValueError, match="score"):
            method.run([0.5, bad])
    assert method.run(STREAM[50:]).tolist() == untouched.run(STREAM)[50:].tolist()
    assert to_state(method) == to_state(untouched)


@pytest.mark.parametrize("name", ["sliding", "dtaci", "mvp"])
def test_the_state_does_not_grow_with_time(name):
    method, sizes = METHODS[name](), []
    for repeats in (1, 100):
        method.run(np.tile(STREAM, repeats))
        sizes.append({key: np.shape(value) for key, value in to_state(method)["learned"].items()})
    assert sizes[0] == sizes[1]


def rewritten(text, **changes):
    """As a later release might write it, with a true checksum."""
    state = json.loads(text) | changes
    del state["sha256"]
    return json.dumps(state | {"sha256": _checksum(state)})


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-9], "damaged"),
        (lambda text: text.replace('"rounds": 0', '"rounds": 1'), "checksum"),
        (lambda text: json.dumps(json.loads(text) | {"version": 2}), "upgrade"),
        (lambda text: "[1, 2]", "not the saved state"),
        (lambda text: "", "damaged"),
        (lambda text: "score\n0.5\n", "not JSON"),
        (lambda text: "[" * 100_000, "damaged"),
        (partial(rewritten, method="SAOCP"), "SAOCP: upgrade"),
        (partial(rewritten, settings={"decay": 0.5}), "decay: upgrade"),
    ],
)
def test_a_bad_file_is_refused_by_name(damage, message, tmp_path):
    ACI().save(path := tmp_path / "state.json")
    path.write_text(damage(path.read_text()))
    with pytest.raises(ValueError, match=rf"state\.json.*{message}"):
        load(path)


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    ACI(alpha=0.3).save(path := tmp_path / "state.json")

    def write_half(file, text, **_options):
        file.write_bytes(text[: len(text) // 2].encode())
        raise OSError("disk full")

    monkeypatch.setattr(Path, "write_text", write_half)
    with pytest.raises(OSError, match="disk full"):
        ACI(alpha=0.2).save(path)
    assert load(path).alpha == 0.3
    assert list(tmp_path.iterdir()) == [path]
