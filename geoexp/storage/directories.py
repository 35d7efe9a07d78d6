"""Output directories, which never lose a file and are never left incomplete."""

import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path, PurePosixPath

lazy import filelock

from geoexp.console import print_message
from geoexp.errors import UserError
from geoexp.paths import expand_path
from geoexp.signals import interrupt_on_termination
from geoexp.storage.manifest import (
    STATE_DIRECTORY,
    is_unchanged,
    make_manifest,
    read_manifest,
    write_manifest,
)
from geoexp.storage.record import METRICS_FILE, read_versioned_json

_STAGING_NAME = re.compile(r"\.partial-.*[0-9a-f]{8}")
_FILE_MANAGER_FILES = {".DS_Store", "Thumbs.db", "desktop.ini"}


def make_directory_name(*words: str) -> str:
    # Limited in bytes, as file names are.
    slugs = (re.sub(r"[^\w-]+", "-", word).encode()[:40] for word in words)
    return "_".join(slug.decode(errors="ignore") for slug in slugs)


def choose_directory(out: str | None, *words: str) -> Path:
    """`out`, or else a new name under runs/. The random suffix separates simultaneous runs."""
    if out is not None:
        return expand_path(out)
    return Path(
        "runs",
        make_directory_name(f"{datetime.now():%Y-%m-%d_%H%M%S}", *words, secrets.token_hex(2)),
    )


def contains_run(directory: Path, fingerprint: str) -> bool:
    try:
        return bool(read_versioned_json(directory / METRICS_FILE).get("fingerprint") == fingerprint)
    except UserError:
        return False


def check_output_directory(directory: Path, kind: str | None = None) -> None:
    """Rejects a non-empty directory, unless it was created for the same `kind` of output."""
    _check_writable(directory)
    if kind is not None and (state_directory := get_state_directory(directory, kind)).is_dir():
        if state_directory.is_symlink() or state_directory.parent.is_symlink():
            raise UserError(f"{state_directory} is behind a symbolic link. Choose another out=.")
        return
    names = {path.name for path in directory.iterdir()} if directory.exists() else set()
    if not all(map(_STAGING_NAME.fullmatch, names - _FILE_MANAGER_FILES)):
        content = (
            "a run with other settings, data or code" if METRICS_FILE in names else "other files"
        )
        raise UserError(
            f"{directory} already holds {content}. Choose a new or empty directory with out=."
        )


def get_state_directory(directory: Path, kind: str) -> Path:
    return directory / STATE_DIRECTORY / kind


@contextmanager
def lock_directory(directory: Path, kind: str) -> Iterator[None]:
    """Marks `directory` as holding output of `kind`, and locks it. A killed process unlocks it."""
    check_output_directory(directory, kind)
    (state_directory := get_state_directory(directory, kind)).mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(state_directory / "lock", blocking=False)
    try:
        lock.acquire()
    except filelock.Timeout as error:
        raise UserError(
            f"{directory} is locked by another geoexp {kind} that is still running. Wait for it "
            "to end, or choose another out=."
        ) from error
    try:
        yield
    finally:
        for path in directory.glob(".partial-*"):
            if _STAGING_NAME.fullmatch(path.name):  # of a process that was killed
                shutil.rmtree(path, ignore_errors=True)
        lock.release()


@contextmanager
def update_directory(directory: Path, kind: str) -> Iterator[Path]:
    """`stage_files` in a directory that is created, or reused if it holds output of `kind`."""
    with lock_directory(directory, kind), stage_files(directory) as staging_directory:
        yield staging_directory


