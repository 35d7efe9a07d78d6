"""Splits, scores, intervals and tests between models. Nothing here knows a case or a file."""
