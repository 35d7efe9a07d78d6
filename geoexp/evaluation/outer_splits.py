"""The splits that a run is scored on, for each kind of `evaluation`."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from geoexp.arrays import Ints
from geoexp.config.evaluation import MAX_FOLDS, Evaluation
from geoexp.errors import UserError
from geoexp.evaluation.splits import Split, assign_groups_to_partitions, encode_labels

_PART_PATTERNS = {
    "train": "tr|train(ing)?|calibration|learn(ing)?|fit(ting)?|entrenamiento|treino|apprentissage"
    "|训练集?|訓練集?|学習|обучение|eğitim",
    "test": "te|test(ing|e)?|h[eo]ld.?out|unseen|external|blind|prueba|测试集?|測試集?|テスト|тест",
    "validation": "val(id|idate|idation|idación)?|verification|dev|验证集?|検証",
}
_BOOLEANS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def make_splits(
    plan: Evaluation,
    seed: int,
    groups: pd.Series,
    strata: Ints | None = None,
    predefined_folds: pd.Series | None = None,
    earlier_partitions: Sequence[pd.Series] = (),
) -> list[Split]:
    """`predefined_folds` is the fold column of a predefined or external plan.

    `earlier_partitions` has, for each repeat, the fold or the holdout part that a group keeps.
    """
    min_groups = len(plan.shares) if plan.name == "holdout" else 2
    if groups.nunique() < min_groups and plan.name != "external":
        raise UserError(
            f"The table has {groups.nunique()} group(s); {plan.name} needs {min_groups}. "
            "Add rows from other groups, or name a finer grouping with data.group=COLUMN."
        )
    if plan.name == "predefined" and predefined_folds is not None:
        _check_predefined_folds(predefined_folds, groups)
    splits: list[Split] = []
    for repeat in range(plan.repeats):
        labels = groups if predefined_folds is None else predefined_folds
        parts = None if predefined_folds is None else _read_part_names(predefined_folds)
        if plan.name in ("kfold", "holdout"):
            earlier = earlier_partitions[repeat] if repeat < len(earlier_partitions) else None
            labels = _draw_partitions(plan, [seed, repeat], groups, strata, earlier)
            parts = labels if plan.name == "holdout" else None
        fold_count = plan.repeats * (labels.nunique() if parts is None else 1)
        if fold_count > MAX_FOLDS:
            raise UserError(
                f"evaluation={plan.name} with evaluation.repeats={plan.repeats} gives "
                f"{fold_count:,} folds; the maximum is {MAX_FOLDS:,}. Use evaluation=kfold with "
                "fewer folds or repeats."
            )
        splits += _make_folds(labels, repeat) if parts is None else [_make_holdout(parts, repeat)]
    return splits


def _draw_partitions(
    plan: Evaluation,
    seeds: list[int],
    groups: pd.Series,
    strata: Ints | None,
    earlier: pd.Series | None,
) -> pd.Series:
    """Each row's fold, or its part of a holdout."""
    shares = plan.shares
    if plan.name == "kfold":
        names = range(min(plan.folds, groups.nunique())) if earlier is None else earlier.unique()
        shares = dict.fromkeys(map(str, names), 1 / len(names))
    partitions = pd.Index(list(shares))
    fixed = None if earlier is None else partitions.get_indexer(earlier.reindex(groups.unique()))
    indices = assign_groups_to_partitions(
        encode_labels(groups), list(shares.values()), np.random.default_rng(seeds), strata, fixed
    )
    return pd.Series(partitions[indices])


def _make_folds(labels: pd.Series, repeat: int) -> Iterator[Split]:
    codes, names = pd.factorize(labels)
    for code, name in sorted(enumerate(names), key=lambda item: (len(item[1]), item[1])):
        parts = {"train": np.flatnonzero(codes != code), "test": np.flatnonzero(codes == code)}
        yield Split(repeat, name, parts)


def _make_holdout(parts: pd.Series, repeat: int) -> Split:
    indices = parts.groupby(parts.to_numpy()).indices
    if not {"train", "test"} <= indices.keys():
        raise UserError("The split has no training rows or no test rows. It needs both.")
    names = ("train", "validation", "test", "unseen")
    return Split(repeat, 0, {name: indices[name] for name in names if name in indices})


def _read_part_names(folds: pd.Series) -> pd.Series | None:
    """Each row's part, if the column says which rows are for training and not which fold."""

    def find_part(text: str) -> str | None:
        word = re.sub(r"^(is|for|in)[\W_]|[\W\d_]*(set|data)?[\W\d_]*$", "", text.casefold())
        return next((part for part, p in _PART_PATTERNS.items() if re.fullmatch(p, word)), None)

    parts = {label: find_part(label) for label in folds.unique()}
    flags = {label: _BOOLEANS.get(label.casefold()) for label in parts}
    if None not in flags.values() and (flagged_part := find_part(str(folds.name))):
        parts = {label: flagged_part if flag else None for label, flag in flags.items()}
    distinct_parts = set(parts.values())
    # Labels that are all alike, such as Test 1 to Test 5, are folds.
    if len(distinct_parts) == 1:
        return None
    default = "test" if "train" in distinct_parts else "train"
    named = folds.map({label: part or default for label, part in parts.items()})
    return named if (named == "test").any() else named.replace("validation", "test")


def _check_predefined_folds(predefined_folds: pd.Series, groups: pd.Series) -> None:
    if predefined_folds.nunique() < 2:
        raise UserError(
            f"Column '{predefined_folds.name}' names one fold only. It needs two or more."
        )
    folds_per_group = predefined_folds.groupby(groups).nunique()
    if folds_per_group.max() > 1:
        rows = groups.index[groups == folds_per_group.idxmax()]
        raise UserError(
            f"The folds in column '{predefined_folds.name}' divide a group (rows "
            f"{', '.join(map(str, rows[:6]))}), so test rows would leak into training. Put each "
            "group in one fold, name the grouping with data.group=COLUMN, or set data.group=none."
        )
