"""`geoexp predict RUN FILE`."""

import sys
from argparse import Namespace

from geoexp.cli.model_arguments import QUERY_KEYS, parse_model_arguments
from geoexp.console import print_message
lazy from geoexp.export.provenance import SYNTHETIC_WARNING
lazy from geoexp.storage.csv_io import write_csv


def run_predict(arguments: Namespace) -> int:
    keys = ("out", *QUERY_KEYS)
    run, path, options = parse_model_arguments(arguments, "predict RUN FILE", keys)
    rows = run.predict(path, **options)
    if run.predictor.is_synthetic:
        print_message(SYNTHETIC_WARNING)
    elif reason := run.predictor.calibration.missing_factor_reason:
        print_message(f"There is no design value, since there is no φ: {reason}.")
    if count := (~rows["in_range"]).sum():
        print_message(f"{count:,} of {len(rows):,} rows are out of range; see the column 'reason'.")
    rows["in_range"] = rows["in_range"].map({True: "true", False: "false"})
    write_csv(rows, sys.stdout)
    return 0
