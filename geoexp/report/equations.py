"""Each model's closed form, typeset with its symbols, units and range of validity."""

from collections.abc import Iterator

from geoexp.expressions import Expression
from geoexp.expressions.layout import split_symbol
from geoexp.expressions.typesetting import format_latex, format_mathml, format_omml
from geoexp.report.comparison import Comparison
from geoexp.report.formatted_table import SYNTHETIC, FormattedEquation
from geoexp.report.labels import split_unit
from geoexp.report.latex import escape_latex
from geoexp.report.markup import parse_markup
from geoexp.report.phrases import join_words
from geoexp.results.equation import EquationSummary, EquationVariable
from geoexp.results.metrics import RunMetrics
from geoexp.storage.directories import make_directory_name

# A longer formula, such as that of a model with many categories, is only in equation.txt.
_MAX_PRINTED_LENGTH = 3000


def make_equations(comparison: Comparison) -> Iterator[FormattedEquation]:
    """From each model's first seed. A constant is not worth printing."""
    for entry in comparison.entries:
        metrics = entry.records[0].metrics
        summary = metrics.equation
        if not summary or not summary.variables or len(summary.formula) > _MAX_PRINTED_LENGTH:
            continue
        symbols = {
            variable.name: _choose_symbol(variable, comparison)
            for variable in (summary.target, *summary.variables)
        }
        expression, name = Expression.from_text(summary.printed_formula), summary.target.name
        if label := metrics.target.positive_class:
            label = comparison.labels.symbols.get(label, label)
            name = f"{summary.target.label or symbols[name]}: {label}"
        origin = "fitted on all rows" if summary.is_fitted else "as given"
        yield FormattedEquation(
            name=make_directory_name("equation", entry.name),
            caption=f"{entry.label}: the equation {origin}",
            text=summary.formula,
            latex=format_latex(expression, name, symbols, escape_latex, summary.digits),
            mathml=format_mathml(expression, name, symbols, summary.digits),
            omml=format_omml(expression, name, symbols, summary.digits),
            notes=[" ".join(_write_sentences(metrics, summary, symbols))],
        )


def _choose_symbol(variable: EquationVariable, comparison: Comparison) -> str:
    chosen = comparison.labels.symbols
    symbol = chosen.get(variable.name) or chosen.get(split_unit(variable.name)[0])
    return split_unit(symbol)[0] if symbol else variable.symbol


def _write_sentences(
    metrics: RunMetrics, summary: EquationSummary, symbols: dict[str, str]
) -> Iterator[str]:
    def format_symbol(variable: EquationVariable) -> str:
        base, primes, subscript = split_symbol(symbols[variable.name]) or (
            symbols[variable.name],
            "",
            "",
        )
        return parse_markup(f"{base}{primes}_{{{subscript}}}") if subscript else base + primes

    def define_variable(variable: EquationVariable) -> str:
        label = variable.label[:1].lower() + variable.label[1:]
        meaning = ", ".join(
            filter(None, [label and f"the {label}", variable.unit and f"in {variable.unit}"])
        )
        return meaning and f"{format_symbol(variable)} is {meaning}"

    def format_range(variable: EquationVariable, bounds: tuple[float, float]) -> str:
        low, high = (f"{float(f'{bound:.3g}'):g}" for bound in bounds)
        return f"{low} ≤ {format_symbol(variable)} ≤ {high} {variable.unit}".strip()

    variables = summary.variables
    defined = variables if metrics.target.classes else (summary.target, *variables)
    if definitions := list(filter(None, map(define_variable, defined))):
        yield f"Here {'; '.join(definitions)}."
    if published := [format_range(v, v.published_range) for v in variables if v.published_range]:
        yield f"It was published for {join_words(published)}."
    ranges = [format_range(v, v.range) for v in variables if v.range]
    ranges += [
        f"{format_symbol(v)} of {join_words(v.categories)}" for v in variables if v.categories
    ]
    yield f"It was tested for {join_words(ranges)}."
    for limit, side in ((summary.minimum, "less"), (summary.maximum, "more")):
        if limit is not None:
            yield (
                f"A prediction is never {side} than {limit:.4g} {summary.target.unit}".strip() + "."
            )
    if "coalesce(" in summary.printed_formula:
        yield "coalesce(x, c) is x, or c where x is missing."
    if summary.printed_formula.count("==") > summary.printed_formula.count("where("):
        yield "A condition is 1 where it holds, and otherwise 0."
    if summary.source:
        yield f"Source: {summary.source}."
    if metrics.data.synthetic:
        yield SYNTHETIC
