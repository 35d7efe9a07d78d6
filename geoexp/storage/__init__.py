"""Reads and writes run directories, and logs them to MLflow."""
