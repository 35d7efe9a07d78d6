"""Writes sections as files: each table in each format, each figure, and one page with them all."""

import base64
import html
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
from markupsafe import Markup

from geoexp.config.job import OutputOptions
from geoexp.console import print_message
from geoexp.parallel import run_tasks
from geoexp.report import formats, latex
from geoexp.report.charts import draw_chart
from geoexp.report.formatted_table import FormattedEquation, FormattedTable, format_frame
from geoexp.report.labels import Labels
from geoexp.report.markup import render_markup, render_plain
from geoexp.report.plotting import FigureSpec
from geoexp.report.word import write_word
from geoexp.results.result_table import ResultTable
from geoexp.storage.csv_io import write_csv


@dataclass
class Section:
    """`prefix` separates the file names of several sections. `unit` is the target's."""

    title: str
    synthetic: bool
    main_table: FormattedTable
    provenance: str
    finding: str = ""
    prefix: str = ""
    unit: str = ""
    labels: Labels = field(default_factory=Labels)
    tables: list[FormattedTable] = field(default_factory=list)
    equations: list[FormattedEquation] = field(default_factory=list)
    figures: list[FigureSpec] = field(default_factory=list)
    frames: dict[str, pd.DataFrame] = field(default_factory=dict)
    unprinted: dict[str, str] = field(default_factory=dict)
    methods: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add_tables(self, result_tables: Iterable[ResultTable]) -> None:
        """The CSV keeps the columns' own names."""
        for item in result_tables:
            name, shown = item.metadata.name, self.labels.rename_table(item)
            caption, chart = shown.metadata.caption, shown.metadata.chart
            self.frames[name] = item.frame
            if item.metadata.printed:
                self.tables.append(
                    format_frame(name, caption, shown.frame, self.synthetic, self.unit)
                )
            elif not chart:
                self.unprinted[name] = caption
            if chart:
                draw = partial(draw_chart, chart, shown.frame)
                self.figures.append(FigureSpec(name, caption, draw, self.synthetic))

    def list_names(self) -> list[str]:
        """The file names, without a suffix, of everything that has a caption."""
        items: list[Any] = [self.main_table, *self.tables, *self.equations, *self.figures]
        return [self.prefix + item.name for item in items]

    def finalize_items(self) -> Section:
        """With the prefix in each item's name, and the user's captions."""

        def finalize_item[T: (FormattedTable, FormattedEquation, FigureSpec)](item: T) -> T:
            name = self.prefix + item.name
            caption = self.labels.get_caption(name, item.caption)
            return replace(item, name=name, caption=caption.rstrip(".:") + ".")

        return replace(
            self,
            main_table=finalize_item(self.main_table),
            tables=[finalize_item(table) for table in self.tables],
            equations=[finalize_item(equation) for equation in self.equations],
            figures=[finalize_item(figure) for figure in self.figures],
        )


def write_page(
    title: str,
    sections: Sequence[Section],
    scores: pd.DataFrame,
    directory: Path,
    options: OutputOptions,
    problems: Sequence[str] = (),
    links: Sequence[tuple[str, str]] = (),
) -> None:
    """table.* holds each section's main table, with `scores` as its CSV; the rest go in tables/."""
    (directory / "tables").mkdir(exist_ok=True)
    if options.figures:
        (directory / "figures").mkdir(exist_ok=True)
    else:
        sections = [replace(section, figures=[]) for section in sections]
    write_csv(scores, directory / "table.csv")
    for section in sections:
        _write_frames(section, directory / "tables")
    sections = [section.finalize_items() for section in sections]
    figures = [figure for section in sections for figure in section.figures]
    tasks: list[Callable[[], Any]] = [partial(_write_documents, sections, directory)]
    tasks += [partial(figure.save_files, directory / "figures") for figure in figures]
    _, *missing_characters = run_tasks(tasks, options.n_jobs, "figures")
    if missing := "".join(sorted(frozenset().union(*missing_characters))):
        problems = [*problems, _format_font_message(missing)]
        print_message(problems[-1])

    def encode_image(name: str) -> str:
        return base64.b64encode((directory / "figures" / f"{name}.png").read_bytes()).decode()

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("geoexp.report", ""),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"text": _render_html, "plain": render_plain}
    page = environment.get_template("page.html").render(
        title=title, sections=sections, problems=problems, links=links, encode_image=encode_image
    )
    (directory / "report.html").write_text(page, encoding="utf-8")


def _format_font_message(characters: str) -> str:
    return (
        f"No installed font has the characters {characters[:20]}, so figures show boxes for them. "
        "Install a font that does, such as Noto Sans CJK for Chinese, Japanese and Korean, and run "
        "geoexp report on this directory."
    )


def _render_html(text: str) -> Markup:
    escape = partial(html.escape, quote=False)
    return Markup(render_markup(text, escape, "<sub>%s</sub>", "<sup>%s</sup>"))


def _write_frames(section: Section, directory: Path) -> None:
    as_text = {
        table.name: pd.DataFrame(
            [list(map(render_plain, row)) for row in table.rows], columns=table.flat_header
        )
        for table in section.tables
        if table.name not in section.frames
    }
    for name, frame in (as_text | section.frames).items():
        frame = frame.rename(columns=render_plain) if section.labels.symbols else frame
        for column in (
            frame.columns.intersection(["Model", "legend"]) if section.labels.models else ()
        ):
            frame = frame.assign(**{column: frame[column].map(render_plain)})
        if section.synthetic and not name.startswith("published_"):
            frame = frame.assign(**{"data origin": "synthetic"})
        write_csv(frame, directory / f"{section.prefix}{name}.csv")


def _write_documents(sections: Sequence[Section], directory: Path) -> None:
    """Markdown, LaTeX and Word."""
    tables = [table for section in sections for table in section.tables]
    equations = [equation for section in sections for equation in section.equations]
    methods = [paragraph for section in sections for paragraph in section.methods]
    table_renderers = formats.render_markdown, latex.render_latex
    _write_text([section.main_table for section in sections], directory / "table", *table_renderers)
    for table in tables:
        _write_text([table], directory / "tables" / table.name, *table_renderers)
    equation_renderers = formats.render_markdown_equation, latex.render_latex_equation
    _write_text(equations, directory / "equations", *equation_renderers)
    _write_text(methods, directory / "methods", formats.escape_markdown, latex.escape_latex)
    captions = [f"{item.name}: {item.caption}" for section in sections for item in section.figures]
    _write_text(
        captions, directory / "figures" / "captions", formats.escape_markdown, latex.escape_latex
    )
    main_items: list[FormattedTable | FormattedEquation] = []
    for section in sections:
        main_items += [section.main_table, *section.equations]
    write_word({directory / "table.docx": main_items, directory / "tables" / "all.docx": tables})


def _write_text[T](
    items: Sequence[T], stem: Path, to_markdown: Callable[[T], str], to_latex: Callable[[T], str]
) -> None:
    for suffix, render in ((".md", to_markdown), (".tex", to_latex)) if items else ():
        text = "\n".join(render(item).rstrip() + "\n" for item in items)
        stem.with_name(stem.name + suffix).write_text(text, encoding="utf-8")
