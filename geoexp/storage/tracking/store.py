"""Opens the MLflow store within a timeout. No error from here holds a credential."""

import logging
import os
import re
import sqlite3
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager, nullcontext
from functools import cache
from http import HTTPStatus
from importlib import import_module
from pathlib import Path
from typing import Any

lazy import filelock
lazy import sqlalchemy
lazy from platformdirs import user_data_path

from geoexp.errors import TrackingError

_TIMEOUT_VARIABLE = "MLFLOW_HTTP_REQUEST_TIMEOUT"
_MLFLOW_ENVIRONMENT = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    # Its logged exceptions quote the tracking URI.
    "MLFLOW_LOGGING_LEVEL": "CRITICAL",
    "MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR": "false",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    # MLflow's default retries would block a finished run for minutes when a server is down.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0",
    _TIMEOUT_VARIABLE: "8",
}
_SQL_URI = re.compile(r"(sqlite|postgresql|mysql|mssql)\b")
_SQL_STORE_MODULE = "mlflow.store.tracking.sqlalchemy_store"
# A library's message may quote the URI or a server's reply, so it is matched and never shown.
_CAUSES = {
    r"out-of-date database schema|Can't locate revision": "its schema is of another MLflow "
    "version; back it up and run mlflow db upgrade, or upgrade MLflow",
    r"Timeout|timed out": "it did not answer within {timeout:g} s",
    r"database is locked": "another process has held its lock for {timeout:g} s",
    r"Connection refused|actively refused": "the connection was refused",
    r"NameResolutionError|gaierror|host name": "its host name is unknown",
    r"SSLError": "the TLS handshake failed",
    r"authentication failed|Access denied": "it rejected the credentials",
    r"not a database|malformed": "the file is not an intact SQLite database",
    r"InvalidURL|LocationParseError|Port could not|parse SQLAlchemy URL|invalid literal": "the URI "
    "is malformed; percent-encode any @, /, ? or # in a password",
    r"UnsupportedModelRegistryStoreURI|unsupported URI": "MLflow does not support its scheme",
    r"filesystem tracking backend": "MLflow accepts no directory as a store; use sqlite:///FILE",
}


def get_tracking_uri() -> str:
    return os.environ.get("MLFLOW_TRACKING_URI") or _make_sqlite_uri(
        user_data_path("geoexp") / "mlflow.db"
    )


def redact_uri(uri: str) -> str:
    """Without user, password and query, even where those hold unescaped delimiters."""
    if uri.startswith("sqlite:///"):
        return uri.partition("?")[0]
    scheme = match[0] if (match := re.match(r"[\w+.-]+://", uri)) else ""
    credentials, _, address = uri.removeprefix(scheme).rpartition("@")
    # After one of these delimiters, the last @ may be inside the query.
    is_ambiguous = re.search(r"[?#;]", credentials)
    return scheme + ("***" if is_ambiguous else re.split(r"[?#;]", address)[0])


def get_artifact_root() -> Path | None:
    """The directory of a SQLite store's artifacts."""
    database = _get_database_path()
    return database and database.parent / "mlflow-artifacts"


def import_mlflow() -> Any:
    """The module, with all else that the store needs. This takes seconds and opens nothing."""
    for name, value in _MLFLOW_ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    import mlflow  # not lazy: it must follow the environment

    if _SQL_URI.match(get_tracking_uri()):
        import_module(_SQL_STORE_MODULE)
        sqlalchemy.orm.configure_mappers()
    logging.getLogger("alembic").setLevel(logging.ERROR)
    return mlflow


@contextmanager
def open_store() -> Iterator[Any]:
    """An MlflowClient, under the store's lock. Any failure is raised as TrackingError."""
    uri = get_tracking_uri()
    try:
        import_mlflow()
        database = _get_database_path()
        with _lock_database(database) if database else nullcontext():
            yield _connect_client(uri)
    except Exception as error:  # MLflow propagates the errors of whichever backend it uses
        cause = _describe_cause(error)
        raise TrackingError(f"Cannot use MLflow at {redact_uri(uri)}: {cause}.") from None


