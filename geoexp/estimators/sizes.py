"""The types of the estimators' size settings, each with an upper limit above real use."""

from typing import Annotated

from pydantic import Field

TreeCount = Annotated[int, Field(ge=1, le=10_000)]
TreeDepth = Annotated[int, Field(ge=1, le=100)]
EpochCount = Annotated[int, Field(ge=1, le=100_000)]
MemberCount = Annotated[int, Field(ge=1, le=200)]
LayerCount = Annotated[int, Field(ge=1, le=10)]
UnitCount = Annotated[int, Field(ge=1, le=500)]
LayerSizes = Annotated[list[UnitCount], Field(min_length=1, max_length=10)]
RowCount = Annotated[int, Field(ge=1, le=10_000_000)]
