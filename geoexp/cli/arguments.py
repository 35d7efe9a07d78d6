"""Splits a command's arguments into options, paths and settings."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any, NoReturn

from geoexp.errors import UserError
from geoexp.paths import expand_path
lazy from geoexp.planning.overrides import parse_override


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message[0].upper()}{message[1:]}. See geoexp --help.")


def parse_arguments(argv: list[str]) -> Namespace:
    parser = _Parser(add_help=False, allow_abbrev=False)
    parser.add_argument("words", nargs="*")
    parser.add_argument("-m", "--multirun", action="store_true")
    parser.add_argument("--config-dir", "-cd")
    parser.add_argument("--cfg", action="store_true")
    parser.add_argument("--trust", action="store_true")
    return parser.parse_intermixed_args(argv)


def split_paths_and_settings(
    words: list[str], allowed_keys: tuple[str, ...]
) -> tuple[list[Path], dict[str, Any]]:
    """A word is a path, unless it contains = and names no file."""
    paths, settings = [], {}
    for word in words:
        if "=" not in word or expand_path(word).exists():
            paths.append(expand_path(word))
            continue
        override = parse_override(word)
        if ".".join(override.key.split(".")[:2]) not in allowed_keys:
            raise UserError(
                f"'{word}' is not a file, and this command has no key {override.key}. "
                f"Allowed keys: {', '.join(allowed_keys) or 'none'}."
            )
        settings[override.key] = override.values[0]
    n_jobs = settings.get("n_jobs", -1)
    if type(n_jobs) is not int or (n_jobs < 1 and n_jobs != -1):
        raise UserError(
            f"n_jobs={n_jobs} is not allowed. Use a positive integer, or -1 for all cores."
        )
    return paths, settings
