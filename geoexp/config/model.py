"""The `prepare`, `model` and `optimizer` settings."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, NonNegativeInt, PositiveFloat, PositiveInt

from geoexp.config.case import StrictModel
from geoexp.config.dimension import Dimension

Probability = Annotated[float, Field(ge=0, le=1)]


class Prepare(StrictModel):
    impute: Literal["median", "multiple"] = "median"
    imputations: PositiveInt = 5
    outliers: Literal["keep", "drop", "clip"] = "keep"
    fence: PositiveFloat = 1.5
    select_p: Probability | None = None
    target_transform: Literal["none", "log"] = "none"


class Budget(StrictModel):
    population: Annotated[int, Field(ge=1, le=100_000)]
    iterations: PositiveInt


class Model(StrictModel):
    """Additional keys are the estimator's settings."""

    model_config = ConfigDict(extra="allow")

    name: str
    about: str = ""
    learner: str
    pca: bool = False
    class_weight: Literal["balanced"] | None = None
    search: Literal["weights", "hyperparameters"] = "hyperparameters"
    space: dict[str, Dimension] = {}
    compare: dict[str, Annotated[list[Any], Field(min_length=1)]] = {}
    search_rows: Annotated[int, Field(ge=10)] | None = 2000
    budget: Budget = Budget(population=8, iterations=5)

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.model_extra or {})


class Optimizer(StrictModel):
    name: Literal["none", "pso", "ga", "gapso", "gwo", "optuna", "random", "grid"]
    about: str = ""
    population: Annotated[int, Field(ge=1, le=100_000)] | None = None
    iterations: PositiveInt | None = None
    cognitive: PositiveFloat = 1.49445
    social: PositiveFloat = 1.49445
    replaced: NonNegativeInt | None = None
    crossover: Probability = 0.9
    mutation: Probability = 0.2

    @property
    def budget(self) -> Budget:
        """`population` and `iterations`, once the plan has filled in their defaults."""
        return Budget.model_validate(self, from_attributes=True)
