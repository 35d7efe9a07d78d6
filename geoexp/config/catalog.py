"""The YAML files that can be chosen: the bundled ones and the user's."""

import sys
from os import PathLike
from pathlib import Path

from geoexp.config.yaml_io import read_yaml
from geoexp.errors import UserError
from geoexp.paths import CONFIG_DIRECTORY, expand_path

CONFIG_GROUPS = ("case", "data", "model", "optimizer", "evaluation", "experiment")


def use_config_dir(config_dir: str | PathLike[str] | None) -> str | None:
    """The absolute path of `config_dir`, which is added to sys.path for user-defined classes."""
    if config_dir is None:
        return None
    directory = expand_path(str(config_dir)).resolve()
    if not directory.is_dir():
        raise UserError(f"--config-dir: there is no directory {directory}.")
    if str(directory) not in sys.path:
        sys.path.append(str(directory))
    return str(directory)


def list_options(group: str, config_dir: str | None) -> dict[str, Path]:
    paths = {path.stem: path for path in sorted((CONFIG_DIRECTORY / group).glob("*.yaml"))}
    for path in sorted(Path(config_dir, group).glob("*.yaml")) if config_dir else ():
        # Hydra would silently take the bundled file.
        if not paths.setdefault(path.stem, path).samefile(path):
            raise UserError(f"{path} has the name of a bundled {group}. Rename your file.")
    return paths


def read_description(path: Path) -> str:
    """A file's one-line description."""
    content = read_yaml(path)
    section = content.get("study") or content.get("model") or content
    return str(section.get("about", ""))
