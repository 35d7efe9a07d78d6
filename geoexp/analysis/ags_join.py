"""The table with which a user checks how AGS groups were joined."""

from collections.abc import Iterator

from geoexp.data.table import Table
from geoexp.results.result_table import ResultTable, make_result_table


def make_join_tables(table: Table) -> Iterator[ResultTable]:
    if table.join:
        caption = "The joined AGS table, with the line and the distance in depth of each value"
        audit = table.join.audit[table.join.audit.index.isin(table.frame.index)]
        yield make_result_table("ags_join", caption, audit, scope="data", printed=False)
