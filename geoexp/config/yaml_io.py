"""Reads YAML files, with a limit on what their aliases expand to."""

from pathlib import Path
from typing import Any

import yaml

from geoexp.errors import UserError

MAX_YAML_VALUES = 20_000
MAX_YAML_BYTES = 1_000_000


def read_yaml(path: Path) -> dict[str, Any]:
    """The file's mapping, which is empty for an empty file."""
    try:
        if path.stat().st_size > MAX_YAML_BYTES:
            raise ValueError(f"it has more than the maximum of {MAX_YAML_BYTES:,} bytes")
        loader = yaml.SafeLoader(path.read_bytes())
        if (root := loader.get_single_node()) is None:
            return {}
        if not isinstance(root, yaml.MappingNode):
            raise ValueError("it is not a mapping of keys to values")
        _check_expanded_size(root)
        return dict(loader.construct_document(root))
    except (OSError, ValueError, RecursionError, yaml.YAMLError) as error:
        raise UserError(f"Cannot read {path}: {' '.join(str(error).split())[:300]}.") from error


def _check_expanded_size(root: yaml.Node) -> None:
    nodes = [root]
    for node in nodes:  # grows, by each alias's content every time that it occurs
        if isinstance(node, yaml.CollectionNode):
            nodes += [item[1] if isinstance(item, tuple) else item for item in node.value]
        if len(nodes) > MAX_YAML_VALUES:
            raise ValueError(f"it expands to more than the maximum of {MAX_YAML_VALUES:,} values")
