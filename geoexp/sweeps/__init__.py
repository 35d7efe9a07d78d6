"""Runs many jobs and compares them."""
