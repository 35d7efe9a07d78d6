"""The bytes of input files, read once so that every job of a command sees the same data."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

lazy import pandas as pd

from geoexp.errors import UserError, suggest_name
from geoexp.paths import expand_path

MAX_BYTES = 200_000_000
# The value of `data.path` in a run whose source is a DataFrame.
FRAME_PATH = "DataFrame"


@dataclass(frozen=True)
class SourceFile:
    """`path` names the file in messages, and its suffix selects the reader."""

    path: Path
    content: bytes = field(repr=False)

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


class SourceCache:
    """Reads each path once. A pickled copy carries the bytes to a worker process."""

    def __init__(self) -> None:
        self._files: dict[str, SourceFile] = {}
        self._listings: dict[str, list[str]] = {}
        self._named_sets: dict[str, pd.DataFrame] = {}

    def load_named_set(self, name: str, convert: Callable[[], pd.DataFrame]) -> pd.DataFrame:
        if name not in self._named_sets:
            self._named_sets[name] = convert()
        return self._named_sets[name]

    def add_frame(self, frame: pd.DataFrame, path: str = FRAME_PATH) -> None:
        """Serves `frame` under `path` as CSV, so its results and hash equal those of that file."""
        if frame.empty:
            raise UserError("The DataFrame has no rows.")
        content = frame.to_csv(index=any(frame.index.names), lineterminator="\n").encode()
        self._files[path] = SourceFile(Path(path), content)

    def read_file(self, path: str) -> SourceFile:
        if path not in self._files:
            self._files[path] = read_source_file(expand_path(path))
        return self._files[path]

    def read_files(self, paths: str | Sequence[str]) -> list[SourceFile]:
        """The files at `paths`. A directory stands for its AGS files, or else its GEF files."""
        names = []
        for path in [paths] if isinstance(paths, str) else paths:
            if path not in self._listings:
                self._listings[path] = [path] if path in self._files else _list_files(path)
            names += self._listings[path]
        if not names:
            raise UserError("data.path is an empty list. Name at least one file.")
        return [self.read_file(name) for name in dict.fromkeys(names)]


def combine_hashes(hashes: Sequence[str]) -> str:
    """One SHA-256 for several files. That of a single file is its own."""
    return hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(hashes).encode()).hexdigest()


def _list_files(path: str) -> list[str]:
    if not (directory := expand_path(path)).is_dir():
        return [path]
    for pattern in ("[!.]*.ags", "[!.]*.gef"):
        if files := sorted(directory.glob(pattern, case_sensitive=False)):
            return list(map(str, files))
    raise UserError(f"{directory} is a directory without .ags or .gef files. Name a file.")


def read_source_file(path: Path) -> SourceFile:
    try:
        if not path.is_file():
            hint = suggest_name(path.name, [entry.name for entry in path.parent.glob("*.*")])
            hint = hint if hint.startswith("Did") else "Check the path."
            raise UserError(f"There is no file {path}. {hint}")
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB. Split it.")
        content = path.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    if not content:
        raise UserError(f"{path} is empty. It needs a header row and rows of values.")
    return SourceFile(path, content)
