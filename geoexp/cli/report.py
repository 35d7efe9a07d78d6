"""`geoexp report DIR...`."""

from argparse import Namespace
from typing import Any

from pydantic import ValidationError

from geoexp.cli.arguments import split_paths_and_settings
from geoexp.config.job import OutputOptions
from geoexp.config.messages import format_validation_error
from geoexp.config.yaml_io import read_yaml
from geoexp.console import print_message
from geoexp.errors import UserError
from geoexp.paths import expand_path
from geoexp.report.labels import Labels
from geoexp.storage.directories import choose_directory, update_directory
from geoexp.storage.record import find_runs, read_record
lazy from geoexp.report.sections import format_terminal_summary, write_comparison

_LABEL_KEYS = ("labels", *(f"{field}.NAME" for field in Labels.model_fields))


def run_report(arguments: Namespace) -> int:
    labels, other_words = _parse_labels(arguments.words)
    keys = ("out", *OutputOptions.model_fields, *_LABEL_KEYS)
    paths, settings = split_paths_and_settings(other_words, keys)
    try:
        options = OutputOptions.model_validate(settings, extra="ignore")
    except ValidationError as error:
        raise UserError(format_validation_error(error, OutputOptions, "")) from error
    runs = {directory: read_record(directory) for directory in find_runs(paths)}
    directory = choose_directory(settings.get("out"), "report")
    with update_directory(directory, "report") as staging:
        comparisons = write_comparison(runs, staging, options, link_base=directory, labels=labels)
    print(format_terminal_summary(comparisons), end="", flush=True)
    print_message(f"Report: {directory / 'report.html'}")
    return 0


def _parse_labels(words: list[str]) -> tuple[Labels, list[str]]:
    """Labels are taken as typed, and override those of `labels=FILE`."""
    content: dict[str, Any] = {}
    overrides: dict[str, dict[str, str]] = {field: {} for field in Labels.model_fields}
    other_words = []
    for word in words:
        # A model's name may hold = inside its brackets.
        key, equals, value = word.partition(")=" if ")=" in word else "=")
        field, _, name = (key + equals[:-1]).partition(".")
        if key == "labels" and equals:
            content = read_yaml(expand_path(value))
        elif field in overrides and name and equals:
            if not value.strip():
                raise UserError(f"'{word}' gives no value.")
            overrides[field][name] = value
        else:
            other_words.append(word)
    try:
        stored = Labels.model_validate(content)
    except ValidationError as error:
        raise UserError(format_validation_error(error, Labels, "labels file: ")) from error
    return Labels(**{field: names | overrides[field] for field, names in stored}), other_words
