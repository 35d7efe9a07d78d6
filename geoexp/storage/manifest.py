"""The files that geoexp wrote in a directory, with the SHA-256 of each."""

import hashlib
import json
from pathlib import Path

STATE_DIRECTORY = ".geoexp"
_MANIFEST_FILE = Path(STATE_DIRECTORY, "files.json")

# Keyed by POSIX path relative to the directory.
type Manifest = dict[str, str]


def make_manifest(directory: Path) -> Manifest:
    """Of every file in a directory that only geoexp has written to."""
    files = sorted(path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): _hash_file(path) for path in files}


def write_manifest(manifest: Manifest, directory: Path) -> None:
    replace_text(directory / _MANIFEST_FILE, json.dumps(manifest, indent=1))


def read_manifest(directory: Path) -> Manifest:
    """Empty if the file is damaged or absent, as it is in format 1."""
    try:
        return dict(json.loads((directory / _MANIFEST_FILE).read_bytes()))
    except OSError, ValueError, TypeError:
        return {}


def is_plain_file(directory: Path, name: str) -> bool:
    """True for a regular file inside `directory` with no symbolic link on its relative path."""
    root = directory.resolve()
    path = root / name
    return path.is_file() and path.resolve() == path and path.is_relative_to(root)


def is_unchanged(directory: Path, name: str, sha256: str | None) -> bool:
    return is_plain_file(directory, name) and _hash_file(directory / name) == sha256


def replace_text(path: Path, text: str) -> None:
    """Writes atomically, and replaces a symbolic link at `path` instead of following it."""
    path.parent.mkdir(exist_ok=True)
    temporary_path = path.with_suffix(".tmp")
    temporary_path.unlink(missing_ok=True)
    temporary_path.write_text(text, encoding="utf-8")
    temporary_path.replace(path)


def _hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
