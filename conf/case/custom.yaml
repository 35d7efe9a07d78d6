name: custom
about: Any table, for regression or classification