def _make_sqlite_uri(path: Path) -> str:
    return sqlalchemy.URL.create("sqlite", database=str(path)).render_as_string()


def _get_database_path() -> Path | None:
    if not (uri := get_tracking_uri()).startswith("sqlite:///"):
        return None
    return Path(sqlalchemy.make_url(uri).database or "").resolve()


def _get_timeout() -> float:
    return float(os.environ.get(_TIMEOUT_VARIABLE, _MLFLOW_ENVIRONMENT[_TIMEOUT_VARIABLE]))


@cache
def _connect_client(uri: str) -> Any:
    is_remote_database = _SQL_URI.match(uri) and not _get_database_path()
    if is_remote_database:
        # MLflow would retry for 100 s, and a driver may wait for ever.
        _call_with_timeout(lambda: sqlalchemy.create_engine(uri).connect().close())
    client = import_mlflow().MlflowClient(uri)
    if not _SQL_URI.match(uri):
        _call_with_timeout(lambda: client.search_experiments(max_results=1))
    return client


def _call_with_timeout(function: Callable[[], object]) -> None:
    """In a daemon thread, which unlike an executor's does not block the process's exit."""
    future: Future[object] = Future()

    def call_function() -> None:
        try:
            future.set_result(function())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=call_function, daemon=True).start()
    future.result(_get_timeout())


@contextmanager
def _lock_database(database: Path) -> Iterator[None]:
    """Waits for as long as other processes make progress, and one timeout beyond that."""
    database.parent.mkdir(parents=True, exist_ok=True)
    new_database = database.with_name(f"{database.name}.new")
    lock = filelock.FileLock(f"{database}.lock", timeout=_get_timeout())

    def get_modification_times() -> list[int]:
        return [path.stat().st_mtime_ns for path in (database.parent, database) if path.exists()]

    while not lock.is_locked:
        modification_times = get_modification_times()
        try:
            lock.acquire()
        except filelock.Timeout:
            if get_modification_times() == modification_times:
                raise sqlite3.OperationalError("database is locked") from None
    try:
        if not database.exists():
            _create_database(new_database)
            new_database.replace(database)
        # MLflow would retry a locked or damaged file for 100 s.
        with closing(sqlite3.connect(database, timeout=_get_timeout())) as connection:
            connection.execute("BEGIN IMMEDIATE")
        yield
    finally:
        lock.release()


def _create_database(path: Path) -> None:
    """At a temporary `path`, since a process killed during the migrations leaves it unusable."""
    path.unlink(missing_ok=True)
    # A client would put the default experiment's artifacts in the working directory.
    root = (get_artifact_root() or path.parent).as_uri()
    store = import_module(_SQL_STORE_MODULE).SqlAlchemyStore(_make_sqlite_uri(path), root)
    store.engine.dispose()


def _describe_cause(error: BaseException) -> str:
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        if chain[-1].__suppress_context__ and not chain[-1].__cause__:
            break
        chain.append(cause)
    text = " ".join(f"{type(item).__name__} {item}" for item in chain)
    if match := re.search(r"(?:error code|too many) ([45]\d\d)|([45]\d\d) \w+ Error", text):
        code = int(match[1] or match[2])
        phrase = HTTPStatus(code).phrase if code in HTTPStatus else ""
        return f"it answered with HTTP status {code} {phrase}".strip()
    for pattern, description in _CAUSES.items():
        if re.search(pattern, text):
            return description.format(timeout=_get_timeout())
    match chain[-1]:
        case ModuleNotFoundError(name=name):
            return f"it needs the Python package {name}"
        case OSError(strerror=str(description)):
            return description.lower()
        case sqlite3.Error():
            return str(chain[-1])
    return f"it failed with {getattr(error, 'error_code', type(chain[-1]).__name__)}"
