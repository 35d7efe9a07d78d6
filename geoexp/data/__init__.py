"""Reads, locates, parses and converts a table, in that order."""
