"""python -m scripts.bench [NAME...], by default every peer comparison and the commands.

python -m scripts.bench tables=DIRECTORY [model=A,B] [SETTING...] scores models on those tables.
"""

import logging
import sys
from pathlib import Path

from geoexp.console import suppress_library_warnings
from geoexp.parallel import limit_threads
from scripts.bench import searches, training
from scripts.bench.commands import time_commands, time_headline, time_pairs
from scripts.bench.features import time_features
from scripts.bench.scaling import time_scaling
from scripts.bench.suite import score_suite

PEER_BENCHMARKS = {
    benchmark.__name__.partition("_")[2]: benchmark
    for benchmark in (
        *(searches.compare_swarm, searches.compare_forest),
        *(
            training.compare_levenberg,
            training.compare_topology,
            training.compare_recurrent,
            training.compare_curves,
        ),
    )
}
TIMINGS = {
    timing.__name__.partition("_")[2]: timing
    for timing in (time_commands, time_features, time_headline, time_pairs, time_scaling)
}


def print_suite_scores(arguments: list[str]) -> int:
    settings = dict(argument.partition("=")[::2] for argument in arguments)
    directory, models = Path(settings.pop("tables")), settings.pop("model", "auto").split(",")
    for line in score_suite(directory, models, list(map("=".join, settings.items()))):
        print(line, flush=True)
    return 0


def main(names: list[str]) -> int:
    """Fails if a result is worse than the peer's. A slow one is only reported."""
    if any(name.startswith("tables=") for name in names):
        return print_suite_scores(names)
    if unknown := set(names) - {*PEER_BENCHMARKS, *TIMINGS}:
        raise SystemExit(
            f"No {', '.join(unknown)}. Choose from: {', '.join([*PEER_BENCHMARKS, *TIMINGS])}."
        )
    suppress_library_warnings()
    logging.disable()  # the peers log every step that they take back
    worse = 0
    # One core for both sides: geoexp spends its other cores on other folds.
    with limit_threads():
        for comparison in (
            comparison
            for name in names
            if name in PEER_BENCHMARKS
            for comparison in PEER_BENCHMARKS[name]()
        ):
            worse += not comparison.is_within_tolerance
            print(
                f"{comparison.work}: {comparison.product.seconds:.3g} s against "
                f"{comparison.reference.seconds:.3g} s for "
                f"{comparison.peer}, {comparison.ratio:.3g}× (target {comparison.target}×); error "
                f"{comparison.product.error:.4g} against {comparison.reference.error:.4g}",
                "" if comparison.is_within_tolerance else "WORSE",
                flush=True,
            )
    for line in (line for name in names if name in TIMINGS for line in TIMINGS[name]()):
        print(line, flush=True)
    return int(worse > 0)


sys.exit(main(sys.argv[1:] or [*PEER_BENCHMARKS, "commands"]))
