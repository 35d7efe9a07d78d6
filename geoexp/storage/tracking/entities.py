"""A run's record as MLflow's parameters, tags, metrics and data set."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from geoexp.config.flatten import flatten_settings
from geoexp.results.record import RunRecord
from geoexp.storage.tracking.store import import_mlflow

_MAX_VALUE_LENGTH = 6000


def make_experiment_name(record: RunRecord) -> str:
    """One for each case, and under case=custom one for each table and target."""
    metrics = record.metrics
    words = [Path(metrics.data.name).stem, metrics.target.name] if metrics.case == "custom" else []
    return "-".join(["geoexp", metrics.case, *words])[:200]


def make_tags(record: RunRecord, directory: Path) -> dict[str, str]:
    metrics = record.metrics
    tags = {"id": metrics.id, "folder": str(directory.resolve()), "data": dict(metrics.data)}
    return _format_values(flatten_settings({"geoexp": tags, "version": metrics.versions}))


def make_params(record: RunRecord) -> list[Any]:
    settings = record.config.model_dump(mode="json", exclude={"study"})
    # Most of a column's keys are unset.
    settings["case"]["columns"] = {
        name: column.model_dump(mode="json", exclude_defaults=True)
        for name, column in record.config.case.columns.items()
    }
    values = flatten_settings(settings)
    values |= {"case": record.metrics.case, "data.sha256": record.metrics.data.sha256}
    create_param = import_mlflow().entities.Param
    return [create_param(*pair) for pair in _format_values(values).items()]


def make_metrics(record: RunRecord, timestamp: int) -> list[Any]:
    """Under a fixed `timestamp`, a score that is sent twice is stored once."""
    create_metric = import_mlflow().entities.Metric
    return [
        create_metric(_sanitize_key(key), value, timestamp, step)
        for key, value, step in _list_metrics(record)
    ]


def make_dataset_input(record: RunRecord) -> Any:
    entities, data = import_mlflow().entities, record.metrics.data
    dataset = entities.Dataset(
        name=data.name[:500],
        digest=data.sha256[:32],
        source_type="local",
        source=json.dumps({"uri": record.config.data.path or data.name}),
        profile=json.dumps({"num_rows": data.rows, "num_groups": data.groups}),
    )
    return entities.DatasetInput(dataset, [entities.InputTag("mlflow.data.context", "training")])


def _list_metrics(record: RunRecord) -> Iterator[tuple[str, float, int]]:
    for split, scores in record.metrics.scores.items():
        for name, score in scores.items():
            yield f"{split}_{name}", score.value, 0
    for step, fold in enumerate(record.metrics.folds):
        for name, value in fold.scores.items():
            yield f"fold_{name}", value, step
    for step, cost in enumerate(record.metrics.convergence):
        yield "convergence", cost, step
    if record.metrics.design:
        yield "resistance_factor", record.metrics.design.phi, 0


def _sanitize_key(name: str) -> str:
    return re.sub(r"[^\w.-]", "_", name)[:250]


def _format_values(values: Mapping[str, Any]) -> dict[str, str]:
    def format_value(value: Any) -> str:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    return {
        _sanitize_key(name): format_value(value)[:_MAX_VALUE_LENGTH]
        for name, value in values.items()
    }
