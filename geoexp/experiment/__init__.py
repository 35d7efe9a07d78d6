"""Validates a job, cross-validates its model and summarizes the results."""
