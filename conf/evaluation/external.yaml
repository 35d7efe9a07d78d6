name: external
about: Trains on all rows, and tests on the file named by evaluation.path
