"""Reads GEF soundings, whose header `gef_file_to_map` parses."""

import re

import numpy as np
import pandas as pd
lazy from gef_file_to_map import gef_to_map

from geoexp.errors import UserError

# The quantity numbers of GEF-CPT-Report. A file's own column names are free text, often Dutch.
_CPT_SYMBOLS = {"1": "depth", "2": "qc", "3": "fs", "4": "Rf", "5": "u1", "6": "u2", "7": "u3"}
_CPT_SYMBOLS |= {"11": "corrected depth", "13": "qt", "14": "qn", "15": "Bq"}
_SECTION_COUNT = 10


def read_sounding(text: str, file_name: str) -> pd.DataFrame:
    """The readings, indexed by line, with the name of the sounding and a tenth of its length."""
    text = re.sub(r"\r\n?", "\n", text)
    try:
        body, header = gef_to_map(text)
    except Exception as error:  # the library raises the base class
        raise UserError(f"{file_name} is not valid GEF: {error}. Correct its header.") from error

    def get_field(keyword: str) -> str:
        return ",".join(header.get(keyword, [[]])[0])

    columns = {info[0]: info[1:] for info in header.get("COLUMNINFO", []) if len(info) >= 4}
    is_cpt = "CPT" in (get_field("REPORTCODE") + get_field("PROCEDURECODE")).upper()
    if list(columns) != [str(index + 1) for index in range(len(columns))] or not columns:
        raise UserError(f"{file_name} is GEF without a COLUMNINFO line for each column. Add them.")
    separators = re.escape(get_field("COLUMNSEPARATOR") + get_field("RECORDSEPARATOR"))
    first_line = text.count("\n") - body.count("\n") + 1
    rows = {}
    for number, line in enumerate(body.split("\n"), first_line):
        if fields := re.findall(rf"[^\s{separators}]+", line):
            try:
                rows[number] = [float(fields[index]) for index in range(len(columns))]
            except (ValueError, IndexError) as error:
                raise UserError(
                    f"{file_name}, line {number}, is not GEF: it needs {len(columns)} numbers."
                ) from error
    readings = pd.DataFrame.from_dict(rows, "index", float, list(columns))
    for index, *void_values in header.get("COLUMNVOID", []):
        if index in readings:
            voids = pd.to_numeric(void_values, errors="coerce")
            readings[index] = readings[index].mask(readings[index].isin(voids))
    names = {
        index: f"{(is_cpt and _CPT_SYMBOLS.get(quantity)) or name} ({unit})".removesuffix(" (-)")
        for index, (unit, name, *_, quantity) in columns.items()
    }
    # Neighbouring readings are nearly equal, so one sounding is split into sections, not rows.
    sections = np.arange(len(readings)) * _SECTION_COUNT // max(len(readings), 1) + 1
    labels = {"sounding": file_name, "section ID": sections}
    return readings.rename(columns=names).assign(**labels)
