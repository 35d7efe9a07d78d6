"""`geoexp reproduce RUN...`."""

from argparse import Namespace

from geoexp.cli.arguments import split_paths_and_settings
from geoexp.config.catalog import use_config_dir
from geoexp.data.source_files import SourceCache
from geoexp.errors import UserError
from geoexp.reproduction.rerun import Reproducer
from geoexp.reproduction.stored_job import PATH_KEYS
from geoexp.storage.record import find_runs

_DEFAULT_TOLERANCE = 0.001
_MAX_PRINTED_DIFFERENCES = 12


def run_reproduce(arguments: Namespace) -> int:
    keys = ("tolerance", "only", "n_jobs", *PATH_KEYS)
    paths, settings = split_paths_and_settings(arguments.words, keys)
    tolerance, only = settings.get("tolerance", _DEFAULT_TOLERANCE), settings.get("only") or []
    if type(tolerance) not in (int, float) or not 0 <= tolerance < 1:
        raise UserError(f"tolerance={tolerance} is not allowed. It is relative: from 0 to below 1.")
    use_config_dir(arguments.config_dir)
    names = list(map(str, only if isinstance(only, list) else [only]))
    reproducer = Reproducer(tolerance, names, settings, arguments.trust, SourceCache())
    status = 0
    for directory in find_runs(paths):
        result = reproducer.reproduce_run(directory)
        lines = result.differences[:_MAX_PRINTED_DIFFERENCES]
        if omitted_count := len(result.differences) - len(lines):
            lines.append(f"There are {omitted_count} more differences.")
        if result.differences and not result.changes:
            lines.append("No setting and no library version has changed.")
        verdict = "DIFFERS" if result.differences else f"reproduced within {tolerance:g}"
        print(f"{directory}: {verdict}", *lines, *result.changes, sep="\n  ", flush=True)
        status |= bool(result.differences)
    return status
