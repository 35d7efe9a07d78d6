"""The `evaluation` settings."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from geoexp.config.case import StrictModel

MAX_FOLDS = 5000
RegressionMetric = Literal["r2", "rmse", "mae", "mape", "log_rmse"]
ClassificationMetric = Literal["accuracy", "macro_recall", "macro_f1", "auc", "mcc", "brier"]
Fraction = Annotated[float, Field(ge=0, lt=1)]


class Evaluation(StrictModel):
    name: Literal["kfold", "holdout", "leave_one_group_out", "predefined", "external"]
    about: str = ""
    folds: Annotated[int, Field(ge=2, le=MAX_FOLDS)] = 5
    inner_folds: Annotated[int, Field(ge=2, le=100)] = 3
    repeats: Annotated[int, Field(ge=1, le=1000)] = 1
    test_size: Annotated[float, Field(gt=0, lt=1)] = 0.2
    validation_size: Fraction = 0
    unseen_size: Fraction = 0
    column: str | None = None
    stratify: bool | str | None = True
    intervals: bool = True
    random_split: bool = False
    path: str | None = None
    folds_from: str | None = None
    metric: Literal[RegressionMetric, ClassificationMetric] | None = None
    breakdown: str | None = None
    learning_curve: bool = False

    @property
    def shares(self) -> dict[str, float]:
        """The parts of a holdout, as shares of all rows."""
        held_out = {"validation": self.validation_size, "test": self.test_size}
        held_out["unseen"] = self.unseen_size
        return {"train": 1 - sum(held_out.values())} | {
            part: s for part, s in held_out.items() if s
        }

    @model_validator(mode="after")
    def _check_consistency(self) -> Self:
        if (self.name == "predefined") != bool(self.column):
            raise ValueError("evaluation=predefined and evaluation.column=COLUMN go together")
        if (self.name == "external") != bool(self.path):
            raise ValueError("evaluation=external and evaluation.path=FILE go together")
        if self.folds_from and self.name not in ("kfold", "holdout"):
            raise ValueError("folds_from needs evaluation=kfold or evaluation=holdout")
        if self.name != "holdout" and (self.validation_size or self.unseen_size):
            raise ValueError("validation_size and unseen_size need evaluation=holdout")
        if self.shares["train"] <= 0:
            raise ValueError("the held-out shares leave no training rows; make them smaller")
        return self
