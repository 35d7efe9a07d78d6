"""The typed settings of a job, and the catalog of YAML files."""
