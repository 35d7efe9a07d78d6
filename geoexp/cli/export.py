"""`geoexp export RUN FILE.xlsx`."""

from argparse import Namespace

from geoexp.cli.model_arguments import QUERY_KEYS, parse_model_arguments


def run_export(arguments: Namespace) -> int:
    keys = ("rows", *QUERY_KEYS)
    run, path, options = parse_model_arguments(arguments, "export RUN FILE.xlsx", keys)
    print(run.export(path, **options))
    return 0
