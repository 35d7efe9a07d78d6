"""Lists the headings of an investigation that hold numbers."""

import pandas as pd

from geoexp.data.ags.investigation import HOLE, Investigation, make_cell_frame


def list_numeric_headings(investigation: Investigation) -> pd.DataFrame:
    """Each heading's group, unit, and counts of numbers and of holes, over all files."""
    records = []
    for file in investigation.files:
        for name, group in file.groups.items():
            if HOLE not in group.headings or not group.rows:
                continue
            cells = make_cell_frame(group)
            for heading, unit in zip(group.headings, group.units, strict=True):
                if heading in investigation.label_headings or not heading.startswith(f"{name}_"):
                    continue
                is_number = pd.to_numeric(cells[heading], errors="coerce").notna()
                if is_number.sum() > 0.5 * (cells[heading] != "").sum():
                    holes = {(file.project, hole) for hole in cells[HOLE][is_number]}
                    records.append((name, heading, unit, is_number.sum(), holes))
    frame = pd.DataFrame(records, columns=["group", "heading", "unit", "values", "holes"])
    return frame.groupby(["group", "heading"], as_index=False, sort=False).agg(
        {"unit": "first", "values": "sum", "holes": lambda sets: len(set().union(*sets))}
    )
