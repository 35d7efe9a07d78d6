"""The Predictor and its parts: pipeline, interval, domain and resistance factor."""
