"""Formats pydantic's validation errors with the command line's keys."""

from collections.abc import Iterator
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from geoexp.config.catalog import CONFIG_GROUPS
from geoexp.errors import suggest_name


def format_validation_error(error: ValidationError, schema: type, prefix: str = "") -> str:
    first_error = error.errors()[0]
    path = [str(part) for part in first_error["loc"] if "[" not in str(part)]
    key = prefix + ".".join(path)
    if first_error["type"] == "extra_forbidden":
        known = [*_list_keys(schema), *CONFIG_GROUPS]
        return f"There is no key '{key}'. {suggest_name(key, known)}"
    problem = first_error["msg"].removeprefix("Value error, ")
    if first_error["type"] == "string_type" and isinstance(first_error["input"], bool):
        return f"{key}: YAML takes yes, no, on and off for true or false. Put the word in quotes."
    if first_error["type"] in ("value_error", "missing"):
        return f"{key}: {problem}."
    return f"{key}={first_error['input']} is not allowed. {problem}."


def _list_keys(schema: Any, prefix: str = "") -> Iterator[str]:
    for name, field in getattr(schema, "model_fields", {}).items():
        yield prefix + name
        for inner in (field.annotation, *get_args(field.annotation)):
            if isinstance(inner, type) and issubclass(inner, BaseModel):
                yield from _list_keys(inner, f"{prefix}{name}.")
