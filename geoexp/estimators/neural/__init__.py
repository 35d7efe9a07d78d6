"""Neural nets, on torch."""
