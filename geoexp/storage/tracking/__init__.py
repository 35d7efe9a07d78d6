"""MLflow: the store, the runs and models logged to it, and its server."""
