"""Reads each file format into grids of cells."""
