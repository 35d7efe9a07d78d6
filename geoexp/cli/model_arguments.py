"""The arguments of the commands that use a trained model: predict, solve and export."""

from argparse import Namespace
from contextlib import suppress
from typing import Any

from geoexp.cli.arguments import split_paths_and_settings
from geoexp.config.catalog import use_config_dir
from geoexp.errors import UserError
lazy from geoexp.api import Run, open_run

_READING_NAMES = (
    *("sheet", "header", "decimal", "encoding", "columns", "units", "replace"),
    *("target", "within"),  # for AGS files
)
QUERY_KEYS = (
    *("tests", "tests_sheet", "coverage", "case.design"),
    *(f"data.{name}" for name in _READING_NAMES),
)
_TEXT_KEYS = ("tests", "tests_sheet", "rows", "out", "find")


def parse_model_arguments(
    arguments: Namespace, usage: str, allowed_keys: tuple[str, ...]
) -> tuple[Run, Any, dict[str, Any]]:
    """The run, the second path or several AGS files, and the keyword arguments of its method."""
    options: dict[str, Any] = {}
    words = []
    for word in arguments.words:
        key, equals, text = word.partition("=")
        if not equals or key not in allowed_keys or "." in key:
            words.append(word)
            continue
        if not text.strip():
            raise UserError(f"'{word}' gives no value.")
        # Paths and column names are taken as typed, which also spares the import of Hydra.
        options[key] = text
        if key not in _TEXT_KEYS:
            with suppress(ValueError):
                options[key] = float(text)
    paths, settings = split_paths_and_settings(words, allowed_keys)
    is_list = len(paths) > 2 and all(path.suffix.lower() in (".ags", ".gef") for path in paths[1:])
    if len(paths) != 2 and not (is_list and usage.endswith("FILE")):
        command = usage.split()[0]
        raise UserError(f"{command} takes two paths, and got {len(paths)}: geoexp {usage}.")
    for key, value in settings.items():
        _, name, *entry = key.split(".", 2)
        value = {entry[0]: value} if entry else value
        is_merged = isinstance(value, dict) and isinstance(options.get(name), dict)
        options[name] = options[name] | value if is_merged else value
    if not isinstance(options.get("design", {}), dict):
        raise UserError("case.design takes a key, as in case.design.beta=3.")
    use_config_dir(arguments.config_dir)
    return open_run(paths[0], arguments.trust), paths[1:] if is_list else paths[1], options
