"""What a sweep's directory records about the sweep itself, for its parent run in MLflow."""

import uuid
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from geoexp.storage.directories import get_state_directory
from geoexp.storage.manifest import replace_text


class SweepState(BaseModel):
    """`job_names` has a unique name for each job, by the name of its directory."""

    id: str = Field(default_factory=lambda: uuid.uuid4().hex)
    job_names: dict[str, str] = {}
    failure_count: int = 0


def read_sweep_state(directory: Path) -> SweepState | None:
    try:
        return SweepState.model_validate_json(_get_state_path(directory).read_bytes())
    except OSError, ValidationError:
        return None


def write_sweep_state(state: SweepState, directory: Path) -> None:
    replace_text(_get_state_path(directory), state.model_dump_json(indent=1))


def _get_state_path(directory: Path) -> Path:
    return get_state_directory(directory, "sweep") / "state.json"
