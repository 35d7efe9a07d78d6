"""A fitted pipeline as JSON and plain arrays. Reading it constructs only the classes listed here.

An object is stored as its type's tag, its constructor's parameters, and the fitted attributes that
its classes declare in `state_keys`.
"""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from functools import partial
from pkgutil import resolve_name
from typing import Any

import numpy as np
from pydantic import BaseModel
lazy import skops.io
lazy import xgboost

from geoexp.estimators.registry import ESTIMATOR_PATHS

_CLASS_PATHS = ESTIMATOR_PATHS | {
    "external": "geoexp.estimators.external:External",
    "trend_as_input": "geoexp.estimators.trend:TrendAsInput",
    "corrected_trend": "geoexp.estimators.trend:CorrectedTrend",
    "logistic_trend": "geoexp.estimators.trend:LogisticTrend",
    "least_squares_process": "geoexp.estimators.gaussian_process:LeastSquaresProcess",
    "trees": "geoexp.estimators.trees:FlatTrees",
    "layers": "geoexp.estimators.neural.layers:Layers",
    "pipeline": "geoexp.prediction.pipeline:Pipeline",
    "preprocessor": "geoexp.preprocessing.preprocessor:Preprocessor",
    "components": "geoexp.preprocessing.pca:PrincipalComponents",
    "scaling": "geoexp.preprocessing.scaling:Scaler",
    "ranks": "geoexp.preprocessing.scaling:RankTransformer",
    "optimizer": "geoexp.config.model:Optimizer",
    "prepare": "geoexp.config.model:Prepare",
    "physics": "geoexp.config.case:Physics",
}
_TAGS = {path: tag for tag, path in _CLASS_PATHS.items()}


def serialize_state(value: Any, arrays: dict[str, Any]) -> Any:
    """`value` as JSON data that refers by key to the entries which this adds to `arrays`."""

    def store_array(kind: str, array: Any) -> dict[str, str]:
        arrays[key := f"a{len(arrays)}"] = array
        return {kind: key}

    def serialize_items(items: Iterable[tuple[str, Any]]) -> dict[str, Any]:
        return {key: serialize_state(item, arrays) for key, item in items}

    match value:
        case np.ndarray():
            return store_array("array", value.astype(str) if value.dtype == object else value)
        case np.generic():
            return value.item()
        case None | str() | int() | float():
            return value
        case list() | tuple():
            return {type(value).__name__: [serialize_state(item, arrays) for item in value]}
        case dict():
            return {"dict": serialize_items(value.items())}
    path = f"{type(value).__module__}:{type(value).__name__}"
    if path == "xgboost.core:Booster":
        return store_array("xgboost", np.frombuffer(value.save_raw("json"), np.uint8))
    if path not in _TAGS:
        return store_array("skops", np.frombuffer(skops.io.dumps(value), np.uint8))
    names = dict(value) if isinstance(value, BaseModel) else [item.name for item in fields(value)]
    keys = [key for key in _get_state_keys(type(value)) if hasattr(value, f"{key}_")]
    return {
        "type": _TAGS[path],
        "parameters": serialize_items((name, getattr(value, name)) for name in names),
        "fitted": serialize_items((key, getattr(value, f"{key}_")) for key in keys),
    }


def deserialize_state(value: Any, arrays: Mapping[str, Any], trust: bool) -> Any:
    """Only if `trust` is true may the state hold a user-defined class, which this imports."""
    deserialize = partial(deserialize_state, arrays=arrays, trust=trust)
    match value:
        case {"array": key}:
            return arrays[key]
        case {"list": items}:
            return list(map(deserialize, items))
        case {"tuple": items}:
            return tuple(map(deserialize, items))
        case {"dict": items}:
            return {key: deserialize(item) for key, item in items.items()}
        case {"type": tag, "parameters": parameters, "fitted": fitted}:
            # Through the constructor, so that a setting added since the save takes its default.
            instance = resolve_name(_CLASS_PATHS[tag])(**deserialize({"dict": parameters}))
            if unknown := fitted.keys() - _get_state_keys(type(instance)):
                raise ValueError(f"the state of '{tag}' has the unknown keys {sorted(unknown)}")
            for key, item in fitted.items():
                setattr(instance, f"{key}_", deserialize(item))
            return instance
        case {"xgboost": key}:
            return xgboost.Booster(model_file=bytearray(arrays[key]))
        case {"skops": key} if trust:
            raw = arrays[key].tobytes()
            return skops.io.loads(raw, trusted=skops.io.get_untrusted_types(data=raw))
        case dict():
            raise ValueError(f"the state has an entry with the unknown keys {list(value)}")
    return value


def _get_state_keys(cls: type) -> list[str]:
    return [key for base in reversed(cls.__mro__) for key in vars(base).get("state_keys", ())]
