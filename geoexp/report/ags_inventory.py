"""The page that lists the headings of AGS files, for `describe` without a target."""

from pathlib import Path

import pandas as pd

from geoexp.config.job import OutputOptions
from geoexp.report.formats import render_terminal
from geoexp.report.formatted_table import format_frame
from geoexp.report.page import Section, write_page


def write_inventory(
    name: str, headings: pd.DataFrame, directory: Path, options: OutputOptions
) -> str:
    """Writes the page that lists the numeric `headings`, and returns its table for the terminal."""
    table = format_frame("headings", "Headings that hold numbers", headings, False)
    section = Section(name, False, table, provenance=f"{name}.")
    write_page(name, [section], headings, directory, options)
    return render_terminal(section.main_table)
