"""`geoexp list [GROUP...]`."""

from argparse import Namespace

from geoexp.config.catalog import CONFIG_GROUPS, list_options, read_description, use_config_dir
from geoexp.config.equation_models import list_equation_models

_MIN_NAME_WIDTH = 24


def run_list(arguments: Namespace) -> int:
    config_dir = use_config_dir(arguments.config_dir)
    for group in [group for group in CONFIG_GROUPS if group in arguments.words] or CONFIG_GROUPS:
        paths = list_options(group, config_dir)
        _print_options(f"{group}=", {name: read_description(path) for name, path in paths.items()})
        for case, models in list_equation_models(config_dir).items() if group == "model" else ():
            descriptions = {name: model["about"] for name, model in models.items()}
            _print_options(f"model=, with case={case}", descriptions)
    return 0


def _print_options(heading: str, descriptions: dict[str, str]) -> None:
    if descriptions:
        print(heading)
    width = max([_MIN_NAME_WIDTH, *map(len, descriptions)])
    for name, description in descriptions.items():
        print(f"  {name:{width}} {description}")
