"""The typed results of a run, shared by the runner, storage and reports."""
