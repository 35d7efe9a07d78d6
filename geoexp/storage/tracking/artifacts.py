"""Uploads the files that geoexp wrote, and no file or link of the user's."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

lazy from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository

from geoexp.console import print_message
from geoexp.storage.manifest import is_plain_file, is_unchanged, read_manifest
from geoexp.storage.tracking.store import get_artifact_root, get_tracking_uri


@contextmanager
def copy_written_files(directory: Path, default_names: Iterable[str] = ()) -> Iterator[Path]:
    """A temporary copy of the unchanged files, or of `default_names` if there is no manifest."""
    manifest = read_manifest(directory)
    names = [name for name, sha256 in manifest.items() if is_unchanged(directory, name, sha256)]
    if changed := sorted(manifest.keys() - names):
        print_message(f"Not sent from {directory}, as changed or missing: {', '.join(changed)}.")
    if not manifest:
        names = [name for name in default_names if is_plain_file(directory, name)]
    with TemporaryDirectory(prefix="geoexp-") as copy:
        for name in names:
            Path(copy, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(directory / name, Path(copy, name))
        yield Path(copy)


def upload_directory(directory: Path, artifact_uri: str) -> None:
    root, parts = get_artifact_root(), urlsplit(artifact_uri)
    # An experiment that was created through `geoexp ui`, which serves `root` under this scheme.
    if root and parts.scheme == "mlflow-artifacts":
        artifact_uri = root.as_uri() + parts.path
    repository = get_artifact_repository(artifact_uri, tracking_uri=get_tracking_uri())
    repository.log_artifacts(str(directory))
