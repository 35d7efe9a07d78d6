name: random
about: Random search, as a control
