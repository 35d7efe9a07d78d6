"""Where the bundled configs and tables are, and the paths that a user types."""

from os import PathLike
from pathlib import Path

from geoexp.errors import UserError

PACKAGE_DIRECTORY = Path(__file__).parent
# A wheel carries conf/ and data/ inside the package; a checkout has them beside it.
_BUNDLE = (
    PACKAGE_DIRECTORY / "bundled"
    if (PACKAGE_DIRECTORY / "bundled").is_dir()
    else PACKAGE_DIRECTORY.parent
)
CONFIG_DIRECTORY = _BUNDLE / "conf"
DATA_DIRECTORY = _BUNDLE / "data"


def expand_path(text: str | PathLike[str]) -> Path:
    """`text` with a leading ~ or ~user replaced by that home directory."""
    path = Path(text)
    try:
        return path.expanduser()
    except RuntimeError as error:
        if path.exists():  # a name that starts with ~
            return path
        raise UserError(f"The path {path} is invalid: there is no home {path.parts[0]}.") from error
