"""Converts the files of earlier formats, in memory, to the current format."""

from typing import Any

from geoexp.config.model import Model

_FORMAT_1_NAMES = {
    "preparation": "preprocessor", "learner": "estimator", "classes": "class_count",
    "numbers": "numeric_columns", "texts": "categorical_columns", "kept": "protected_columns",
    "passed": "passthrough_columns", "rules": "options", "swarm": "weight_optimizer",
    "method": "optimizer", "outcome": "target_column", "columns_": "feature_names_in_",
    "dropped_": "dropped_row_count_", "limits_": "output_bounds_", "reach_": "output_bounds_",
    "usual_": "median_outputs_",
}  # fmt: skip
_FORMAT_1_RULES = {
    "saturation_from_volumetric": "theta*(1 + e)/e",
    "saturation_from_gravimetric": "w/100*Gs/e",
    "uniformity": "d60/d10",
    "curvature": "d30^2/(d10*d60)",
    "compression_modulus": "(1 + e)/a",
}
_FORMAT_1_LIBRARIES = {
    "auto": ("torch", "xgboost"),
    "boosting": ("xgboost",),
    **dict.fromkeys(["net", "cnn", "recurrent", "vg_brnn", "vg_net"], ("torch",)),
}
_POOLED_FACTOR_REASON = (
    "release 0.1.0 counted rows instead of sites, which is unsafe; train the model again"
)
# 0.1.0 raised their set to 0.01 mm.
_DRIVING_FORMULAS = ("hiley", "winkler", "danish", "modified_hiley", "modified_danish")


def migrate_metrics(metrics: dict[str, Any], config: dict[str, Any]) -> dict[str, Any]:
    """Format 1 has no `description`; it follows from the keys that 0.1.0's models wrote."""
    if metrics["format"] > 1:
        return metrics
    model, chosen = config["model"], metrics["final"]["chosen"]
    constants = list(metrics["final"]["constants"]) if model.get("calibrate") else []
    hidden = {*Model.model_fields, "physics", "calibrate", *constants} - {"pca", "class_weight"}
    hidden |= {name.partition(".")[0] for name in chosen}
    hidden |= {"learning_rate", "momentum"} if model.get("trainer") in ("lm", "bayesian") else set()
    is_blend = model["learner"] == "auto"
    description = {
        "fixed_settings": {key: value for key, value in model.items() if key not in hidden},
        "tuned_settings": [name for name in chosen if not (is_blend and name == "weights")],
        "fitted_constants": constants,
        "method": _describe_format_1_method(metrics, model["learner"]),
        "libraries": _FORMAT_1_LIBRARIES.get(model["learner"], ()),
    }
    design, notes = metrics["design"] and metrics["design"] | {"is_pooled": True}, metrics["notes"]
    if design:
        notes = [*notes, f"Do not design with this run's φ: {_POOLED_FACTOR_REASON}."]
    return metrics | {"description": description, "design": design, "notes": notes}


def _describe_format_1_method(metrics: dict[str, Any], learner: str) -> str:
    """Empty where the model's `about` is true of every fit."""
    has_classes = bool(metrics["target"]["classes"])
    if learner == "auto":
        weights = metrics["final"]["chosen"]["weights"]
        members = ", ".join(f"{name} ({weight:.2f})" for name, weight in weights.items())
        return f"a weighted blend of {members}"
    methods = {
        "linear": "logistic regression" if has_classes else "least squares",
        "mean": "the most frequent class" if has_classes else "the training mean",
    }
    return methods.get(learner, "")


def migrate_model(
    manifest: dict[str, Any], training: dict[str, Any], state: Any
) -> tuple[dict[str, Any], dict[str, Any], Any]:
    """model.json, training.json and state.json.

    Format 1 has no held-out predictions, so its unsafe φ cannot be recomputed, and is withheld.
    """
    if manifest["format"] > 1:
        return manifest, training, state
    job, specs, columns = manifest["job"], manifest["specs"], manifest["columns"]
    name, reason = manifest["target"], manifest["resistance_factor"] and _POOLED_FACTOR_REASON
    migrated = {
        "estimator": job["model"]["learner"],
        "inputs": {
            "specs": _migrate_specs(manifest, training["columns"]),
            "required": [column for column in columns if column not in manifest["optional"]],
            "optional": manifest["optional"],
            "categories": {
                column: list(dict.fromkeys(filter(None, training["columns"][column])))
                for column in columns
                if specs[column]["text"]
            },
        },
        "target": {
            "name": name,
            "label": specs[name]["label"] or name,
            "unit": specs[name]["unit"],
            "classes": manifest["classes"],
            "ordered": bool(job["case"]["classes"]) and name == job["case"]["target"],
        },
        "design": job["case"]["design"],
        "synthetic": manifest["synthetic"],
        "monotone": job["case"]["physics"]["monotone"],
        "domain": {"target": name, "max_standardized_distance": manifest["reach"]},
        "calibration": {"interval": manifest["band"], "missing_factor_reason": reason},
    }
    return migrated, training | {"sites": None, "held_out": None}, _migrate_state(state)


def _migrate_specs(manifest: dict[str, Any], columns: dict[str, list[Any]]) -> dict[str, Any]:
    """Format 1 has the header only of a mapped column; an undeclared one is named by its header."""
    declared = manifest["job"]["case"]["columns"]
    specs = {
        name: spec | {"derive": [_FORMAT_1_RULES[rule] for rule in spec["derive"]]}
        for name, spec in (declared | manifest["specs"]).items()
    }
    for name, spec in specs.items():
        is_declared = name in declared or not spec["label"]
        if header := manifest["headers"].get(name) if is_declared else name:
            numbers = [value for value in columns.get(name, []) if isinstance(value, float | int)]
            value_range = (min(numbers), max(numbers)) if numbers else None
            source = {"header": header, "is_declared": is_declared, "range": value_range}
            specs[name] = spec | {"source": source}
    return specs


def _migrate_state(node: Any) -> Any:
    """Format 1 has every attribute of an object under `fields`, by its name in 0.1.0."""
    match node:
        case {"object": tag, "fields": attributes}:
            items = {_FORMAT_1_NAMES.get(k, k): _migrate_state(v) for k, v in attributes.items()}
            # 0.1.0 named the columns of an array "0", "1", ...
            names = items.get("feature_names_in_", {}).get("list")
            if names and names == [str(index) for index in range(len(names))]:
                del items["feature_names_in_"]
            if tag in _DRIVING_FORMULAS:
                items["min_set_mm"] = 0.01
            return {
                "type": _FORMAT_1_NAMES.get(tag, tag),
                "parameters": {k: v for k, v in items.items() if not k.endswith("_")},
                "fitted": {k[:-1]: v for k, v in items.items() if k.endswith("_")},
            }
        case dict():
            return {key: _migrate_state(item) for key, item in node.items()}
        case list():
            return [_migrate_state(item) for item in node]
    return node
