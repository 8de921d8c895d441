"""What we ask of a user's scikit-learn model: a seeded copy, and a fit on weighted rows."""

import warnings
from inspect import signature
from typing import Any

from sklearn import get_config
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import MetadataRequest, get_routing_for_object


def seeded(model: Any, random_state: Any) -> Any:
    return seed(clone(model, safe=False), random_state)


def seed(model: Any, random_state: Any) -> Any:
    """Set each random_state within the model that is None."""
    if random_state is not None and (names := unseeded(model)):
        model.set_params(**dict.fromkeys(names, random_state))
    return model


def unseeded(model: Any) -> list[str]:
    params = model.get_params() if hasattr(model, "get_params") else {}
    return [name for name in params if name.endswith("random_state") and params[name] is None]


def weighting(model: Any, sample_weight: Any, optional: bool = True) -> dict[str, Any]:
    """The arguments by which the model's fit takes weights."""
    if sample_weight is None:
        return {}
    if isinstance(model, Pipeline) and not get_config()["enable_metadata_routing"]:
        step, last = model.steps[-1]
        return {
            f"{step}__{name}": w for name, w in weighting(last, sample_weight, optional).items()
        }
    request = get_routing_for_object(model)
    if isinstance(request, MetadataRequest) and request.fit.requests.get("sample_weight") is False:
        return {}
    takes = signature(model.fit).parameters
    if not optional or "sample_weight" in takes or any("**" in str(p) for p in takes.values()):
        return {"sample_weight": sample_weight}
    warnings.warn(f"{model!r} takes no sample_weight, so it is fitted without", stacklevel=2)
    return {}
