"""The command line. Each command's module is imported on use, so that help is instant."""

import gc
import os
import sys
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor
from pkgutil import resolve_name
lazy from importlib.metadata import version

from geoexp.console import configure_streams, print_message, suppress_library_warnings
from geoexp.errors import TrackingError, UserError, suggest_name
from geoexp.parallel import SINGLE_THREAD_ENVIRONMENT
from geoexp.signals import interrupt_on_termination
lazy from geoexp.cli.arguments import parse_arguments
lazy from geoexp.cli.tracking import run_ui
lazy from geoexp.cli.train import run_train

HELP = """\
geoexp trains and compares machine-learning models on geotechnical tests.

  geoexp case=pile model=gapso_bpnn              one run, on bundled synthetic data
  geoexp case=pile data=pda375 model=rf optimizer=pso
  geoexp case=pile data.path=site.xlsx           your file, with the default model
  geoexp case=custom data.path=lab.csv data.target=Cc data.group=source
  geoexp -m case=pile model=xgb,cnn,hiley seed=0,1,2      a sweep, ending in one comparison
  geoexp -m experiment=pile_paper                one paper's whole study

  geoexp predict RUN FILE [--trust]              predictions for new rows, as CSV
  geoexp predict RUN FILE tests=TESTS out=DIR    corrected by the site's tests, with a sheet
  geoexp solve RUN FILE find=S factored=3000     the input that gives a required value
  geoexp export RUN calculator.xlsx              the model as a workbook
  geoexp reproduce RUN [tolerance=0.001]         run again, and compare the results
  geoexp report DIR... [out=DIR]                 compare finished runs; rename with models.NAME=,
                                                 symbols.NAME=, captions.NAME= or labels=FILE
  geoexp describe case=... data=...              statistics and plots of the data
  geoexp list                                    cases, data, models, optimizers, experiments
  geoexp log DIR...                              send finished runs to MLflow
  geoexp ui [--port N]                           MLflow's page

Common keys
  data.features=[a,b]  data.columns.D=COLUMN  data.sheet=NAME  data.decimal=,
  evaluation=kfold|holdout|leave_one_group_out|predefined  evaluation.repeats=5
  optimizer.population=20  optimizer.iterations=10  model.SETTING=VALUE
  seed=0  out=DIR  n_jobs=-1  device=cpu  explain=true  figures=false

Options
  -m, --multirun     sweep over comma-separated values
  --config-dir DIR   also take cases, models and experiments from DIR
  --cfg              print the settings that would run, and stop
  --version
"""
COMMANDS = {
    "predict": "predict:run_predict",
    "solve": "solve:run_solve",
    "export": "export:run_export",
    "reproduce": "reproduce:run_reproduce",
    "report": "report:run_report",
    "describe": "describe:run_describe",
    "list": "catalog:run_list",
    "log": "tracking:run_log",
}


def run_program() -> int:
    """`main`, with the settings that suit a process of its own."""
    # The libraries create a million long-lived objects, which the collector would rescan often.
    gc.set_threshold(100_000)
    os.environ.update(SINGLE_THREAD_ENVIRONMENT)
    configure_streams()
    with interrupt_on_termination():
        status = main()
    gc.freeze()
    return status


def main(argv: Sequence[str] | None = None) -> int:
    """The exit status: 0, 2 for a usage error, and 1 for anything else."""
    suppress_library_warnings()
    try:
        status = _dispatch_command(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
        return status
    except UserError as error:
        print_message(f"geoexp: {error}")
        return 2
    except KeyboardInterrupt:
        print_message("geoexp: interrupted. Finished runs are kept.")
        return 1
    except BrokenPipeError:  # as in `geoexp predict ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (OSError, TrackingError) as error:
        print_message(f"geoexp: {error}")
        return 1
    except BrokenExecutor:
        print_message("geoexp: a worker process died, possibly for lack of memory. Lower n_jobs.")
        return 1
    except SystemExit as error:
        print_message(f"geoexp: the model raised {error!r}, so the command did not finish.")
        return 1


def _dispatch_command(argv: list[str]) -> int:
    if not argv or {"-h", "--help"} & set(argv) or argv == ["help"]:
        print(HELP, end="")
        return 0
    if argv == ["--version"]:
        print("geoexp", version("geoexp"))
        return 0
    if argv[0] == "ui":
        return run_ui(argv[1:])
    arguments = parse_arguments(argv)
    if not arguments.words or "=" in arguments.words[0]:
        return run_train(arguments)
    if (name := arguments.words.pop(0)) not in COMMANDS:
        hint = suggest_name(name, [*COMMANDS, "ui"])
        raise UserError(f"'{name}' is neither a command nor a key=value. {hint}")
    return int(resolve_name(f"{__name__}.{COMMANDS[name]}")(arguments))
