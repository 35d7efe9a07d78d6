"""`geoexp describe key=value ...`."""

from argparse import Namespace
from functools import partial

from geoexp.console import print_message
from geoexp.planning.plan import make_plan
lazy from geoexp.analysis.ags_join import make_join_tables
lazy from geoexp.cases import create_case_analysis
lazy from geoexp.data.ags.inventory import list_numeric_headings
lazy from geoexp.data.formats import format_file_names, open_investigation
lazy from geoexp.data.load import load_table
lazy from geoexp.data.source_files import SourceCache
lazy from geoexp.report.ags_inventory import write_inventory
lazy from geoexp.report.describe import write_description
lazy from geoexp.storage.directories import choose_directory, update_directory


def run_describe(arguments: Namespace) -> int:
    job = make_plan(arguments.words, False, arguments.config_dir).jobs[0]
    sources, data = SourceCache(), job.data
    has_target = data.target or job.case.target in data.columns
    files = [] if has_target or data.path is None else sources.read_files(data.path)
    notes: list[str] = []
    if investigation := open_investigation(files, data):
        headings = list_numeric_headings(investigation)
        write_report = partial(write_inventory, format_file_names(files), headings)
    else:
        table = load_table(job, sources=sources)
        case_tables = [
            *make_join_tables(table),
            *create_case_analysis(job, table, sources).analyze_data(),
        ]
        write_report = partial(write_description, table, case_tables)
        notes += table.notes
    directory = choose_directory(job.out, job.case.name, "describe")
    with update_directory(directory, "describe") as staging_directory:
        summary = write_report(staging_directory, job.output_options)
    for note in notes:
        print_message(note)
    print(summary, end="", flush=True)
    print_message(f"Report: {directory / 'report.html'}")
    return 0
