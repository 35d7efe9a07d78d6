"""Tunes, fits and calibrates a pipeline, which gives a Predictor."""
