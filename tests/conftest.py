import gc

import pytest

from tests.helpers import ROOT, read_bundled_table


def pytest_collection_finish():
    """As in the command: the collector would rescan the libraries' objects again and again."""
    gc.freeze()
    gc.set_threshold(100_000)


@pytest.fixture(scope="session", autouse=True)
def store(tmp_path_factory):
    """A real MLflow store, and none of the developer's own directories."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MLFLOW_TRACKING_URI", uri := f"sqlite:///{home}/mlflow.db")
        patch.setenv("MLFLOW_DISABLE_TELEMETRY", "true")
        patch.setenv("GEOEXP_DATA_DIR", str(home / "data"))
        yield uri


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def piles():
    """The synthetic piles without their mark, to stand for a user's file."""
    return read_bundled_table("pile").drop(columns="origin")


@pytest.fixture
def measured(monkeypatch):
    directory = ROOT.parent / "shared" / "data"
    if not directory.is_dir():
        pytest.skip("the measured data sets are not in ../shared/data")
    monkeypatch.setenv("GEOEXP_DATA_DIR", str(directory / "raw"))
    return directory / "tables"
