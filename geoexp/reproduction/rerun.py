"""Trains a stored job again, in memory, and says what differs and what has changed."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from geoexp.config.yaml_io import read_yaml
from geoexp.data.source_files import SourceCache, combine_hashes
from geoexp.errors import UserError
from geoexp.experiment.cross_validation import run_experiment
from geoexp.experiment.setup import set_up_experiment
from geoexp.experiment.summary import summarize_experiment
from geoexp.reproduction.differences import (
    compare_mappings,
    compare_predictions,
    compare_scores,
    list_scores,
)
from geoexp.reproduction.stored_job import read_stored_job
from geoexp.storage.record import METRICS_FILE, read_record, read_versioned_json


@dataclass(frozen=True)
class Reproduction:
    """Any of `differences` is a failure. `changes` are their possible causes."""

    differences: list[str]
    changes: list[str]


@dataclass(frozen=True)
class _Results:
    """The parts of metrics.json that are compared. Format 1 has no `settings`."""

    scores: dict[str, float]
    hashes: dict[str, str]
    settings: dict[str, Any]
    versions: dict[str, str]

    @classmethod
    def from_metrics(cls, metrics: dict[str, Any], only: Collection[str]) -> Self:
        hashes = {"data": metrics["data"]["sha256"]} | metrics.get("file_hashes", {})
        settings, versions = dict(metrics.get("settings", {})), dict(metrics["versions"])
        return cls(list_scores(metrics, only), hashes, settings, versions)


@dataclass(frozen=True)
class Reproducer:
    """`overrides` is as in `read_stored_job`, and `only` as in `list_scores`."""

    tolerance: float
    only: Collection[str]
    overrides: Mapping[str, Any]
    trust: bool
    sources: SourceCache

    def reproduce_run(self, directory: Path) -> Reproduction:
        stored = _read_results(directory, self.only)
        job = read_stored_job(directory, self.overrides, self.trust)
        stored_predictions = None if self.only else read_record(directory).predictions
        try:
            setup = set_up_experiment(job, self.sources)
        except UserError as error:
            files = self.sources.read_files(job.data.path) if job.data.path else []
            if files and combine_hashes([file.sha256 for file in files]) != stored.hashes["data"]:
                return Reproduction([f"The data has changed, and cannot be used: {error}"], [])
            raise
        result = run_experiment(setup, lambda *_: None, while_waiting=lambda: None)
        metrics = summarize_experiment(result, [], 0).model_dump(mode="json")
        actual = _Results.from_metrics(metrics, self.only)
        differences = [
            f"The data has changed: the SHA-256 of {change}."
            for change in compare_mappings(stored.hashes, actual.hashes)
        ]
        differences += compare_scores(stored.scores, actual.scores, self.tolerance)
        if stored_predictions is not None:
            predictions = result.stored_predictions
            differences += compare_predictions(stored_predictions, predictions, self.tolerance)
        settings = compare_mappings(stored.settings, read_yaml(directory / "config.yaml"))
        versions = compare_mappings(stored.versions, actual.versions)
        changes = {"The settings in config.yaml": settings, "Library versions": versions}
        return Reproduction(
            differences,
            [
                f"{subject} have changed: {'; '.join(items)}."
                for subject, items in changes.items()
                if items
            ],
        )


def _read_results(directory: Path, only: Collection[str]) -> _Results:
    metrics = read_versioned_json(directory / METRICS_FILE)
    try:
        results = _Results.from_metrics(metrics, only)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise UserError(f"{directory / METRICS_FILE} is damaged: {error!r}.") from error
    if not results.scores:
        raise UserError(f"{directory} has none of the scores {', '.join(only)}. See its table.csv.")
    return results
