"""Finds the standard penetration tests that stopped short, whose blow count is a lower bound."""

import pandas as pd

BLOW_COUNT_HEADINGS = ("ISPT_NVAL", "ISPT_N60", "ISPT_MAIN")
_TEST_DRIVE_MM, _FULL_DRIVE_MM = 300, 450
_REFUSAL_BLOWS = 50
_MM_PER_UNIT = {"m": 1000, "cm": 10, "in": 25.4}
# "50 for 135mm" or "50/135" at the end of a report. "4,5/5,6,8,8" separates the seating blows.
_PARTIAL_DRIVE = r"(?i)(?:for\s*(\d+)\s*(?:mm)?|/\s*(\d+)\s*mm|(?:^|[^,\d])\d\d+\s*/\s*(\d+))\W*$"
_LOWER_BOUND = r"(?i)refus|^r$|^ref\b|[>≥]|\d\s*[+*]"


def find_refusals(rows: pd.DataFrame, units: dict[str, str]) -> pd.Series:
    """For each row of the ISPT group, whether the test drive was not completed."""

    def read_text(heading: str) -> pd.Series:
        return rows[heading] if heading in rows else pd.Series("", rows.index)

    def read_number(heading: str) -> pd.Series:
        scale = _MM_PER_UNIT.get(units.get(heading, ""), 1)
        return (pd.to_numeric(read_text(heading), errors="coerce") * scale).round()

    increments = pd.concat([read_number(f"ISPT_PEN{index}") for index in range(1, 7)], axis=1)
    test_drive, full_drive = increments.iloc[:, 2:].sum(axis=1), increments.sum(axis=1)
    total = read_number("ISPT_NPEN")
    has_refusal_count = read_number("ISPT_NVAL") >= _REFUSAL_BLOWS
    # Some contractors give the test drive alone as the total penetration.
    is_short = total.between(1, _FULL_DRIVE_MM - 1) & (
        (total != _TEST_DRIVE_MM) | has_refusal_count
    )
    is_short = is_short.where(
        full_drive == 0, (test_drive < _TEST_DRIVE_MM) & (full_drive < _FULL_DRIVE_MM)
    )
    for reports in map(read_text, ("ISPT_REP", "ISPT_NVAL")):
        penetration = reports.str.extract(_PARTIAL_DRIVE).astype(float).max(axis=1)
        is_short |= (penetration < _TEST_DRIVE_MM) | reports.str.contains(_LOWER_BOUND)
    return is_short
