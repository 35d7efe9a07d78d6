"""Which figures a comparison has, and their captions. A single run is a comparison of one."""

from collections.abc import Callable, Iterator
from functools import partial

from matplotlib.figure import Figure

from geoexp.report import prediction_figures as predictions
from geoexp.report import score_figures as scores
from geoexp.report.comparison import Comparison
from geoexp.report.plotting import FigureSpec

type FigureChoice = tuple[str, Callable[[Comparison, Figure], None], str]


def make_comparison_figures(comparison: Comparison) -> Iterator[FigureSpec]:
    for name, draw, caption in _choose_figures(comparison):
        yield FigureSpec(name, caption, partial(draw, comparison), comparison.data.synthetic)


def _choose_figures(comparison: Comparison) -> Iterator[FigureChoice]:
    is_sweep = len(comparison.entries) > 1
    if is_sweep:
        caption = "Scores of each model. A bar that reaches the edge of its panel is cut off"
        yield "score_bars", scores.draw_score_bars, caption
    if comparison.scorer.classes:
        caption = "Confusion matrix of the test rows"
        caption += ", averaged over repeats" if comparison.has_repeats else ""
        yield "confusion_matrix", scores.draw_confusion_matrix, caption
        if is_sweep:
            yield "radar", scores.draw_radar, "Test scores of each model"
    else:
        yield from _choose_regression_figures(comparison, is_sweep)
    if comparison.best.predictions["repeat"].nunique() > 2:
        yield "scores_by_repeat", scores.draw_scores_by_repeat, "Test scores of each repeat"


def _choose_regression_figures(comparison: Comparison, is_sweep: bool) -> Iterator[FigureChoice]:
    best, target = comparison.best, comparison.target_heading
    rows = "the test rows of all repeats" if comparison.has_repeats else "the test rows"
    if len(best.get_rows("test")) > predictions.MAX_POINTS:
        rows = f"a random {predictions.MAX_POINTS:,} of {rows}"
    edges = "Triangles mark any points beyond the axes"
    shown = rows if is_sweep else f"{rows}, and the training rows of every split"
    axes = ", on logarithmic axes" if comparison.is_skewed else ""
    caption = f"Predicted against measured {target} for {shown}{axes}, with the line of equality"
    yield "measured_vs_predicted", predictions.draw_measured_vs_predicted, f"{caption}. {edges}"
    if comparison.is_skewed:
        caption = f"Ratio of measured to predicted for {rows}, with its mean (bias) and its CoV"
        yield "model_factor", predictions.draw_model_factor, f"{caption}. {edges}"
    if is_sweep:
        yield "taylor_diagram", scores.draw_taylor_diagram, "Taylor diagram of the test rows"
    else:
        caption = f"Measured and predicted {target} of each row, in its first split"
        yield "values_by_sample", predictions.draw_values_by_sample, caption
        yield (
            "residuals",
            predictions.draw_residuals,
            f"Residuals of {rows}. {edges}, which the histogram omits",
        )
