"""`geoexp solve RUN FILE find=S factored=3000`."""

import sys
from argparse import Namespace

from geoexp.cli.model_arguments import QUERY_KEYS, parse_model_arguments
from geoexp.console import print_message
from geoexp.errors import UserError
lazy from geoexp.export.provenance import SYNTHETIC_WARNING
lazy from geoexp.prediction.goal import QUANTITIES
lazy from geoexp.storage.csv_io import write_csv


def run_solve(arguments: Namespace) -> int:
    keys = ("find", *QUANTITIES, "out", *QUERY_KEYS)
    run, path, options = parse_model_arguments(arguments, "solve RUN FILE", keys)
    if "find" not in options:
        raise UserError("solve needs find=INPUT: geoexp solve RUN FILE find=S factored=3000.")
    rows = run.solve(path, **options)
    if run.predictor.is_synthetic:
        print_message(SYNTHETIC_WARNING)
    if count := rows[options["find"]].isna().sum():
        print_message(f"{count:,} of {len(rows):,} rows have no answer; see the column 'reason'.")
    write_csv(rows, sys.stdout)
    return 0
