"""What we ask of a user's scikit-learn model: a seeded copy, and a fit on weighted rows."""

import warnings
from collections.abc import Callable
from typing import Any

from sklearn import get_config
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter


def seeded(model: Any, random_state: Any, draw: Callable[[Any], Any] = lambda seed: seed) -> Any:
    """A copy in which each random_state that was None is set."""
    copy = clone(model, safe=False)
    if random_state is not None and hasattr(copy, "get_params"):
        for name, value in copy.get_params().items():
            if name.endswith("random_state") and value is None:
                copy.set_params(**{name: draw(random_state)})
    return copy


def weighting(model: Any, sample_weight: Any) -> dict[str, Any]:
    """The arguments by which the model's fit takes weights."""
    if sample_weight is None:
        return {}
    if isinstance(model, Pipeline) and not get_config()["enable_metadata_routing"]:
        step, last = model.steps[-1]
        return {f"{step}__{name}": w for name, w in weighting(last, sample_weight).items()}
    if has_fit_parameter(model, "sample_weight") or _asks_for_weights(model):
        return {"sample_weight": sample_weight}
    warnings.warn(f"{model!r} takes no sample_weight, so it is fitted without", stacklevel=2)
    return {}


def _asks_for_weights(model: Any) -> bool:
    return bool(model.get_metadata_routing().consumes("fit", ["sample_weight"]))
