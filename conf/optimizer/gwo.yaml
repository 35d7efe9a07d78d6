name: gwo
about: Grey wolf optimizer
