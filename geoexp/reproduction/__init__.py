"""Runs a stored job again, and compares the results."""
