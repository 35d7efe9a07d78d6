"""Progress and messages go to standard error, so that standard output holds only results."""

import io
import os
import sys
import warnings
from collections.abc import Buffer


class _LossyFile(io.FileIO):
    """Discards what it cannot write, so that a closed pipe or terminal ends no job."""

    def write(self, data: Buffer, /) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(memoryview(data))


def print_message(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def configure_streams() -> None:
    """For a process of geoexp's own. Results are UTF-8, and messages never raise an error."""
    # A closed standard descriptor would otherwise be reused by the next file that is opened.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    if sys.stdout is None:
        sys.stdout = io.TextIOWrapper(io.FileIO(descriptor, "w"))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A terminal keeps its own stream, which on Windows is not a plain file.
    if sys.stderr is None or not sys.stderr.isatty():
        encoding = getattr(sys.stderr, "encoding", None)
        stream = _LossyFile(2, "w", closefd=False)
        sys.stderr = io.TextIOWrapper(stream, encoding, "backslashreplace", line_buffering=True)


def suppress_library_warnings() -> None:
    """Library warnings concern calls that the user cannot change. PYTHONWARNINGS overrides this."""
    if not sys.warnoptions:
        warnings.simplefilter("ignore")
        os.environ["PYTHONWARNINGS"] = "ignore"
