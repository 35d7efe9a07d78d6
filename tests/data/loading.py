"""Loads a DataFrame as a user's file, without training."""

from geoexp.data.load import load_table
from geoexp.planning.plan import make_plan
from tests.helpers import write_input_csv


def load_settings(*settings):
    return load_table(make_plan(settings).jobs[0])


def load_frame(frame, *settings, target="y"):
    """With `target=None`, `settings` name the case."""
    custom = ["case=custom", f"data.target={target}"] if target else []
    return load_settings(*custom, write_input_csv(frame, "table.csv"), *settings)
