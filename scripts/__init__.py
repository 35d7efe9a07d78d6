"""Tools for working on geoexp. None is installed with it."""
