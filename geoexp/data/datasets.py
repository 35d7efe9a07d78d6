"""The named data sets, from their published files to the case's columns and units.

A frame's index is the line or sheet row of its source, or counts from 2 where sources are joined.
"""

import io
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
from python_calamine import CalamineWorkbook

from geoexp.evaluation.splits import join_groups
from geoexp.physics.soil import compute_saturation_from_volumetric

_KPA_PER_CM_OF_HEAD = 0.0980665
_DEFAULT_GS = 2.65


def convert_pda375(path: Path) -> pd.DataFrame:
    numbered = enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
    lines = {number: line for number, line in numbered if "\t" in line}
    text = "\n".join(lines.values()).replace(" ", "").replace("\xa0", "")
    tests = pd.read_csv(io.StringIO(text), sep="\t", decimal=",").set_axis(list(lines)[1:])
    tests = tests.rename(columns={"WM": "W", "EP": "Ep", "QM": "Qu"})
    tests["S"] = (tests["NE"] / 10).round(8)  # the source gives the set over ten blows
    tests["pile"] = tests.groupby(["D", "L", "W", "Ep"]).ngroup()
    return tests[["D", "W", "H", "S", "L", "Ep", "Qu", "pile"]]


def convert_yinsong(*paths: Path) -> pd.DataFrame:
    *records, class_log = paths
    names = {"Chainage": "chainage", "Total F": "TF", "Total T": "torque", "RPM": "RPM"}
    names |= {"Pr": "PR", "p": "p"}
    cycles = pd.concat(pd.read_csv(path, usecols=list(names)) for path in records)
    cycles = cycles.rename(columns=names)[list(names.values())].sort_values("chainage")
    logged = _read_first_sheet(class_log).iloc[:, 2:5].to_numpy(dtype=float)
    chainage = cycles["chainage"].to_numpy()[:, None]
    within = (logged[:, 1:].min(1) <= chainage) & (chainage < logged[:, 1:].max(1))
    cycles["rock_class"] = logged[within.argmax(1), 0].astype(int)
    cycles["stretch"] = (cycles["chainage"] // 250).astype(int)
    return _number_rows(cycles[within.any(1)])


def convert_grc1(path: Path) -> pd.DataFrame:
    channels = pd.read_csv(path)
    channels.index += 2
    # The two factors are the calibrations of the transducer and of the load cell.
    readings = pd.DataFrame(
        {
            "mm": channels["lvdt_mV"] / 1000 / channels["excitation_V"] * 1139.8,
            "newtons": channels["load_cell_mV_per_V"] * 1155.1,
        }
    )
    readings -= readings.groupby(channels["test_id"]).transform("first")
    radius = channels["plate_diameter_m"] / 2
    pressure = readings["newtons"] / 1000 / (np.pi * radius**2)
    points = {"test": channels["test_id"], "b": radius * 1000, "P": pressure, "Z": readings["mm"]}
    return pd.DataFrame(points)[(pressure > 0) & (readings["mm"] > 0)]


def convert_unsoda(path: Path) -> pd.DataFrame:
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as database:

        def select_columns(columns: str, table: str) -> pd.DataFrame:
            rows = pd.read_sql(f'SELECT code AS soil, {columns} FROM "{table}"', database)
            return rows.apply(pd.to_numeric, errors="coerce")

        soils = select_columns("bulk_density, particle_density AS Gs", "soil_properties")
        studies = select_columns("publication_ID AS study", "general")
        sieves = select_columns(
            "particle_size AS size, particle_fraction AS finer", "particle_size"
        )
        points = select_columns("preshead AS head, theta", "lab_drying_h-t").dropna()

    not_water = [2191, *range(2193, 2199), *range(2201, 2204), *range(2230, 2308)]
    soils = soils[soils["bulk_density"].notna() & ~soils["soil"].isin(not_water)].merge(studies)
    soils["e"] = soils["Gs"].fillna(_DEFAULT_GS) / soils["bulk_density"] - 1
    gradings = [
        {"soil": soil} | _interpolate_grading(rows.sort_values("size"))
        for soil, rows in sieves[sieves["size"] > 0].dropna().groupby("soil")
        if len(rows) >= 3 and rows["size"].min() <= 2
    ]
    points = soils.merge(pd.DataFrame(gradings)).merge(points)
    points["s"] = points.pop("head") * _KPA_PER_CM_OF_HEAD
    points["Sr"] = compute_saturation_from_volumetric(points["theta"], points["e"])
    by_soil = points.groupby("soil")["Sr"]
    return _number_rows(
        points[(by_soil.transform("size") >= 5) & (by_soil.transform("max") <= 1.2)]
    )


def _interpolate_grading(sieves: pd.DataFrame) -> dict[str, float]:
    """Characteristic sizes in mm and fractions finer, interpolated in the logarithm of size."""
    log_size = np.log(sieves["size"].to_numpy())
    finer = sieves["finer"].cummax().clip(upper=1).to_numpy()
    grading = {
        f"d{percent}": np.exp(np.interp(percent / 100, finer, log_size, np.nan, np.nan)) / 1000
        for percent in (10, 30, 60)
    }
    sizes = (2, 20, 50, 200, 500)
    return grading | {f"finer_{size}um": np.interp(np.log(size), log_size, finer) for size in sizes}


def convert_compression_index(path: Path) -> pd.DataFrame:
    tests = _read_first_sheet(path)
    return _number_rows(tests.set_axis(["PL", "PI", "e0", "w", "Cc", "source"], axis=1))


def convert_liquefaction_spt(path: Path) -> pd.DataFrame:
    names = {"M": "M", "amax": "amax", "Avg Depth": "depth (m)", "Depth GWT": "water_depth (m)"}
    names |= {"Vv": "sv (kPa)", "V'v": "sv_eff (kPa)", "(N1)60": "N160", "FC": "FC (%)"}
    sheet = _read_first_sheet(path)
    cases = sheet[list(names)].apply(pd.to_numeric).rename(columns=names)
    cases["liquefied"] = sheet["Liq"].map({0: "no", 1: "yes"})
    # The source names no earthquakes, but lists the cases of each one consecutively.
    cases["earthquake"] = (cases["M"].diff() != 0).cumsum()
    return _number_rows(cases)


def convert_clay_su_tc304(path: Path) -> pd.DataFrame:
    sheet = _number_rows(_read_first_sheet(path)).rename(columns=str.strip)
    # The workbook's font prints the prime of an effective stress as ¢.
    names = {"Depth (m)": "depth (m)", "svo (kN/m2)": "sv (kPa)", "s¢vo (kN/m2)": "sv_eff (kPa)"}
    names |= {"s¢p (kN/m2)": "sp (kPa)", "qt (kN/m2)": "qt (kPa)", "u2 (kN/m2)": "u2 (kPa)"}
    names |= {name: name for name in ("OCR", "LL (%)", "PL (%)", "PI (%)", "w (%)", "LI", "Bq")}
    names |= {"su(mob) (kN/m2)": "su (kPa)"}
    tests = sheet[list(names)].apply(pd.to_numeric, errors="coerce").rename(columns=names)
    site_names = sheet["Site"].str.casefold().str.replace(r"[\W_]", "", regex=True)
    site_ids = (sheet["Site id"] // 1).astype("str")  # the decimals number a site's borings
    is_usable = (
        tests["su (kPa)"].notna()
        & tests.drop(columns=["depth (m)", "su (kPa)"]).notna().any(axis=1)
        & (site_names.notna() | site_ids.notna())
    )
    sites = join_groups(site_ids.fillna(site_names), site_names.fillna(site_ids))
    return tests.assign(site=sites + 1)[is_usable].drop_duplicates(tests.columns)


def convert_footing_capacity(path: Path) -> pd.DataFrame:
    names = {"B": "B (m)", "D": "D (m)", "LoverB": "LoverB", "gamma": "gamma (kN/m³)"}
    names |= {"degree": "phi (°)", "qu": "qu (kPa)"}
    tests = pd.read_csv(path)
    beds = tests.groupby(["gamma", "degree"], sort=False).ngroup() + 1
    return _number_rows(tests[list(names)].rename(columns=names).assign(bed=beds))


def _read_first_sheet(path: Path) -> pd.DataFrame:
    # pandas.read_excel calls calamine in a way that calamine has deprecated.
    with CalamineWorkbook.from_path(path) as book:
        sheet = book.get_sheet_by_index(0, load_merged_cells=False)
        header, *rows = sheet.to_python(skip_empty_area=False)
    return pd.DataFrame(rows, columns=header).replace("", np.nan).infer_objects()


def _number_rows(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.set_axis(range(2, len(frame) + 2))


CONVERTERS: dict[str, Callable[..., pd.DataFrame]] = {
    "pda375": convert_pda375,
    "yinsong": convert_yinsong,
    "grc1": convert_grc1,
    "unsoda": convert_unsoda,
    "compression_index": convert_compression_index,
    "liquefaction_spt": convert_liquefaction_spt,
    "clay_su_tc304": convert_clay_su_tc304,
    "footing_capacity": convert_footing_capacity,
}