@contextmanager
def stage_files(directory: Path) -> Iterator[Path]:
    """An empty directory to write in, whose files then replace geoexp's earlier ones.

    A link, or a file that geoexp did not write or that has changed since, stays as it is.
    """
    with create_staging_directory(directory) as staging_directory:
        yield staging_directory
        previous, published = read_manifest(directory), {}
        for name, sha256 in previous.items():
            if is_unchanged(directory, name, sha256):
                (directory / name).unlink()
        messages = {}
        for name, sha256 in make_manifest(staging_directory).items():
            target = PurePosixPath()
            for part in PurePosixPath(name).parts:
                is_file = len(target.parts) + 1 == len(PurePosixPath(name).parts)
                requested = target / part
                target = _find_free_name(directory, requested, sha256 if is_file else None)
                if target != requested:
                    messages[requested] = f"The new version is {directory / target}."
            (directory / target).parent.mkdir(parents=True, exist_ok=True)
            (staging_directory / name).replace(directory / target)
            published[str(target)] = sha256
        write_manifest(published, directory)
    for name in previous.keys() - published.keys():
        if os.path.lexists(directory / name):
            messages.setdefault(PurePosixPath(name), "It is no longer part of the output.")
    for path, message in messages.items():
        print_message(f"Kept {directory / path}, which is not as geoexp wrote it. {message}")


@contextmanager
def create_staging_directory(directory: Path) -> Iterator[Path]:
    """A hidden directory on the file system of `directory`, deleted on exit, SIGTERM included."""
    # The parent of an existing directory may be read-only, or another file system.
    parent = directory if directory.is_dir() else directory.parent
    staging_directory = parent / f".partial-{secrets.token_hex(4)}"
    with interrupt_on_termination():
        try:
            staging_directory.mkdir(parents=True)
            yield staging_directory
        finally:
            shutil.rmtree(staging_directory, ignore_errors=True)


def publish_run(staging_directory: Path, directory: Path) -> Path:
    """Moves a run to `directory`, or to a new directory if its names are taken. Returns which."""
    write_manifest(make_manifest(staging_directory), staging_directory)
    # Of two simultaneous runs, only one can rename the first directory.
    entries = sorted(
        staging_directory.iterdir(), key=lambda path: (path.is_file(), path.name == METRICS_FILE)
    )
    with suppress(OSError):
        if not os.path.lexists(directory):
            return staging_directory.rename(directory)
        if not any(os.path.lexists(directory / entry.name) for entry in entries):
            # The directory itself is kept, since it may be a shell's working directory.
            for entry in entries:
                entry.rename(directory / entry.name)
            return directory
    name = make_directory_name(directory.resolve().name, secrets.token_hex(2))
    alternative = staging_directory.rename(staging_directory.with_name(name))
    print_message(f"{directory} changed during training, so the run is in {alternative} instead.")
    return alternative


def set_aside(directory: Path) -> Path:
    """Moves a sweep's job directory to where no command reads it. Returns its new path."""
    name = f"damaged-{secrets.token_hex(2)}-{directory.name}"
    return directory.rename(get_state_directory(directory.parent, "sweep") / name)


def _check_writable(directory: Path) -> None:
    for path in (directory.absolute(), *directory.absolute().parents):
        if len(os.fsencode(path.name)) > 255:
            raise UserError(f"Cannot write to {directory}: a name exceeds the maximum, 255 bytes.")
        if os.path.lexists(path):
            if not path.is_dir() or not os.access(path, os.W_OK):
                raise UserError(
                    f"Cannot write to {directory}: {path} is not a writable directory. "
                    "Choose another out=."
                )
            return


def _find_free_name(directory: Path, name: PurePosixPath, sha256: str | None) -> PurePosixPath:
    """table.md, table.new.md, table.new2.md, ... `sha256` is a file's, and None for a directory."""
    candidate = name
    for number in count(1):
        path = directory / candidate
        is_reusable = (
            is_unchanged(directory, str(candidate), sha256)
            if sha256
            else path.is_dir() and not path.is_symlink()
        )
        if is_reusable or not os.path.lexists(path):
            break
        candidate = name.with_name(f"{name.stem}.new{number if number > 1 else ''}{name.suffix}")
    return candidate
