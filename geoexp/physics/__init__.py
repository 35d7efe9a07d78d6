"""Formulas on NumPy arrays. Each states its units, its valid range and its source."""
