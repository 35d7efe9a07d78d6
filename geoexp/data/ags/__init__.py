"""Reads AGS 4 ground-investigation files, and joins their groups into one table."""
