"""Errors that end the command with one message. A usage error gives exit status 2."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(ValueError):
    """Invalid input. The message names the cause and the correction."""


class IncompatibleModelError(UserError):
    """A model does not apply to a case or a table. A sweep skips the job and continues."""


class TrackingError(RuntimeError):
    """The MLflow store cannot be used. The message names it and the cause."""


def suggest_name(name: str, known: Iterable[str]) -> str:
    """One sentence that offers the nearest known name, or else lists them."""
    by_casefold = {option.casefold(): option for option in known}
    # A header is also matched without its unit.
    by_casefold = {
        key.partition(" (")[0]: value for key, value in by_casefold.items()
    } | by_casefold
    containing = [key for key in by_casefold if len(name) > 3 and name.casefold() in key]
    if close_matches := get_close_matches(name.casefold(), by_casefold, n=1) or containing:
        return f"Did you mean '{by_casefold[close_matches[0]]}'?"
    options = list(dict.fromkeys(by_casefold.values()))
    return f"Choose from: {', '.join(options[:40])}{', ...' if len(options) > 40 else ''}."
