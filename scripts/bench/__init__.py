"""`make bench`: geoexp beside its peers, and whole commands. See docs/performance.md."""
